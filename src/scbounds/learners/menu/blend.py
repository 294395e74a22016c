"""A voter that weighs the menu's models inside its own subset, which costs the bound nothing."""

from itertools import product

import msgspec
import numpy as np

from scbounds.learners.menu.kernels import KernelMix, likelihoods, tested_kernels
from scbounds.learners.trees.ensembles import boosting, forest
from scbounds.learners.trees.stored import Trees
from scbounds.plugin import (
    Floats,
    Indices,
    Stored,
    TrainingSet,
    check_shape,
    lasting_key,
    lasting_shuffle,
)

PARTS = ("kernel machines", "extremely randomised trees", "boosted trees")
# The time of the kernel machines grows with the cube of their rows.
KERNEL_ROWS = 1000
# The models are compared on at most this many rows.
TESTED_ROWS = 6000
# The candidate mixtures, in sixths. A model with less weight than LEAST in the end is dropped.
MIXTURES = np.array([w for w in product(range(7), repeat=len(PARTS)) if sum(w) == 6]) / 6
LEAST = 0.07


class Blend(Stored, frozen=True, tag="blend", omit_defaults=True):
    """A weighted mean of class shares, each cut to [0, 1].

    It has the models of PARTS whose weight is not 0.
    """

    weights: Floats
    kernels: KernelMix | None = msgspec.field(default=None, name=PARTS[0])
    forest: Trees | None = msgspec.field(default=None, name=PARTS[1])
    boosting: Trees | None = msgspec.field(default=None, name=PARTS[2])

    @property
    def models(self) -> list[KernelMix | Trees]:
        return [model for model in (self.kernels, self.forest, self.boosting) if model is not None]

    def scores(self, X: Floats) -> Floats:
        parts = zip(self.weights, self.models, strict=True)
        return np.add.reduce([weight * np.clip(model.scores(X), 0, 1) for weight, model in parts])

    def check_shapes(self, features: int, classes: int) -> None:
        if not self.models:
            raise ValueError("weights are those of no model")
        check_shape("weights", self.weights, len(self.models))
        for model in self.models:
            model.check_shapes(features, classes)


def folds_of(own: TrainingSet, key: int, count: int) -> Indices:
    """A fold for each row. The rows of one subject share theirs, unless there is no other."""
    if own.subjects == 1:
        return np.arange(len(own.y)) % 2
    folds = lasting_shuffle(key, "folds", own.subjects) % count
    return folds if own.groups is None else folds[own.groups]


def kernel_part(own: TrainingSet, key: int) -> tuple[KernelMix, Floats]:
    """The kernel machines on some of the rows, and scores from fits without the row, or NaN."""
    targets = np.eye(own.y.max() + 1)[own.y]
    ranks = lasting_shuffle(key, "kernel rows", own.subjects)
    order = np.argsort(ranks if own.groups is None else ranks[own.groups], kind="stable")
    used, others = np.sort(order[:KERNEL_ROWS]), order[KERNEL_ROWS:TESTED_ROWS]
    groups, tested = (
        None if own.groups is None else own.groups[used],
        np.full(targets.shape, np.nan),
    )
    model, tested[used] = tested_kernels(own.X[used], targets[used], groups)
    for first in range(0, len(others), KERNEL_ROWS):
        block = others[first : first + KERNEL_ROWS]
        tested[block] = model.scores(own.X[block])
    return model, np.clip(tested, 0, 1)


def fit_parts(own: TrainingSet, key: int) -> list[tuple[KernelMix | Trees, Floats]]:
    """Each model of PARTS, with each row's scores from a fit that left that row out."""
    folds = folds_of(own, key, 5 if len(own.y) < 5000 else 3)
    return [
        kernel_part(own, key),
        forest(own.X, own.y, folds, lasting_key(key, "forest")),
        boosting(own.X, own.y, folds, lasting_key(key, "boosting")),
    ]


def fit_blend(own: TrainingSet, key: int, evenness: float = 0.0) -> Blend:
    """Weigh the models by their errors on rows left out, and move that far towards equal weights.

    The weights move smoothly with the errors, so another processor's rounding hardly changes them.
    """
    models, tested = zip(*fit_parts(own, key), strict=True)
    compared = ~np.isnan(tested[0][:, 0])
    residuals = (np.array(tested) - np.eye(own.y.max() + 1)[own.y])[:, compared].reshape(
        len(PARTS), -1
    )
    losses = ((MIXTURES @ (residuals @ residuals.T)) * MIXTURES).sum(axis=1) / residuals.shape[1]
    weights = likelihoods(losses, min(own.subjects, TESTED_ROWS)) @ MIXTURES
    weights += evenness * (1 / len(PARTS) - weights)
    kept = np.flatnonzero(weights >= LEAST)
    used = (model if at in kept else None for at, model in enumerate(models))
    return Blend(weights[kept] / weights[kept].sum(), *used)
