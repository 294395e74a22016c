"""What bagging and boosting ask of a learner's search."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence

from scbounds.core.posterior import merged_weights, normalised
from scbounds.core.scheme import Scheme, Voter
from scbounds.utils.arrays import Floats

# What one run of a learner returns: voters with their relative weights.
Member = Mapping[Voter, float]


def merged(weighted: Iterable[tuple[Voter, float]]) -> dict[Voter, float]:
    """Distinct voters with positive weights that sum to 1."""
    weights = merged_weights(weighted)
    return dict(zip(weights, normalised(weights.values()), strict=True))


def mixed(members: Iterable[tuple[Member, float]]) -> dict[Voter, float]:
    """One flat vote, in which each member shares out its own weight."""
    weighted = []
    for member, weight in members:
        total = math.fsum(member.values())
        weighted += [(voter, weight * part / total) for voter, part in member.items()]
    return merged(weighted)


class Search(ABC):
    """A learner's working state on one sample, shared by all members of an ensemble.

    Weights are whole numbers, one per row of that sample. They steer the search only.
    """

    scheme: Scheme

    @abstractmethod
    def members(self, counts: Floats) -> Sequence[Member]:
        """Run the learner once for each row of `counts`. Rows counted 0 are not in the bag."""

    @abstractmethod
    def weak_voter(self, weights: Floats) -> Voter:
        """The voter for one round of boosting."""
