"""Extension: one scorer whose threshold meets a target, and the bounds that follow."""

import math
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from scbounds.bounds.checks import check_delta, is_number
from scbounds.bounds.single import binomial_tail
from scbounds.bounds.targets import least_share
from scbounds.core.counter import Counter
from scbounds.core.method import Search
from scbounds.core.own_rows import TrainingSet
from scbounds.core.posterior import Posterior
from scbounds.core.scores import check_scores
from scbounds.core.subsets import Subsets
from scbounds.core.threshold import Target, UnreachableTargetError, with_threshold
from scbounds.tables.classes import several_classes
from scbounds.tables.column_types import ColumnTypes
from scbounds.tables.labels import positive_position
from scbounds.utils.arrays import Labels
from scbounds.utils.errors import UnsuitableSampleError


class TooFewOfClassError(UnsuitableSampleError):
    """`sentences` has a place for the class, which the caller may know by another name."""

    def __init__(self, sentences: str, label: Any) -> None:
        super().__init__(sentences, label)
        self.sentences, self.label = sentences, label

    def __str__(self) -> str:
        return self.sentences.format(label=repr(self.label))


@dataclass(frozen=True, kw_only=True)
class WithTarget(Subsets):
    """One scorer on a subset, with a threshold that meets a target."""

    # "miss_rate", "false_alarm_rate" or "error_rate", with the most that it may be.
    measure: str
    rate: float
    delta: float

    @classmethod
    def around(cls, scorer: Subsets, option: str, rate: Any, delta: Any) -> Self:
        """`option` names the target, as in "max_miss_rate"."""
        if not (is_number(rate) and 1e-9 <= rate < 1):
            raise ValueError(f"{option} must be a number between 0 and 1, got {rate!r}.")
        check_delta(delta)
        measure = option.removeprefix("max_")
        return cls(**vars(scorer), measure=measure, rate=float(rate), delta=float(delta))

    @property
    def abstains(self) -> bool:
        return self.measure == "error_rate"

    @property
    def has_shares(self) -> bool:
        return False

    def classes(self, labels: Labels) -> Labels:
        if len(classes := several_classes(labels)) > 2 and not self.abstains:
            raise ValueError(
                f"Only binary classification is supported with max_{self.measure}, and the labels "
                f"hold {len(classes)} classes. Merge them into two, or set a max_error_rate."
            )
        return super().classes(labels)

    def target(self, classes: Labels) -> Target:
        if self.abstains:
            return Target(self.rate, self.delta, None)
        at = positive_position(classes, self.positive)
        return Target(self.rate, self.delta, at if self.measure == "miss_rate" else 1 - at)

    def build(
        self, data: TrainingSet, classes: Labels, column_types: ColumnTypes, search: Search
    ) -> tuple[Posterior, Counter]:
        if len(self.scheme.subsets(data.subjects)) != 1:
            raise ValueError("A threshold is for a scheme of one scorer.")
        posterior, plain = super().build(data, classes, column_types, search)
        check_scores(plain.vote, data.X)
        target = self.target(classes)
        try:
            counter = with_threshold(plain, data, target)
        except UnreachableTargetError as error:
            raise self._refusal(error, data, classes) from None
        return replace(posterior, constants=posterior.constants | {"target": target}), counter

    def target_bounds(self, data: TrainingSet, classes: Labels, counter: Counter) -> dict[str, Any]:
        """The fields of a `ThresholdCertificate`, with the positive class as its position."""
        bounds = {"target": self.measure, "delta": self.delta, self.measure: self.rate}
        if (label := self.target(classes).label) is None:
            return bounds | {"positive": None, "answered": self._answered(data, counter)}
        counts = counter.class_counts(data, 1 - label)
        other = "false_alarm_rate" if self.measure == "miss_rate" else "miss_rate"
        bounds[other] = binomial_tail(counts.evidence(np.ones(1)), self.delta).upper
        return bounds | {"positive": positive_position(classes, self.positive)}

    def _answered(self, data: TrainingSet, counter: Counter) -> float:
        outside, choice = counter.choice(data)
        if choice.answers_all:
            return 1.0
        answers = ~counter.vote.abstentions(data.X)[counter.counted[outside]]
        return least_share(int(answers.sum()), len(answers), self.delta)

    def _refusal(
        self, error: UnreachableTargetError, data: TrainingSet, classes: Labels
    ) -> UnsuitableSampleError:
        measure = self.measure.replace("_", " ")
        goal = f"The target {measure} of {self.rate:g} at δ = {self.delta:g}"
        if error.tested >= error.needed:
            return UnsuitableSampleError(
                f"{goal} is out of reach: the model errs too often even on the fifth of the cases "
                "that it is surest of. Bring more rows or better columns, or raise the target."
            )
        label, m = self.target(classes).label, data.subjects
        rows, in_all = "rows" if label is None else "rows of class {label}", "in all"
        if data.groups is not None:
            rows, in_all = f"{rows}, one for each subject,", "such subjects in all"
        fitted_on = min(self.scheme.subsets(m)[0].size, m - 1) / m
        enough = (error.needed + 2 * math.sqrt(error.needed * fitted_on)) / (1 - fitted_on)
        sentences = (
            f"{goal} needs {error.needed:,} {rows} to test on, and there are {error.tested:,}. "
            f"Bring about {math.ceil(enough):,} {in_all}, or raise the target."
        )
        if label is None:
            return UnsuitableSampleError(sentences)
        return TooFewOfClassError(sentences, classes.tolist()[label])
