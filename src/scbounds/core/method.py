"""A method: all that is fixed before the rows are seen, and how voters come from them."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from scbounds.bounds.registry import Assumption
from scbounds.core.counter import Counter
from scbounds.core.own_rows import TrainingSet
from scbounds.core.posterior import Posterior, Proposal
from scbounds.core.vote import Vote
from scbounds.tables.column_types import ColumnTypes
from scbounds.tables.inputs import READERS, Reader
from scbounds.utils.arrays import Labels

# One deterministic voter, a vote, or a vote of voters that abstain.
Kind = Literal["single", "vote", "abstaining"]
# It is given what its method offers: a `Sample`, or the `Candidates` on subsets.
Search = Callable[[Any], Proposal]


@dataclass(frozen=True, kw_only=True)
class Method(ABC):
    """A learner writes one from its options alone. The kinds of method are the kernel's own."""

    # The function of `scbounds.tables.inputs` that reads X.
    reader: Reader
    kind: Kind
    # The default bound, which the options pick and never the data.
    bound: str
    seed: int
    # The class whose errors are misses, if the options name one, and what such an error costs.
    positive: Any = None
    miss_cost: float = 1.0

    def __post_init__(self) -> None:
        if self.reader not in READERS:
            raise TypeError("A way to read X is shown all rows, so it belongs in the kernel.")

    @property
    def abstains(self) -> bool:
        return self.kind == "abstaining"

    @property
    def has_shares(self) -> bool:
        """Whether the model gives each class a share, as a vote does."""
        return self.kind != "single"

    @property
    def takes_groups(self) -> bool:
        return False

    @property
    def lists_rows(self) -> bool:
        """Whether each voter has one compression set, and is no distribution over many."""
        return True

    @abstractmethod
    def classes(self, labels: Labels) -> Labels:
        """The sorted classes, or an error if the method cannot take so many."""

    @abstractmethod
    def build(
        self, data: TrainingSet, classes: Labels, column_types: ColumnTypes, search: Search
    ) -> tuple[Posterior, Counter]:
        """Run the search, and build each voter that it proposes from that voter's own rows."""

    @abstractmethod
    def proposal(self, posterior: Posterior) -> Proposal:
        """What a search would return to get this posterior."""

    @abstractmethod
    def assumptions(self, posterior: Posterior, classes: int) -> set[Assumption]:
        """The hypotheses of the theorems that this posterior meets."""

    def target_bounds(self, data: TrainingSet, classes: Labels, counter: Counter) -> dict[str, Any]:
        """For a method with a target: the bounds that come with meeting it."""
        return {}

    def identity(self, classes: Labels, vote: Vote) -> Any:
        """What settles the voters, besides the posterior and the rows."""
        return None


def assumptions_of_exact_voters(voters: int, classes: int) -> set[Assumption]:
    """Those of deterministic voters that do not abstain."""
    assumptions = {Assumption.DECIDES, Assumption.EXACT}
    if classes == 2:
        assumptions.add(Assumption.EXACT_BINARY)
    if voters == 1:
        assumptions |= {Assumption.ONE_VOTER, Assumption.ONE_INDEX_SET}
    return assumptions
