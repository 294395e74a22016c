"""The one tree grower, which serves the rules, the forest and boosting.

Each row has a vector of targets and a weight. A leaf's value is the sum of its targets over the sum
of its weights, and a cut is chosen for the fall in squared error. With class indicators as targets
that is Gini's criterion, and with gradients and curvatures it is a Newton step of boosting.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from scbounds.learners.trees.bins import Binned
from scbounds.plugin import Flags, Floats, Indices, compiled

# The state of a stream of random numbers, which each draw advances.
State = NDArray[np.uint64]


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


def stream_of(key: int) -> State:
    return np.array([key], np.uint64)


def grow(
    table: Binned,
    targets: Floats,
    weights: Floats,
    rows: Indices,
    shape: Shape,
    state: State,
    root: int = -1,
) -> Tree:
    """A tree on these rows. `root` is a column that the first cut must use."""
    tried = max(1, int(shape.columns * len(table.counts) + 0.5))
    limits = (shape.depth, shape.least_rows, shape.ridge, tried, shape.random_cuts, root)
    arguments: Any = (*table, targets, weights, rows.copy(), *limits, state)
    return Tree(*_grow(*arguments))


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
def _grow(
    codes: NDArray[np.uint8],
    thresholds: Floats,
    counts: Indices,
    targets: Floats,
    weights: Floats,
    rows: Indices,
    depth: int,
    least_rows: int,
    ridge: float,
    tried: int,
    random_cuts: bool,
    root: int,
    state: State,
) -> tuple[Any, ...]:
    outputs, size = targets.shape[1], min(2 * len(rows), 2 ** min(depth + 1, 40)) + 1
    features, cuts, gaps_left = np.zeros(size, np.int64), np.zeros(size), np.zeros(size, np.bool_)
    left, right = np.full(size, -1), np.full(size, -1)
    values, totals = np.zeros((size, outputs)), np.zeros(size)
    # Each node's first and last position in `rows`, and its depth.
    spans, spare = np.zeros((size, 3), np.int64), np.empty_like(rows)
    spans[0, 1] = len(rows)
    # For each bin the sums of the targets, of the weights, and of the rows.
    bins, own = np.zeros((thresholds.shape[1] + 2, outputs + 2)), np.empty((len(rows), outputs + 1))
    total, running, order = np.zeros(outputs + 2), np.zeros(outputs + 2), np.arange(len(counts))
    node, nodes = 0, 1
    while node < nodes:
        here, alike = rows[spans[node, 0] : spans[node, 1]], True
        total[:] = 0
        for at in range(len(here)):
            for k in range(outputs + 1):
                own[at, k] = targets[here[at], k] if k < outputs else weights[here[at]]
                total[k] += own[at, k]
                alike = alike and own[at, k] == own[0, k]
        total[-1], totals[node] = len(here), total[-2]
        whole = 0.0
        for k in range(outputs):
            values[node, k] = total[k] / (total[-2] + ridge)
            whole += values[node, k] * total[k]
        best, feature, cut, gap_side, useful = whole + 1e-9, -1, 0, False, 0
        splittable = spans[node, 2] < depth and len(here) >= 2 * least_rows and not alike
        for position in range(len(order) if splittable else 0):
            if tried < len(order):
                other = position + draw(state, len(order) - position)
                order[position], order[other] = order[other], order[position]
            c = order[position]
            if not counts[c] or (node == 0 and root >= 0 and c != root):
                continue
            first, last = _fill(bins, codes[c], here, own, counts[c] + 2)
            if first >= last:
                continue
            only = first + draw(state, last - first) if random_cuts else -1
            score, at, side = _best_cut(bins, total, running, first, last, only, least_rows, ridge)
            if score > best:
                best, feature, cut, gap_side = score, c, at, side
            useful += 1
            if useful == tried:
                break
        if feature >= 0:
            low = high = 0
            for t in here:
                code = codes[feature, t]
                if gap_side if code == 0 else code <= cut:
                    here[low], low = t, low + 1
                else:
                    spare[high], high = t, high + 1
            for at in range(high):
                here[low + at] = spare[at]
            features[node], cuts[node] = feature, thresholds[feature, cut - 1]
            gaps_left[node], left[node], right[node] = gap_side, nodes, nodes + 1
            spans[nodes, 0], spans[nodes + 1, 1] = spans[node, 0], spans[node, 1]
            spans[nodes, 1] = spans[nodes + 1, 0] = spans[node, 0] + low
            spans[nodes, 2] = spans[nodes + 1, 2] = spans[node, 2] + 1
            nodes += 2
        node += 1
    n = nodes
    return features[:n], cuts[:n], gaps_left[:n], left[:n], right[:n], values[:n], totals[:n]


@compiled
def _fill(
    bins: Floats, codes: NDArray[np.uint8], rows: Indices, own: Floats, count: int
) -> tuple[int, int]:
    """Sum the rows into their bins. Returns the first and last bin in use, not counting gaps."""
    bins[:count] = 0
    width, first, last = own.shape[1], count, 0
    for at in range(len(rows)):
        code = codes[np.uint64(rows[at])]
        bins[code, 0] += own[at, 0]
        bins[code, 1] += own[at, 1]
        if width > 2:  # Boosting on two classes needs no more, and is quicker without the loop.
            for k in range(2, width):
                bins[code, k] += own[at, k]
        bins[code, width] += 1
    for code in range(1, count):
        if bins[code, width]:
            first, last = min(first, code), code
    return first, last


@compiled
def _best_cut(
    bins: Floats,
    total: Floats,
    running: Floats,
    first: int,
    last: int,
    only: int,
    least_rows: int,
    ridge: float,
) -> tuple[float, int, bool]:
    """The score of the best cut or of the `only` one, its last bin, and whether gaps go left."""
    best, cut, side, n = -1.0, 0, False, len(total) - 1
    for with_gaps in range(2 if bins[0, n] else 1):
        for k in range(n + 1):
            running[k] = with_gaps * bins[0, k]
        for code in range(first, last if only < 0 else only + 1):
            if not bins[code, n] and code != only:
                continue
            for k in range(n + 1):
                running[k] += bins[code, k]
            if code < only or min(running[n], total[n] - running[n]) < least_rows:
                continue
            low = high = 0.0
            for k in range(n - 1):
                low += running[k] * running[k]
                high += (total[k] - running[k]) * (total[k] - running[k])
            score = low / (running[n - 1] + ridge) + high / (total[n - 1] - running[n - 1] + ridge)
            if score > best:
                # Where training shows no gap, gaps follow the larger side.
                best, side = score, with_gaps == 1 if bins[0, n] else 2 * running[n] >= total[n]
                # The cut goes midway through a run of empty bins.
                following = code + 1
                while only < 0 and not bins[following, n]:
                    following += 1
                cut = (code + following - 1) // 2
    return best, cut, side


@compiled
def add_leaves(
    X: Floats,
    roots: Indices,
    features: Indices,
    thresholds: Floats,
    gaps_left: Flags,
    left: Indices,
    right: Indices,
    values: Floats,
    totals: Floats,
) -> None:
    """Add to each row's totals the value of its leaf in each tree, one tree after another."""
    for start in range(0, len(X), 1024):
        for root in roots:
            for t in range(start, min(start + 1024, len(X))):
                node = np.uint64(root)
                while left[node] >= 0:
                    cell = X[t, np.uint64(features[node])]
                    low = cell <= thresholds[node] or (cell != cell and gaps_left[node])
                    node = np.uint64(left[node] if low else right[node])
                for k in range(values.shape[1]):
                    totals[t, k] += values[node, k]


def leaf_values(tree: Tree, X: Floats) -> Floats:
    totals = np.zeros((len(X), tree.values.shape[1]))
    add_leaves(X, np.zeros(1, np.int64), *tree[:6], totals)
    return totals
