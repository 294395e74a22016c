"""The practitioner's alternative: fit on half of the rows, and bound the error on the others.

With one voter the binomial tail pays no prior, and is Clopper and Pearson's one-sided interval.
"""

from typing import Any, Self

import numpy as np
from sklearn.ensemble import RandomForestClassifier

from scbounds.core.own_rows import TrainingSet
from scbounds.learners.base.estimator import Estimator
from scbounds.learners.menu.blend import fit_parts, kernel_part
from scbounds.learners.menu.voter import MenuVoter
from scbounds.learners.subsampling.estimator import Subsampling
from scbounds.tables.table import Table
from scbounds.utils.arrays import Floats


def holdout_forest() -> Subsampling:
    return _held_out(RandomForestClassifier(100))


def holdout_menu() -> Subsampling:
    return _held_out(BestOfMenu())


def holdout_kernel() -> Subsampling:
    return _held_out(BestOfMenu(kernel_only=True))


def _held_out(estimator: Any) -> Subsampling:
    return Subsampling(estimator, sizes=0.5, n_estimators=1, voting="best")


class BestOfMenu(Estimator):
    """The one of the menu's three models that errs least on the rows that it left out."""

    is_binary = False

    def __init__(self, kernel_only: bool = False, random_state: Any = None) -> None:
        self.kernel_only = kernel_only
        self.random_state = random_state

    def fit(self, X: Floats, y: Any) -> Self:
        self.classes_, codes = np.unique(y, return_inverse=True)
        columns, key = _cells(X).constants(), self.random_state or 0
        own = TrainingSet(_cells(X).encode(columns), codes)
        parts: list[Any] = [kernel_part(own, key)] if self.kernel_only else fit_parts(own, key)
        compared = ~np.isnan(parts[0][1][:, 0])
        model, _ = min(parts, key=lambda part: (part[1].argmax(axis=1) != codes)[compared].sum())
        self.voter_ = MenuVoter(columns, model, np.ones(len(self.classes_)))
        return self

    def predict(self, X: Floats) -> Any:
        return self.classes_[self.voter_.predict(_cells(X))]


def _cells(X: Floats) -> Table:
    return Table.of_numbers(np.asarray(X, float))
