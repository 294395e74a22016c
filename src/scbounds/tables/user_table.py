"""A user's labelled table, typed and guarded against repeated subjects."""

import secrets
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from scbounds.support.errors import DataError
from scbounds.tables import columns, subjects
from scbounds.tables.cells import quoted
from scbounds.tables.checksums import checksums
from scbounds.tables.columns import CATEGORICAL, NUMERIC
from scbounds.tables.labels import label_key, read_labels
from scbounds.tables.sheet import Layout, Sheet, naming, read_sheet

_STRAY_WORD = (
    "Mend the cell, or pass --numeric {column} to count text as missing, or --categorical {column}."
)


@dataclass(frozen=True, eq=False)
class UserTable:
    """The rows to fit on. Numeric columns of X are floats with NaN, and the others text with ""."""

    X: pd.DataFrame
    # −1 for `classes[0]`, and +1 for `classes[1]`, the positive class.
    y: NDArray[np.int8]
    classes: tuple[str, str]
    kinds: dict[str, str]
    # Each row's line in the file.
    lines: list[int]
    seed: int
    # These cover every labelled row, also those that the draw of one for each subject left out.
    checksums: dict[str, Any]
    labelled_lines: list[int]
    # What the user should know about how the file was read.
    notes: list[str]

    @property
    def digest(self) -> str:
        return self.checksums["digest"]


def read_table(path: str | Path, *, label: str, **options: Any) -> UserTable:
    """Read a CSV, TSV, xlsx or Parquet file with the options of `scbounds fit`.

    These are the fields of `Layout` and the options of `parse_table`. Any problem is a
    `DataError` that names the file.
    """
    layout = {field.name: options.pop(field.name, None) for field in fields(Layout)}
    with naming(path):
        return parse_table(read_sheet(path, Layout(**layout), [label]), label=label, **options)


def parse_table(
    sheet: Sheet,
    *,
    label: str,
    positive: str | None = None,
    drop: Iterable[str] = (),
    group: str | None = None,
    seed: int | None = None,
    independent: bool = False,
    numeric: Iterable[str] = (),
    categorical: Iterable[str] = (),
) -> UserTable:
    seed = secrets.randbits(32) if seed is None else seed
    given = {"label": [label], "group": [] if group is None else [group], "drop": drop}
    roles = _roles(sheet, given | {NUMERIC: numeric, CATEGORICAL: categorical})
    label = sheet.find(label, "--label")
    labels, classes = read_labels(sheet, label, positive)
    sheet, labels = _labelled(sheet, labels), list(filter(None, labels))
    kept, digested = list(range(len(labels))), {label: labels}
    if group is not None:
        group = sheet.find(group, "--group")
        digested[group] = _subjects(sheet, group)
        kept = subjects.one_row_each(digested[group], seed)
    _guard_ids(sheet, roles, kept, independent)
    kinds = {
        name: roles.get(name) or columns.infer_kind(sheet, name)
        for name in sheet.columns
        if roles.get(name) in (None, NUMERIC, CATEGORICAL)
    }
    if not kinds:
        raise DataError("No column is left to predict from.")
    lenient = {name for name in roles if roles[name] == NUMERIC}
    values = typed_columns(sheet, kinds, lenient, _STRAY_WORD)
    for name in kinds:
        if kinds[name] == CATEGORICAL:
            columns.check_categories(name, values[name])
    signs = np.where(np.array(labels, object) == label_key(classes[1]), 1, -1).astype(np.int8)
    return UserTable(
        X=pd.DataFrame(values).iloc[kept].reset_index(drop=True),
        y=signs[kept],
        classes=classes,
        kinds=kinds,
        lines=[sheet.lines[row] for row in kept],
        seed=seed,
        checksums=checksums(values | digested),
        labelled_lines=sheet.lines,
        notes=sheet.notes,
    )


def typed_columns(
    sheet: Sheet, kinds: Mapping[str, str], lenient: set[str], advice: str
) -> dict[str, Any]:
    names = [name for name in kinds if kinds[name] == NUMERIC]
    numbers = columns.numeric_columns(sheet, names, lenient, advice)
    return {n: numbers[n] if n in numbers else columns.categories(sheet, n) for n in kinds}


def _roles(sheet: Sheet, given: Mapping[str, Iterable[str]]) -> dict[str, str]:
    roles: dict[str, str] = {}
    for role, names in given.items():
        for name in names:
            first = roles.setdefault(sheet.find(name, f"--{role}"), role)
            if first != role and (first, role) != ("group", "drop"):
                raise DataError(f"Column {quoted(name)} is given to both --{first} and --{role}.")
    return roles


def _labelled(sheet: Sheet, labels: list[str]) -> Sheet:
    if all(labels):
        return sheet
    sheet.notes.append(
        f"{labels.count(''):,} row(s) have no label and were left out, the first on line "
        f"{sheet.lines[labels.index('')]}. The certificate covers only rows that get a label."
    )
    rows = [row for row, label in enumerate(labels) if label]
    cells = {name: [column[row] for row in rows] for name, column in sheet.columns.items()}
    return replace(sheet, columns=cells, lines=[sheet.lines[row] for row in rows])


def _subjects(sheet: Sheet, group: str) -> list[str]:
    keys = subjects.subject_keys(sheet.columns[group])
    if not all(keys):
        raise DataError(
            f"Line {sheet.lines[keys.index('')]} has no {quoted(group)}, so its subject is "
            "unknown. Fill it in, or remove the row."
        )
    return keys


def _guard_ids(sheet: Sheet, roles: dict[str, str], kept: list[int], independent: bool) -> None:
    for name, cells in sheet.columns.items():
        if roles.get(name) in ("label", "group") or not subjects.looks_like_id(name, cells):
            continue
        repeats = subjects.repeats(name, [cells[row] for row in kept])
        if repeats and not independent:
            raise DataError(
                f"{repeats} Several rows of one subject give a false certificate. Pass --group "
                f"{quoted(name)} to keep one row of each, or --independent if the rows are "
                "independent all the same."
            )
        if repeats:
            sheet.notes.append(f"{repeats} The certificate is false unless they are independent.")
        if name not in roles:
            sheet.notes.append(
                f"Column {quoted(name)} looks like an id, yet is used to predict. If it gives "
                f"the label away, the certificate misleads. Pass --drop {quoted(name)}."
            )
