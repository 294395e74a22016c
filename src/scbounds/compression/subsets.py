"""Extension: any model as a voter, on an index set drawn from the seed alone.

Voter j is fixed before the data, so its prior pays for the number j and nothing for its rows.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np

from scbounds.compression.counts import Counts
from scbounds.compression.mistakes import Mistakes
from scbounds.support.arrays import Floats, Indices
from scbounds.support.randomness import child_seed, stream


class Draw(NamedTuple):
    model: int
    size: int
    log_prior: float


class Predictor(Protocol):
    def predict(self, table: Any) -> Indices:
        """For each row, a position among the classes that it was fitted on."""


@dataclass(frozen=True, eq=False)
class SubsetVoter:
    """`seen` lists the classes of its `rows`. With only one, the voter is that constant."""

    rows: Indices
    seen: Indices
    predictor: Predictor | None

    def outputs(self, table: Any) -> Indices:
        if self.predictor is None:
            return np.full(len(table), self.seen[0])
        return self.seen[self.predictor.predict(table)]


@dataclass(frozen=True, eq=False)
class Family(ABC):
    """The numbered voters for m rows, with a prior that reads no row."""

    m: int
    seed: int

    @property
    @abstractmethod
    def draws(self) -> list[Draw]: ...

    @abstractmethod
    def take(self, table: Any, rows: Indices) -> Any: ...

    @abstractmethod
    def fit(self, model: int, table: Any, y: Indices, seen: Indices, seed: int) -> Predictor:
        """`y` holds positions in `seen`, so it does not tell which classes other rows have."""

    def probe(self, voters: Sequence[SubsetVoter], numbers: Indices, table: Any) -> None:
        """Refuse fitted voters that would void the bound. This package's own models never do."""
        return

    def rows(self, number: int) -> Indices:
        shuffled = stream(self.seed, f"subset {number}").permutation(self.m)
        return np.sort(shuffled[: self.draws[number].size])

    def rebuild(self, number: int, table: Any, y: Indices) -> SubsetVoter:
        """Fit one voter, handing the model its rows and nothing else."""
        rows = self.rows(number)
        seen, own = np.unique(y[rows], return_inverse=True)
        if len(seen) == 1:
            return SubsetVoter(rows, seen, None)
        model, seed = self.draws[number].model, child_seed(self.seed, f"voter {number}")
        return SubsetVoter(rows, seen, self.fit(model, self.take(table, rows), own, seen, seed))

    def mistakes(
        self, numbers: Indices, voters: Sequence[SubsetVoter], outputs: Indices, y: Indices
    ) -> Mistakes:
        outside = np.ones((len(numbers), self.m), bool)
        for mask, voter in zip(outside, voters, strict=True):
            mask[voter.rows] = False
        log_priors = np.array([self.draws[number].log_prior for number in numbers])
        return Mistakes(outside, outputs != y, log_priors)


@dataclass(frozen=True, eq=False)
class SubsetPosterior:
    """Some voters of a family, fitted, with positive weights. Labels are positions of classes."""

    family: Family
    numbers: Indices
    weights: Floats
    voters: tuple[SubsetVoter, ...]
    classes: int

    @property
    def traits(self) -> set[str]:
        traits = {"decides", "exact counts"}
        if self.classes == 2:
            traits.add("exact counts on two classes")
        return traits | ({"one voter", "one index set"} if len(self.voters) == 1 else set())

    def mistakes(self, table: Any, y: Indices) -> Mistakes:
        outputs = np.array([voter.outputs(table) for voter in self.voters])
        return self.family.mistakes(self.numbers, self.voters, outputs, y)

    def counts(self, table: Any, y: Indices) -> Counts:
        return self.mistakes(table, y).counts()

    def shares(self, table: Any) -> Floats:
        """For each row, the weight that votes for each class."""
        shares, rows = np.zeros((len(table), self.classes)), np.arange(len(table))
        for voter, weight in zip(self.voters, self.weights, strict=True):
            shares[rows, voter.outputs(table)] += weight
        return shares
