"""Clones of scikit-learn classifiers as voters on subsets, and the tests that they must pass."""

import math
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np
from sklearn.base import clone, is_classifier
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import Pipeline
from sklearn.utils import get_tags
from sklearn.utils.metadata_routing import get_routing_for_object
from sklearn.utils.multiclass import type_of_target

from scbounds.bounds.checks import is_number
from scbounds.core.check import check_row_by_row
from scbounds.core.estimator_parts import check_selectors, parts_of, seed_hidden_parts
from scbounds.core.own_rows import Rows, TrainingSet
from scbounds.core.subsets import Job, OnSubset, Subset, SubsetScheme
from scbounds.utils.arrays import Floats, Indices, Labels
from scbounds.utils.errors import UnsuitableSampleError
from scbounds.utils.randomness import child_seed

_ROW_BY_ROW = ("scbounds.", "sklearn.tree.", "sklearn.ensemble._forest")


@dataclass(frozen=True, eq=False)
class FittedEstimator:
    """A fitted scikit-learn classifier as a voter's model."""

    estimator: Any
    labels: Labels

    def predict(self, X: Any) -> Indices:
        try:
            matches = np.reshape(self.estimator.predict(X), (-1, 1)) == self.labels
        except ValueError as error:
            raise ValueError(
                f"A voter could not label these rows: {error}\nIt was fitted on a subset, which "
                "may lack a rare category. An encoder then needs handle_unknown='ignore'."
            ) from error
        if len(matches) != X.shape[0] or not matches.any(axis=1).all():
            raise ValueError(f"{self.estimator!r} must predict one of its labels for each row.")
        return matches.argmax(axis=1)

    def shares(self, X: Any) -> Floats:
        return np.asarray(self.estimator.predict_proba(X), float)

    def scores(self, X: Any) -> Floats:
        if not hasattr(self.estimator, "decision_function"):
            known = hasattr(self.estimator, "predict_proba")
            return self.shares(X) if known else np.eye(len(self.labels))[self.predict(X)]
        scores = np.asarray(self.estimator.decision_function(X), float)
        scores = scores if scores.ndim > 1 else np.column_stack([np.zeros(len(scores)), scores])
        if scores.shape != (X.shape[0], len(self.labels)):
            raise ValueError(f"{self.estimator!r} must give one score for each class.")
        return scores


@dataclass(frozen=True, eq=False)
class Estimators(SubsetScheme):
    """Voters take the estimators in turn, and the next size after each round. P is uniform."""

    name = "estimators"
    lasting_subsets = False
    estimators: tuple[Any, ...]
    # Fractions of the rows, or numbers of them.
    sizes: tuple[Any, ...]
    count: int
    # The size of the one pool that all subsets come from, in the same terms. None is no pool.
    pool: Any = None

    def subsets(self, m: int) -> list[Subset]:
        for estimator in self.estimators:
            check_estimator(estimator)
        sizes = [_rows_in_subset("sizes", size, m) for size in self.sizes]
        turns = (divmod(number, len(self.estimators)) for number in range(self.count))
        return [
            Subset(model, sizes[lap % len(sizes)], -math.log(self.count)) for lap, model in turns
        ]

    def pool_size(self, m: int) -> int | None:
        return None if self.pool is None else _rows_in_subset("pool", self.pool, m)

    def fit(self, job: Job, own: TrainingSet) -> FittedEstimator:
        estimator, labels = clone(self.estimators[job.model]), job.labels
        seed = child_seed(job.seed, f"voter {job.number}")
        seeds = [name for name in estimator.get_params() if name.endswith("random_state")]
        estimator.set_params(**dict.fromkeys(seeds, seed))
        # Real labels, which options such as class_weight name, unless they pass for a regression.
        if labels.dtype.kind not in "biuU" and not _are_classes(labels):
            labels = np.arange(len(labels))
        if job.has_plain_values:
            check_selectors(estimator)
            seed_hidden_parts(estimator, seed)
        try:
            if own.groups is not None:
                _fold_by_subject(estimator, own)
            return FittedEstimator(estimator.fit(own.X, labels[own.y]), labels)
        except ValueError as error:
            kind = UnsuitableSampleError if isinstance(error, UnsuitableSampleError) else ValueError
            raise kind(
                f"{self.estimators[job.model]!r} could not be fitted on a subset of {len(own.y)} "
                f"rows: {error}"
            ) from error

    def check_voter(self, voter: OnSubset, X: Rows) -> None:
        if voter.model and not type(voter.model.estimator).__module__.startswith(_ROW_BY_ROW):
            check_row_by_row(repr(voter.model.estimator), voter, X)


@dataclass(frozen=True, eq=False)
class Frozen(Estimators):
    """One classifier that was fitted on other data. It reads no row, so every row tests it."""

    sizes: tuple[Any, ...] = ()
    count: int = 1

    def subsets(self, m: int) -> list[Subset]:
        return [Subset(0, 0, 0.0)]

    def fit(self, job: Job, own: TrainingSet) -> FittedEstimator:
        (estimator,) = self.estimators
        if np.asarray(known := getattr(estimator, "classes_", [])).tolist() != job.labels.tolist():
            raise ValueError(
                f"The frozen classifier knows the classes {known!r}, and y holds {job.labels!r}."
            )
        return FittedEstimator(estimator, job.labels)


def check_estimator(estimator: Any) -> None:
    """Refuse what is no classifier, or could read rows outside its subset."""
    if isinstance(estimator, type) or not (
        hasattr(estimator, "__sklearn_tags__") and is_classifier(estimator)
    ):
        raise TypeError(
            f"estimators must be scikit-learn classifiers, or 'menu', and got {estimator!r}."
        )
    if any(isinstance(part, FrozenEstimator) for part in parts_of(estimator)):
        raise ValueError(
            "A frozen estimator may have been fitted on these very rows, which voids the bound. "
            "Pass it unfitted. If it was fitted on other data, apply it to X beforehand."
        )
    if get_tags(estimator).input_tags.pairwise:
        raise ValueError(
            "A precomputed kernel or distance has a column for every row, so a voter would read "
            "rows outside its subset. Pass the features, and let the estimator compute it."
        )


def _rows_in_subset(name: str, size: Any, m: int) -> int:
    if is_number(size) and 0 < size < 1:
        return max(1, int(size * m))
    if not (is_number(size) and isinstance(size, Integral) and int(size) > 0):
        raise ValueError(f"{name} must be fractions in (0, 1) or numbers of rows, got {size!r}.")
    if int(size) >= m:
        raise UnsuitableSampleError(f"A subset of {size} rows leaves none of the {m} to test on.")
    return int(size)


def _fold_by_subject(estimator: Any, own: TrainingSet) -> None:
    """Give a splitter such as GroupKFold the subjects, in the form of ready-made folds.

    Unlike an argument of `fit`, those reach a search or a calibrator with or without routing.
    """
    if isinstance(estimator, Pipeline):
        for _, step in estimator.steps:
            _fold_by_subject(step, own)
    cv: Any = getattr(estimator, "cv", None)
    if get_routing_for_object(cv).consumes("split", ["groups"]):
        estimator.set_params(cv=list(cv.split(own.X, own.y, own.groups)))


def _are_classes(labels: Labels) -> bool:
    if isinstance(labels[0], bytes):
        return False
    return type_of_target(np.repeat(labels, 3)) in ("binary", "multiclass")
