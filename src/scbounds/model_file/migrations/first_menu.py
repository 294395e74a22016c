"""The menu's first edition, which old model files are checked against.

scikit-learn grows its trees and NumPy draws its subsets, so they may differ under other versions.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from scbounds.core.method import Method
from scbounds.core.own_rows import TrainingSet
from scbounds.core.subsets import Job, Subset, Subsets
from scbounds.learners.menu.blend import PARTS
from scbounds.learners.menu.kernels import KernelMix, tested_kernels
from scbounds.learners.menu.scheme import Menu, Share, spread
from scbounds.learners.menu.voter import MenuModel
from scbounds.learners.trees.grower import Tree
from scbounds.learners.trees.stored import Trees, single
from scbounds.model_file.migrations.reading import RULES
from scbounds.tables.column_types import ColumnTypes
from scbounds.utils.arrays import Floats, Indices
from scbounds.utils.randomness import child_seed

FOREST_TREES = 50


@dataclass(frozen=True)
class FirstMenu(Menu):
    edition = 1
    lasting_subsets = False

    def subsets(self, m: int) -> list[Subset]:
        few = m < 2000
        return spread(
            m,
            Share(0, 0.8, (0.15, 0.25, 0.37) * (8 if few else 1), 1000),
            Share(1, 0.15, (0.35, 0.6) * (2 if few else 1), 50_000),
            Share(2, 0.05, (0.55,), 50_000),
        )

    def fit_encoded(self, job: Job, own: TrainingSet) -> MenuModel:
        fit: Any = (fit_kernels, fit_forest, fit_boosting)[job.model]
        return fit(own.X, own.y, child_seed(job.seed, f"voter {job.number}"))

    def model_name(self, model: int) -> str:
        return PARTS[model]


def as_released(method: Method, column_types: ColumnTypes) -> Method:
    """A table that was read by the rules of version 1 was given to the first edition."""
    if (
        isinstance(method, Subsets)
        and type(method.scheme) is Menu
        and column_types.rules == RULES[1]
    ):
        return replace(method, scheme=FirstMenu())
    return method


def fit_kernels(X: Floats, y: Indices, seed: int) -> KernelMix:
    return tested_kernels(X, np.eye(y.max() + 1)[y], None)[0]


def fit_forest(X: Floats, y: Indices, seed: int) -> Trees:
    from sklearn.tree import ExtraTreeClassifier

    # Trees are grown one by one, since the library's forest triples the time on small subsets.
    tree = ExtraTreeClassifier(
        max_features=1 / 3,
        min_samples_leaf=1 + len(y) // 2000,  # Keeps the model file small.
        random_state=np.random.RandomState(seed),
    )
    cells = single(X).astype(np.float32)
    grown = [tree.fit(cells, y, check_input=False).tree_ for _ in range(FOREST_TREES)]
    return _joined(grown, [tree.value[:, 0] for tree in grown], boosted=False)


def fit_boosting(X: Floats, y: Indices, seed: int) -> Trees:
    from sklearn.ensemble import GradientBoostingClassifier

    model = GradientBoostingClassifier(
        n_estimators=int(np.clip(len(y) // 8, 15, 250)),
        learning_rate=0.1,
        max_depth=3 if len(y) < 1000 else 6,
        min_samples_leaf=5,
        max_features=1 / 3,
        init="zero",
        random_state=seed,
    ).fit(single(X).astype(np.float32), y)
    # Two classes have one tree per stage, for the logit of the second.
    logits = np.eye(y.max() + 1)[-model.estimators_.shape[1] :] * model.learning_rate
    grown = [tree.tree_ for tree in model.estimators_.flat]
    values = [tree.value[:, 0] * logits[j % len(logits)] for j, tree in enumerate(grown)]
    return _joined(grown, values, boosted=True)


def _joined(trees: list[Any], values: list[Floats], boosted: bool) -> Trees:
    unused: Any = np.zeros(0)
    listed = [
        Tree(t.feature, t.threshold, unused, t.children_left, t.children_right, value, unused)
        for t, value in zip(trees, values, strict=True)
    ]
    return Trees.joined(listed, boosted)
