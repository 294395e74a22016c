"""The sample and the settings that both sides get. It needs NumPy only."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

RULES, PENALTY, MEMBERS, SEED = 10, 1.0, 100, 0


def sample(rows: int, features: int) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    """Gaussian rows, positive within a ball in the first five features, with 10% label noise."""
    rng = np.random.default_rng(SEED)
    X = rng.normal(size=(rows, features))
    # The median of χ² with five degrees of freedom, so that the classes are even.
    inside = (X[:, :5] ** 2).sum(axis=1) < 4.35
    return X, (inside ^ (rng.random(rows) < 0.1)).astype(np.int64)


def noisy(rows: int, columns: int) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    """Gaussian columns, of which three decide the label, with 10% label noise."""
    rng = np.random.default_rng(SEED)
    X = rng.normal(size=(rows, columns))
    return X, ((X[:, :3] < 0.8).all(axis=1) ^ (rng.random(rows) < 0.1)).astype(np.int64)


def wide(rows: int, columns: int, binary: bool) -> tuple[NDArray[Any], NDArray[np.int64]]:
    """Positive unless any of ten columns is high, with 2% label noise. Markers take a byte each."""
    rng = np.random.default_rng(SEED)
    X = (
        rng.integers(2, size=(rows, columns), dtype=np.uint8)
        if binary
        else rng.normal(size=(rows, columns))
    )
    causes = np.linspace(0, columns - 1, RULES).astype(int)
    high = rng.random((rows, RULES)) < 0.04
    X[:, causes] = high if binary else X[:, causes] + 6 * high
    return X, (~high.any(axis=1) ^ (rng.random(rows) < 0.02)).astype(np.int64)
