"""Section 5: an SVM, rebuilt by training again, unweighted, on its support vectors."""

import warnings
from dataclasses import dataclass

import numpy as np

from scbounds.bounds.combinatorics import log_subset_prior
from scbounds.learners.svc.kernel_machine import KernelMachine
from scbounds.plugin import (
    Floats,
    Indices,
    Kernel,
    Message,
    Scheme,
    Signs,
    gram,
    signs_of,
)

# A linear kernel on unscaled features can keep the solver busy for hours.
MAX_ITERATIONS = 1_000_000


@dataclass(frozen=True)
class SVCScheme(Scheme):
    name = "svc"
    stored_as = KernelMachine
    kernel: Kernel
    gamma: float
    C: float

    def reconstruct(self, X: Floats, y: Indices, message: Message) -> KernelMachine:
        table = gram(X, X, self.kernel, self.gamma)
        support, coefficients, intercept = self.train(table, signs_of(y), np.ones(len(y)))
        return KernelMachine(X[support], coefficients, intercept, self.kernel, self.gamma)

    def log_prior(self, m: int, y: Indices, message: Message) -> float:
        if message or not len(y):
            raise ValueError("An SVM is at least one row, and no message.")
        return log_subset_prior(m, len(y))

    def train(self, table: Floats, y: Signs, weights: Floats) -> tuple[Indices, Floats, float]:
        """Support vectors, their signed coefficients, and the intercept."""
        if (y == y[0]).all():
            return np.array([0]), np.zeros(1), float(y[0])
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.svm import SVC

        with warnings.catch_warnings():
            # The voter is whatever comes out, converged or not, and is counted as such.
            warnings.simplefilter("ignore", ConvergenceWarning)
            svm = SVC(C=self.C, kernel="precomputed", max_iter=MAX_ITERATIONS, random_state=0)
            svm.fit(table, y, sample_weight=weights)
        return svm.support_, svm.dual_coef_[0], float(svm.intercept_[0])
