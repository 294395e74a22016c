"""Extension: a test of a rate that may be repeated after every row. See docs/proofs.md."""

import math

import numpy as np
from numpy.typing import NDArray
from scipy.special import logsumexp

# The rates that the test looks out for have these multiples of the limit's odds, with equal weight.
ODDS = 1 + 2.0 ** np.arange(-5, 5)
BLOCK = 2**15


def first_alarm(losses: NDArray[np.floating | np.bool_], limit: float, level: float) -> int | None:
    """The position of the first loss at which their mean is shown to exceed the limit, if any.

    The losses are independent and in [0, 1]. If their mean is within the limit, the chance that
    there is ever an alarm, however many of them come, is at most `level`.
    """
    totals = np.cumsum(losses, dtype=float)
    # The evidence rises only at a loss, and is below 1 while the mean so far is within the limit.
    rising = np.flatnonzero((losses > 0) & (totals > limit * np.arange(1, len(losses) + 1)))
    # The likelihood ratio of k losses in t is odds^k / (1 + limit (odds − 1))^t.
    per_loss, per_row = np.log(ODDS), np.log1p(limit * (ODDS - 1))
    for start in range(0, len(rising), BLOCK):
        at = rising[start : start + BLOCK]
        evidence = logsumexp(np.outer(totals[at], per_loss) - np.outer(at + 1, per_row), axis=1)
        alarms = at[evidence > math.log(len(ODDS) / level)]
        if len(alarms) > 0:
            return int(alarms[0])
    return None
