"""From a rebuilt model and its training rows to each kind of result."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar, cast

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from scbounds.bounds.by_row import RowTables
from scbounds.bounds.evidence import Evidence
from scbounds.bounds.own import OwnBound
from scbounds.bounds.pairs import PairEvidence
from scbounds.bounds.registry import BOUNDS, Assumption
from scbounds.core.audit import audit
from scbounds.core.counter import Choice, Counter
from scbounds.core.counts import Counts, Mistakes, PairCounts
from scbounds.core.model import FittedModel
from scbounds.core.own_rows import TrainingSet
from scbounds.core.posterior import Posterior
from scbounds.core.scores import check_scores
from scbounds.core.vote import TIE, Vote
from scbounds.guarantees.certificate import Certificate, evaluate, evaluate_own
from scbounds.guarantees.hazards import check_fresh, check_rows
from scbounds.guarantees.metric_table import metric_table
from scbounds.guarantees.metrics import chosen_metrics
from scbounds.guarantees.predictions import Predictions
from scbounds.guarantees.rates import RateCertificate, class_rates
from scbounds.tables.hazards.statements import Statements
from scbounds.tables.labels import positive_position
from scbounds.tables.subgroups import Subgroups
from scbounds.utils.arrays import Flags, Indices
from scbounds.utils.warning import quiet

AnyCertificate = TypeVar("AnyCertificate", Certificate, RateCertificate)
ERROR_ONLY = (
    "Pick-to-Learn certifies the error rate over all rows, and nothing else. It picks the rows "
    "that it gets wrong, so any rate on the others would flatter it. Subsampling(model, "
    "voting='best') and the default learner certify other metrics, and subgroups too."
)


def applicable(model: FittedModel) -> list[str]:
    """The names of the bounds whose hypotheses this model meets."""
    assumptions = model.assumptions
    return [name for name, bound in BOUNDS.items() if bound.needs in assumptions]


def certifier_for(model: FittedModel, X: Any, y: ArrayLike, groups: Any = None) -> "Certifier":
    """Check that these are the model's training rows. A model from a file is rebuilt from them."""
    data = model.training_set(X, y, groups)
    if model.counter is None:
        model, data = audit(model, X, y, groups)
    return Certifier(model, data)


def checked_certifier(
    model: FittedModel, X: Any, y: ArrayLike, groups: Any, stated: Statements
) -> "Certifier":
    """Do the same for a user's own rows, which must pass the list of hazards too."""
    with quiet():
        certifier = certifier_for(model.with_statements(stated), X, y, groups)
    check_rows(certifier.model, X, y, groups)
    return certifier


@dataclass
class Certifier:
    """Computes a model's bounds from its `training_set`. Each kind of count is made once."""

    model: FittedModel
    data: TrainingSet

    def __post_init__(self) -> None:
        if self.model.counter is None or self.data.digest != self.model.inputs.digest.rows:
            raise ValueError("Guarantees are only for a model that was rebuilt from these rows.")
        check_fresh(self.model)

    @property
    def posterior(self) -> Posterior:
        return self.model.posterior

    @property
    def vote(self) -> Vote:
        return self.model.vote

    @property
    def counter(self) -> Counter:
        return cast(Counter, self.model.counter)

    @cached_property
    def counts(self) -> Counts:
        return replace(self.counter.counts(self.data), by_row=self.by_row)

    @cached_property
    def by_row(self) -> RowTables:
        return RowTables(lambda: self.mistakes.tables())

    @cached_property
    def mistakes(self) -> Mistakes:
        return self.counter.mistakes(self.data)

    @cached_property
    def pairs(self) -> PairCounts:
        return replace(self.mistakes.pairs(), by_row=self.by_row)

    @property
    def has_picks(self) -> bool:
        return Assumption.PREFERENT in self.model.assumptions

    @property
    def has_rates(self) -> bool:
        return {Assumption.ONE_VOTER, Assumption.EXACT_BINARY} <= self.model.assumptions

    @property
    def has_metrics(self) -> bool:
        return {Assumption.ONE_VOTER, Assumption.EXACT} <= self.model.assumptions

    def evidence(self, name: str, weights: ArrayLike | None = None) -> Evidence | PairEvidence:
        """Gather what the named bound takes. With `weights`, for these voters under another Q."""
        names = applicable(self.model)
        if name not in names:
            known = name in [*BOUNDS]
            problem = "does not apply to this model" if known else "is not a known bound"
            raise ValueError(f"{name!r} {problem}. These apply: {', '.join(names)}.")
        q = np.array(self.posterior.weights if weights is None else weights)
        if BOUNDS[name].on_pairs:
            return self.pairs.evidence(q)
        if BOUNDS[name].on_pool:
            return self.mistakes.counts_for(BOUNDS[name]).evidence(q)
        evidence = self.counts.evidence(q)
        return evidence.compress_errors() if BOUNDS[name].lossy else evidence

    @property
    def plain_evidence(self) -> Evidence:
        return self.counts.evidence(np.array(self.posterior.weights))

    def certificate(self, name: str, delta: float, abstain_cost: float = 0.5) -> Certificate:
        return self._with_scope(evaluate(name, self.evidence(name), delta, abstain_cost))

    def own_certificate(
        self, function: OwnBound, like: str | None, delta: float, abstain_cost: float
    ) -> Certificate:
        """Apply a caller's bound in the place of `like`.

        Without one, it is about the Gibbs classifier, which for one voter is `predict`.
        """
        evidence = self.plain_evidence if like is None else self.evidence(like)
        alone = self.has_picks or Assumption.ONE_VOTER in self.model.assumptions
        on_predict = alone if like is None else BOUNDS[like].risk_of == "predict"
        cost = float(abstain_cost) if like and BOUNDS[like].takes_abstain_cost else None
        risk_of = "predict" if on_predict else "gibbs"
        return self._with_scope(evaluate_own(function, evidence, delta, risk_of, cost))

    def class_counts(self, label: int) -> Counts:
        return self.counter.class_counts(self.data, label)

    def rates(self, delta: float, positive: Any = None) -> RateCertificate:
        if self.has_picks:
            raise ValueError(ERROR_ONLY)
        if not self.has_rates:
            raise ValueError(
                "Miss and false-alarm rates are certified for one deterministic voter on two "
                "classes, such as a CertifiedClassifier or a SetCoveringMachine."
            )
        at, names = positive_position(self.model.classes, positive), self.model.classes.tolist()
        rates = class_rates(self.class_counts(at), self.class_counts(1 - at), delta)
        return self._with_scope(replace(rates, positive=names[at], negative=names[1 - at]))

    def metrics(
        self,
        metrics: Sequence[str] | None,
        subgroups: Subgroups,
        positive: Any,
        delta: float,
        *,
        intervals: bool = False,
    ) -> pd.DataFrame:
        predictions, rows = self.outside_rows(positive)
        abstains = predictions.abstains is not None
        names = chosen_metrics(metrics, len(predictions.classes), scored=True, abstains=abstains)
        outside = {name: members[rows] for name, members in subgroups.items()}
        return self._metric_table(predictions, names, outside, delta, intervals)

    def outside_rows(self, positive: Any) -> tuple[Predictions, Indices]:
        """Predict on the counted rows that the voter did not read, and say where in X they are."""
        if self.has_picks:
            raise ValueError(ERROR_ONLY)
        if not self.has_metrics:
            raise ValueError(
                "Metrics are certified for one deterministic voter, and this model is a vote. Fit "
                "Subsampling(model, voting='best', n_estimators=6), which makes a whole vote one "
                "voter."
            )
        X, y, classes = self.data.X, self.data.y, self.model.classes
        outside, choice = self._choice()
        rows = self.counter.counted[outside]
        at, scores = None, None
        if len(classes) == 2 or positive is not None:
            at = positive_position(classes, positive)
            check_scores(self.vote, X)
            # A vote's score rises with the second class.
            sign = 1 if at == 1 else -1
            scores = sign * self.vote.scores(X)[rows]
        abstains = self.vote.abstentions(X)[rows] if choice.cuts > 1 else None
        predicted = self.model.decide(X)[rows]
        predictions = Predictions(
            y[rows], predicted, classes.tolist(), at, scores, abstains, choice
        )
        return predictions, self.model.given_rows(rows)

    def confusion(self) -> Indices:
        """Count the rows by true and predicted class, each judged by voters not built from it.

        A posterior in closed form has no one set of rows to leave out.
        """
        judges = np.zeros((len(self.vote.weights), len(self.data.y)), bool)
        judges[:, self.counter.counted] = True
        for mask, voter in zip(judges, self.posterior.voters, strict=True):
            mask[list(voter.rows)] = False
        if Assumption.ONE_VOTER in self.model.assumptions:
            outside, _ = self.counter.choice(self.data)
            judges[0, self.counter.counted] = outside
        ballots = self.vote.ballots_among(self.data.X, list(judges))
        table = np.zeros([self.vote.classes] * 2, np.int64)
        judged = np.array(self.vote.weights) @ judges > TIE
        np.add.at(table, (self.data.y[judged], self.vote.decide(ballots)[judged]), 1)
        return table

    def _with_scope(self, certificate: AnyCertificate) -> AnyCertificate:
        return replace(certificate, per_subject=self.model.grouped, stated=self.model.stated)

    def _choice(self) -> tuple[Flags, Choice]:
        """Which of the counted rows are outside the voter, and what was chosen on them."""
        return self.counter.choice(self.data)

    def _metric_table(
        self,
        predictions: Predictions,
        names: list[str],
        subgroups: Subgroups,
        delta: float,
        intervals: bool,
    ) -> pd.DataFrame:
        return metric_table(predictions, names, subgroups, delta, intervals=intervals)
