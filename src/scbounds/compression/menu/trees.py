"""Extremely randomised and gradient-boosted trees: grown by scikit-learn, kept as plain arrays."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.tree import ExtraTreeClassifier

from scbounds.support.arrays import Floats, Indices
from scbounds.support.records import Fields, Record

FOREST_TREES = 50


@dataclass(frozen=True, eq=False)
class Trees:
    """The nodes of all trees in one list. A child comes after its parent, and a leaf has −1.

    A row's scores are the sum of its leaves' `values`: class shares, or logits if `boosted`.
    """

    kind = "trees"
    roots: Indices
    features: Indices
    thresholds: Floats
    left: Indices
    right: Indices
    values: Floats
    boosted: bool

    def scores(self, X: Floats) -> Floats:
        cells, trees = _single(X), len(self.roots)
        nodes = np.repeat(self.roots, len(X))
        moving = np.flatnonzero(self.left[nodes] >= 0)
        while len(moving):
            at = nodes[moving]
            goes_left = cells[moving % len(X), self.features[at]] <= self.thresholds[at]
            nodes[moving] = at = np.where(goes_left, self.left[at], self.right[at])
            moving = moving[self.left[at] >= 0]
        total = np.zeros((len(X), self.values.shape[1]))
        for leaves in nodes.reshape(trees, len(X)):
            total += self.values[leaves]
        return softmax(total, axis=1) if self.boosted else total / trees

    def record(self) -> Record:
        nodes = {"features": self.features, "thresholds": self.thresholds}
        nodes |= {"left": self.left, "right": self.right, "values": self.values}
        return {"roots": self.roots, **nodes, "boosted": self.boosted}

    @classmethod
    def read(cls, fields: Fields, features: int, classes: int) -> Self:
        values = fields.floats("values", None, classes)
        n = len(values)
        roots, columns = (
            fields.wholes("roots", below=n),
            fields.wholes("features", n, below=features),
        )
        left, right = (fields.wholes(side, n, least=-1, below=n) for side in ("left", "right"))
        # So that every walk ends, on a leaf, and no node serves two trees.
        onward = (np.minimum(left, right) > np.arange(n))[left >= 0].all()
        named = np.concatenate([roots, left[left >= 0], right[left >= 0]])
        if not (len(roots) and onward and len(np.unique(named)) == len(named)):
            raise ValueError("a tree's nodes do not fit together")
        thresholds, boosted = fields.floats("thresholds", n), fields.take("boosted", bool)
        return cls(roots, columns, thresholds, left, right, values, boosted)


def fit_forest(X: Floats, y: Indices, seed: int) -> Trees:
    # Trees are grown one by one, since the library's forest triples the time on small subsets.
    tree = ExtraTreeClassifier(
        max_features=1 / 3,
        min_samples_leaf=1 + len(y) // 2000,  # Keeps the model file small.
        random_state=np.random.RandomState(seed),
    )
    cells = _single(X)
    grown = [tree.fit(cells, y, check_input=False).tree_ for _ in range(FOREST_TREES)]
    return _joined(grown, [tree.value[:, 0] for tree in grown], boosted=False)


def fit_boosting(X: Floats, y: Indices, seed: int) -> Trees:
    model = GradientBoostingClassifier(
        n_estimators=int(np.clip(len(y) // 8, 15, 250)),
        learning_rate=0.1,
        max_depth=3 if len(y) < 1000 else 6,
        min_samples_leaf=5,
        max_features=1 / 3,
        init="zero",
        random_state=seed,
    ).fit(_single(X), y)
    # Two classes have one tree per stage, for the logit of the second.
    logits = np.eye(y.max() + 1)[-model.estimators_.shape[1] :] * model.learning_rate
    grown = [tree.tree_ for tree in model.estimators_.flat]
    values = [tree.value[:, 0] * logits[j % len(logits)] for j, tree in enumerate(grown)]
    return _joined(grown, values, boosted=True)


def _joined(trees: list[Any], values: list[Floats], boosted: bool) -> Trees:
    sizes = [tree.node_count for tree in trees]
    roots = np.cumsum([0, *sizes[:-1]])
    features, thresholds, left, right = (
        np.concatenate([getattr(tree, name) for tree in trees])
        for name in ("feature", "threshold", "children_left", "children_right")
    )
    leaf, offsets = left < 0, np.repeat(roots, sizes)
    return Trees(
        roots,
        np.where(leaf, 0, features),
        np.where(leaf, 0.0, thresholds),
        np.where(leaf, -1, left + offsets),
        np.where(leaf, -1, right + offsets),
        np.where(leaf[:, None], np.concatenate(values), 0.0),
        boosted,
    )


def _single(X: Floats) -> NDArray[np.float32]:
    """scikit-learn's trees compare in single precision."""
    return np.clip(X, -1e30, 1e30).astype(np.float32)
