"""For each column of a table, the rule that gains most. Compiled."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from scbounds.plugin import Flags, Floats, compiled

# Added to a row's number in a sorted column: the last of equal cells, and a gap.
LAST, GAP = 1 << 30, 1 << 29


@compiled
def add_counts(
    bits: NDArray[np.uint64], masks: NDArray[np.uint64], factors: Floats, sums: Floats
) -> None:
    """Add to each column's sum, for each mask, its factor times the ones among the masked rows."""
    counts = np.empty(2048, np.uint64)
    for first in range(0, len(sums), len(counts)):
        own = sums[first : first + len(counts)]
        for plane in range(len(masks)):
            counts[:] = 0
            for word in range(len(bits)):
                mask, row = masks[plane, word], bits[word, first : first + len(counts)]
                for c in range(len(row) if mask else 0):
                    # The compiler turns these lines into the processor's own count of ones.
                    z = row[c] & mask
                    z -= (z >> np.uint64(1)) & np.uint64(0x5555555555555555)
                    z = (z & np.uint64(0x3333333333333333)) + (
                        (z >> np.uint64(2)) & np.uint64(0x3333333333333333)
                    )
                    z = (z + (z >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
                    counts[c] += (z * np.uint64(0x0101010101010101)) >> np.uint64(56)
            for c in range(len(own)):
                own[c] += factors[plane] * np.int64(counts[c])


@compiled
def mark_order(
    values: Floats, order: NDArray[Any], marked: NDArray[np.int32], plain: Flags
) -> None:
    """`plain` says whether a column has neither ties nor gaps."""
    for c in range(len(values)):
        for at in range(values.shape[1]):
            t, ends = order[c, at], at + 1 == values.shape[1]
            last = ends or values[c, t] != values[c, order[c, at + 1]]
            if not last and t > order[c, at + 1]:
                # NumPy orders ties by the processor. The latest row must stand for them on any.
                t, order[c, at + 1] = order[c, at + 1], t
            gap = values[c, t] != values[c, t]
            marked[c, at] = t + (GAP if gap else LAST * last)
            plain[c] &= last and not gap


@compiled
def best_gains(
    marked: NDArray[np.int32], plain: Flags, text: Flags, gains: Floats, best: Floats
) -> None:
    total = gains.sum()
    for c in range(len(marked)):
        if not plain[c] or text[c]:
            best[c] = best_rule(marked[c], text[c], gains, total)[0]
            continue
        # The usual case of measurements, kept quick.
        order, below = marked[c], 0.0
        least = most = gains[order[0] - LAST]
        for at in range(len(order)):
            below += gains[np.uint32(order[at] - LAST)]
            least, most = min(least, below), max(most, below)
        best[c] = max(most, total - least)


@compiled
def best_rule(
    marked: NDArray[np.int32], text: bool, gains: Floats, total: float
) -> tuple[float, int, bool, bool]:
    """The gain, the row to compare with, whether the rule is negated, and whether gaps meet it."""
    present, gaps = len(marked), 0.0
    while present and marked[present - 1] & GAP:
        present -= 1
        gaps += gains[marked[present] - GAP]
    best, row, negated, inside, bonus = -np.inf, 0, False, 0.0, max(gaps, 0.0)
    for at in range(present):
        inside += gains[np.uint32(marked[at] & (GAP - 1))]
        if marked[at] & LAST:
            # `inside` covers the cells up to this value, or for text those that equal it.
            outside = total - gaps - inside
            if max(inside, outside) + bonus > best:
                best, row = max(inside, outside) + bonus, marked[at] - LAST
                negated = (inside > outside) != text
            inside *= not text
    return best, row, negated, gaps > 0
