"""The Bernoulli divergence kl(q ‖ p) of Theorem 1, and its two inverses."""

import math

from scbounds.bounds.bracket import first_outside, round_down, round_up
from scbounds.bounds.checks import check_budget, check_fraction


def relative_entropy(q: float, p: float, gap: float) -> float:
    """q·ln(q / p), given gap = p − q, which keeps its digits when p is close to q."""
    if q <= 0:
        return 0.0
    if p <= 0:
        return math.inf
    if abs(gap) < q / 2:
        return -q * math.log1p(gap / q)
    return q * (math.log(q) - math.log(p))


def kl(q: float, p: float) -> float:
    return relative_entropy(q, p, p - q) + relative_entropy(1 - q, 1 - p, q - p)


def kl_upper(q: float, budget: float) -> float:
    """The largest p with kl(q ‖ p) ≤ budget, rounded up.

    Parameters
    ----------
    q : float
        An observed rate, in [0, 1].
    budget : float
        The largest divergence allowed, in nats; at least 0.

    Returns
    -------
    float
        A rate in [0, 1].

    Raises
    ------
    ValueError
        If an argument is out of range.

    References
    ----------
    Laviolette and Marchand (2007), Theorem 1.

    Examples
    --------
    >>> from scbounds.bounds import kl_upper
    >>> round(kl_upper(0.1, 0.05), 4)
    0.2201
    """
    return round_up(_edge(q, budget, 1.0))


def kl_lower(q: float, budget: float) -> float:
    """The smallest p with kl(q ‖ p) ≤ budget, rounded down.

    Parameters
    ----------
    q : float
        An observed rate, in [0, 1].
    budget : float
        The largest divergence allowed, in nats; at least 0.

    Returns
    -------
    float
        A rate in [0, 1].

    Raises
    ------
    ValueError
        If an argument is out of range.

    References
    ----------
    Laviolette and Marchand (2007), Theorem 1.

    Examples
    --------
    >>> from scbounds.bounds import kl_lower
    >>> round(kl_lower(0.1, 0.05), 4)
    0.0313
    """
    return round_down(_edge(q, budget, 0.0))


def _edge(q: float, budget: float, end: float) -> float:
    check_fraction("q", q)
    check_budget(budget)
    # A NumPy float32 would drag the whole search down to its own precision.
    q, budget = float(q), float(budget)
    return first_outside(lambda p: kl(q, p) <= budget, q, end)
