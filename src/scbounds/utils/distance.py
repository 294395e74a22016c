"""Distances and kernels that are bit-identical in training, reconstruction and prediction.

A border row lies exactly on its ball's edge, so each pair is summed feature by feature in
one fixed order. A matrix product would round differently from call to call.
"""

import math
from typing import Literal, get_args

import numpy as np

from scbounds.utils.arrays import Floats, Indices
from scbounds.utils.compiled import compiled

Metric = Literal["euclidean", "manhattan", "chebyshev"]
Kernel = Literal["rbf", "linear"]
METRICS: tuple[str, ...] = get_args(Metric)
KERNELS: tuple[str, ...] = get_args(Kernel)
_SQUARED, _DOT = 3, 4
# Rows are transposed this many at a time, so that they stay in cache for every centre.
TILE = 248


def distances(centres: Floats, X: Floats, metric: str) -> Floats:
    """The distance from each centre (rows of the result) to each row of X."""
    return _table(centres, X, METRICS.index(metric))


def paired_distances(X: Floats, first: Indices, second: Indices, metric: str) -> Floats:
    """The distance between rows first[j] and second[j] of X, for each j."""
    out = np.empty(len(first))
    _listed_pairs(_plain(X), first, second, METRICS.index(metric), out)
    return out


def gram(centres: Floats, X: Floats, kernel: str, gamma: float) -> Floats:
    """The kernel between each centre (rows of the result) and each row of X."""
    if kernel == "linear":
        return _table(centres, X, _DOT)
    table = _table(centres, X, _SQUARED)
    table *= -gamma
    return np.exp(table, out=table)


def _table(centres: Floats, X: Floats, formula: int) -> Floats:
    if centres.shape[1] != X.shape[1]:
        raise ValueError(f"The rows have {X.shape[1]} features, not {centres.shape[1]}.")
    tile, out = np.empty((X.shape[1], min(TILE, len(X) or 1))), np.empty((len(centres), len(X)))
    _all_pairs(_plain(centres), _plain(X), formula, tile, out)
    return out


def _plain(X: Floats) -> Floats:
    # A read-only view for every input, so that the loops are compiled for one type only.
    view = np.ascontiguousarray(X, dtype=np.float64).view()
    view.flags.writeable = False
    return view


@compiled
def _add(total: float, a: float, b: float, formula: int) -> float:
    """One feature's part of a pair's sum."""
    if formula == 1:
        return total + abs(a - b)
    if formula == 2:
        return max(total, abs(a - b))
    return total + (a * b if formula == _DOT else (a - b) * (a - b))


@compiled
def _all_pairs(centres: Floats, X: Floats, formula: int, tile: Floats, out: Floats) -> None:
    """Rows go side by side in vector lanes, which leaves the order of each pair's sum alone."""
    features, width = tile.shape
    for first in range(0, len(X), width):
        rows = X[first : first + width]
        for t in range(len(rows)):
            for f in range(features):
                tile[f, t] = rows[t, f]
        for c in range(len(centres)):
            totals = out[c, first : first + width]
            for t in range(len(totals)):
                totals[t] = 0.0
            # Four features to a pass save three loads and stores of each total.
            for f in range(0, features - 3, 4):
                a0, a1, a2, a3 = (
                    centres[c, f],
                    centres[c, f + 1],
                    centres[c, f + 2],
                    centres[c, f + 3],
                )
                b = tile[f : f + 4]
                for t in range(len(totals)):
                    total = _add(_add(totals[t], a0, b[0, t], formula), a1, b[1, t], formula)
                    totals[t] = _add(_add(total, a2, b[2, t], formula), a3, b[3, t], formula)
            for f in range(features - features % 4, features):
                a0, column = centres[c, f], tile[f]
                for t in range(len(totals)):
                    totals[t] = _add(totals[t], a0, column[t], formula)
            if formula == 0:
                for t in range(len(totals)):
                    totals[t] = math.sqrt(totals[t])


@compiled
def _listed_pairs(X: Floats, first: Indices, second: Indices, formula: int, out: Floats) -> None:
    for j in range(len(first)):
        total = 0.0
        for f in range(X.shape[1]):
            total = _add(total, X[first[j], f], X[second[j], f], formula)
        out[j] = math.sqrt(total) if formula == 0 else total
