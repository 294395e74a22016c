"""The menu's models, subset sizes and prior, in its second edition. They read m alone."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from scbounds.compression.family import Draw
from scbounds.compression.menu.blend import KERNEL_ROWS, fit_blend, kernel_part
from scbounds.compression.menu.voter import MenuModel, MenuVoter
from scbounds.compression.posterior import TrainingSet
from scbounds.compression.table_family import TableFamily
from scbounds.tables.encoding import MOST_CATEGORIES, Constants
from scbounds.utils.arrays import Indices
from scbounds.utils.records import Fields, Record

KERNELS, BLEND = range(2)
MOST_ROWS = 100_000


class Entry(NamedTuple):
    """A model, the prior of all its voters together, and each voter's share of the subjects."""

    model: int
    prior: float
    fractions: tuple[float, ...]
    most_rows: int = MOST_ROWS


@dataclass(frozen=True, eq=False)
class MenuFamily(TableFamily):
    name = "menu"
    edition = 2

    @cached_property
    def draws(self) -> list[Draw]:
        """With few rows, luck in the subset is worth paying for. With many, a better model is."""
        if self.m < 1000:
            kernels, blends = Entry(KERNELS, 0.2, (0.15, 0.25, 0.37) * 4), (0.25, 0.37, 0.5) * 2
            return self.spread(kernels, Entry(BLEND, 0.8, blends))
        if self.m < 10_000:
            priors = {0.25: 0.2, 0.37: 0.3, 0.5: 0.3, 0.62: 0.1}
        else:
            priors = {0.25: 0.2, 0.5: 0.35, 0.7: 0.35}
        blends_by_size = (Entry(BLEND, prior, (fraction,)) for fraction, prior in priors.items())
        return self.spread(Entry(KERNELS, 0.1, (0.15,), KERNEL_ROWS), *blends_by_size)

    def spread(self, *entries: Entry) -> list[Draw]:
        return [
            Draw(model, max(1, min(int(fraction * self.m), most)), math.log(prior / len(fractions)))
            for model, prior, fractions, most in entries
            for fraction in fractions
        ]

    def fit(self, number: int, own: TrainingSet, seen: Indices) -> MenuVoter:
        columns = own.X.constants(MOST_CATEGORIES)
        model = self.fit_model(number, replace(own, X=own.X.encode(columns)))
        return MenuVoter(columns, model, np.array(self.costs)[seen])

    def fit_model(self, number: int, own: TrainingSet) -> MenuModel:
        """On encoded rows."""
        if self.draws[number].model == BLEND:
            return fit_blend(own, self.key(number))
        return kernel_part(own, self.key(number))[0]

    def model_name(self, number: int) -> str:
        return ("kernel machines", "a blend of kernel machines and trees")[self.draws[number].model]

    def column_constants(self, model: MenuVoter) -> Constants:
        return model.columns

    def read_model(self, fields: Fields, classes: int) -> MenuVoter:
        return MenuVoter.read(fields, self.kinds, classes)


@dataclass(frozen=True, eq=False)
class OneBlend(MenuFamily):
    """One scorer that tunes itself, so that a bound has no choice to pay for."""

    fraction: float

    @cached_property
    def draws(self) -> list[Draw]:
        return self.spread(Entry(BLEND, 1.0, (self.fraction,)))

    def constants(self) -> Record:
        return super().constants() | {"size": self.fraction}

    def fit_model(self, number: int, own: TrainingSet) -> MenuModel:
        # A target depends on the order of the least typical rows, which a broad mixture gets best.
        return fit_blend(own, self.key(number), evenness=0.5)
