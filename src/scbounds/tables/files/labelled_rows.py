"""The labelled rows of a user's file: typed, and checked for hazards."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

import numpy as np

from scbounds.tables.cells import number, pasteable, quoted
from scbounds.tables.column_types import CATEGORICAL, NUMERIC, ColumnTypes
from scbounds.tables.files.checksums import checksums
from scbounds.tables.files.columns import take
from scbounds.tables.files.labels import read_labels
from scbounds.tables.files.parsed_file import Layout, ParsedFile, naming, read_file
from scbounds.tables.files.typed import (
    KEEP,
    KEEP_SPELLING,
    infer_table,
    left_out,
    table_as_recorded,
)
from scbounds.tables.hazards import ids
from scbounds.tables.hazards.checklist import check_hazards
from scbounds.tables.hazards.inspected import Inspected
from scbounds.tables.hazards.notes import size_notes
from scbounds.tables.hazards.statements import Statements
from scbounds.tables.labels import label_key, numbered
from scbounds.tables.subgroups import Subgroups, subgroups_of
from scbounds.tables.table import Table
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
class LabelledRows:
    """The labelled rows. `y` holds positions in `classes`; of two, the second is positive."""

    X: Table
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

    def one_row_each(self) -> "LabelledRows":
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


def read_table(path: str | Path, **flags: Any) -> LabelledRows:
    """Read a file with the fields of `Layout` and `TableOptions`. A `DataError` names the file."""
    layout = Layout(**{each.name: flags.pop(each.name, None) for each in fields(Layout)})
    options = TableOptions(**flags)
    with naming(path):
        return parse_table(read_file(path, layout, [options.label]), options)


def parse_table(
    file: ParsedFile, options: TableOptions, recorded: tuple[list[str], ColumnTypes] | None = None
) -> LabelledRows:
    """Find a file's labels, subjects and features, and stop at any hazard.

    For a fitted model, `recorded` gives the file's names for its columns, and their types.
    """
    seed = secrets.randbits(32) if options.seed is None else options.seed
    roles, label = _roles(file, options), file.find(options.label, "--label")
    positions, classes = read_labels(file, label, options.positive)
    file, y = labelled(file, positions), np.array([at for at in positions if at >= 0])
    keys = [label_key(name, file.rules) for name in classes]
    digested = {label: [keys[at] for at in positions if at >= 0]} | subject_columns(
        file, options.group
    )
    numbers = subject_numbers(file, options.group)
    if recorded:
        table = table_as_recorded(file, *recorded, "It was not so when the model was fitted.")
    else:
        table = infer_table(file, _features(file, roles), roles)
    names = recorded[0] if recorded else table.column_types.names or []
    kept = [file.find(name, "--keep") for name in options.keep]
    # A stored model may spell the name of a column otherwise than the file does.
    kept += [table.column_types.name(c) for c, name in enumerate(names) if name in kept]
    stated = Statements.of(options.independent, kept)
    check_hazards(inspected(file, {*digested, *names}, y, numbers, table), stated, with_flags=True)
    # Cached cells and the reader's line numbers lie among all other cells, and would keep their
    # memory from being given back.
    number.cache_clear()
    lines, unlabelled = np.array(file.lines).tolist(), len(positions) - len(y)
    return LabelledRows(
        table,
        y,
        classes,
        lines,
        numbers,
        seed,
        unlabelled,
        checksums(by_name(table, names) | digested),
        file.notes,
        subgroups(file, options.by),
    )


def by_name(table: Table, names: list[str]) -> dict[str, Any]:
    """Each column's numbers or categories, under these names."""
    return {
        n: table.spelled(c) if c in table.names else table.values[:, c] for c, n in enumerate(names)
    }


def subgroups(file: ParsedFile, by: list[str]) -> Subgroups:
    return subgroups_of(by_columns(file, by))


def by_columns(file: ParsedFile, by: list[str]) -> dict[str, Sequence[str]]:
    # Under the name that the flag gave, which does not change with the file's spelling.
    return {name: file.columns[file.find(name, "--by")] for name in by}


def labelled(file: ParsedFile, positions: list[int]) -> ParsedFile:
    """The rows whose position among the classes is not −1."""
    if -1 not in positions:
        return file
    file.notes.append(
        f"{positions.count(-1):,} row(s) have no label and were left out, the first on line "
        f"{file.lines[positions.index(-1)]}. The guarantee covers only cases that get a label."
    )
    rows = [row for row, at in enumerate(positions) if at >= 0]
    cells = {name: take(column, rows) for name, column in file.columns.items()}
    return replace(file, columns=cells, lines=[file.lines[row] for row in rows])


def subject_columns(file: ParsedFile, group: list[str]) -> dict[str, list[str]]:
    columns = {}
    for name in (file.find(name, "--group") for name in group):
        columns[name] = keys = ids.subject_keys(file.columns[name])
        if not all(keys):
            raise DataError(
                f"Line {file.lines[keys.index('')]} has no {quoted(name)}, so its subject is "
                "unknown. Fill it in, or remove the row."
            )
    return columns


def subject_numbers(file: ParsedFile, group: list[str]) -> Indices | None:
    """Each row's subject as a number. One subject's rows agree in all of these columns."""
    if not group:
        return None
    numbers = numbered(zip(*subject_columns(file, group).values(), strict=True))
    file.notes.extend(size_notes(numbers))
    return numbers


def inspected(
    file: ParsedFile,
    used: set[str],
    y: Indices,
    numbers: Indices | None,
    table: Table | None = None,
) -> Inspected:
    """The file as the hazards look at it. Columns that are not `used` may show subjects too."""
    others = {name: column for name, column in file.columns.items() if name not in used}
    return Inspected(y, numbers, table, others, [*file.unnamed, *file.merged])


def _roles(file: ParsedFile, options: TableOptions) -> dict[str, str]:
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
            first = roles.setdefault(file.find(name, f"--{role}"), role)
            if first != role and (first, role) not in _GO_TOGETHER:
                raise DataError(f"Column {quoted(name)} is given to both --{first} and --{role}.")
    return roles


def _features(file: ParsedFile, roles: dict[str, str]) -> list[str]:
    """The columns to predict from. A flag that says how to read a column also says to use it."""
    names = []
    for name in file.columns:
        if name not in roles and (why := why_left_out(file, name)):
            file.notes.append(f"{why} To use it, pass {pasteable('--keep', name)}.")
        elif roles.get(name) not in ("label", "group", "drop"):
            names.append(name)
    if not names:
        raise DataError(" ".join(["No column is left to predict from.", *file.notes[-3:]]))
    return names


def why_left_out(file: ParsedFile, name: str) -> str:
    """A sentence on why a column is no feature by default, or "". These rules read no label."""
    if name in file.unnamed:
        return f"Column {quoted(name)} has no name in the file, and was left out as row names."
    if ids.is_only_an_id(name):
        return f"Column {quoted(name)} is named like an id, and was left out."
    return left_out(file, name)
