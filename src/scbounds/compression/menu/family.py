"""The menu's models, subset sizes and prior. They read m alone.

`verify` holds model files to all of this package, so a change needs a new EDITION, with this
one kept.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from scbounds.compression.menu.kernels import KernelMix, fit_kernels
from scbounds.compression.menu.trees import Trees, fit_boosting, fit_forest
from scbounds.compression.subsets import Draw, Family
from scbounds.support.arrays import Floats, Indices
from scbounds.tables.encoding import Cells, Constants

EDITION = 1
# Of each column of text, so that an id cannot fill the memory.
MOST_CATEGORIES = 50
# Rows scored at once.
BLOCK = 2048


class Model(NamedTuple):
    name: str
    fit: Callable[[Floats, Indices, int], KernelMix | Trees]
    prior: float
    fractions: tuple[float, ...]
    most_rows: int
    # Subsets of each size. Above MANY_ROWS there is one, since chance then varies little.
    draws: int


MANY_ROWS = 2000
MODELS = (
    Model("kernel machines", fit_kernels, 0.8, (0.15, 0.25, 0.37), 1000, 8),
    Model("extremely randomised trees", fit_forest, 0.15, (0.35, 0.6), 50_000, 2),
    Model("boosted trees", fit_boosting, 0.05, (0.55,), 50_000, 1),
)


@dataclass(frozen=True, eq=False)
class MenuVoter:
    """A model with its own encoding. It predicts the class of the largest cost times score."""

    columns: Constants
    model: KernelMix | Trees
    costs: Floats

    def predict(self, cells: Cells) -> Indices:
        codes = np.empty(len(cells), np.int64)
        for first in range(0, len(cells), BLOCK):
            block = slice(first, first + BLOCK)
            scores = self.model.scores(cells.take(block).encode(self.columns))
            codes[block] = (scores * self.costs).argmax(axis=1)
        return codes


def fit_model(model: Model, cells: Cells, y: Indices, seed: int, miss_cost: float) -> MenuVoter:
    """`y` counts from 0 through at least two classes."""
    columns, costs = cells.constants(MOST_CATEGORIES), np.ones(y.max() + 1)
    costs[-1] = miss_cost
    return MenuVoter(columns, model.fit(cells.encode(columns), y, seed), costs)


@dataclass(frozen=True, eq=False)
class MenuFamily(Family):
    miss_cost: float

    @cached_property
    def draws(self) -> list[Draw]:
        draws = []
        for number, model in enumerate(MODELS):
            sizes = [max(1, min(int(f * self.m), model.most_rows)) for f in model.fractions]
            sizes *= model.draws if self.m < MANY_ROWS else 1
            draws += [Draw(number, size, math.log(model.prior / len(sizes))) for size in sizes]
        return draws

    def take(self, table: Cells, rows: Indices) -> Cells:
        return table.take(rows)

    def fit(self, model: int, table: Cells, y: Indices, seen: Indices, seed: int) -> MenuVoter:
        return fit_model(MODELS[model], table, y, seed, self.miss_cost)
