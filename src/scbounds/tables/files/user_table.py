"""A user's labelled file: typed, and checked for hazards."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

import numpy as np

from scbounds.tables.cells import number, pasteable, quoted
from scbounds.tables.encoding import Cells
from scbounds.tables.files.checksums import checksums
from scbounds.tables.files.columns import take
from scbounds.tables.files.labels import read_labels
from scbounds.tables.files.sheet import Layout, Sheet, naming, read_sheet
from scbounds.tables.files.typed import KEEP, KEEP_SPELLING, learn_cells, left_out, recorded_cells
from scbounds.tables.frame_notes import size_notes
from scbounds.tables.hazards import ids
from scbounds.tables.hazards.checklist import check_hazards
from scbounds.tables.hazards.statements import Statements
from scbounds.tables.hazards.table import Inspected
from scbounds.tables.labels import label_key, numbered
from scbounds.tables.reading import CATEGORICAL, NUMERIC, Reading
from scbounds.tables.subgroups import Subgroups, subgroups_of
from scbounds.utils.arrays import Indices
from scbounds.utils.errors import DataError
from scbounds.utils.randomness import kept_rows

# The pairs of flags that may name one column.
_GO_TOGETHER = {
    ("group", "drop"),
    (KEEP_SPELLING, CATEGORICAL),
    *((role, KEEP) for role in (NUMERIC, CATEGORICAL, KEEP_SPELLING)),
}


@dataclass(frozen=True, kw_only=True)
class TableOptions:
    """The flags of ``scbounds fit`` that say what each column is."""

    label: str
    positive: str | None = None
    drop: list[str] = field(default_factory=list)
    keep: list[str] = field(default_factory=list)
    group: list[str] = field(default_factory=list)
    independent: bool = False
    numeric: list[str] = field(default_factory=list)
    categorical: list[str] = field(default_factory=list)
    keep_spelling: list[str] = field(default_factory=list)
    by: list[str] = field(default_factory=list)
    # None draws a fresh one.
    seed: int | None = None

    @property
    def stated(self) -> Statements:
        return Statements.of(self.independent, self.keep)


@dataclass(frozen=True, eq=False)
class UserTable:
    """The labelled rows. `y` holds positions in `classes`; of two, the second is positive."""

    X: Cells
    y: Indices
    classes: list[str]
    # Each row's line in the file, and under --group the number of its subject.
    lines: list[int]
    subjects: Indices | None
    seed: int
    # How many rows were left out because they have no label.
    unlabelled: int
    checksums: dict[str, Any]
    # What the user should know about how the file was read.
    notes: list[str]
    # The rows of each subgroup that --by names.
    subgroups: Subgroups

    @property
    def digest(self) -> str:
        return self.checksums["digest"]

    def one_row_each(self) -> "UserTable":
        """One random row of each subject, for a learner that needs independent rows."""
        if self.subjects is None:
            return self
        kept = np.array(kept_rows(self.subjects.tolist(), self.seed))
        lines = [self.lines[row] for row in kept]
        return replace(
            self,
            X=self.X.take(kept),
            y=self.y[kept],
            lines=lines,
            subjects=None,
            subgroups={name: rows[kept] for name, rows in self.subgroups.items()},
        )


def read_table(path: str | Path, **flags: Any) -> UserTable:
    """Read a file with the fields of `Layout` and `TableOptions`. A `DataError` names the file."""
    layout = Layout(**{each.name: flags.pop(each.name, None) for each in fields(Layout)})
    options = TableOptions(**flags)
    with naming(path):
        return parse_table(read_sheet(path, layout, [options.label]), options)


def parse_table(
    sheet: Sheet, options: TableOptions, recorded: tuple[list[str], Reading] | None = None
) -> UserTable:
    """`recorded` gives the file's names for a fitted model's columns, and how to read them."""
    seed = secrets.randbits(32) if options.seed is None else options.seed
    roles, label = _roles(sheet, options), sheet.find(options.label, "--label")
    positions, classes = read_labels(sheet, label, options.positive)
    sheet, y = labelled(sheet, positions), np.array([at for at in positions if at >= 0])
    keys = [label_key(name, sheet.version) for name in classes]
    digested = {label: [keys[at] for at in y]} | subject_columns(sheet, options.group)
    numbers = subject_numbers(sheet, options.group)
    if recorded:
        cells = recorded_cells(sheet, *recorded, "It was not so when the model was fitted.")
    else:
        cells = learn_cells(sheet, _features(sheet, roles), roles)
    names = recorded[0] if recorded else cells.reading.names or []
    kept = [sheet.find(name, "--keep") for name in options.keep]
    # A stored model may spell the name of a column otherwise than the file does.
    kept += [cells.reading.name(c) for c, name in enumerate(names) if name in kept]
    stated = Statements.of(options.independent, kept)
    check_hazards(inspected(sheet, {*digested, *names}, y, numbers, cells), stated, with_flags=True)
    # Cached cells and the reader's line numbers lie among all other cells, and would keep their
    # memory from being given back.
    number.cache_clear()
    lines, unlabelled = np.array(sheet.lines).tolist(), len(positions) - len(y)
    return UserTable(
        cells,
        y,
        classes,
        lines,
        numbers,
        seed,
        unlabelled,
        checksums(by_name(cells, names) | digested),
        sheet.notes,
        subgroups(sheet, options.by),
    )


def by_name(cells: Cells, names: list[str]) -> dict[str, Any]:
    return {
        n: cells.spelled(c) if c in cells.names else cells.values[:, c] for c, n in enumerate(names)
    }


def subgroups(sheet: Sheet, by: list[str]) -> Subgroups:
    return subgroups_of(by_columns(sheet, by))


def by_columns(sheet: Sheet, by: list[str]) -> dict[str, Sequence[str]]:
    # Under the name that the flag gave, which does not change with the file's spelling.
    return {name: sheet.columns[sheet.find(name, "--by")] for name in by}


def labelled(sheet: Sheet, positions: list[int]) -> Sheet:
    """The rows whose position among the classes is not −1."""
    if -1 not in positions:
        return sheet
    sheet.notes.append(
        f"{positions.count(-1):,} row(s) have no label and were left out, the first on line "
        f"{sheet.lines[positions.index(-1)]}. The guarantee covers only cases that get a label."
    )
    rows = [row for row, at in enumerate(positions) if at >= 0]
    cells = {name: take(column, rows) for name, column in sheet.columns.items()}
    return replace(sheet, columns=cells, lines=[sheet.lines[row] for row in rows])


def subject_columns(sheet: Sheet, group: list[str]) -> dict[str, list[str]]:
    columns = {}
    for name in (sheet.find(name, "--group") for name in group):
        columns[name] = keys = ids.subject_keys(sheet.columns[name])
        if not all(keys):
            raise DataError(
                f"Line {sheet.lines[keys.index('')]} has no {quoted(name)}, so its subject is "
                "unknown. Fill it in, or remove the row."
            )
    return columns


def subject_numbers(sheet: Sheet, group: list[str]) -> Indices | None:
    """Rows are of one subject if they agree in all of these columns."""
    if not group:
        return None
    numbers = numbered(zip(*subject_columns(sheet, group).values(), strict=True))
    sheet.notes.extend(size_notes(numbers))
    return numbers


def inspected(
    sheet: Sheet, used: set[str], y: Indices, numbers: Indices | None, cells: Cells | None = None
) -> Inspected:
    """Columns that are not `used` in any role can still show that subjects repeat."""
    others = {name: column for name, column in sheet.columns.items() if name not in used}
    return Inspected(y, numbers, cells, others, [*sheet.unnamed, *sheet.merged])


def _roles(sheet: Sheet, options: TableOptions) -> dict[str, str]:
    given = {"label": [options.label], "group": options.group, "drop": options.drop}
    given |= {
        NUMERIC: options.numeric,
        KEEP_SPELLING: options.keep_spelling,
        CATEGORICAL: options.categorical,
        KEEP: options.keep,
    }
    roles: dict[str, str] = {}
    for role, names in given.items():
        for name in names:
            first = roles.setdefault(sheet.find(name, f"--{role}"), role)
            if first != role and (first, role) not in _GO_TOGETHER:
                raise DataError(f"Column {quoted(name)} is given to both --{first} and --{role}.")
    return roles


def _features(sheet: Sheet, roles: dict[str, str]) -> list[str]:
    """A flag that says how to read a column also says to use it."""
    names = []
    for name in sheet.columns:
        if name not in roles and (why := why_left_out(sheet, name)):
            sheet.notes.append(f"{why} To use it, pass {pasteable('--keep', name)}.")
        elif roles.get(name) not in ("label", "group", "drop"):
            names.append(name)
    if not names:
        raise DataError(" ".join(["No column is left to predict from.", *sheet.notes[-3:]]))
    return names


def why_left_out(sheet: Sheet, name: str) -> str:
    """These rules read no label."""
    if name in sheet.unnamed:
        return f"Column {quoted(name)} has no name in the file, and was left out as row names."
    if ids.is_only_an_id(name):
        return f"Column {quoted(name)} is named like an id, and was left out."
    return left_out(sheet, name)
