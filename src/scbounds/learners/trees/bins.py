"""The few thresholds at which a tree may cut each column."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scbounds.plugin import Floats, Indices, compiled

# Up to 10^22, powers of ten are exact in double precision.
POWERS = np.array([float(10**exponent) for exponent in range(23)])


class Binned(NamedTuple):
    """`codes[c, t]` is 0 for a gap, and else 1 plus the number of thresholds below the cell."""

    codes: NDArray[np.uint8]
    thresholds: Floats
    # How many thresholds each column has.
    counts: Indices


def binned(X: Floats, most: int, rounded: bool = False) -> Binned:
    """Thresholds near quantiles. With `rounded`, each is the roundest number that will do."""
    columns = np.ascontiguousarray(X.T)
    return Binned(*_bin(columns, np.sort(columns, axis=1), most, rounded, POWERS))


@compiled
def _bin(
    columns: Floats, ranked: Floats, most: int, rounded: bool, powers: Floats
) -> tuple[NDArray[np.uint8], Floats, Indices]:
    width, n = columns.shape
    codes, counts = np.zeros((width, n), np.uint8), np.zeros(width, np.int64)
    thresholds, ends = np.zeros((width, most)), np.empty(n)
    for c in range(width):
        present = n - np.isnan(ranked[c]).sum()
        distinct = 0
        for t in range(present):
            if t == 0 or ranked[c, t] > ranked[c, t - 1]:
                ends[distinct], distinct = ranked[c, t], distinct + 1
        if distinct > most + 1:
            distinct = 0
            for step in range(most + 1):
                value = ranked[c, step * (present - 1) // most]
                if step == 0 or value > ends[distinct - 1]:
                    ends[distinct], distinct = value, distinct + 1
        counts[c] = max(distinct - 1, 0)
        for at in range(counts[c]):
            low, high = ends[at], ends[at + 1]
            cut = _roundest(low, high, powers) if rounded else low / 2 + high / 2
            thresholds[c, at] = cut + 0.0 if low <= cut < high else low + 0.0
        cells, own = columns[c], codes[c]
        for t in range(n):
            own[t] = not np.isnan(cells[t])
        # Many cells are compared in one instruction, which is quicker than a search for each.
        for cut in thresholds[c, : counts[c]]:
            for t in range(n):
                own[t] += cells[t] > cut
    return codes, thresholds, counts


@compiled
def _roundest(low: float, high: float, powers: Floats) -> float:
    """The number of fewest digits from `low` up to, but not including, `high`."""
    middle = low / 2 + high / 2
    for exponent in range(len(powers) - 2, -len(powers), -1):
        power = powers[abs(exponent)]
        for digit in (5.0, 1.0):
            steps = np.floor((middle / power if exponent >= 0 else middle * power) / digit + 0.5)
            for whole in (steps * digit, (steps - 1) * digit):
                cut = whole * power if exponent >= 0 else whole / power
                if low <= cut < high:
                    return cut
    return low
