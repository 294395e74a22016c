"""Least-squares kernel machines, averaged by their leave-one-out loss.

All tuning reads the voter's own rows, so the bound pays nothing for it.
"""

import numpy as np

from scbounds.plugin import Floats, Indices, Stored, check_shape, compiled

SQUARED, ABSOLUTE = range(2)
# Gaussian and Laplace kernels, with γ as a multiple of 1 / (mean distance).
KERNELS = ((SQUARED, 0.1), (SQUARED, 2.0), (ABSOLUTE, 0.3), (ABSOLUTE, 1.5))
RIDGES = (0.001, 0.01, 0.1, 1.0)
# Kernels are worked out for this many pairs of rows at a time, which stay in the processor's cache.
PAIRS = 32_000


class KernelMix(Stored, frozen=True, tag="kernel_mix"):
    """Scores are `intercepts`, plus `coefficients` times exp(−γ·distance to `rows`).

    A case x is first squashed to arcsinh(2x). The four `gammas` go with two squared Euclidean
    distances, then two Manhattan ones. `coefficients` has one entry for each kernel, class and row.
    """

    rows: Floats
    gammas: Floats
    coefficients: Floats
    intercepts: Floats

    def scores(self, X: Floats) -> Floats:
        squashed, scores = _squashed(X), np.tile(self.intercepts, (len(X), 1))
        step, columns = 1 + PAIRS // max(1, len(self.rows)), self.rows.T.copy()
        for first in range(0, len(X), step):
            tables = _distances(squashed[first : first + step], columns)
            for (metric, _), gamma, each in zip(
                KERNELS, self.gammas, self.coefficients, strict=True
            ):
                kernel = -gamma * tables[metric]
                np.exp(kernel, out=kernel)
                # Not a matrix product: a row's score must not depend on the rows passed with it.
                for label, coefficients in enumerate(each):
                    scores[first : first + step, label] += (kernel * coefficients).sum(axis=1)
        return scores

    def check_shapes(self, features: int, classes: int) -> None:
        check_shape("rows", self.rows, None, features)
        check_shape("gammas", self.gammas, len(KERNELS))
        check_shape("coefficients", self.coefficients, len(KERNELS), classes, len(self.rows))
        check_shape("intercepts", self.intercepts, classes)


def tested_kernels(X: Floats, targets: Floats, groups: Indices | None) -> tuple[KernelMix, Floats]:
    """The model, and the scores that each row would get if it, or its subject, were left out."""
    rows = _squashed(X)
    tables = _distances(rows, rows.T.copy())
    gammas = np.array([width / (tables[metric].mean() + 1e-12) for metric, width in KERNELS])
    machines = [
        _solve(np.exp(-gamma * tables[metric]), targets, groups)
        for (metric, _), gamma in zip(KERNELS, gammas, strict=True)
    ]
    coefficients, intercepts, residuals = map(np.array, zip(*machines, strict=True))
    # Overshooting on the right side is no loss.
    losses = (np.maximum(residuals * (2 * targets - 1), 0) ** 2).mean(axis=(2, 3))
    weights = likelihoods(losses, len(rows) if groups is None else len(np.unique(groups)))
    model = KernelMix(
        rows,
        gammas,
        np.einsum("kr,krnc->kcn", weights, coefficients),
        np.einsum("kr,krc->c", weights, intercepts),
    )
    return model, targets - np.einsum("kr,krnc->nc", weights, residuals)


def likelihoods(losses: Floats, rows: int) -> Floats:
    """Weights for models with these mean squared errors, as if their residuals were Gaussian."""
    weights = ((losses.min() + 1e-9) / (losses + 1e-9)) ** (rows / 2)
    return weights / weights.sum()


def _solve(
    kernel: Floats, targets: Floats, groups: Indices | None
) -> tuple[Floats, Floats, Floats]:
    """For each ridge: coefficients, a free intercept, and the exact leave-one-out residuals."""
    eigenvalues, basis = np.linalg.eigh(kernel)
    inverses = 1 / (eigenvalues + np.array(RIDGES)[:, None])
    ones = (inverses * basis.sum(axis=0)) @ basis.T
    total = ones.sum(axis=1, keepdims=True)
    intercepts = ones @ targets / total
    coefficients = basis @ (inverses[:, :, None] * (basis.T @ targets))
    coefficients -= ones[:, :, None] * intercepts[:, None]
    residuals = coefficients / (inverses @ (basis**2).T - ones**2 / total)[:, :, None]
    # A row would be predicted from its subject's other rows, so those are left out with it.
    for subject in () if groups is None or groups.min() == groups.max() else np.unique(groups):
        own = groups == subject
        block = (basis[own] * inverses[:, None]) @ basis[own].T
        block -= ones[:, own, None] * ones[:, None, own] / total[:, :, None]
        residuals[:, own] = np.linalg.solve(block, coefficients[:, own])
    return coefficients, intercepts, residuals


def _squashed(X: Floats) -> Floats:
    """Linear near the centre and logarithmic in the tails, so that no outlier rules a distance."""
    return np.arcsinh(2 * X)


@compiled
def _distances(X: Floats, columns: Floats) -> Floats:
    """Both tables in one pass, from each row of X to each row that is a column of `columns`."""
    tables = np.zeros((2, len(X), columns.shape[1]))
    # These few features stay in the processor's cache for all rows of X.
    for first in range(0, len(columns), 32):
        for t in range(len(X)):
            squared, absolute = tables[SQUARED, t], tables[ABSOLUTE, t]
            for f in range(first, min(first + 32, len(columns))):
                cell = X[t, f]
                for j in range(len(squared)):
                    gap = cell - columns[f, j]
                    squared[j] += gap * gap
                    absolute[j] += abs(gap)
    return tables
