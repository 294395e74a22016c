"""Smooth stand-ins for the bounds on votes, which the search for weights descends."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from scbounds.bounds import catoni_grid, second_order
from scbounds.bounds.chebyshev import chebyshev_upper
from scbounds.bounds.kl import kl_upper
from scbounds.bounds.maurer import xi
from scbounds.bounds.split import split_upper
from scbounds.utils.arrays import Floats


class Terms(NamedTuple):
    """The empirical rates and then the budget, with a row of gradients for each."""

    values: list[float]
    gradients: Floats
    # The budget's curvature in ln Q, which sets the natural step.
    curvature: float


class Objective(NamedTuple):
    # It takes the empirical rates, and then the budget (KL + ln(constant / δ)) / (m − d).
    formula: Callable[..., float]
    constant: float
    # With this λ of Catoni's bound, small committees of equal weight are tried as well.
    committee_lambda: float | None = None
    # Whether the Gibbs error and the budget of single voters stand in for a pair's disagreement.
    with_single: bool = False


def _maurer(m: int) -> list[Objective]:
    return [Objective(kl_upper, xi(m))]


def _catoni(m: int, committees: bool = False) -> list[Objective]:
    return [
        Objective(
            partial(catoni_grid.catoni_upper, lam=lam), 1 / share, lam if committees else None
        )
        for lam, share in catoni_grid.grid(m)
    ]


def _tandem(m: int) -> list[Objective]:
    return [Objective(lambda both, one, budget: kl_upper(both, budget), xi(m))]


_OBJECTIVES: dict[str, Callable[[int], list[Objective]]] = {
    "factor_two": lambda m: [Objective(kl_upper, m + 1)],
    "factor_two_catoni": _catoni,
    "committee": partial(_catoni, committees=True),
    "tandem": _tandem,
    "c_bound": lambda m: [*_tandem(m), Objective(second_order.c_bound_upper, xi(m) + m)],
    "chebyshev_cantelli": lambda m: [
        *_tandem(m),
        Objective(chebyshev_upper, 2 * xi(m), with_single=True),
    ],
    "split_kl": lambda m: [*_tandem(m), Objective(split_upper, 2 * xi(m))],
}


def objectives(bound: str, m: int) -> list[Objective]:
    """The smooth stand-ins for a bound. One that has none of its own gets Maurer's."""
    return _OBJECTIVES.get(bound, _maurer)(m)
