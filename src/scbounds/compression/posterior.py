"""The one interface between learners and bounds. A posterior gives a vote and its evidence."""

import math
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scbounds.bounds.evidence import Evidence
from scbounds.bounds.registry import Trait
from scbounds.compression.choice import Choice
from scbounds.compression.counts import Counts
from scbounds.compression.mistakes import Mistakes
from scbounds.compression.vote import Vote
from scbounds.utils.arrays import Flags, Indices, Signs
from scbounds.utils.differences import Difference, compare, drawn
from scbounds.utils.records import Fields, Record, plain

# Rows in the form that a posterior's voters take: an array of numbers for the paper's learners,
# parsed cells for the menu, and whatever a user's own estimator takes.
Rows = Any
# All that a search may return: voters, as its kind of posterior names them, each with a weight.
Proposal = Iterable[tuple[Any, float]]


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """The rows that a learner was given. `y` holds positions in its list of classes.

    For the paper's learners, −1 may stand for the first class as well.
    """

    X: Rows
    y: NDArray[np.signedinteger[Any]]
    digest: str = ""
    # Each row's subject as a number from 0, if subjects may have several rows.
    groups: Indices | None = None

    @property
    def subjects(self) -> int:
        """The number of independent draws."""
        return len(self.y) if self.groups is None else int(self.groups.max()) + 1

    @property
    def signs(self) -> Signs:
        """The paper's −1 and +1, which leave 0 for abstaining. Further classes are 2, 3 and on."""
        return np.where(self.y > 0, self.y, -1).astype(np.int8)


class Posterior(ABC):
    """What a fit leaves behind. Everything else is rebuilt from it and the training set."""

    weights: tuple[float, ...]

    @property
    @abstractmethod
    def traits(self) -> set[Trait]:
        """The hypotheses of the theorems that this posterior meets."""

    @abstractmethod
    def vote(self, data: TrainingSet) -> Vote:
        """Rebuild every voter from its own rows and its message."""

    @abstractmethod
    def counts(self, data: TrainingSet, vote: Vote | None = None) -> Counts:
        """Count, unweighted, on all rows outside each voter's compression set.

        Pass the `vote` if it has been rebuilt already.
        """

    def mistakes(self, data: TrainingSet, vote: Vote | None = None) -> Mistakes:
        """Which voter errs on which row. It takes the trait EXACT."""
        raise ValueError("The errors of a posterior in closed form are expectations.")

    def class_counts(self, data: TrainingSet, vote: Vote, label: int) -> Counts:
        """The counts on the rows of one class. It takes the trait EXACT."""
        return self.mistakes(data, vote).counts(data.y[self.counted_rows(data)] == label)

    def choice(self, data: TrainingSet, vote: Vote) -> tuple[Flags, Choice]:
        """Which counted rows test its one voter, and what was chosen on them. It takes EXACT."""
        found = self.mistakes(data, vote)
        return found.outside[0], Choice(float(found.log_priors[0]))

    def drawn_voters(self, vote: Vote) -> list[Record] | None:
        """For a reader: each voter on a random subset. None if its voters are of another kind."""
        return None

    def compression_sets(self) -> list[Indices] | None:
        """Each voter's rows, as positions in the training set. None for a closed form."""
        return None

    def counted_rows(self, data: TrainingSet) -> Indices:
        """The positions of the m rows that the bound counts."""
        return np.arange(len(data.y))

    @abstractmethod
    def proposal(self) -> Proposal:
        """What a search would return to get this posterior."""

    def differences(self, stored: "Posterior") -> list[Difference]:
        """Where a posterior that was read from a file is not this one, which was rebuilt."""
        before, now = plain(stored.record()), plain(self.record())
        pilots = (record.get("pilot", ()) for record in (before, now))
        return drawn("posterior.pilot", *pilots) or list(compare("posterior", before, now))

    @abstractmethod
    def record(self) -> Record:
        """Its `scheme`, `constants`, index sets, messages and weights, and no data."""

    @abstractmethod
    def read_vote(self, fields: Fields, features: int) -> Vote:
        """The inverse of its vote's `record`. Nothing is rebuilt, so nothing is vouched for."""

    def evidence(self, data: TrainingSet) -> Evidence:
        return self.counts(data).evidence(np.array(self.weights))


def merged_weights(proposal: Proposal) -> dict[Any, float]:
    """Equal voters become one: listed apart, they would understate the KL term."""
    merged: dict[Any, float] = {}
    for voter, weight in proposal:
        if not 0 <= (weight := float(weight)) < math.inf:
            raise ValueError(f"Weights must be finite and non-negative, got {weight}.")
        merged[voter] = merged.get(voter, 0.0) + weight
    if not any(merged.values()):
        raise ValueError("A posterior needs a voter with positive weight.")
    return {voter: weight for voter, weight in merged.items() if weight > 0}


def normalised(weights: Collection[float]) -> tuple[float, ...]:
    total = math.fsum(weights)
    return tuple(weight / total for weight in weights)


def summing_to_one(weights: Collection[float]) -> tuple[float, ...]:
    """Weights that sum to 1 already keep their last bits, which a model file records."""
    return tuple(weights) if abs(math.fsum(weights) - 1) <= 1e-12 else normalised(weights)


def read_weights(fields: Fields, voters: int) -> tuple[float, ...]:
    """They are not divided by their sum again, which would move their last bits."""
    weights = fields.floats("weights", voters)
    if (weights <= 0).any():
        raise ValueError("it lists a voter with no weight")
    if abs(math.fsum(weights) - 1) > 1e-12:
        raise ValueError(f"its weights sum to {math.fsum(weights)}, and not to 1")
    return tuple(weights.tolist())
