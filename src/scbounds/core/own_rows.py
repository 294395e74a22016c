"""What a plug-in is handed: copies, which for a voter tell nothing about any other row."""

import copy
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from scbounds.tables.column_types import Categories, ColumnTypes
from scbounds.tables.own_types import GivenTypes, OwnTypes, Types
from scbounds.tables.table import Table
from scbounds.utils.arrays import Indices

# The rows as a model's voters take them: an array of numbers for the paper's learners,
# cells for the menu and the rules, and whatever a user's own estimator takes.
Rows = Any


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """Rows with their classes, as positions in the list of classes."""

    X: Rows
    y: Indices
    # Each row's subject as a number from 0, if subjects may have several rows.
    groups: Indices | None = None
    digest: str = ""

    @property
    def subjects(self) -> int:
        """The number of independent draws."""
        return len(self.y) if self.groups is None else int(self.groups.max()) + 1

    def copy(self) -> "TrainingSet":
        return TrainingSet(handed_over(self.X), self.y.copy(), copy.copy(self.groups))


def handed_over(X: Rows) -> Rows:
    """A copy of a table, so that a plug-in never gets an array that the kernel still uses."""
    if isinstance(X, Table):
        return Table(
            X.values.copy(), {c: list(names) for c, names in X.names.items()}, X.column_types
        )
    return X.copy()


def take(X: Rows, rows: Indices) -> Rows:
    """A copy of these rows."""
    if isinstance(X, Table):
        return X.take(rows)
    return X.iloc[rows] if isinstance(X, pd.DataFrame) else X[rows]


def own_table(X: Rows, rows: Indices, column_types: ColumnTypes) -> tuple[Rows, Types | None]:
    """These rows, typed by their own cells alone, and how their voter must be given other rows."""
    own = take(X, rows)
    if isinstance(own, Table):
        return _own_cells(own), None
    types: Types = GivenTypes()
    if column_types.plain_values:
        types = OwnTypes.of(own)
    elif column_types.voters_type_columns:
        types = GivenTypes.ignoring_empty_columns(own)
    return types.table(own), types


def _own_cells(cells: Table) -> Table:
    """Leave out the categories, types and ranges that only other rows gave."""
    cells = cells.with_numbers(cells.without_words())
    values, names, column_types = cells.values.copy(), {}, cells.column_types
    for c in cells.names:
        distinct, values[:, c] = np.unique(np.array(cells.spelled(c), object), return_inverse=True)
        names[c] = distinct.tolist()
    categorical = {c: Categories(column_types.categorical[c].rule, {}) for c in names}
    return Table(
        values,
        names,
        replace(column_types, categorical=categorical, number_formats={}, profile=None),
    )
