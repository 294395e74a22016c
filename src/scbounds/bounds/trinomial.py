"""The largest expected cost within a trinomial kl ball (Corollaries 11 and 12).

With frequencies q, costs w and budget c, it is the minimum over ν ≥ max w of the dual
ν − exp(Σ q·ln(ν − w) − c). Every ν gives a valid bound, so an inexact search stays safe.
The code writes ν = max w + t and searches ln t.
"""

import math

from scbounds.bounds.bracket import MARGIN, first_outside
from scbounds.bounds.checks import check_budget, check_fraction, is_number


def trinomial_upper(
    error: float, abstain: float, budget: float, error_cost: float, abstain_cost: float
) -> float:
    """The supremum of error_cost·e + abstain_cost·a where kl(abstain, error ‖ a, e) ≤ budget.

    It is rounded up, and is not cut at 1.

    Parameters
    ----------
    error : float
        The observed rate of error.
    abstain : float
        The observed rate of abstention.
    budget : float
        The largest divergence allowed, in nats; at least 0.
    error_cost : float
        What an error costs.
    abstain_cost : float
        What an abstention costs.

    Returns
    -------
    float

    Raises
    ------
    ValueError
        If an argument is out of range.

    References
    ----------
    Laviolette and Marchand (2007), Corollaries 11 and 12.

    Examples
    --------
    >>> from scbounds.bounds import trinomial_upper
    >>> round(trinomial_upper(0.05, 0.4, 0.1, 2, 1), 4)
    0.7985
    """
    return maximise(error, abstain, budget, error_cost, abstain_cost)[0]


def maximise(
    error: float, abstain: float, budget: float, error_cost: float, abstain_cost: float
) -> tuple[float, float, float]:
    """The supremum, and the error and abstention rates that attain it."""
    _check(error, abstain, budget, error_cost, abstain_cost)
    frequencies = (float(error), float(abstain), max(0.0, 1 - float(error) - float(abstain)))
    costs = (float(error_cost), float(abstain_cost), 0.0)
    budget = float(budget)
    # The maximum is over all three outcomes, seen or not.
    top = max(costs)
    outcomes = [(q, top - w) for q, w in zip(frequencies, costs, strict=True)]

    def exponent(t: float) -> float:
        return sum(q * math.log1p(gap / t) for q, gap in outcomes) - budget

    def falling(log_t: float) -> bool:
        """Whether the dual still falls at t. `lost` + `kept` is 1; the smaller has more digits."""
        t = math.exp(log_t)
        lost = sum(q * gap / (t + gap) for q, gap in outcomes)
        kept = sum(q * t / (t + gap) for q, gap in outcomes)
        return exponent(t) + (math.log1p(-lost) if lost < 0.5 else math.log(kept)) > 0

    t = math.exp(first_outside(falling, -200.0, 200.0))
    value = top - t * math.expm1(exponent(t)) + MARGIN * max(1.0, *map(abs, costs))
    point = [q * t / (t + gap) * math.exp(exponent(t)) for q, gap in outcomes]
    point[costs.index(top)] += 1 - sum(point)
    return min(value, top), point[0], point[1]


def _check(error: float, abstain: float, budget: float, *costs: float) -> None:
    check_fraction("error", error)
    check_fraction("abstain", abstain)
    check_budget(budget)
    if error + abstain > 1 + MARGIN:
        raise ValueError(f"error + abstain must be at most 1, got {error} + {abstain}.")
    if not all(is_number(cost) and math.isfinite(cost) for cost in costs):
        raise ValueError(f"The costs must be finite numbers, got {costs}.")
