"""The practitioner's alternative: fit on half of the rows, and bound the error on the others.

With one voter the binomial tail pays no prior, and is Clopper and Pearson's one-sided interval.
"""

from typing import Any, Self

import numpy as np
from sklearn.ensemble import RandomForestClassifier

from scbounds.compression.family import SubsetVoter
from scbounds.compression.menu.family import MODELS, Entry, fit_model
from scbounds.learners.base import Estimator
from scbounds.learners.subsampling import Subsampling
from scbounds.support.arrays import Floats, Indices
from scbounds.support.randomness import stream
from scbounds.tables.encoding import Cells

FOLDS = 5


def holdout_forest() -> Subsampling:
    return _held_out(RandomForestClassifier(100))


def holdout_menu() -> Subsampling:
    return _held_out(BestOfMenu())


def holdout_kernel() -> Subsampling:
    return _held_out(BestOfMenu(kernel_only=True))


def _held_out(estimator: Any) -> Subsampling:
    return Subsampling(estimator, sizes=0.5, n_estimators=1, voting="best")


class BestOfMenu(Estimator):
    """The menu's model with the fewest errors in cross-validation, refitted on all its rows."""

    def __init__(self, kernel_only: bool = False, random_state: Any = None) -> None:
        self.kernel_only = kernel_only
        self.random_state = random_state

    def fit(self, X: Floats, y: Any) -> Self:
        cells = _cells(X)
        self.classes_, codes = np.unique(y, return_inverse=True)
        order = stream(self.random_state, "folds").permutation(len(codes))
        folds = np.array_split(order, min(FOLDS, len(codes)))

        def errors(model: Entry) -> int:
            total = 0
            for held, fold in enumerate(folds):
                rest = np.concatenate(folds[:held] + folds[held + 1 :])
                predict = self._fit(model, cells, codes, rest)
                total += int((predict(cells.take(fold)) != codes[fold]).sum())
            return total

        self.predict_ = self._fit(
            MODELS[0] if self.kernel_only else min(MODELS, key=errors), cells, codes, order
        )
        return self

    def predict(self, X: Floats) -> Any:
        return self.classes_[self.predict_(_cells(X))]

    def _fit(self, model: Entry, cells: Cells, y: Indices, shuffled: Indices) -> Any:
        rows = shuffled[: model.most_rows]
        seen, own = np.unique(y[rows], return_inverse=True)
        voter = None
        if len(seen) > 1:
            voter = fit_model(model, cells.take(rows), own, self.random_state, np.ones(len(seen)))
        return SubsetVoter(rows, seen, voter).outputs


def _cells(X: Floats) -> Cells:
    return Cells.of_numbers(np.asarray(X, float))
