"""A voter's description, and the scheme that turns it into a classifier (Section 4)."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from scbounds.compression.row_pool import RowPool
from scbounds.utils.arrays import Floats, Signs
from scbounds.utils.records import Fields, Record

# Nested tuples of strings and numbers, so that a message can be hashed and stored as JSON.
Message = tuple[Any, ...]


class Voter(NamedTuple):
    """A compression set, as increasing indices into the sample, and a message."""

    indices: tuple[int, ...]
    message: Message


class Classifier(ABC):
    """What a scheme rebuilds. Its record lets a model file predict without the training table."""

    kind: ClassVar[str]

    @abstractmethod
    def outputs(self, X: Floats) -> Floats:
        """For each row +1, −1, or 0 to abstain. A soft voter gives its mean output."""

    @property
    def classes_needed(self) -> int:
        """How many classes a model must have, for each of its outputs to name one."""
        return 2

    def scores(self, X: Floats) -> Floats:
        """For each row a number that is larger where +1 is likelier. It must read no other row."""
        return self.outputs(X)

    def columns_read(self) -> set[int] | None:
        """None if it may read any."""
        return None

    @classmethod
    def outputs_of(cls, classifiers: Sequence[Self], X: Floats) -> Floats:
        """A row of outputs for each. Override it to share work, but keep the very same bits."""
        return np.array([classifier.outputs(X) for classifier in classifiers], np.float64)

    @abstractmethod
    def record(self, pool: RowPool) -> Record:
        """Its fields in a model file. Training rows go into the pool."""

    @classmethod
    @abstractmethod
    def read(cls, fields: Fields, pool: RowPool) -> Self:
        """The inverse of `record`."""


class Scheme(ABC):
    """A reconstruction function with its prior. Its constants are fixed before the data.

    Neither `reconstruct` nor `log_prior` is given a row outside the compression set, so neither
    can read one.
    """

    name: ClassVar[str]
    classifier: ClassVar[type[Classifier]]
    abstains: ClassVar[bool] = False
    # Whether it takes more than two classes, as `TrainingSet.signs` numbers them.
    several_classes: ClassVar[bool] = False
    # A soft voter stands for a distribution over the messages of one compression set.
    soft: ClassVar[bool] = False
    # The fields of its classifiers that a library's solver fills, and another version may change.
    solved: ClassVar[tuple[str, ...]] = ()

    @abstractmethod
    def reconstruct(self, X: Floats, y: Signs, voter: Voter) -> Classifier:
        """The classifier that the compression rows X, y and the voter's message describe."""

    @abstractmethod
    def log_prior(self, m: int, y: Signs, message: Message) -> float:
        """ln P(i, σ), given the compression rows' labels; for a soft voter, ln P(i) − KL.

        Raises ValueError for a description that the prior does not cover.
        """

    def agreement(self, y: Signs, outputs: Floats) -> Floats:
        """+1 where an output is right, −1 where it is wrong, and 0 where it abstains."""
        return y * outputs

    def record(self) -> Record:
        """Its constants in a model file. A scheme that has any overrides this and `read`."""
        return {}

    @classmethod
    def read(cls, fields: Fields) -> Self:
        return cls()
