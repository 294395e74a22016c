"""A support vector machine with a Gaussian kernel, as arrays that a model file can hold."""

from typing import Self

import numpy as np
from scipy.spatial.distance import cdist

from scbounds.plugin import Floats, Indices, Stored, check_shape


class GaussianSVM(Stored, frozen=True, tag="svm"):
    """One machine for each class against the rest. They share their support `rows`.

    Scores are `intercepts`, plus `coefficients` times exp(−`gamma` · squared distance to `rows`).
    """

    rows: Floats
    gamma: float
    coefficients: Floats
    intercepts: Floats

    @classmethod
    def fit(cls, X: Floats, y: Indices) -> Self:
        """With scikit-learn's defaults: C = 1, and γ from the variance of these rows."""
        from sklearn.svm import SVC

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

    def check_shapes(self, features: int, classes: int) -> None:
        check_shape("rows", self.rows, None, features)
        check_shape("coefficients", self.coefficients, classes, len(self.rows))
        check_shape("intercepts", self.intercepts, classes)
        if self.gamma < 0:
            raise ValueError("gamma is out of range")
