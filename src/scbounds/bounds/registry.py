"""The named bounds: whose risk each one bounds, and which posteriors it covers.

`certify`, `scbounds bound`, the search for weights, the workflow and the manual all read this
table, so a new bound is its own file and one entry here.
"""

from collections import ChainMap
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from functools import partial
from typing import Literal

from scbounds.bounds import abstention, catoni_grid, gibbs, maurer, preferent, second_order, single
from scbounds.bounds.chebyshev import chebyshev_cantelli
from scbounds.bounds.dirichlet import dirichlet_margin
from scbounds.bounds.result import Bound
from scbounds.bounds.split import split_kl
from scbounds.bounds.surrogate import surrogate_bound


class Assumption(Enum):
    """What a theorem assumes of a posterior."""

    DECIDES = "voters that do not abstain"
    ABSTAINS = "voters that may abstain"
    ONE_VOTER = "one deterministic voter"
    ONE_INDEX_SET = "voters that share one compression set"
    NO_COMPRESSION = "voters with empty compression sets"
    EXACT = "deterministic voters that do not abstain"
    EXACT_BINARY = "deterministic voters of two classes that do not abstain"
    ONE_POOL = "voters on subsets of one pool of rows"
    PREFERENT = "one voter whose rows were picked by a preferent scheme"
    SURROGATES = "a model with surrogates, and unlabelled rows"


@dataclass(frozen=True)
class NamedBound:
    function: Callable[..., Bound]
    risk_of: Literal["predict", "gibbs"]
    needs: Assumption
    # Whether it goes beyond the paper.
    extension: bool = False
    # Whether it takes counts on pairs of voters.
    on_pairs: bool = False
    # Whether `certify` first moves each voter's errors into its compression set. It does so also
    # without errors, since picking the form after seeing them would be picking a prior.
    lossy: bool = False
    takes_abstain_cost: bool = False

    @property
    def on_pool(self) -> bool:
        """Whether it takes each voter's errors on the rows outside a pool."""
        return self.needs is Assumption.ONE_POOL


_extension = partial(NamedBound, extension=True)
BOUNDS = {
    "theorem1": NamedBound(gibbs.theorem1, "gibbs", Assumption.NO_COMPRESSION),
    "theorem3": NamedBound(gibbs.theorem3, "gibbs", Assumption.DECIDES),
    "theorem7": NamedBound(single.theorem7, "predict", Assumption.ONE_VOTER),
    "binomial_tail": NamedBound(single.binomial_tail, "predict", Assumption.ONE_VOTER),
    "corollary8": NamedBound(gibbs.corollary8, "gibbs", Assumption.ONE_INDEX_SET),
    "theorem9": NamedBound(gibbs.theorem9, "gibbs", Assumption.EXACT, lossy=True),
    "factor_two": NamedBound(gibbs.factor_two, "predict", Assumption.DECIDES),
    "corollary11": NamedBound(
        abstention.corollary11, "gibbs", Assumption.ABSTAINS, takes_abstain_cost=True
    ),
    "corollary12": NamedBound(abstention.corollary12, "predict", Assumption.ABSTAINS),
    "kl_maurer": _extension(maurer.kl_maurer, "gibbs", Assumption.DECIDES),
    "factor_two_maurer": _extension(maurer.factor_two_maurer, "predict", Assumption.DECIDES),
    "catoni": _extension(catoni_grid.catoni, "gibbs", Assumption.DECIDES),
    "factor_two_catoni": _extension(catoni_grid.factor_two_catoni, "predict", Assumption.DECIDES),
    "committee": _extension(catoni_grid.committee, "predict", Assumption.DECIDES),
    "tandem": _extension(second_order.tandem, "predict", Assumption.EXACT, on_pairs=True),
    "c_bound": _extension(second_order.c_bound, "predict", Assumption.EXACT_BINARY, on_pairs=True),
    "chebyshev_cantelli": _extension(
        chebyshev_cantelli, "predict", Assumption.EXACT, on_pairs=True
    ),
    "split_kl": _extension(split_kl, "predict", Assumption.EXACT, on_pairs=True),
    "dirichlet_margin": _extension(dirichlet_margin, "predict", Assumption.ONE_POOL),
    "campi_garatti": _extension(preferent.preferent_bound, "predict", Assumption.PREFERENT),
}
# This one takes counts on unlabelled rows, and not the evidence of a posterior as the others do.
SURROGATE = "surrogate"
PROVED = ChainMap(
    {SURROGATE: _extension(surrogate_bound, "predict", Assumption.SURROGATES)}, BOUNDS
)
# The bounds on a vote of several deterministic voters, for which its weights can be fitted.
VOTE_BOUNDS = tuple(
    name
    for name, bound in BOUNDS.items()
    if bound.risk_of == "predict"
    and bound.needs in (Assumption.DECIDES, Assumption.EXACT, Assumption.EXACT_BINARY)
)


def marked(name: str) -> str:
    return f"{name} (extension)" if PROVED[name].extension else name
