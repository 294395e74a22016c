"""Checks on the arguments that have one entry per voter."""

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from scbounds.bounds.checks import check_count


def vector(name: str, values: ArrayLike, length: int | None = None) -> NDArray[np.float64]:
    try:
        array = np.array(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be a list of numbers: {error}") from error
    is_flat_list = array.ndim == 1 and len(array) > 0
    if not is_flat_list or (length is not None and len(array) != length):
        raise ValueError(f"{name} must be a flat list with one entry per voter.")
    return array


def read_weights(values: ArrayLike) -> NDArray[np.float64]:
    weights = vector("weights", values)
    if not (np.isfinite(weights).all() and (weights >= 0).all() and weights.any()):
        raise ValueError("weights must be finite and non-negative, and not all zero.")
    weights /= weights.max()
    return weights / math.fsum(weights)


def read_counts(name: str, values: ArrayLike, length: int) -> NDArray[np.int64]:
    counts = vector(name, values, length)
    if not ((counts >= 0) & (counts < 2**53) & (counts == np.round(counts))).all():
        raise ValueError(f"{name} must be non-negative whole numbers (counts, not rates).")
    return counts.astype(np.int64)


def read_log_priors(values: ArrayLike, length: int) -> NDArray[np.float64]:
    log_priors = vector("log_priors", values, length)
    if not (log_priors <= 0).all():
        raise ValueError("log_priors are logarithms of probabilities, so at most 0.")
    total = np.exp(log_priors).sum()
    if total > 1 + 1e-12:
        raise ValueError(f"The priors of distinct voters must sum to at most 1, got {total:.6g}.")
    return log_priors


def index_set(rows: Iterable[int], m: int) -> frozenset[int]:
    listed = list(rows)
    for row in listed:
        check_count("An index", row, 0)
        if row >= m:
            raise ValueError(f"Indices count from 0 and must be below m = {m}, got {row}.")
    return frozenset(listed)
