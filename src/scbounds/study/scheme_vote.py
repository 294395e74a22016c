"""Voters of one scheme with their weights, for studies that count them or vary them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from scbounds.bounds.evidence import Evidence
from scbounds.core.compression import counter_of
from scbounds.core.counter import Counter
from scbounds.core.counts import Counts
from scbounds.core.own_rows import TrainingSet
from scbounds.core.scheme import Voter
from scbounds.core.vote import Vote
from scbounds.learners.base.search import merged


@dataclass(frozen=True)
class SchemeVote:
    """The voters number the rows that are left after the `pilot` rows, as a search does."""

    scheme: Any
    voters: tuple[Voter, ...]
    weights: tuple[float, ...]
    pilot: tuple[int, ...] = ()

    @classmethod
    def uniform(cls, scheme: Any, voters: Iterable[Voter]) -> Self:
        """A voter that is listed twice gets twice the weight."""
        weights = merged((voter, 1) for voter in voters)
        return cls(scheme, tuple(weights), tuple(weights.values()))

    def counter(self, data: TrainingSet) -> Counter:
        counted = np.delete(np.arange(len(data.y)), self.pilot)
        X, y = data.X[counted], data.y[counted]
        return counter_of(self.scheme, self.voters, self.weights, X, y, counted)

    def vote(self, data: TrainingSet) -> Vote:
        return self.counter(data).vote

    def counts(self, data: TrainingSet) -> Counts:
        return self.counter(data).counts(data)

    def evidence(self, data: TrainingSet) -> Evidence:
        return self.counts(data).evidence(np.array(self.weights))
