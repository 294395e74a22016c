"""Clones of any scikit-learn classifiers as the voters of a family."""

import math
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone, is_classifier
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import Pipeline
from sklearn.utils import _safe_indexing, get_tags
from sklearn.utils.metadata_routing import get_routing_for_object
from sklearn.utils.multiclass import type_of_target

from scbounds.compression.estimator_parts import check_selectors, parts_of, seed_hidden_parts
from scbounds.compression.family import Draw, Family, SubsetVoter
from scbounds.compression.posterior import TrainingSet
from scbounds.tables.own_types import GivenTypes, OwnTypes, Types
from scbounds.tables.reading import Reading, as_in_version_3
from scbounds.utils.arrays import Floats, Indices
from scbounds.utils.errors import UnsuitableSampleError
from scbounds.utils.randomness import child_seed
from scbounds.utils.records import Fields, Record

# Rows that are predicted one at a time, to see whether the others matter.
PROBES = 6


@dataclass(frozen=True, eq=False)
class EstimatorVoter:
    estimator: Any
    labels: NDArray[Any]
    types: Types

    def predict(self, X: Any) -> Indices:
        try:
            matches = (
                np.reshape(self.estimator.predict(self.types.table(X)), (-1, 1)) == self.labels
            )
        except ValueError as error:
            raise ValueError(
                f"A voter could not label these rows: {error}\nIt was fitted on a subset, which "
                "may lack a rare category. An encoder then needs handle_unknown='ignore'."
            ) from error
        if len(matches) != X.shape[0] or not matches.any(axis=1).all():
            raise ValueError(f"{self.estimator!r} must predict one of its labels for each row.")
        return matches.argmax(axis=1)

    def shares(self, X: Any) -> Floats:
        return np.asarray(self.estimator.predict_proba(self.types.table(X)), float)

    def scores(self, X: Any) -> Floats:
        if not hasattr(self.estimator, "decision_function"):
            known = hasattr(self.estimator, "predict_proba")
            return self.shares(X) if known else np.eye(len(self.labels))[self.predict(X)]
        scores = np.asarray(self.estimator.decision_function(self.types.table(X)), float)
        scores = scores if scores.ndim > 1 else np.column_stack([np.zeros(len(scores)), scores])
        if scores.shape != (X.shape[0], len(self.labels)):
            raise ValueError(f"{self.estimator!r} must give one score for each class.")
        return scores

    def record(self) -> Record:
        """A model file holds no code, so this voter is fitted again when it is loaded."""
        return {"kind": "estimator"}


@dataclass(frozen=True, eq=False)
class EstimatorFamily(Family):
    """Voters take the estimators in turn, and the next size after each round. P is uniform."""

    name = "estimators"
    estimators: tuple[Any, ...]
    sizes: tuple[int, ...]
    count: int
    labels: NDArray[Any]
    # It is shown a voter's own rows, and says how that voter takes any rows.
    types_of: Callable[[Any], Types]

    @cached_property
    def draws(self) -> list[Draw]:
        turns = (divmod(number, len(self.estimators)) for number in range(self.count))
        log_prior = -math.log(self.count)
        return [Draw(model, self.sizes[lap % len(self.sizes)], log_prior) for lap, model in turns]

    def take(self, X: Any, rows: Indices) -> Any:
        return _safe_indexing(X, rows) if hasattr(X, "iloc") else X[rows]

    def fit(self, number: int, own: TrainingSet, seen: Indices) -> EstimatorVoter:
        model, seed = self.draws[number].model, child_seed(self.seed, f"voter {number}")
        estimator = clone(self.estimators[model])
        estimator.set_params(**dict.fromkeys(self._seeds[model], seed))
        # Real labels, which options such as class_weight name, unless they pass for a regression.
        labels = self.labels[seen]
        if labels.dtype.kind not in "biuU" and not _are_classes(labels):
            labels = np.arange(len(seen))
        types = self.types_of(own.X)
        own = replace(own, X=types.table(own.X))
        # A stored model of an older release is rebuilt as it was fitted.
        if is_new := isinstance(types, OwnTypes):
            check_selectors(estimator)
            seed_hidden_parts(estimator, seed)
        try:
            if own.groups is not None:
                _fold_by_subject(estimator, own)
            with nullcontext() if is_new else as_in_version_3():
                fitted = estimator.fit(own.X, labels[own.y])
        except ValueError as error:
            kind = UnsuitableSampleError if isinstance(error, UnsuitableSampleError) else ValueError
            raise kind(
                f"{self.estimators[model]!r} could not be fitted on a subset of {len(own.y)} rows: "
                f"{error}"
            ) from error
        return EstimatorVoter(fitted, labels, types)

    def cut_margin(self, score: float) -> float:
        return 1e-5 * (1 + abs(score))

    def identity(self, record: Callable[[], Record]) -> Any:
        return record()

    def probe_scores(self, scores: Callable[[Any], Floats], X: Any) -> None:
        together = scores(X)
        rows = np.linspace(0, len(together) - 1, PROBES).astype(np.int64)
        alone = np.concatenate([scores(self.take(X, row[None])) for row in rows])
        if not np.allclose(together[rows], alone, rtol=1e-4, atol=1e-4 * np.abs(together).mean()):
            raise ValueError(
                f"The score that {self.estimators[0]!r} gives a row depends on the other rows "
                "passed with it, or on chance, which voids the bound."
            )

    def constants(self) -> Record:
        return {"rows": self.m}

    def read_model(self, fields: Fields, classes: int) -> EstimatorVoter:
        raise ValueError("a model file holds no scikit-learn estimator")

    @cached_property
    def _seeds(self) -> list[list[str]]:
        return [[n for n in e.get_params() if n.endswith("random_state")] for e in self.estimators]

    def probe(self, voters: Sequence[SubsetVoter], numbers: Indices, X: Any) -> None:
        """Refuse an estimator whose label for a row depends on the rows passed with it."""
        fitted = {
            self.draws[number].model: voter.model
            for number, voter in zip(numbers, voters, strict=True)
            if voter.model
            and not _is_known_to_read_one_row(self.estimators[self.draws[number].model])
        }
        for model, predictor in fitted.items():
            together = predictor.predict(X)
            # Rows of every predicted class, since a row on its own often gets one fixed label.
            rows = np.concatenate([np.flatnonzero(together == c)[:PROBES] for c in {*together}])
            alone = [predictor.predict(self.take(X, row[None]))[0] for row in rows]
            # One difference may be the rounding of a tie.
            if np.count_nonzero(together[rows] != alone) > 1:
                raise ValueError(
                    f"The label that {self.estimators[model]!r} gives a row depends on the other "
                    "rows passed with it, or on chance, which voids the bound."
                )


@dataclass(frozen=True, eq=False)
class FrozenFamily(EstimatorFamily):
    """One classifier that was fitted on other data. It reads no row, so every row tests it."""

    def rebuild(self, number: int, data: TrainingSet) -> SubsetVoter:
        (estimator,) = self.estimators
        if np.asarray(known := getattr(estimator, "classes_", [])).tolist() != self.labels.tolist():
            raise ValueError(
                f"The frozen classifier knows the classes {known!r}, and y holds {self.labels!r}."
            )
        model = EstimatorVoter(estimator, self.labels, self.types_of(None))
        return SubsetVoter(
            np.empty(0, np.int64), np.arange(self.classes), model, model.predict(data.X)
        )


def types_rule(reading: Reading) -> Callable[[Any], Types]:
    if reading.plain_values:
        return OwnTypes.of
    return GivenTypes.ignoring_empty_columns if reading.voters_type_columns else as_given


def as_given(own: Any) -> Types:
    return GivenTypes()


def check_estimator(estimator: Any) -> None:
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


def _is_known_to_read_one_row(estimator: Any) -> bool:
    home = type(estimator).__module__
    return home.startswith(("scbounds.", "sklearn.tree.", "sklearn.ensemble._forest"))


def _are_classes(labels: NDArray[Any]) -> bool:
    if isinstance(labels[0], bytes):
        return False
    return type_of_target(np.repeat(labels, 3)) in ("binary", "multiclass")
