"""Classifiers that a model file can hold. Their typed fields are their part of its schema."""

from collections.abc import Sequence
from typing import Annotated, Any, ClassVar, Literal, Self

import msgspec
import numpy as np
from numpy.typing import NDArray

from scbounds.tables.column_types import CATEGORICAL, NUMERIC, ColumnTypes
from scbounds.tables.table import UNUSED
from scbounds.utils.arrays import Indices

# A label as the paper has it.
Sign = Literal[-1, 1]


class Part(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A part of a stored classifier, such as one rule."""


class Stored(msgspec.Struct, frozen=True, eq=False, forbid_unknown_fields=True, tag_field="kind"):
    """A classifier made of numbers, words and arrays. A subclass names its `tag`.

    In a scheme's classifier, the fields `rows` and `centres` hold training rows. A file stores
    each such row once.
    """

    # The fields that a library's solver fills, and that another version of it may change.
    solved: ClassVar[tuple[str, ...]] = ()

    def predict(self, X: Any) -> Indices:
        """For each row, the position of its class."""
        raise NotImplementedError

    @classmethod
    def predict_many(cls, classifiers: Sequence[Self], X: Any) -> Indices:
        """A line of labels for each. Override it to share work, but give the very same labels."""
        return np.array([classifier.predict(X) for classifier in classifiers])

    def check(self, column_types: ColumnTypes, classes: int) -> None:
        """Raise a ValueError unless fields that came from a file fit together, and fit a table."""


def check_shape(name: str, array: NDArray[Any], *shape: int | None) -> None:
    """Refuse a stored array of any other shape. None stands for any length."""
    fits = all(n in (None, found) for n, found in zip(shape, array.shape, strict=False))
    if not fits or array.ndim != len(shape):
        raise ValueError(f"{name} has the wrong shape")


def check_range(name: str, positions: Any, below: int, least: int = 0) -> None:
    """Refuse stored positions that are under `least`, or not under `below`."""
    if np.size(positions) and not least <= np.min(positions) <= np.max(positions) < below:
        raise ValueError(f"{name} is out of range")


class _Numeric(Part, frozen=True, tag=NUMERIC, tag_field="kind"):
    centre: float
    scale: Annotated[float, msgspec.Meta(gt=0)]
    fill: float


class _Categorical(Part, frozen=True, tag=CATEGORICAL, tag_field="kind"):
    categories: Annotated[list[str], msgspec.Meta(min_length=1)]


class _Unused(Part, frozen=True, tag=UNUSED, tag_field="kind"):
    pass


def check_constants(columns: Any, kinds: list[str]) -> None:
    """Check the stored constants that encode a table whose columns are of these kinds."""
    typed = msgspec.convert(columns, list[_Numeric | _Categorical | _Unused])
    if len(typed) != len(kinds):
        raise ValueError("columns are not the model's")
    for column, kind in zip(typed, kinds, strict=True):
        names = column.categories if isinstance(column, _Categorical) else []
        if (names and kind != CATEGORICAL) or len(set(names)) < len(names):
            raise ValueError("categories must be distinct, and of a column that has some")
