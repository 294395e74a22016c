"""The tree grower and its random numbers, written for reading and not for speed."""

from itertools import pairwise

import numpy as np

from scbounds.learners.trees.leaves import add_leaves, columns_of


def splitmix64(state):
    """The generator of Steele, Lea and Flood (2014), in Python's own integers."""
    while True:
        z = state = (state + 0x9E3779B97F4A7C15) % 2**64
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
        yield z ^ z >> 31


class PlainGrower:
    """It tries each cut by splitting the rows, where the real one keeps running sums."""

    def __init__(self, table, targets, weights, shape, key, root=-1):
        self.table, self.targets, self.weights = table, targets, weights
        self.shape, self.root, self.numbers = shape, root, splitmix64(key)
        self.order = list(range(len(table.counts)))

    def grow(self, rows):
        """The nodes, breadth first, each as the fields of a `Tree`."""
        pending, nodes = [(rows, 0)], []
        for here, depth in pending:
            weight = self.weights[here].sum()
            value = self.targets[here].sum(axis=0) / (weight + self.shape.ridge)
            if split := self.best_split(here, depth):
                column, last_bin, gaps_left, goes_left = split
                cut = (column, self.table.thresholds[column, last_bin - 1], gaps_left)
                nodes.append((*cut, len(pending), len(pending) + 1, value, weight))
                pending += [(here[goes_left], depth + 1), (here[~goes_left], depth + 1)]
            else:
                nodes.append((0, 0.0, False, -1, -1, value, weight))
        return nodes

    def below(self, limit):
        return (next(self.numbers) >> 32) * limit >> 32

    def score(self, rows):
        squares = (self.targets[rows].sum(axis=0) ** 2).sum()
        return squares / (self.weights[rows].sum() + self.shape.ridge)

    def best_split(self, here, depth):
        kinds = {(*self.targets[row], self.weights[row]) for row in here}
        if depth == self.shape.depth or len(here) < 2 * self.shape.least_rows or len(kinds) == 1:
            return None
        best, chosen = self.score(here) + 1e-9, None
        for column in self.columns(here, depth):
            for last_bin, gaps_left, left in self.cuts(self.table.codes[column, here].astype(int)):
                if min(left.sum(), (~left).sum()) >= self.shape.least_rows:
                    score = self.score(here[left]) + self.score(here[~left])
                    if score > best:
                        best, chosen = score, (column, last_bin, gaps_left, left)
        return chosen

    def columns(self, here, depth):
        """A shuffle that goes on until enough columns vary on these rows."""
        order = self.order
        wanted = remaining = max(1, int(self.shape.columns * len(order) + 0.5))
        for at in range(len(order)):
            if remaining and wanted < len(order):
                other = at + self.below(len(order) - at)
                order[at], order[other] = order[other], order[at]
            allowed = depth > 0 or self.root in (-1, order[at])
            if remaining and allowed and len({*self.table.codes[order[at], here]} - {0}) > 1:
                remaining -= 1
                yield order[at]

    def cuts(self, codes):
        gaps, used = codes == 0, np.unique(codes[codes > 0]).tolist()
        ends = [(low + high - 1) // 2 for low, high in pairwise(used)]
        if self.shape.random_cuts:
            ends = [used[0] + self.below(used[-1] - used[0])]
        for gaps_left in (False, True):
            for end in ends:
                left = np.where(gaps, gaps_left, codes <= end)
                yield end, gaps_left if gaps.any() else left.mean() >= 0.5, left


def leaf_values(tree, X):
    """What the package's own walk gives for one tree."""
    totals = np.zeros((tree.values.shape[1], len(X)))
    add_leaves(columns_of(X), np.zeros(1, np.int64), *tree[:6], totals)
    return totals.T
