"""A learner's options and what follows from them alone, which is all that a stored model needs.

Every estimator has this part. A learner that keeps it in a class of its own, and names that class
in the registry, predicts from a model file without the seconds that scikit-learn takes to load.
"""

from abc import ABC, abstractmethod
from typing import Any, ClassVar, Literal

from scbounds.core.method import Method
from scbounds.core.model import FittedModel
from scbounds.learners.base import options
from scbounds.tables.inputs import Reader
from scbounds.utils.records import Record

# Rules are on distances to training rows, or on columns.
RuleKind = Literal["balls", "columns"]


class LearnerOptions(ABC):
    """What reading a model file asks of a learner. The arguments of `__init__` are its options."""

    # None unless it has `describe` and `explain`.
    rule_kind: ClassVar[RuleKind | None] = None

    @abstractmethod
    def make_method(self) -> Method:
        """Write down all that is fixed before the data.

        It is asked of an unfitted copy, whose seed is set.
        """

    @abstractmethod
    def takes_many_classes(self) -> bool:
        """Whether y may hold more than two classes."""

    def read_notes(self, model: FittedModel, notes: Record) -> Record:
        """Check the notes that come from a file, and give them as `take_notes` did."""
        return {}


class SubsetOptions(LearnerOptions):
    """The options that all learners over seeded subsets have."""

    miss_cost: float = 1.0
    positive: Any = None
    n_jobs: int | None = None
    random_state: Any

    def method_options(self, reader: Reader) -> dict[str, Any]:
        """The fields that every method on subsets has."""
        return {
            "reader": reader,
            "kind": "single",
            "bound": "binomial_tail",
            "seed": self.random_state,
            "positive": self.positive,
            "miss_cost": options.positive("miss_cost", self.miss_cost),
            "n_jobs": self.n_jobs,
        }
