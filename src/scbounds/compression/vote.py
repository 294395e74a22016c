"""The flat vote under Q, and the Gibbs classifier that goes with it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from scbounds.tables.encoding import Constants
from scbounds.utils.arrays import Flags, Floats, Indices, Signs
from scbounds.utils.differences import Difference
from scbounds.utils.records import Record

# Weights that cancel exactly on paper leave this much at most after rounding.
TIE = 1e-13


@dataclass(frozen=True, eq=False)
class Tally:
    """`weights[c, t]` is the weight that votes for class c on row t. The rest abstains."""

    weights: Floats

    @property
    def minus(self) -> Floats:
        return self.weights[0]

    @property
    def plus(self) -> Floats:
        return self.weights[1]

    @property
    def leading(self) -> Flags:
        """For each class and row, whether no other class has more weight."""
        return self.weights.max(axis=0) - self.weights <= TIE

    @property
    def ties(self) -> Flags:
        return self.leading.sum(axis=0) > 1

    def gibbs_error(self, y: Indices | Signs) -> float:
        wrong = np.arange(len(self.weights))[:, None] != np.maximum(y, 0)
        return float((self.weights * wrong).sum(axis=0).mean())

    def gibbs_abstention(self) -> float:
        silent = float(1 - self.weights.sum(axis=0).mean())
        return silent if silent > TIE else 0.0


class Vote(ABC):
    """Rebuilt classifiers with their weights. It is what predicts, and what is counted."""

    classifiers: tuple[Any, ...]
    weights: Floats
    abstains: bool

    def tally(self, X: Any) -> Tally:
        return self.tallies(X, self.weights[None])[0]

    @abstractmethod
    def tallies(self, X: Any, weightings: Floats) -> list[Tally]:
        """One tally for each row of `weightings`, from one pass over the voters."""

    @abstractmethod
    def tally_among(self, X: Any, judges: Sequence[Flags]) -> Tally:
        """The tally in which each voter votes only on the rows that its mask selects."""

    @abstractmethod
    def shares(self, tally: Tally) -> Floats:
        """For each row, each class's share of the votes that were cast."""

    @abstractmethod
    def decide(self, tally: Tally) -> Indices:
        """For each row, the position of the winning class."""

    @abstractmethod
    def scores(self, X: Any) -> Floats:
        """Of its one voter: for two classes one score for each row, and else one for each class."""

    def abstentions(self, X: Any) -> Flags:
        """The rows that get no answer, for a model that may abstain."""
        return self.tally(X).ties

    def columns_read(self) -> set[int] | None:
        """The columns that its labels and scores depend on. None if it may read any."""
        return None

    def column_constants(self) -> Constants | None:
        """How its first voter scales and encodes each column, if it does."""
        return None

    def probe_scores(self, X: Any) -> None:
        """Refuse a voter whose score for a row depends on the rows passed with it."""
        return

    def identity(self) -> Any:
        """Whatever sets the voters apart from others with the same posterior and rows."""
        return None

    @abstractmethod
    def record(self) -> Record:
        """Plain arrays, from which a model file predicts."""

    @abstractmethod
    def differences(self, stored: "Vote", X: Any) -> list[Difference]:
        """Where a vote that was read from a file is not this one, which was rebuilt from X."""
