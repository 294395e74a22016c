"""How many rows a target needs. These are estimates for planning, and no certificate reads them."""

import math

import numpy as np
from scipy.special import bdtr, bdtrik

from scbounds.bounds.targets import fewest_rows

MOST_ROWS = 10**9


def rows_to_test(target: float, expected: float, level: float, power: float) -> int:
    """About the fewest rows on which a classifier of the expected error meets the target.

    Its binomial tail bound at this level then does so with probability `power`.
    """
    if not expected < target:
        raise ValueError(
            f"No number of rows shows an error of {expected:g} to be at most {target:g}. The "
            "expected error must be below the target."
        )
    n = fewest_rows(target, level)
    while n < MOST_ROWS:
        near = np.arange(-1, 2) + math.floor(np.nan_to_num(bdtrik(level, n, target)))
        passing = [k for k in near.tolist() if 0 <= k <= n and bdtr(k, n, target) <= level]
        if passing and bdtr(max(passing), n, expected) >= power:
            return n
        n += 1 + n // 500
    raise ValueError(f"That takes over {MOST_ROWS:,} rows. Leave more room between the two rates.")
