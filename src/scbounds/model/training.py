"""A training table as it was read, and what a model remembers of it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

from numpy.typing import NDArray
from sklearn.utils.validation import check_consistent_length

from scbounds.compression.posterior import Rows
from scbounds.tables.classes import as_groups, as_labels, positions_among
from scbounds.tables.digest import Digest
from scbounds.tables.forms import as_cells
from scbounds.tables.profile import profile_of
from scbounds.tables.reading import Reading
from scbounds.utils.arrays import Indices
from scbounds.utils.records import NULL, Fields, Record

Labels = NDArray[Any]
MOST_FEATURES = 100_000_000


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

    def record(self) -> Record:
        return {
            "features": self.reading.width,
            "feature_names": self.reading.names,
            "digest": self.digest.rows,
            "unordered_digest": self.digest.unordered,
            "grouped": self.digest.grouped,
            "reading": self.reading.record(),
        }

    @classmethod
    def read(cls, fields: Fields, old: Callable[..., Reading] | None) -> Self:
        """`old` makes the reading that a file of version 1 lacks."""
        width, names = fields.whole("features", 1, MOST_FEATURES), None
        if fields.take("feature_names", list, NULL) is not None:
            names = fields.texts("feature_names")
            fields.require("features", len(names) == width, "is not the number of their names")
        if old:
            return cls(old(width, names), Digest(fields.text("digest")))
        unordered = fields.take("unordered_digest", str, NULL)
        digest = Digest(fields.text("digest"), unordered, fields.take("grouped", bool))
        return cls(Reading.read(fields.part("reading"), width, names), digest)


@dataclass(frozen=True, eq=False)
class Vouched:
    """A value that is taken on trust only if this package built it from the rows.

    One that was read from a file, or made by `dataclasses.replace`, is not `rebuilt`. It is held
    to its training rows before any guarantee is computed from it.
    """

    rebuilt: bool = field(default=False, init=False)

    def _vouched(self, rebuilt: bool = True) -> Self:
        object.__setattr__(self, "rebuilt", rebuilt)
        return self
