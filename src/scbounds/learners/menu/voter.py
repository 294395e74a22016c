"""One of the menu's models with its own encoding of the table."""

import numpy as np

from scbounds.learners.menu.blend import Blend
from scbounds.learners.menu.kernels import KernelMix
from scbounds.learners.menu.svm import GaussianSVM
from scbounds.learners.trees.stored import Trees
from scbounds.plugin import (
    ColumnTypes,
    Constants,
    Floats,
    Indices,
    Stored,
    Table,
    check_constants,
    check_shape,
    feature_count,
)

# Rows scored at once.
BLOCK = 2048
MenuModel = KernelMix | Trees | Blend | GaussianSVM


class MenuVoter(Stored, frozen=True, tag="menu"):
    """It predicts the class of the largest cost times score.

    The scores are those of `model`, on the case as `columns` encode it. An "unused" column was
    empty on the voter's rows, and gives 0.
    """

    columns: Constants
    model: MenuModel
    costs: Floats

    def predict(self, X: Table) -> Indices:
        return self.scores(X).argmax(axis=1)

    def scores(self, X: Table) -> Floats:
        return self._raw(X) * self.costs

    def shares(self, X: Table) -> Floats:
        # Kernel machines may overshoot.
        scores = np.maximum(self._raw(X), 1e-12)
        return scores / scores.sum(axis=1, keepdims=True)

    def _raw(self, X: Table) -> Floats:
        blocks = (X.take(slice(first, first + BLOCK)) for first in range(0, len(X), BLOCK))
        return np.vstack([self.model.scores(block.encode(self.columns)) for block in blocks])

    def check(self, column_types: ColumnTypes, classes: int) -> None:
        check_constants(self.columns, column_types.kinds)
        check_shape("costs", self.costs, classes)
        self.model.check_shapes(feature_count(self.columns), classes)
