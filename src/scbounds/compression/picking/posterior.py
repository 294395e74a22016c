"""The one voter that Pick-to-Learn ends with, as a posterior."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from scbounds.bounds.combinatorics import log_subset_prior
from scbounds.bounds.registry import Trait
from scbounds.compression.counts import Counts
from scbounds.compression.family import Family, one_thread
from scbounds.compression.mistakes import Mistakes
from scbounds.compression.posterior import Posterior, Proposal, TrainingSet
from scbounds.compression.subsets import SubsetVote
from scbounds.compression.vote import Vote
from scbounds.utils.arrays import Indices
from scbounds.utils.records import Fields, Record


@dataclass(frozen=True, eq=False)
class PickPosterior(Posterior):
    """The `start` rows are left out of m, as pilot rows are. The `picks` are in order.

    Both are positions in the training set.
    """

    weights = (1.0,)
    family: Family
    start: Indices
    picks: Indices

    @property
    def traits(self) -> set[Trait]:
        # The rows outside the picks were left there for being right, so no rate is read off them.
        return {Trait.PREFERENT}

    @property
    def rows(self) -> Indices:
        return np.append(self.start, self.picks)

    def vote(self, data: TrainingSet) -> SubsetVote:
        with one_thread():
            voter = self.family.fitted_on(0, self.rows, data)
        return SubsetVote(self.family, (voter,), np.ones(1))

    def counts(self, data: TrainingSet, vote: Vote | None = None) -> Counts:
        return self.mistakes(data, vote).counts()

    def mistakes(self, data: TrainingSet, vote: Vote | None = None) -> Mistakes:
        (voter,), counted = (vote or self.vote(data)).classifiers, self.counted_rows(data)
        outside, wrong = ~np.isin(counted, self.picks), (voter.outputs(data.X) != data.y)[counted]
        # Campi and Garatti need no prior, but a caller's own bound may. The loop, run on the picks
        # alone, finds them in the same order, so Equation 2 pays for this voter in full.
        log_prior = log_subset_prior(len(counted), len(self.picks))
        return Mistakes(outside[None], wrong[None], np.array([log_prior]))

    def compression_sets(self) -> list[Indices]:
        return [self.rows]

    def counted_rows(self, data: TrainingSet) -> Indices:
        return np.delete(np.arange(len(data.y)), self.start)

    def proposal(self) -> Proposal:
        """Nothing, since the picks are the loop's own and no search has a say in them."""
        return []

    def record(self) -> Record:
        return {
            "scheme": "picks",
            "constants": self.family.constants(),
            "pilot": self.start,
            "indices": [self.picks],
            "messages": [[]],
            "weights": self.weights,
        }

    @classmethod
    def read(cls, fields: Fields, family: Family) -> Self:
        fields.text("scheme", ["picks"])
        fields.wholes("messages", 1, 0)
        fields.require("weights", fields.floats("weights", 1)[0] == 1, "must be 1")
        start = fields.wholes("pilot", below=family.m)
        return cls(family, start, fields.wholes("indices", 1, None, below=family.m)[0])

    def read_vote(self, fields: Fields, features: int) -> SubsetVote:
        return SubsetVote.read(fields, self.family, (self.rows,), self.weights)
