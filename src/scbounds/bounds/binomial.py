"""The binomial and binomial-tail inversions of Section 6.

They stay in logarithms: ln(P·δ) is often below −700, where SciPy's inverses underflow.
"""

import math
import sys

import numpy as np
from scipy.special import gammaln

from scbounds.bounds.bracket import first_outside, round_up
from scbounds.bounds.checks import check_count, is_number
from scbounds.bounds.combinatorics import log_choose


def binomial_inverse(n: int, k: int, log_delta: float) -> float:
    r"""The largest r with $\ln \mathrm{Bin}(n, k, r) \ge$ `log_delta`, rounded up, or else k / n.

    Parameters
    ----------
    n : int
        The number of rows tested.
    k : int
        The number of errors among them.
    log_delta : float
        The natural logarithm of the chance of failing; at most 0.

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
    Laviolette and Marchand (2007), Section 6.

    Examples
    --------
    >>> from scbounds.bounds import binomial_inverse
    >>> round(binomial_inverse(100, 3, -10), 4)
    0.1557
    """
    n, k, level = _arguments(n, k, log_delta)
    if k == n:
        return 1.0
    log_count = log_choose(n, k)

    def likely(r: float) -> bool:
        return log_count + k * math.log(r) + (n - k) * math.log1p(-r) >= level

    return round_up(first_outside(likely, k / n, 1.0))


def binomial_tail_inverse(n: int, k: int, log_delta: float) -> float:
    r"""The largest r with $\ln \sum_{j \le k} \mathrm{Bin}(n, j, r) \ge$ `log_delta`, rounded up.

    Parameters
    ----------
    n : int
        The number of rows tested.
    k : int
        The number of errors among them.
    log_delta : float
        The natural logarithm of the chance of failing; at most 0.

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
    Laviolette and Marchand (2007), Section 6.

    Examples
    --------
    >>> from scbounds.bounds import binomial_tail_inverse
    >>> round(binomial_tail_inverse(100, 3, -10), 4)
    0.1574
    """
    n, k, level = _arguments(n, k, log_delta)
    if k == n:
        return 1.0
    # With many errors, only the last terms are summed. The others fall faster than a geometric
    # series, whose sum takes their place.
    first = max(0, k - 1000 - 15 * math.isqrt(k))
    j = np.arange(first, k + 1)
    log_counts = math.lgamma(n + 1) - gammaln(j + 1) - gammaln(n - j + 1)

    def likely(r: float) -> bool:
        # Each term that is left out is at most this times the next.
        ratio = first * (1 - r) / ((n - first + 1) * r)
        if ratio >= 1:
            return True
        terms = log_counts + j * math.log(r) + (n - j) * math.log1p(-r)
        terms[0] -= math.log1p(-ratio)
        top = terms.max()
        return bool(top + math.log(np.exp(terms - top).sum()) >= level)

    return round_up(first_outside(likely, 0.0, 1.0))


def _arguments(n: int, k: int, log_delta: float) -> tuple[int, int, float]:
    """Check the arguments, and lower log_delta by the rounding error of ln C(n, k)."""
    check_count("n", n, 0)
    check_count("k", k, 0)
    if k > n:
        raise ValueError(f"k must be at most n, got {k} errors on {n} rows.")
    if not (is_number(log_delta) and log_delta <= 0):
        raise ValueError(f"log_delta is the logarithm of a probability, got {log_delta!r}.")
    n, k = int(n), int(k)  # NumPy's small integers would overflow.
    return n, k, float(log_delta) - 8 * sys.float_info.epsilon * math.lgamma(n + 1)
