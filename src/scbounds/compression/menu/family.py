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
from sklearn import config_context

from scbounds.compression.family import Draw, Family
from scbounds.compression.menu.kernels import KernelMix, fit_kernels
from scbounds.compression.menu.trees import Trees, fit_boosting, fit_forest
from scbounds.compression.posterior import TrainingSet
from scbounds.support.arrays import Floats, Indices
from scbounds.support.randomness import child_seed
from scbounds.support.records import Fields, Record
from scbounds.tables.encoding import Cells, Constants, feature_count, read_constants

EDITION = 1
# Of each column of text, so that an id cannot fill the memory.
MOST_CATEGORIES = 50
# Rows scored at once.
BLOCK = 2048


class Entry(NamedTuple):
    name: str
    fit: Callable[[Floats, Indices, int], KernelMix | Trees]
    prior: float
    fractions: tuple[float, ...]
    most_rows: int
    # Subsets of each size. Above MANY_ROWS there is one, since chance then varies little.
    draws: int


MANY_ROWS = 2000
MODELS = (
    Entry("kernel machines", fit_kernels, 0.8, (0.15, 0.25, 0.37), 1000, 8),
    Entry("extremely randomised trees", fit_forest, 0.15, (0.35, 0.6), 50_000, 2),
    Entry("boosted trees", fit_boosting, 0.05, (0.55,), 50_000, 1),
)


@dataclass(frozen=True, eq=False)
class MenuVoter:
    """A model with its own encoding. It predicts the class of the largest cost times score."""

    columns: Constants
    model: KernelMix | Trees
    costs: Floats

    def predict(self, X: Cells) -> Indices:
        codes = np.empty(len(X), np.int64)
        for first in range(0, len(X), BLOCK):
            block = slice(first, first + BLOCK)
            scores = self.model.scores(X.take(block).encode(self.columns))
            codes[block] = (scores * self.costs).argmax(axis=1)
        return codes

    def record(self) -> Record:
        shared = {"kind": self.model.kind, "columns": self.columns, "costs": self.costs}
        return shared | {"model": self.model.record()}


def fit_model(model: Entry, cells: Cells, y: Indices, seed: int, costs: Floats) -> MenuVoter:
    """`y` counts from 0 through at least two classes."""
    columns = cells.constants(MOST_CATEGORIES)
    # The options are known to be valid, and checking them for each tree takes a third of the time.
    with config_context(skip_parameter_validation=True):
        return MenuVoter(columns, model.fit(cells.encode(columns), y, seed), costs)


@dataclass(frozen=True, eq=False)
class MenuFamily(Family):
    name = "menu"
    kinds: list[str]
    # What an error on each class costs.
    costs: tuple[float, ...]

    @cached_property
    def draws(self) -> list[Draw]:
        draws = []
        for number, model in enumerate(MODELS):
            sizes = [max(1, min(int(f * self.m), model.most_rows)) for f in model.fractions]
            sizes *= model.draws if self.m < MANY_ROWS else 1
            draws += [Draw(number, size, math.log(model.prior / len(sizes))) for size in sizes]
        return draws

    def take(self, X: Cells, rows: Indices) -> Cells:
        return X.take(rows)

    def fit(self, number: int, own: TrainingSet, seen: Indices) -> MenuVoter:
        model, seed = MODELS[self.draws[number].model], child_seed(self.seed, f"voter {number}")
        return fit_model(model, own.X, own.y, seed, np.array(self.costs)[seen])

    def model_name(self, number: int) -> str:
        return MODELS[self.draws[number].model].name

    def constants(self) -> Record:
        return {"edition": EDITION, "rows": self.m, "kinds": self.kinds}

    def read_model(self, fields: Fields, classes: int) -> MenuVoter:
        columns = read_constants(fields, self.kinds)
        kind = (
            Trees if fields.text("kind", (KernelMix.kind, Trees.kind)) == Trees.kind else KernelMix
        )
        model = kind.read(fields.part("model"), feature_count(columns), classes)
        return MenuVoter(columns, model, fields.floats("costs", classes))
