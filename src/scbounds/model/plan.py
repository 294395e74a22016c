"""What is fixed before the rows are seen, and how a search's proposal becomes a posterior.

A learner writes a plan from its options alone. Its search gets copies of the rows, and returns
voters with weights. Nothing else that it computed reaches a bound.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from scbounds.compression.listed import ListedPosterior
from scbounds.compression.posterior import Posterior, Proposal, Rows, TrainingSet
from scbounds.compression.product import ProductPosterior
from scbounds.compression.schemes import scheme_named
from scbounds.compression.vote import Vote
from scbounds.compression.voter import Scheme
from scbounds.model.training import Labels
from scbounds.tables.classes import few_classes, two_classes
from scbounds.tables.forms import Form
from scbounds.tables.reading import Reading
from scbounds.utils.arrays import Floats, Signs
from scbounds.utils.randomness import draw_pilot
from scbounds.utils.records import Fields, Record, plain

# One deterministic voter, a vote, or a vote of voters that abstain.
Kind = Literal["single", "vote", "abstaining"]
# It is given what its kind of plan offers: a `Sample`, or the `Candidates` of a family.
Search = Callable[[Any], Proposal]


def require_trusted(code: Any) -> None:
    """Whatever is shown all rows, or sets a prior, may not be a learner's own."""
    if not code.__module__.startswith(
        ("scbounds.model.", "scbounds.compression.", "scbounds.tables.")
    ):
        raise TypeError(
            f"{code.__qualname__} could void a bound, so it belongs in the trusted core."
        )


@dataclass(frozen=True, kw_only=True)
class Plan(ABC):
    form: Form
    kind: Kind
    # The default bound, which the options pick and never the data.
    bound: str
    seed: int
    # The class whose errors are misses, if the options name one, and what such an error costs.
    positive: Any = None
    miss_cost: float = 1.0

    def __post_init__(self) -> None:
        for code in (type(self), *self.form):
            require_trusted(code)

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

    def classes(self, labels: Labels) -> Labels:
        return two_classes(labels)

    @abstractmethod
    def rebuild(
        self, data: TrainingSet, classes: Labels, reading: Reading, search: Search
    ) -> tuple[Posterior, Vote]:
        """Run the search, and rebuild each voter that it proposes from that voter's own rows."""

    @abstractmethod
    def read_posterior(self, fields: Fields, classes: Labels, reading: Reading) -> Posterior:
        """The inverse of the posterior's `record`. Nothing is vouched for."""

    def target_bounds(
        self, data: TrainingSet, classes: Labels, posterior: Any, vote: Any
    ) -> Record:
        """For a plan with a target: the bounds that come with meeting it."""
        return {}

    def read_target_bounds(self, fields: Fields) -> Record:
        return {}


@dataclass(frozen=True, eq=False)
class Sample:
    """What a search is given: its own copy of the m rows that the bound counts."""

    X: Rows
    y: Signs
    # A copy too. A posterior in closed form has none.
    scheme: Any
    seed: int
    # How many threads the search may use. No result depends on it.
    threads: int = 1


@dataclass(frozen=True, kw_only=True)
class SchemePlan(Plan):
    """The paper's setting: each voter is a compression set and a message, under one scheme."""

    # It gives the scheme its constants, and is shown the pilot rows alone.
    scheme: Callable[[Floats], Scheme]
    pilot_size: int = 0

    def classes(self, labels: Labels) -> Labels:
        """Voters that abstain are balls, each of which outputs its centre's class (footnote 7)."""
        return few_classes(labels) if self.abstains else two_classes(labels)

    def rebuild(
        self, data: TrainingSet, classes: Labels, reading: Reading, search: Search
    ) -> tuple[Posterior, Vote]:
        pilot, rest = draw_pilot(len(data.y), self.pilot_size, self.seed)
        if len(pilot):
            declared, own_rows = self.scheme(data.X[pilot]), data.X[rest]
        else:
            declared, own_rows = self.scheme(np.empty((0, data.X.shape[1]))), data.X.copy()
        # By way of its record, so that it is one of this package's schemes, and nobody else has it.
        scheme = scheme_named(declared.name).read(Fields(plain(declared.record())))
        proposal = search(Sample(own_rows, data.signs[rest], declared, self.seed))
        posterior = ListedPosterior.accept(scheme, proposal, tuple(pilot.tolist()), len(classes))
        return posterior, posterior.vote(data)

    def read_posterior(self, fields: Fields, classes: Labels, reading: Reading) -> Posterior:
        return ListedPosterior.read(fields, len(classes))


@dataclass(frozen=True, kw_only=True)
class ProductPlan(Plan):
    """A distribution over all SCMs under these metrics, in closed form."""

    metrics: tuple[str, ...]

    def rebuild(
        self, data: TrainingSet, classes: Labels, reading: Reading, search: Search
    ) -> tuple[Posterior, Vote]:
        proposal = search(Sample(data.X.copy(), data.signs, None, self.seed))
        posterior = ProductPosterior.accept(self.metrics, proposal)
        return posterior, posterior.vote(data)

    def read_posterior(self, fields: Fields, classes: Labels, reading: Reading) -> Posterior:
        return ProductPosterior.read(fields)
