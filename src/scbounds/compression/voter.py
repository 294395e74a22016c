"""A voter's description, and the scheme that turns it into a classifier (Section 4)."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar, NamedTuple, Protocol

from scbounds.support.arrays import Floats, Signs

# Nested tuples of strings and numbers, so that a message can be hashed and stored as JSON.
Message = tuple[Any, ...]


class Voter(NamedTuple):
    """A compression set, as increasing indices into the sample, and a message."""

    indices: tuple[int, ...]
    message: Message


class Classifier(Protocol):
    def outputs(self, X: Floats) -> Floats:
        """For each row +1, −1, or 0 to abstain. A soft voter gives its mean output."""


class Scheme(ABC):
    """A reconstruction function with its prior. Its fields are fixed before the data.

    Neither method is given a row outside the compression set, so neither can read one.
    """

    name: ClassVar[str]
    abstains: ClassVar[bool] = False
    # A soft voter stands for a distribution over the messages of one compression set.
    soft: ClassVar[bool] = False

    @abstractmethod
    def reconstruct(self, X: Floats, y: Signs, voter: Voter) -> Classifier:
        """The classifier that the compression rows X, y and the voter's message describe."""

    @abstractmethod
    def log_prior(self, m: int, y: Signs, message: Message) -> float:
        """ln P(i, σ), given the compression rows' labels; for a soft voter, ln P(i) − KL.

        Raises ValueError for a description that the prior does not cover.
        """
