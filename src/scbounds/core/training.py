"""A training table as it was read, and what a model remembers of it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple, Self

from sklearn.utils.validation import check_consistent_length

from scbounds.core.own_rows import Rows
from scbounds.tables.classes import as_groups, as_labels, positions_among
from scbounds.tables.digest import Digest
from scbounds.tables.forms import as_cells
from scbounds.tables.profile import profile_of
from scbounds.tables.reading import Reading
from scbounds.utils.arrays import Indices, Labels


class Training(NamedTuple):
    """`y` holds positions in `classes`, and −1 for any other label."""

    rows: Rows
    reading: Reading
    classes: Labels
    y: Indices
    groups: Indices | None

    @classmethod
    def read(
        cls,
        read: Callable[[Any, Reading | None], tuple[Rows, Reading]],
        classes_of: Callable[[Labels], Labels],
        X: Any,
        y: Any,
        groups: Any = None,
    ) -> Self:
        """For `fit`, which finds the classes and how to read the columns."""
        labels, (rows, reading) = as_labels(y), read(X, None)
        check_consistent_length(rows, labels)
        classes = classes_of(labels)
        codes = positions_among(labels, classes)
        return cls(rows, reading, classes, codes, as_groups(groups, len(codes)))

    @classmethod
    def labelled(cls, rows: Rows, reading: Reading, classes: Labels, y: Any, groups: Any) -> Self:
        """For a model that has its classes already."""
        codes = positions_among(as_labels(y), classes)
        return cls(rows, reading, classes, codes, as_groups(groups, len(codes)))

    def remembered(self, digest: Digest) -> "Inputs":
        cells = as_cells(self.rows, self.reading)
        profile = None if cells is None else profile_of(cells)
        return Inputs(replace(self.reading, profile=profile), digest)


class Inputs(NamedTuple):
    """How a model or a pilot transform reads columns, and which rows it was fitted on."""

    reading: Reading
    digest: Digest
