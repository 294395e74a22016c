"""Extension: one voter on a subset, with a threshold at the score of one other row.

Which row that is follows from a target and the rows outside the subset. For a bound that reads the
threshold and is not the target's own, that row joins the compression set, and the prior pays.
"""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from scbounds.bounds.binomial import binomial_tail_inverse
from scbounds.bounds.targets import fewest_rows, most_errors
from scbounds.core.counter import Choice, Counter, ThresholdRow
from scbounds.core.counts import Counts, Mistakes
from scbounds.core.own_rows import Rows, TrainingSet, handed_over, take
from scbounds.core.subsets import OnSubset
from scbounds.core.vote import Vote
from scbounds.utils.arrays import Flags, Floats, Indices
from scbounds.utils.errors import UnsuitableSampleError

# The shares of the cases, in hundredths, that a classifier which abstains tries to answer.
ANSWERED = (100, 95, 90, 80, 70, 60, 50, 40, 30, 20)


class Target(NamedTuple):
    """The most errors on one class, or with `label` None among the cases that get an answer."""

    rate: float
    delta: float
    label: int | None


class UnreachableTargetError(UnsuitableSampleError):
    """`tested` rows could not meet the target, and it takes at least `needed`."""

    def __init__(self, tested: int, needed: int) -> None:
        super().__init__(tested, needed)
        self.tested, self.needed = tested, needed


@dataclass(frozen=True, eq=False)
class Thresholded:
    """It predicts the second class above its threshold or, if it `abstains`, answers only there."""

    scorer: OnSubset
    abstains: bool
    # None answers every case.
    threshold: float | None

    def predict(self, X: Rows) -> Indices:
        if self.abstains:
            return self.scorer.predict(X)
        return (self.decision_function(X) > 0).astype(np.int64)

    def decision_function(self, X: Rows) -> Floats:
        return self._scores(X) - (0 if self.abstains else self.threshold or 0)

    def shares(self, X: Rows) -> Floats:
        return self.scorer.shares(X)

    def is_unsure(self, X: Rows) -> Flags:
        return ~(self.measure(X) > (-np.inf if self.threshold is None else self.threshold))

    def columns_read(self) -> set[int] | None:
        return self.scorer.columns_read()

    def measure(self, X: Rows) -> Floats:
        """What the threshold is on: the score, or how far the best class is ahead of the next."""
        scores = self._scores(X)
        if not self.abstains:
            return scores
        return np.abs(scores) if scores.ndim == 1 else np.diff(np.sort(scores)[:, -2:])[:, 0]

    def margin(self, score: float) -> float:
        """How far a threshold keeps from its row, so that rounding cannot move the tied rows."""
        # A user's scorer may work in single precision.
        return 1e-6 if self.scorer.digest is None else 1e-5 * (1 + abs(score))

    def _scores(self, X: Rows) -> Floats:
        scores = self.scorer.decision_function(handed_over(X))
        if not np.isfinite(scores).all():
            raise ValueError("The scorer gave a score that is not a finite number.")
        return scores


@dataclass(frozen=True, eq=False, kw_only=True)
class ThresholdCounter(Counter):
    target: Target
    # The place among the counted rows of the one that gave the threshold.
    row: int

    def counts(self, data: TrainingSet) -> Counts:
        return self.mistakes(data).counts()

    def mistakes(self, data: TrainingSet) -> Mistakes:
        found = super().mistakes(data)
        if self.target.label is None:  # Its `predict` does not read the threshold.
            return found
        log_priors = found.log_priors - math.log(found.outside.sum())
        found.outside[0, self.row] = False
        return Mistakes(found.outside, found.wrong, log_priors)

    def choice(self, data: TrainingSet) -> tuple[Flags, Choice]:
        """The threshold's row is a tested one, and only the metrics that read it pay for it."""
        outside, choice = super().choice(data)
        if (label := self.target.label) is None:
            answers_all = self.vote.classifiers[0].threshold is None
            return outside, choice._replace(cuts=len(ANSWERED), answers_all=answers_all)
        own = int((outside & (data.y[self.counted] == label)).sum())
        rank = most_errors(own, self.target.rate, self.target.delta)
        row = ThresholdRow(label, int(outside[: self.row].sum()), int(outside.sum()), rank)
        return outside, choice._replace(threshold=row)

    def class_counts(self, data: TrainingSet, label: int) -> Counts:
        """Neither class pays for the threshold's row. On the target's, the count is its rank."""
        found = super().mistakes(data).counts(data.y[self.counted] == label)
        if label != self.target.label:
            return found
        rank = most_errors(int(found.m - found.sizes[0]), self.target.rate, self.target.delta)
        return replace(found, errors=np.array([float(rank)]))


def with_threshold(plain: Counter, data: TrainingSet, target: Target) -> ThresholdCounter:
    """Set the threshold of a counter's one voter, so that it meets the target."""
    classifier = Thresholded(plain.vote.classifiers[0], target.label is None, None)
    outside, y, row = plain.choice(data)[0], data.y[plain.counted], -1
    every = classifier.measure(data.X)
    measures = every[plain.counted]
    if target.label is None:
        wrong = plain.mistakes(data).wrong[0]
        threshold = _on_confidence(classifier, measures[outside], wrong[outside], target)
    else:
        # It reads the scores of one class alone, so the other class's errors stay binomial.
        own = np.flatnonzero(outside & (y == target.label))
        if (errors := most_errors(len(own), target.rate, target.delta)) < 0:
            raise UnreachableTargetError(len(own), fewest_rows(target.rate, target.delta))
        side = 1 if target.label else -1
        row = int(own[np.argsort(side * measures[own], kind="stable")[errors]])
        threshold = float(measures[row] - side * classifier.margin(measures[row]))
    classifier = replace(classifier, threshold=threshold)
    _check_rounding(classifier, data.X, every)
    vote, labels = Vote((classifier,), (1.0,), plain.vote.classes), classifier.predict(data.X)
    terms = (vote, plain.voters, plain.log_priors, plain.counted, labels[None])
    return ThresholdCounter(*terms, target=target, row=row)


def _on_confidence(
    classifier: Thresholded, confidence: Floats, wrong: Flags, target: Target
) -> float | None:
    """The threshold that answers most, among those whose bound meets the target."""
    ranked, level = np.sort(confidence), target.delta / len(ANSWERED)
    for share in ANSWERED if len(ranked) else ():
        threshold, answered = None, np.ones(len(ranked), bool)
        if left_out := len(ranked) * (100 - share) // 100:
            threshold = float(ranked[left_out - 1] + classifier.margin(ranked[left_out - 1]))
            answered = confidence > threshold
        n, errors = int(answered.sum()), int(wrong[answered].sum())
        if n and binomial_tail_inverse(n, errors, math.log(level)) <= target.rate:
            return threshold
    raise UnreachableTargetError(len(ranked), fewest_rows(target.rate, level))


def _check_rounding(classifier: Thresholded, X: Rows, together: Floats) -> None:
    """Refuse a scorer whose rounding could move a row that is tied at the threshold across it."""
    if (threshold := classifier.threshold) is None:
        return
    for row in np.argsort(np.abs(together - threshold), kind="stable")[:3]:
        alone = classifier.measure(take(X, row[None]))[0]
        if abs(alone - together[row]) > classifier.margin(threshold) / 4:
            raise ValueError(
                "The scorer's rounding depends on the other rows passed with a row, by enough to "
                "move it across the threshold. Let it compute in double precision."
            )
