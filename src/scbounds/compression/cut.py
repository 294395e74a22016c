"""Extension: one voter on a subset, whose scores are cut at the score of one other row.

Which row that is follows from the target and the rows outside the subset. For a bound that reads
the cut and is not the target's own, that row joins the compression set, and the prior pays for
naming it.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from scbounds.bounds.binomial import binomial_tail_inverse
from scbounds.bounds.targets import fewest_rows, most_errors
from scbounds.compression.choice import Choice, Threshold
from scbounds.compression.counts import Counts
from scbounds.compression.mistakes import Mistakes
from scbounds.compression.posterior import Rows, TrainingSet
from scbounds.compression.subsets import SubsetPosterior, SubsetVote
from scbounds.compression.vote import Tally, Vote
from scbounds.utils.arrays import Flags, Floats, Indices
from scbounds.utils.differences import Difference
from scbounds.utils.errors import UnsuitableSampleError
from scbounds.utils.records import Fields, Record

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
class CutVote(SubsetVote):
    """It predicts the second class above the cut or, if it `selects`, answers only above it."""

    selects: bool
    # None answers every case.
    cut: float | None
    # The position of the row that gave the cut, among those that the bound counts.
    row: int = -1

    def raw_scores(self, X: Rows) -> Floats:
        scores = super().scores(X)
        if not np.isfinite(scores).all():
            raise ValueError("The scorer gave a score that is not a finite number.")
        return scores

    def scores(self, X: Rows) -> Floats:
        return self.raw_scores(X) - (0 if self.selects else self.cut or 0)

    def confidence(self, X: Rows) -> Floats:
        """How far the best class is ahead of the next."""
        scores = self.raw_scores(X)
        return np.abs(scores) if scores.ndim == 1 else np.diff(np.sort(scores)[:, -2:])[:, 0]

    def answers(self, X: Rows) -> Flags:
        return self.confidence(X) > (-np.inf if self.cut is None else self.cut)

    def abstentions(self, X: Rows) -> Flags:
        return ~self.answers(X)

    def outputs(self, X: Rows) -> Indices:
        return (
            self.classifiers[0].outputs(X)
            if self.selects
            else (self.scores(X) > 0).astype(np.int64)
        )

    def tallies(self, X: Rows, weightings: Floats) -> list[Tally]:
        return [Tally(np.eye(self.family.classes)[:, self.outputs(X)])] * len(weightings)

    def tally_among(self, X: Rows, judges: Sequence[Flags]) -> Tally:
        return Tally(self.tally(X).weights * judges[0])

    def record(self) -> Record:
        return super().record() | {"cut": self.cut}

    def differences(self, stored: Vote, X: Rows) -> list[Difference]:
        """Rows may be tied at the cut, so the stored scores must be well within its margin."""
        assert isinstance(stored, CutVote)
        if found := super().differences(stored, X):
            return found
        slack = self.margin(self.cut or 0) / 4
        if (stored.cut is None) != (self.cut is None) or abs(
            (stored.cut or 0) - (self.cut or 0)
        ) > slack:
            return [Difference("predictor.cut", f"should be {self.cut!r}")]
        decide = CutVote.answers if self.selects else CutVote.outputs
        drift = np.abs(stored.raw_scores(X) - self.raw_scores(X)).max()
        if drift > slack or not np.array_equal(decide(stored, X), decide(self, X)):
            return [Difference("predictor", "scores the rows unlike the rebuilt voter", True)]
        return []

    def probe_cut(self, X: Rows) -> None:
        """Refuse a scorer whose rounding could move a row that is tied at the cut across it."""
        if self.cut is None:
            return
        measure = self.confidence if self.selects else self.raw_scores
        together = measure(X)
        for row in np.argsort(np.abs(together - self.cut), kind="stable")[:3]:
            if (
                abs(measure(self.family.take(X, row[None]))[0] - together[row])
                > self.margin(self.cut) / 4
            ):
                raise ValueError(
                    "The scorer's rounding depends on the other rows passed with a row, by "
                    "enough to move it across the threshold. Let it compute in double precision."
                )

    def margin(self, score: float) -> float:
        return self.family.cut_margin(score)


@dataclass(frozen=True, eq=False)
class CutPosterior(SubsetPosterior):
    target: Target

    @classmethod
    def around(cls, plain: SubsetPosterior, target: Target) -> "CutPosterior":
        if len(plain.family.draws) != 1:
            raise ValueError("a threshold is for a family of one scorer")
        return cls(plain.family, plain.numbers, plain.weights, plain.subsets, target)

    def vote(self, data: TrainingSet) -> CutVote:
        return self.cut(super().vote(data), data)

    def cut(self, plain: SubsetVote, data: TrainingSet) -> CutVote:
        vote = CutVote(
            plain.family, plain.classifiers, plain.weights, self.target.label is None, 0.0
        )
        counted = self.counted_rows(data)
        outside = ~np.isin(counted, vote.classifiers[0].rows)
        if vote.selects:
            wrong = vote.outputs(data.X) != data.y
            return self._selecting(
                vote, vote.confidence(data.X)[counted][outside], wrong[counted][outside]
            )
        # It reads the scores of one class alone, so the other class's errors stay binomial.
        own = np.flatnonzero(outside & (data.y[counted] == self.target.label))
        if (errors := most_errors(len(own), self.target.rate, self.target.delta)) < 0:
            raise UnreachableTargetError(len(own), fewest_rows(self.target.rate, self.target.delta))
        scores, side = vote.raw_scores(data.X)[counted], 1 if self.target.label else -1
        row = int(own[np.argsort(side * scores[own], kind="stable")[errors]])
        return replace(vote, cut=float(scores[row] - side * vote.margin(scores[row])), row=row)

    def _selecting(self, vote: CutVote, confidence: Floats, wrong: Flags) -> CutVote:
        """The cut that answers most, among those whose bound meets the target."""
        ranked, level = np.sort(confidence), self.target.delta / len(ANSWERED)
        for share in ANSWERED if len(ranked) else ():
            left_out = len(ranked) * (100 - share) // 100
            cut = (
                float(ranked[left_out - 1] + vote.margin(ranked[left_out - 1]))
                if left_out
                else None
            )
            answered = confidence > (-np.inf if cut is None else cut)
            n, errors = int(answered.sum()), int(wrong[answered].sum())
            if n and binomial_tail_inverse(n, errors, math.log(level)) <= self.target.rate:
                return replace(vote, cut=cut)
        raise UnreachableTargetError(len(ranked), fewest_rows(self.target.rate, level))

    def mistakes(self, data: TrainingSet, vote: Vote | None = None) -> Mistakes:
        vote = vote or self.vote(data)
        assert isinstance(vote, CutVote)
        found = super().mistakes(data, vote)
        if vote.selects:  # Its `predict` does not read the cut.
            return found
        log_priors = found.log_priors - math.log(found.outside.sum())
        found.outside[0, vote.row] = False
        wrong = (vote.outputs(data.X) != data.y)[self.counted_rows(data)]
        return Mistakes(found.outside, wrong[None], log_priors)

    def choice(self, data: TrainingSet, vote: Vote) -> tuple[Flags, Choice]:
        """The cut's row is among the tested ones, and only the metrics that read it pay for it."""
        assert isinstance(vote, CutVote)
        found = super().mistakes(data, vote)
        outside, log_prior = found.outside[0], float(found.log_priors[0])
        if (label := self.target.label) is None:
            return outside, Choice(log_prior, cuts=len(ANSWERED), answers_all=vote.cut is None)
        own = int((outside & (data.y[self.counted_rows(data)] == label)).sum())
        rank = most_errors(own, self.target.rate, self.target.delta)
        threshold = Threshold(label, int(outside[: vote.row].sum()), int(outside.sum()), rank)
        return outside, Choice(log_prior, threshold)

    def class_counts(self, data: TrainingSet, vote: Vote, label: int) -> Counts:
        """Neither class pays for the cut's row. On the target's class, the count is its rank."""
        assert isinstance(vote, CutVote)
        counted = self.counted_rows(data)
        wrong = (vote.outputs(data.X) != data.y)[counted]
        found = replace(super().mistakes(data, vote), wrong=wrong[None]).counts(
            data.y[counted] == label
        )
        if label != self.target.label:
            return found
        rank = most_errors(int(found.m - found.sizes[0]), self.target.rate, self.target.delta)
        return replace(found, errors=np.array([float(rank)]))

    def record(self) -> Record:
        record = super().record()
        return record | {"constants": record["constants"] | {"target": list(self.target)}}

    def read_vote(self, fields: Fields, features: int) -> CutVote:
        plain, selects = super().read_vote(fields, features), self.target.label is None
        cut = (
            None
            if selects and fields.take("cut", float, type(None)) is None
            else fields.number("cut")
        )
        return CutVote(plain.family, plain.classifiers, plain.weights, selects, cut)
