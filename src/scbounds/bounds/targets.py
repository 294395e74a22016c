"""Extension: what it takes to meet a target rate. docs/proofs.md has the proofs."""

import math
from bisect import bisect_left
from functools import lru_cache

from scbounds.bounds.binomial import binomial_tail_inverse
from scbounds.bounds.bracket import round_down


@lru_cache(maxsize=1024)  # A fit and each of its guarantees ask for the same count.
def most_errors(n: int, target: float, level: float) -> int:
    """The most errors among n rows whose binomial tail bound meets the target, or −1."""

    def fails(errors: int) -> bool:
        return binomial_tail_inverse(n, errors, math.log(level)) > target

    return bisect_left(range(n), True, key=fails) - 1


def fewest_rows(target: float, level: float) -> int:
    """The fewest rows on which a count of no errors meets the target."""
    n = max(1, math.ceil(math.log(level) / math.log1p(-target)))
    # The tail bound is rounded up, so it may take one row more than the formula says.
    if binomial_tail_inverse(n, 0, math.log(level)) > target:
        return n + 1
    return n


def least_share(count: int, n: int, delta: float) -> float:
    """A lower bound on the share of scores above a threshold, for all thresholds at once.

    This is the one-sided inequality of Dvoretzky, Kiefer and Wolfowitz, with Massart's constant.
    """
    return max(0.0, round_down(count / n - math.sqrt(-math.log(min(delta, 0.5)) / (2 * n))))
