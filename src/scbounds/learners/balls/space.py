"""The centres and rows that a greedy search looks at, within a memory budget.

They only steer the search. A voter names rows of the whole sample, and is counted on all of it.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from scbounds.learners.balls.neighbours import (
    BYTES_PER_PAIR,
    LAST_INDEX,
    Neighbours,
    sort_neighbours,
)
from scbounds.plugin import Floats, Indices, Sample, Signs, options, stream

MEMORY_MB = 128
# Centres are given up first, until there is one for this many rows.
ROWS_PER_CENTRE = 4
# A plain draw could miss a rare class. It gets this many rows, which then weigh less.
FEWEST_OF_A_CLASS = 200
# Scales are whole numbers, so the smaller one sets how finely their ratio is kept.
RARE_SCALE = 8.0


@dataclass(frozen=True, eq=False)
class SearchSpace:
    """The tables number `rows` from 0. The first `centres` of them may be centres.

    A row stands for a number of the sample's rows that is in proportion to its scale.
    """

    rows: Indices
    scales: Floats
    centres: int
    tables: dict[str, Neighbours]
    threads: int

    def weights(self, of_sample: Floats) -> Floats:
        """Weights of the search rows, along the last axis."""
        return of_sample.take(self.rows, axis=-1) * self.scales


def search_space(
    sample: Sample, metrics: tuple[str, ...], memory_mb: Any, n_jobs: Any
) -> SearchSpace:
    budget = options.positive("memory_mb", memory_mb, infinite=True) * 2**20
    threads = options.threads(n_jobs, default=sample.threads)
    rows, scales, centres = draw_rows(sample.signs, budget / BYTES_PER_PAIR / len(metrics))
    X = sample.X[rows]
    tables = {metric: sort_neighbours(X, metric, centres, threads) for metric in metrics}
    return SearchSpace(rows, scales, centres, tables, threads)


def draw_rows(y: Signs, pairs: float) -> tuple[Indices, Floats, int]:
    """The search rows, centres first, with their scales, and the number of centres."""
    m = len(y)
    rows = int(min(m, LAST_INDEX, max(2, math.sqrt(pairs * ROWS_PER_CENTRE))))
    centres = int(min(rows, max(1, pairs / rows)))
    if centres == m:
        return np.arange(m), np.ones(m), m
    # The bound holds for any search, so this seed may be a constant, and fits repeat.
    drawn = stream(0, "search rows").permutation(m)
    is_rare, scales = (y > 0) == (np.mean(y > 0) < 0.5), np.ones(m)
    rare = drawn[is_rare[drawn]][: min(FEWEST_OF_A_CLASS, centres // 2)]
    if np.count_nonzero(is_rare[drawn[:rows]]) < len(rare):
        common = drawn[~is_rare[drawn]][: rows - len(rare)]
        ratio = (~is_rare).sum() / len(common) * len(rare) / is_rare.sum()
        drawn = np.append(rare, common)
        scales = np.where(is_rare, RARE_SCALE, max(1.0, round(RARE_SCALE * ratio)))
    chosen = np.concatenate([np.sort(drawn[:centres]), np.sort(drawn[centres:rows])])
    return chosen, scales[chosen], centres
