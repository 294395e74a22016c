"""Many trees as plain arrays, from which a model predicts."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from scbounds.learners.trees.grower import Tree
from scbounds.learners.trees.leaves import add_leaves, columns_of
from scbounds.plugin import Floats, Indices, Stored, check_range, check_shape, compiled


class Trees(Stored, frozen=True, tag="trees"):
    """The nodes of all trees in one list. A child comes after its parent, and a leaf has −1.

    A row's scores are the sum of its leaves' `values`: class shares, or logits if `boosted`.
    From each of the `roots`, it goes `left` where its feature, in single precision, is at most the
    threshold.
    """

    roots: Indices
    features: Indices
    thresholds: Floats
    left: Indices
    right: Indices
    values: Floats
    boosted: bool

    def scores(self, X: Floats) -> Floats:
        total, no_gaps = np.zeros((self.values.shape[1], len(X))), np.zeros(len(self.left), bool)
        cuts = (self.features, self.thresholds, no_gaps)
        add_leaves(columns_of(X), self.roots, *cuts, self.left, self.right, self.values, total)
        return (shares(total) if self.boosted else total / len(self.roots)).T.copy()

    @classmethod
    def joined(cls, trees: Sequence[Tree], boosted: bool) -> Self:
        sizes = [len(tree.left) for tree in trees]
        roots = np.cumsum([0, *sizes[:-1]])
        features, thresholds, _, left, right, values, _ = map(
            np.concatenate, zip(*trees, strict=True)
        )
        leaf, offsets = left < 0, np.repeat(roots, sizes)
        return cls(
            roots,
            np.where(leaf, 0, features),
            np.where(leaf, 0.0, thresholds),
            np.where(leaf, -1, left + offsets),
            np.where(leaf, -1, right + offsets),
            np.where(leaf[:, None], values, 0.0),
            boosted,
        )

    def check_shapes(self, features: int, classes: int) -> None:
        """The compiled loop checks no index, and a model file may hold anything."""
        check_shape("values", self.values, None, classes)
        check_shape("roots", self.roots, None)
        nodes = len(self.values)
        for name in ("features", "thresholds", "left", "right"):
            check_shape(name, getattr(self, name), nodes)
        check_range("roots", self.roots, nodes)
        check_range("features", self.features, features)
        check_range("a child", [self.left, self.right], nodes, least=-1)
        check_nodes(self.roots, self.left, self.right)


def check_nodes(roots: Indices, left: Indices, right: Indices) -> None:
    """So that every walk ends, on a leaf, and no node serves two trees."""
    onward = (np.minimum(left, right) > np.arange(len(left)))[left >= 0].all()
    named = np.concatenate([roots, left[left >= 0], right[left >= 0]])
    if not (len(roots) and onward and len(np.unique(named)) == len(named)):
        raise ValueError("a tree's nodes do not fit together")


def single(X: Floats) -> Floats:
    """The cells as the trees see them."""
    return columns_of(X).T.astype(np.float64)


@compiled
def shares(logits: Floats) -> Floats:
    """The softmax of each column. A library's exp would round differently on another machine."""
    classes, n = logits.shape
    found, top, total = np.empty_like(logits), logits[0].copy(), np.zeros(n)
    for k in range(classes):
        for t in range(n):
            top[t] = max(top[t], logits[k, t])
    for k in range(classes):
        for t in range(n):
            x = max(logits[k, t] - top[t], -500.0) / 1024
            power = 1 + x * (1 + x / 2 * (1 + x / 3 * (1 + x / 4 * (1 + x / 5 * (1 + x / 6)))))
            for _ in range(10):
                power *= power
            found[k, t] = power
            total[t] += power
    for k in range(classes):
        np.divide(found[k], total, found[k])
    return found
