"""The one tree grower, which serves the rules, the forest and boosting.

Each row has a vector of targets and a weight. A leaf's value is the sum of its targets over the sum
of its weights, and a cut is chosen for the fall in squared error. With class indicators as targets
that is Gini's criterion, and with gradients and curvatures it is a Newton step of boosting.

The inner loops index by unsigned numbers, which spares numba a test for negative ones. They count
with comparisons where they could branch, since no processor can guess which way a row goes.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scbounds.learners.trees.bins import Binned
from scbounds.learners.trees.instructions import add_four, lowest_one
from scbounds.plugin import Flags, Floats, Indices, compiled, inner

# The state of a stream of random numbers, which each draw advances.
State = NDArray[np.uint64]
# What is summed over the rows of a node or of a bin. Any further targets follow the first.
ROWS, WEIGHT, TARGET = range(3)
# A column has a bin for gaps and at most 64 others, one for each binary digit of a number.
BINS = 65


class Tree(NamedTuple):
    """Node 0 is the root. A child comes after its parent, and a leaf's children are −1."""

    features: Indices
    thresholds: Floats
    # A row goes left if its cell is at most the threshold, or is a gap and this is true.
    gaps_left: Flags
    left: Indices
    right: Indices
    values: Floats
    weights: Floats


class Shape(NamedTuple):
    depth: int
    least_rows: int = 1
    # Added to each leaf's weight, which shrinks the values of small leaves.
    ridge: float = 0.0
    # The share of the columns that each node tries, and whether it tries one random cut in each.
    columns: float = 1.0
    random_cuts: bool = False
    # A column that the first cut must use.
    root: int = -1


def stream_of(key: int) -> State:
    return np.array([key], np.uint64)


@compiled
def draw(state: State, below: int) -> int:
    """A whole number from SplitMix64 (Steele, Lea and Flood 2014)."""
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    z = state[0]
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return int(
        np.int64(((z ^ (z >> np.uint64(31))) >> np.uint64(32)) * np.uint64(below) >> np.uint64(32))
    )


@compiled
def grow(
    table: Binned, targets: Floats, weights: Floats, rows: Indices, shape: Shape, state: State
) -> Tree:
    """A tree on these rows."""
    codes, thresholds, counts = table
    if thresholds.shape[1] + 2 > BINS:
        raise ValueError("A column may have at most 63 thresholds.")
    outputs, tried = targets.shape[1], max(1, int(shape.columns * len(counts) + 0.5))
    size = 2 * min(len(rows) // shape.least_rows, 2 ** min(shape.depth, 40)) + 1
    features, cuts, gaps_left = np.zeros(size, np.int64), np.zeros(size), np.zeros(size, np.bool_)
    left, right = np.full(size, -1), np.full(size, -1)
    values, totals = np.zeros((size, outputs)), np.zeros(size)
    # Each node's first and last position in `rows`, and its depth.
    spans, rows, spare = np.zeros((size, 3), np.int64), rows.copy(), np.empty_like(rows)
    spans[0, 1] = len(rows)
    # Each row of a node counts 1, and has its weight and its targets. They are summed in fours.
    own = np.ones((len(rows), (TARGET + outputs + 3) // 4 * 4))
    bins, used = np.zeros((BINS, own.shape[1])), np.empty(BINS, np.uint64)
    total, running = np.zeros(TARGET + outputs), np.zeros(TARGET + outputs)
    order, node, nodes, filled = np.arange(len(counts)), 0, 1, 0
    while node < nodes:
        here = rows[spans[node, 0] : spans[node, 1]]
        total[WEIGHT], alike = _gather(weights, here, own[:, WEIGHT])
        total[ROWS], totals[node], whole = len(here), total[WEIGHT], 0.0
        for k in range(outputs):
            total[TARGET + k], same = _gather(targets[:, k], here, own[:, TARGET + k])
            values[node, k] = total[TARGET + k] / (total[WEIGHT] + shape.ridge)
            whole += values[node, k] * total[TARGET + k]
            alike &= same
        best, feature, cut, gap_side, useful = whole + 1e-9, -1, 0, False, 0
        may_split = spans[node, 2] < shape.depth and len(here) >= 2 * shape.least_rows
        for position in range(len(order) if may_split and not alike else 0):
            if tried < len(order):
                other = position + draw(state, len(order) - position)
                order[position], order[other] = order[other], order[position]
            c = order[position]
            if not counts[c] or (node == 0 and shape.root >= 0 and c != shape.root):
                continue
            _empty(bins, used, filled)
            filled = _fill(bins, codes, c, here, own, used)
            if filled < 2:
                continue
            first, last = int(np.int64(used[0])), int(np.int64(used[filled - 1]))
            only = first + draw(state, last - first) if shape.random_cuts else -1
            score, at, side = _best_cut(bins, used, filled, total, running, only, shape, best)
            if score > best:
                best, feature, cut, gap_side = score, c, at, side
            useful += 1
            if useful == tried:
                break
        if feature >= 0:
            low = _divide(here, codes[feature], cut, gap_side, spare)
            features[node], cuts[node] = feature, thresholds[feature, cut - 1]
            gaps_left[node], left[node], right[node] = gap_side, nodes, nodes + 1
            spans[nodes, 0], spans[nodes + 1, 1] = spans[node, 0], spans[node, 1]
            spans[nodes, 1] = spans[nodes + 1, 0] = spans[node, 0] + low
            spans[nodes, 2] = spans[nodes + 1, 2] = spans[node, 2] + 1
            nodes += 2
        node += 1
    n = nodes
    return Tree(features[:n], cuts[:n], gaps_left[:n], left[:n], right[:n], values[:n], totals[:n])


@inner
def _gather(numbers: Floats, rows: Indices, own: Floats) -> tuple[float, bool]:
    """Copy these rows' numbers to `own`. Returns their sum, and whether they are all the same."""
    total, alike, first = 0.0, True, numbers[rows[0]] if len(rows) else 0.0
    for at in range(len(rows)):
        own[at] = number = numbers[np.uint64(rows[at])]
        total += number
        alike &= number == first
    return total, alike


@inner
def _fill(
    bins: Floats,
    codes: NDArray[np.uint8],
    c: int,
    rows: Indices,
    own: Floats,
    used: NDArray[np.uint64],
) -> int:
    """Add the rows to their bins. List those in use, but for that of gaps, and count them."""
    seen, one, filled = np.uint64(0), np.uint64(1), 0
    for first in range(0, own.shape[1], 4):
        for at in range(len(rows)):
            code = codes[np.uint64(c), np.uint64(rows[at])]
            add_four(bins, code, own, at, first)
            seen |= one << ((code - one) & np.uint64(63))
    while seen:
        used[filled] = lowest_one(seen) + 1
        # A gap marks the last bin, which may be empty.
        filled += bins[used[filled], ROWS] > 0
        seen &= seen - one
    return filled


@inner
def _empty(bins: Floats, used: NDArray[np.uint64], filled: int) -> None:
    """Undo `_fill`. A small node uses few of the bins."""
    for first in range(0, bins.shape[1], 4):
        for at in range(filled + 1):
            code = used[at] if at < filled else np.uint64(0)
            for k in range(4):
                bins[code, np.uint64(first + k)] = 0


@inner
def _best_cut(
    bins: Floats,
    used: NDArray[np.uint64],
    filled: int,
    total: Floats,
    running: Floats,
    only: int,
    shape: Shape,
    best: float,
) -> tuple[float, int, bool]:
    """The score of the best cut or of the `only` one, its last bin, and whether gaps go left.

    The score stays `best` if no cut has more.
    """
    cut, side, has_gaps = 0, False, bins[0, ROWS] > 0
    for with_gaps in range(1 + has_gaps):
        for k in range(len(total)):
            running[k] = with_gaps * bins[0, k]
        rows, weight, target = running[ROWS], running[WEIGHT], running[TARGET]
        for at in range(filled - 1):
            code, following = used[at], int(np.int64(used[at + 1]))
            rows += bins[code, ROWS]
            weight += bins[code, WEIGHT]
            target += bins[code, TARGET]
            low, high = target * target, (total[TARGET] - target) * (total[TARGET] - target)
            for k in range(np.uint64(TARGET + 1), np.uint64(len(total))):
                running[k] += bins[code, k]
                low += running[k] * running[k]
                high += (total[k] - running[k]) * (total[k] - running[k])
            if following > only and min(rows, total[ROWS] - rows) >= shape.least_rows:
                score = low / (weight + shape.ridge) + high / (total[WEIGHT] - weight + shape.ridge)
                if score > best:
                    # Where training shows no gap, gaps follow the larger side.
                    best, side = score, with_gaps == 1 if has_gaps else 2 * rows >= total[ROWS]
                    # The cut goes midway through a run of empty bins.
                    cut = only if only >= 0 else (int(np.int64(code)) + following - 1) // 2
            if following > only >= 0:
                break
    return best, cut, side


@inner
def _divide(
    rows: Indices, codes: NDArray[np.uint8], cut: int, gaps_left: bool, spare: Indices
) -> int:
    """Move the rows that go left to the front, and count them. Each side keeps its order."""
    low = high = np.uint64(0)
    for at in range(len(rows)):
        rows[low] = spare[high] = t = rows[at]
        code = codes[np.uint64(t)]
        goes_left = (code <= cut) & (gaps_left | (code > 0))
        low, high = low + np.uint64(goes_left), high + np.uint64(not goes_left)
    for at in range(high):
        rows[low + at] = spare[at]
    return int(np.int64(low))
