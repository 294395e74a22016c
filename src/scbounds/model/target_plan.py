"""Extension: one scorer whose threshold meets a target, and the bounds that come with it."""

import math
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from scbounds.bounds.checks import check_delta, is_number
from scbounds.bounds.single import binomial_tail
from scbounds.bounds.targets import least_share
from scbounds.compression.cut import CutPosterior, CutVote, Target, UnreachableTargetError
from scbounds.compression.posterior import Posterior, TrainingSet
from scbounds.compression.vote import Vote
from scbounds.model.plan import Plan, Search
from scbounds.model.subset_plans import SubsetPlan
from scbounds.model.training import Labels
from scbounds.tables.classes import several_classes
from scbounds.tables.labels import positive_position
from scbounds.tables.reading import Reading
from scbounds.utils.errors import UnsuitableSampleError
from scbounds.utils.records import NULL, Fields, Record


class TooFewOfClassError(UnsuitableSampleError):
    """`sentences` has a place for the class, which the caller may know by another name."""

    def __init__(self, sentences: str, label: Any) -> None:
        super().__init__(sentences, label)
        self.sentences, self.label = sentences, label

    def __str__(self) -> str:
        return self.sentences.format(label=repr(self.label))


@dataclass(frozen=True, kw_only=True)
class TargetPlan(Plan):
    scorer: SubsetPlan
    # "miss_rate", "false_alarm_rate" or "error_rate", with the most that it may be.
    measure: str
    rate: float
    delta: float

    @classmethod
    def around(cls, scorer: SubsetPlan, option: str, rate: Any, delta: Any) -> Self:
        """`option` names the target, as in "max_miss_rate"."""
        if not (is_number(rate) and 1e-9 <= rate < 1):
            raise ValueError(f"{option} must be a number between 0 and 1, got {rate!r}.")
        check_delta(delta)
        return cls(
            form=scorer.form,
            kind="single",
            bound=scorer.bound,
            seed=scorer.seed,
            positive=scorer.positive,
            scorer=scorer,
            measure=option.removeprefix("max_"),
            rate=float(rate),
            delta=float(delta),
        )

    @property
    def abstains(self) -> bool:
        return self.measure == "error_rate"

    @property
    def takes_groups(self) -> bool:
        return True

    def classes(self, labels: Labels) -> Labels:
        classes = several_classes(labels)
        if len(classes) > 2 and not self.abstains:
            raise ValueError(
                f"Only binary classification is supported with max_{self.measure}, and the labels "
                f"hold {len(classes)} classes. Merge them into two, or set a max_error_rate."
            )
        return self.scorer.classes(labels)

    def target(self, classes: Labels) -> Target:
        if self.abstains:
            return Target(self.rate, self.delta, None)
        at = positive_position(classes, self.positive)
        return Target(self.rate, self.delta, at if self.measure == "miss_rate" else 1 - at)

    def rebuild(
        self, data: TrainingSet, classes: Labels, reading: Reading, search: Search
    ) -> tuple[Posterior, Vote]:
        plain, scorer = self.scorer.rebuild(data, classes, reading, search)
        scorer.probe_scores(data.X)
        posterior = CutPosterior.around(plain, self.target(classes))
        try:
            vote = posterior.cut(scorer, data)
        except UnreachableTargetError as error:
            raise self._refusal(error, data, classes, posterior) from None
        vote.probe_cut(data.X)
        return posterior, vote

    def read_posterior(self, fields: Fields, classes: Labels, reading: Reading) -> Posterior:
        target = self.target(classes)
        plain = self.scorer.read_subsets(fields, classes, reading, {"target": list(target)})
        return CutPosterior.around(plain, target)

    def target_bounds(
        self, data: TrainingSet, classes: Labels, posterior: CutPosterior, vote: CutVote
    ) -> Record:
        """The fields of a `ThresholdCertificate`, with the positive class as its position."""
        bounds = {"target": self.measure, "delta": self.delta, self.measure: self.rate}
        if (label := posterior.target.label) is None:
            return bounds | {"positive": None, "answered": self._answered(data, posterior, vote)}
        counts = posterior.class_counts(data, vote, 1 - label)
        other = "false_alarm_rate" if self.measure == "miss_rate" else "miss_rate"
        bounds[other] = binomial_tail(counts.evidence(np.ones(1)), self.delta).upper
        return bounds | {"positive": positive_position(classes, self.positive)}

    def read_target_bounds(self, fields: Fields) -> Record:
        rates = ("error_rate", "answered") if self.abstains else ("miss_rate", "false_alarm_rate")
        at = fields.take("positive", NULL) if self.abstains else fields.whole("positive", 0, 1)
        numbers = {name: fields.number(name, 0, 1) for name in (*rates, "delta")}
        return {"target": fields.text("target", rates), "positive": at} | numbers

    def _answered(self, data: TrainingSet, posterior: CutPosterior, vote: CutVote) -> float:
        if vote.cut is None:
            return 1.0
        outside = np.setdiff1d(posterior.counted_rows(data), vote.classifiers[0].rows)
        answers = vote.answers(data.X)[outside]
        return least_share(int(answers.sum()), len(answers), self.delta)

    def _refusal(
        self,
        error: UnreachableTargetError,
        data: TrainingSet,
        classes: Labels,
        posterior: CutPosterior,
    ) -> UnsuitableSampleError:
        measure = self.measure.replace("_", " ")
        goal = f"The target {measure} of {self.rate:g} at δ = {self.delta:g}"
        if error.tested >= error.needed:
            return UnsuitableSampleError(
                f"{goal} is out of reach: the model errs too often even on the fifth of the cases "
                "that it is surest of. Bring more rows or better columns, or raise the target."
            )
        label = posterior.target.label
        rows, in_all = "rows" if label is None else "rows of class {label}", "in all"
        if data.groups is not None:
            rows, in_all = f"{rows}, one for each subject,", "such subjects in all"
        fitted_on = min(posterior.family.draws[0].size, data.subjects - 1) / data.subjects
        enough = (error.needed + 2 * math.sqrt(error.needed * fitted_on)) / (1 - fitted_on)
        sentences = (
            f"{goal} needs {error.needed:,} {rows} to test on, and there are {error.tested:,}. "
            f"Bring about {math.ceil(enough):,} {in_all}, or raise the target."
        )
        if label is None:
            return UnsuitableSampleError(sentences)
        return TooFewOfClassError(sentences, classes.tolist()[label])
