"""What bagging and boosting ask of a learner's search."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from scbounds.compression.listed import Member
from scbounds.compression.voter import Scheme, Voter
from scbounds.utils.arrays import Floats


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
