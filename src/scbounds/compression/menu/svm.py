"""A support vector machine with a Gaussian kernel, as arrays that a model file can hold."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.svm import SVC

from scbounds.utils.arrays import Floats, Indices
from scbounds.utils.records import Fields, Record


@dataclass(frozen=True, eq=False)
class GaussianSVM:
    """One machine for each class against the rest. They share their support `rows`."""

    kind = "svm"
    rows: Floats
    gamma: float
    coefficients: Floats
    intercepts: Floats

    @classmethod
    def fit(cls, X: Floats, y: Indices) -> Self:
        """With scikit-learn's defaults: C = 1, and γ from the variance of these rows."""
        classes, gamma = int(y.max()) + 1, 1 / (X.shape[1] * (float(X.var()) or 1.0))
        coefficients, intercepts = np.zeros((classes, len(y))), np.zeros(classes)
        for label in [1] if classes == 2 else range(classes):
            machine = SVC(C=1.0, gamma=gamma, random_state=0).fit(X, y == label)
            coefficients[label, machine.support_] = machine.dual_coef_[0]
            intercepts[label] = machine.intercept_[0]
        support = coefficients.any(axis=0)
        return cls(X[support], gamma, coefficients[:, support], intercepts)

    def scores(self, X: Floats) -> Floats:
        """Of two classes, the first scores 0."""
        kernel = np.exp(-self.gamma * cdist(X, self.rows, "sqeuclidean"))
        # Not a matrix product: a row's score must not depend on the rows passed with it.
        sums = [(kernel * each).sum(axis=1) for each in self.coefficients]
        return np.column_stack(sums) + self.intercepts

    def record(self) -> Record:
        solved = {"coefficients": self.coefficients, "intercepts": self.intercepts}
        return {"rows": self.rows, "gamma": self.gamma, **solved}

    @classmethod
    def read(cls, fields: Fields, features: int, classes: int) -> Self:
        rows = fields.floats("rows", None, features)
        coefficients = fields.floats("coefficients", classes, len(rows))
        return cls(
            rows, fields.number("gamma", 0), coefficients, fields.floats("intercepts", classes)
        )
