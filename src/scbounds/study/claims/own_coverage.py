"""A user's bounds, schemes and weights in the coverage study.

A bound gets the very samples of the one that it is like, and those of the user's learners. Each is
held to the risk that it claims to bound, and to nothing sharper.

A bound is also tried on the distributions of tight_worlds.py whose voters it covers. The best of
many guessers catches a missing KL term, and the vote on a knife edge a missing factor or ln(1/δ). A
bound fails where the whole 95% interval of its failure rate lies above δ. A small error can pass.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, product
from typing import NamedTuple

import pandas as pd

from scbounds.bounds.evidence import Evidence
from scbounds.bounds.own import NoRowsError
from scbounds.bounds.pairs import PairEvidence
from scbounds.bounds.registry import BOUNDS
from scbounds.bounds.result import Bound
from scbounds.core.model import HasFittedModel, fitted_model
from scbounds.guarantees.certificate import evaluate
from scbounds.guarantees.certifier import applicable, certifier_for
from scbounds.study.claims import tight_worlds as tight
from scbounds.study.claims.coverage import DELTAS, trials
from scbounds.study.claims.verdicts import rate_interval
from scbounds.study.claims.worlds import WORLDS, draw, truth
from scbounds.study.config.additions import OwnBound, OwnLearner
from scbounds.study.config.user_code import cause_of
from scbounds.study.fits.evaluation import own_bound
from scbounds.utils.randomness import stream
from scbounds.utils.records import Record
from scbounds.utils.sharing import sharing_voters

COLUMNS = ["bound", "case", "delta", "samples", "violations", "rate", "low", "high"]
# The sample and the vote on which a user's learner is tried.
ROWS, MEMBERS = 300, 5


class Sample(NamedTuple):
    """What the bound `like` is given on one sample, and the true risk that it has to cover."""

    like: str
    case: str
    evidence: Evidence | PairEvidence
    risk: float
    # The user's learner that gave it, if any, and whether `like` itself is tested on it too.
    learner: str = ""
    tests_ours: bool = False


def study(
    own: list[OwnBound],
    samples: int,
    seed: int,
    abstain_cost: float,
    learners: Sequence[OwnLearner] = (),
) -> pd.DataFrame:
    """A row for each bound, case and δ. What was left out has no samples, and a reason."""
    likes, rows = {each.like for each in own}, list[Record]()
    if own:
        sources = (_real_learners, _guessers, _knife_edge)
        drawn: Iterable[Sample] = chain.from_iterable(
            s(likes, samples, seed, abstain_cost) for s in sources
        )
        rows += _rates(own, drawn, samples, abstain_cost)
    for learner in learners:
        try:
            drawn = _own_learner(learner, likes, samples, seed, abstain_cost)
            rows += _rates(own, drawn, samples, abstain_cost)
        except _UnfittedError as why:
            left_out = {"bound": learner.bounds[0], "learner": learner.name}
            rows.append(left_out | {"samples": 0, "reason": str(why)})
    return pd.DataFrame(rows, columns=[*COLUMNS, "learner", "reason"])


class _UnfittedError(Exception):
    """A user's learner gave no model on a sample, so no failure rate would be honest."""


def _rates(own: list[OwnBound], drawn: Iterable[Sample], samples: int, cost: float) -> list[Record]:
    failed: Counter[tuple[str, str, float, str]] = Counter()
    reasons = {}
    for sample, delta in ((sample, delta) for sample in drawn for delta in DELTAS):
        bounds: dict[tuple[str, str], Bound] = {}
        if sample.tests_ours:
            case = f"{sample.case} under {sample.like}"
            bounds[sample.like, case] = evaluate(sample.like, sample.evidence, delta, cost)
        for each in (each for each in own if each.like == sample.like):
            try:
                bounds[each.name, sample.case] = own_bound(each, sample.evidence, delta)
            except NoRowsError as why:
                reasons[each.name, sample.case] = str(why)
        for key, bound in bounds.items():
            failed[*key, delta, sample.learner] += not bound.lower <= sample.risk <= bound.upper
    rows = []
    for (name, case, delta, learner), n in failed.items():
        values = (name, case, delta, samples, n, n / samples, *rate_interval(n, samples))
        rows.append(dict(zip(COLUMNS, values, strict=True)) | {"learner": learner})
    for (name, case), reason in reasons.items():
        rows.append({"bound": name, "case": case, "samples": 0, "reason": reason})
    return rows


def _own_learner(
    learner: OwnLearner, likes: set[str], samples: int, seed: int, cost: float
) -> Iterator[Sample]:
    """Samples from a learner with a user's scheme or weights, for its default bound and theirs."""
    # An outside estimator is fitted on subsets by the kernel, and so has no prior to get wrong.
    if not isinstance(learner.named(MEMBERS, seed), HasFittedModel):
        return
    for (world, chance), number in product(WORLDS.items(), range(samples)):
        rng = stream(seed, f"{world} {number}")
        X, y = draw(chance, ROWS, rng)
        try:
            fitted = fitted_model(learner.build(MEMBERS, int(rng.integers(2**31))).fit(X, y))
            certifier, true = certifier_for(fitted, X, y), truth(fitted, chance)
        except Exception as error:
            raise _UnfittedError(f"On {ROWS} rows of two columns: {cause_of(error)}") from error
        # The bound on a vote is often vacuous, and the one on its Gibbs classifier is not.
        ours = {fitted.method.bound, "theorem3"}
        for name in applicable(fitted):
            if name in ours | likes:
                risk, case = true.risk(BOUNDS[name].risk_of, cost), f"{world}, {learner.name}"
                yield Sample(name, case, certifier.evidence(name), risk, learner.name, name in ours)


def _real_learners(likes: set[str], samples: int, seed: int, cost: float) -> Iterator[Sample]:
    """Samples from real learners. Only those that have one of these bounds are fitted."""
    for world, chance in WORLDS.items():
        for number in range(samples):
            with sharing_voters():
                for trial in trials(chance, stream(seed, f"{world} {number}")):
                    if wanted := [name for name in trial.bounds if name in likes]:
                        fitted = fitted_model(trial.model.fit(trial.X, trial.y))
                        certifier, true = (
                            certifier_for(fitted, trial.X, trial.y),
                            truth(fitted, chance),
                        )
                        for like in wanted:
                            risk = true.risk(BOUNDS[like].risk_of, cost)
                            case = f"{world}, {trial.learner}"
                            yield Sample(like, case, certifier.evidence(like), risk)


def _guessers(likes: set[str], samples: int, seed: int, cost: float) -> Iterator[Sample]:
    for errors, silent in tight.best_guessers(samples, stream(seed, "tight")):
        for like in sorted(likes & {*tight.ON_GUESSERS}):
            evidence = tight.of_guesser(like, -tight.LOG_VOTERS, errors, silent)
            yield Sample(like, tight.GUESSERS, evidence, tight.guesser_risk(like, cost))


def _knife_edge(likes: set[str], samples: int, seed: int, cost: float) -> Iterator[Sample]:
    """Samples with no KL, on which a Gibbs bound is nearly tight and needs its ln(1/δ)."""
    if wanted := sorted(likes & {*tight.ON_KNIFE_EDGE}):
        for evidence in tight.knife_edge_samples(samples, stream(seed, "tight")):
            for like in wanted:
                named = BOUNDS[like]
                risk = tight.HARD if named.risk_of == "predict" else tight.HARD * tight.ERRING
                yield Sample(like, tight.KNIFE_EDGE, evidence[like], risk)
