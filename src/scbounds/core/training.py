"""A training table as it was read, and what a model remembers of it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple, Self

from scbounds.core.own_rows import Rows
from scbounds.tables.classes import as_groups, as_labels, positions_among
from scbounds.tables.column_types import ColumnTypes
from scbounds.tables.digest import Digest
from scbounds.tables.hazards.profile import profile_of
from scbounds.tables.inputs import as_table
from scbounds.utils.arrays import Indices, Labels


class Training(NamedTuple):
    """`y` holds positions in `classes`, and −1 for any other label."""

    rows: Rows
    column_types: ColumnTypes
    classes: Labels
    y: Indices
    groups: Indices | None

    @classmethod
    def read(
        cls,
        read: Callable[[Any, ColumnTypes | None], tuple[Rows, ColumnTypes]],
        classes_of: Callable[[Labels], Labels],
        X: Any,
        y: Any,
        groups: Any = None,
    ) -> Self:
        """For `fit`, which finds the classes and how to read the columns."""
        from sklearn.utils.validation import check_consistent_length

        labels, (rows, column_types) = as_labels(y), read(X, None)
        check_consistent_length(rows, labels)
        classes = classes_of(labels)
        codes = positions_among(labels, classes)
        return cls(rows, column_types, classes, codes, as_groups(groups, len(codes)))

    @classmethod
    def labelled(
        cls, rows: Rows, column_types: ColumnTypes, classes: Labels, y: Any, groups: Any
    ) -> Self:
        """For a model that has its classes already."""
        codes = positions_among(as_labels(y), classes)
        return cls(rows, column_types, classes, codes, as_groups(groups, len(codes)))

    def remembered(self, digest: Digest) -> "Inputs":
        cells = as_table(self.rows, self.column_types)
        profile = None if cells is None else profile_of(cells)
        return Inputs(replace(self.column_types, profile=profile), digest)


class Inputs(NamedTuple):
    """How a model or a pilot transform reads columns, and which rows it was fitted on."""

    column_types: ColumnTypes
    digest: Digest
