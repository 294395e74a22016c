"""Subgroups of the rows, from the values of one or more columns.

Certificates trust this file: a row's own cell decides which subgroup it is in.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from scbounds.tables.cells import ALL, USUAL, category, number, quoted
from scbounds.tables.column_types import Categories
from scbounds.tables.frames import texts_of, with_names
from scbounds.utils.arrays import Flags
from scbounds.utils.errors import DataError
from scbounds.utils.warning import warn

MOST_SUBGROUPS = 100
# A column with more different numbers than this is likelier a measurement than a code.
MOST_NUMBERS = 20
# The rows of each subgroup, by its column and its value.
Subgroups = dict[tuple[str, str], Flags]


def subgroup_name(column: str, value: str) -> str:
    """As in "sex=female". The values of a column without a name stand alone."""
    return f"{column or 'by'}={value}" if column or value == ALL else value


def subgroups_of(columns: Mapping[str, Sequence[str]]) -> Subgroups:
    found = {}
    for name, cells in sorted(columns.items(), key=lambda column: column[0]):
        codes, distinct = pd.factorize(np.array(list(cells), object), sort=True)
        keys = [category(cell) for cell in distinct]
        if (count := len(set(keys))) > MOST_SUBGROUPS:
            raise DataError(
                f"{quoted(name or 'by')} has {count:,} values, and the limit is {MOST_SUBGROUPS} "
                "subgroups. Cut it into a few ranges that you fix beforehand."
            )
        spelled = Categories.of(USUAL, dict(zip(distinct, np.bincount(codes), strict=True)))
        for key in sorted(set(keys)):
            value = spelled.shown(key) if key else "missing"
            found[name, value] = np.array([each == key for each in keys])[codes]
    return found


def subgroup_notes(columns: Mapping[str, Sequence[str]]) -> Iterator[str]:
    """Where the subgroups may not be the ones that the user had in mind."""
    for name, cells in columns.items():
        spelled, column = Categories.of(USUAL, Counter(cells)), f"Column {quoted(name or 'by')}"
        if spelled.merged:
            merged = "; ".join(" and ".join(map(quoted, each[:4])) for each in spelled.merged[:3])
            yield f"{column} has spellings that were read as one: {merged}."
        values = list(filter(None, spelled.spellings))
        if len(values) > MOST_NUMBERS and all(map(number, values)):
            yield (
                f"{column} gives {len(values)} subgroups, one for each number, so their bounds are "
                "wide. Cut it into a few bands that you fix beforehand."
            )


def subgroups_named(by: Any, rows: int, X: Any = None) -> Subgroups:
    """From a value for each row, a table of them, or the names of columns of X."""
    if by is None:
        return {}
    by, X = with_names(by), with_names(X)
    has = getattr(X, "columns", ())
    if isinstance(by, str) or (len(has) > 0 and _lists_names(by, rows)):
        named = [by] if isinstance(by, str) else by
        if missing := [name for name in named if name not in has]:
            raise ValueError(
                f"by names {quoted(missing[0])}, which is no column of X. Pass a value for each "
                "row."
            )
        by = X[named]
    table = by if isinstance(by, pd.DataFrame) else pd.DataFrame(np.asarray(by, object))
    if len(table) != rows:
        raise ValueError(
            f"by must have a value for each of the {rows:,} rows, and has {len(table):,}."
        )
    several = table.shape[1] > 1
    columns = {str(name) if several else "": texts_of(cells) for name, cells in table.items()}
    found = subgroups_of(columns)
    warn(subgroup_notes(columns))
    return found


def _lists_names(by: Any, rows: int) -> bool:
    """Whether `by` is a list of texts that cannot be a value for each row."""
    if not isinstance(by, list) or len(by) in (0, rows):
        return False
    return all(isinstance(name, str) for name in by)
