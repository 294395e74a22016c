"""For each column of a table, the rule that gains most. Compiled."""

import numpy as np
from numpy.typing import NDArray

from scbounds.plugin import Flags, Floats, compiled, inner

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
def lower_ceilings(
    marked: NDArray[np.int32],
    plain: Flags,
    text: Flags,
    gains: Floats,
    least: float,
    ceilings: Floats,
) -> None:
    """No rule gains more than its column's ceiling. Lower those that may be best to their gain.

    `plain` says whether a column has neither ties nor gaps. `least` is a gain of some other rule.
    """
    total, c = gains.sum(), int(ceilings.argmax())
    least = max(least, _best_gain(marked[c], plain[c], text[c], gains, total))
    # Far more than sums in another order can differ by.
    margin = 1e-12 * len(gains) * np.abs(gains).sum()
    for c in range(len(marked)):
        if ceilings[c] + margin >= least:
            ceilings[c] = _best_gain(marked[c], plain[c], text[c], gains, total)
            least = max(least, ceilings[c])


@inner
def _best_gain(
    order: NDArray[np.int32], plain: bool, text: bool, gains: Floats, total: float
) -> float:
    if text or not plain:
        return best_rule(order, text, gains, total)[0]
    # The usual case of measurements, kept quick.
    below, least, most = 0.0, np.inf, -np.inf
    for at in range(len(order)):
        below += gains[np.uint32(order[at] - LAST)]
        least, most = min(least, below), max(most, below)
    return max(most, total - least)


@compiled
def may_part(marked: NDArray[np.int32], text: Flags, wanted: Flags, unwanted: Flags) -> Flags:
    """False for most columns that have no rule for all wanted rows and no unwanted one."""
    found, count = np.ones(len(marked), np.bool_), wanted.sum()
    for c in range(len(marked)):
        # Without text or gaps, a rule covers the lowest or the highest cells.
        if not (text[c] or marked[c, -1] & GAP):
            low = _leading(marked[c], wanted, unwanted)
            found[c] = max(low, _leading(marked[c, ::-1], wanted, unwanted)) == count
    return found


@inner
def _leading(order: NDArray[np.int32], wanted: Flags, unwanted: Flags) -> int:
    """How many wanted rows come before the first unwanted one."""
    count = 0
    for at in range(len(order)):
        if unwanted[order[at] & (GAP - 1)]:
            break
        count += wanted[order[at] & (GAP - 1)]
    return count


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


@compiled
def rough_keys(values: Floats, lows: Floats, highs: Floats, bits: int) -> NDArray[np.int32]:
    """Each cell's rough place in its column's range, and its row in the last `bits` digits."""
    keys, top = np.empty(values.shape, np.int32), (1 << 31 - bits) - 1
    for c in range(len(values)):
        low = lows[c] / 2
        scale = (top - 1) / max(highs[c] / 2 - low, 1e-290)
        for t in range(values.shape[1]):
            place = (values[c, t] / 2 - low) * scale
            keys[c, t] = np.int32(place if place == place else top) << bits | t
    return keys


@compiled
def mark_order(values: Floats, keys: NDArray[np.int32], bits: int) -> Flags:
    """Turn sorted keys into marked rows. Returns whether each column is truly in order."""
    in_order, rows, n = np.ones(len(values), np.bool_), (1 << bits) - 1, values.shape[1]
    for c in range(len(values)):
        cells, own, is_shared = values[c], keys[c], False
        for at in range(n - 1):
            is_shared |= own[at] ^ own[at + 1] <= rows
        if not is_shared and not np.isnan(cells[own[-1] & rows]):
            # The usual case of measurements, kept quick.
            for at in range(n):
                own[at] = own[at] & rows | LAST
            continue
        for at in range(n):
            t, following = own[at] & rows, own[min(at + 1, n - 1)] & rows
            cell, next_cell = cells[np.uint32(t)], cells[np.uint32(following)]
            if cell > next_cell:
                in_order[c] = False
                break
            last = (at + 1 == n) | (cell != next_cell)
            if t > following and not last:
                # NumPy orders ties by the processor. The latest row must stand for them on any.
                t, own[at + 1] = following, t
            own[at] = t + (GAP if cell != cell else LAST * last)
    return in_order
