"""The named bounds of one posterior on its training set. Each kind of count is made once."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike

from scbounds.bounds.evidence import Evidence
from scbounds.bounds.own import OwnBound
from scbounds.bounds.pairs import PairEvidence
from scbounds.bounds.registry import BOUNDS, Trait
from scbounds.core.audit import audit
from scbounds.core.counter import Counter
from scbounds.core.counts import Counts, Mistakes, PairCounts
from scbounds.core.model import FittedModel
from scbounds.core.own_rows import TrainingSet
from scbounds.core.posterior import Posterior
from scbounds.core.vote import TIE, Vote
from scbounds.guarantees.certificate import Certificate, evaluate, evaluate_own
from scbounds.guarantees.hazards import check_rows
from scbounds.guarantees.rates import RateCertificate, class_rates
from scbounds.tables.hazards.statements import Statements
from scbounds.tables.labels import positive_position
from scbounds.utils.arrays import Indices
from scbounds.utils.warning import quiet

ERROR_ONLY = (
    "Pick-to-Learn certifies the error rate over all rows, and nothing else. It picks the rows "
    "that it gets wrong, so any rate on the others would flatter it. Subsampling(model, "
    "voting='best') and the default learner certify other metrics, and subgroups too."
)


def applicable(model: FittedModel) -> list[str]:
    """The names of the bounds whose hypotheses this model meets."""
    traits = model.traits
    return [name for name, bound in BOUNDS.items() if bound.needs in traits]


def issuer_for(model: FittedModel, X: Any, y: ArrayLike, groups: Any = None) -> "Issuer":
    """A model that was not built from its rows here, as one from a file, is first held to them."""
    data = model.training_set(X, y, groups)
    if model.counter is None:
        model, data = audit(model, X, y, groups)
    return Issuer(model, data)


def checked_issuer(
    model: FittedModel, X: Any, y: ArrayLike, groups: Any, stated: Statements
) -> "Issuer":
    """The same for a user's own rows, which must pass the list of hazards too."""
    with quiet():
        issuer = issuer_for(model.with_statements(stated), X, y, groups)
    check_rows(issuer.model, X, y, groups)
    return issuer


@dataclass
class Issuer:
    """`data` is the model's `training_set`."""

    model: FittedModel
    data: TrainingSet

    def __post_init__(self) -> None:
        if self.model.counter is None or self.data.digest != self.model.inputs.digest.rows:
            raise ValueError("Guarantees are only for a model that was rebuilt from these rows.")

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
        return self.counter.counts(self.data)

    @cached_property
    def mistakes(self) -> Mistakes:
        return self.counter.mistakes(self.data)

    @cached_property
    def pairs(self) -> PairCounts:
        return self.mistakes.pairs()

    @property
    def has_picks(self) -> bool:
        return Trait.PREFERENT in self.model.traits

    @property
    def has_rates(self) -> bool:
        return {Trait.ONE_VOTER, Trait.EXACT_BINARY} <= self.model.traits

    @property
    def has_metrics(self) -> bool:
        return {Trait.ONE_VOTER, Trait.EXACT} <= self.model.traits

    def evidence(self, name: str, weights: ArrayLike | None = None) -> Evidence | PairEvidence:
        """What the named bound takes. With `weights`, for the same voters under another Q."""
        names = applicable(self.model)
        if name not in names:
            known = name in [*BOUNDS]
            problem = "does not apply to this model" if known else "is not a known bound"
            raise ValueError(f"{name!r} {problem}. These apply: {', '.join(names)}.")
        q = np.array(self.posterior.weights if weights is None else weights)
        if BOUNDS[name].on_pairs:
            return self.pairs.evidence(q)
        evidence = self.counts.evidence(q)
        return evidence.compress_errors() if BOUNDS[name].lossy else evidence

    @property
    def plain_evidence(self) -> Evidence:
        return self.counts.evidence(np.array(self.posterior.weights))

    def issue(
        self, name: str, delta: float, abstain_cost: float = 0.5, weights: ArrayLike | None = None
    ) -> Certificate:
        certificate = evaluate(name, self.evidence(name, weights), delta, abstain_cost)
        return replace(certificate, per_subject=self.model.grouped, stated=self.model.stated)

    def issue_own(self, function: OwnBound, delta: float) -> Certificate:
        """The evidence is about the Gibbs classifier, which for one voter is `predict`."""
        alone = self.has_picks or Trait.ONE_VOTER in self.model.traits
        target = "predict" if alone else "gibbs"
        certificate = evaluate_own(function, self.plain_evidence, delta, target)
        return replace(certificate, per_subject=self.model.grouped, stated=self.model.stated)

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
        labels = {"positive": names[at], "negative": names[1 - at]}
        return replace(rates, **labels, per_subject=self.model.grouped, stated=self.model.stated)

    def confusion(self) -> Indices:
        """Counted rows by true and predicted class, each judged by voters not built from it.

        A posterior in closed form has no one set of rows to leave out.
        """
        judges = np.zeros((len(self.vote.weights), len(self.data.y)), bool)
        judges[:, self.counter.counted] = True
        for mask, voter in zip(judges, self.posterior.voters, strict=True):
            mask[list(voter.rows)] = False
        if Trait.ONE_VOTER in self.model.traits:
            outside, _ = self.counter.choice(self.data)
            judges[0, self.counter.counted] = outside
        ballots = self.vote.ballots_among(self.data.X, list(judges))
        table = np.zeros([self.vote.classes] * 2, np.int64)
        judged = np.array(self.vote.weights) @ judges > TIE
        np.add.at(table, (self.data.y[judged], self.vote.decide(ballots)[judged]), 1)
        return table
