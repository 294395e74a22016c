"""The leaves that rows reach."""

import numpy as np
from numpy.typing import NDArray

from scbounds.plugin import Flags, Floats, Indices, compiled, inner

# A table with a line for each column.
Columns = NDArray[np.float32]
# This many rows go through the trees together.
BLOCK = 1024
# A tree's first nodes, which see many rows each. A boosted tree has no more.
TOP = 127


def columns_of(X: Floats) -> Columns:
    """The menu's trees compare in single precision, as those of its first edition had to."""
    return np.clip(X, -1e30, 1e30).T.astype(np.float32, order="C")


@compiled
def add_leaves(
    columns: Columns,
    roots: Indices,
    features: Indices,
    thresholds: Floats,
    gaps_left: Flags,
    left: Indices,
    right: Indices,
    values: Floats,
    totals: Floats,
) -> None:
    """Add to `totals[:, t]` the value of row t's leaf in each tree, one tree after another.

    A node near the root looks at all rows, and passes on those that are at it. A processor does
    that for many rows in one instruction. Further down, the rows that are not yet at a leaf take
    one step each in turn, so that it need not wait for any one of them.
    """
    reached, walking = np.empty(BLOCK, np.uint32), np.empty(BLOCK, np.uint32)
    for first in range(0, columns.shape[1], BLOCK):
        count = min(BLOCK, columns.shape[1] - first)
        for root in roots:
            reached.fill(root)
            node = last = root
            while node <= min(last, root + TOP - 1):
                if left[node] >= 0:
                    cells, cut = columns[features[node], first:], _rounded_down(thresholds[node])
                    here, gaps_low = np.uint32(node), gaps_left[node]
                    low, high = np.uint32(left[node]), np.uint32(right[node])
                    for t in range(count):
                        child = high + _goes_left(cells[t], cut, gaps_low) * (low - high)
                        reached[t] += (reached[t] == here) * (child - here)
                    last = max(last, left[node], right[node])
                node += 1
            listed = np.uint64(count if node <= last else 0)
            for at in range(listed):
                walking[at] = at
            while listed:
                before, listed = listed, np.uint64(0)
                for at in range(before):
                    row = walking[at]
                    on = reached[row]
                    cell = columns[np.uint64(features[on]), np.uint64(first) + row]
                    is_low = _goes_left(cell, thresholds[on], gaps_left[on])
                    onward = right[on] + is_low * (left[on] - right[on])
                    reached[row], walking[listed] = onward if left[on] >= 0 else on, row
                    listed += np.uint64(left[on] >= 0)
            for k in range(len(totals)):
                own = totals[k, first:]
                for t in range(count):
                    own[t] += values[reached[t], k]


@inner
def _goes_left(cell: float, threshold: float | np.float32, gaps_left: bool) -> bool:
    return bool((cell <= threshold) | (gaps_left & (cell != cell)))


@inner
def _rounded_down(threshold: float) -> np.float32:
    """A cell in single precision is at most this just when it is at most the threshold."""
    nearest = np.float32(threshold)
    return (
        nearest if np.float64(nearest) <= threshold else np.nextafter(nearest, np.float32(-np.inf))
    )
