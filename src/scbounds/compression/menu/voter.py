"""One of the menu's models with its own encoding of the table."""

from dataclasses import dataclass
from typing import Self, get_args

import numpy as np

from scbounds.compression.menu.blend import Blend
from scbounds.compression.menu.kernels import KernelMix
from scbounds.compression.menu.svm import GaussianSVM
from scbounds.compression.trees.stored import Trees
from scbounds.tables.encoding import Cells, Constants, feature_count, read_constants
from scbounds.utils.arrays import Floats, Indices
from scbounds.utils.records import Fields, Record

# Rows scored at once.
BLOCK = 2048
MenuModel = KernelMix | Trees | Blend | GaussianSVM
KINDS: dict[str, type[MenuModel]] = {model.kind: model for model in get_args(MenuModel)}


@dataclass(frozen=True, eq=False)
class MenuVoter:
    """It predicts the class of the largest cost times score."""

    columns: Constants
    model: MenuModel
    costs: Floats

    def predict(self, X: Cells) -> Indices:
        return self.scores(X).argmax(axis=1)

    def scores(self, X: Cells) -> Floats:
        return self._raw(X) * self.costs

    def shares(self, X: Cells) -> Floats:
        # Kernel machines may overshoot.
        scores = np.maximum(self._raw(X), 1e-12)
        return scores / scores.sum(axis=1, keepdims=True)

    def _raw(self, X: Cells) -> Floats:
        blocks = (X.take(slice(first, first + BLOCK)) for first in range(0, len(X), BLOCK))
        return np.vstack([self.model.scores(block.encode(self.columns)) for block in blocks])

    def record(self) -> Record:
        shared = {"kind": self.model.kind, "columns": self.columns, "costs": self.costs}
        return shared | {"model": self.model.record()}

    @classmethod
    def read(cls, fields: Fields, kinds: list[str], classes: int) -> Self:
        columns, kind = read_constants(fields, kinds), KINDS[fields.text("kind", KINDS)]
        model = kind.read(fields.part("model"), feature_count(columns), classes)
        return cls(columns, model, fields.floats("costs", classes))
