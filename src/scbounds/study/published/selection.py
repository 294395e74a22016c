"""Choose a learner's options by cross-validation within the rows that it is given."""

from dataclasses import replace
from itertools import product
from typing import Any, cast

import numpy as np
from scipy.special import gammaln

from scbounds.bounds.combinatorics import log_zeta
from scbounds.core.own_rows import TrainingSet
from scbounds.learners.balls.greedy import GreedySearch, Run
from scbounds.learners.base.on_schemes import search_of
from scbounds.learners.base.selection import TRAINING_DELTA
from scbounds.learners.decision_list.estimator import DecisionListMachine
from scbounds.learners.scm.estimator import SetCoveringMachine
from scbounds.learners.scm.scheme import TYPES
from scbounds.learners.svc.estimator import CompressedSVC
from scbounds.study.scheme_vote import SchemeVote
from scbounds.utils.arrays import Flags, Floats, Signs
from scbounds.utils.distance import distances
from scbounds.utils.randomness import stream

INNER_FOLDS = 5
MAX_RULES = 20
SCM_PENALTIES = (0.25, 0.5, 0.75, 1.0, 1.25, 1.5, 2.0, 3.0, 4.0, 6.0, 10.0, np.inf)
SVM_COSTS = (0.1, 1.0, 10.0, 100.0, 1000.0)
# Multiples of 1 / (median distance)², since the features come in any units.
SVM_GAMMAS = (1 / 64, 1 / 16, 1 / 4, 1.0, 4.0, 16.0)


def folds(rows: int, count: int, rng: np.random.Generator) -> Flags:
    """For each fold, the rows that it holds out. The shuffle reads no label."""
    return rng.permutation(rows) % count == np.arange(count)[:, None]


def choose_decision_list(features: str, X: Floats, y: Signs, seed: int) -> DecisionListMachine:
    """The best of the learner's own 25 pairs of penalties, with the best number of rules."""
    model = DecisionListMachine(features=features, max_rules=MAX_RULES, prune=False)
    run, rules = best_prefix(cast(GreedySearch, search_of(model, X, y)), seed)
    return model.set_params(penalty=(run.penalties[1], run.penalties[-1]), max_rules=rules)


def choose_scm(X: Floats, y: Signs, seed: int) -> SetCoveringMachine:
    """The best type, penalty and number of rules."""
    model = SetCoveringMachine(max_rules=MAX_RULES, prune=False)
    settings: Any = [[(sign, {-sign: p}) for p in SCM_PENALTIES] for sign in TYPES.values()]
    search = replace(cast(GreedySearch, search_of(model, X, y)), settings=settings)
    run, rules = best_prefix(search, seed)
    return model.set_params(
        model_type="conjunction" if run.default > 0 else "disjunction",
        penalty=run.penalties[-run.default],
        max_rules=rules,
    )


def choose_svm(X: Floats, y: Signs, seed: int) -> CompressedSVC:
    """The best cost and RBF width; on a tie the lowest cost, then the widest kernel."""
    d = distances(X, X, "euclidean")
    unit = 1 / float(np.median(d[d > 0])) ** 2
    held_out = _inner_folds(len(y), seed)

    def errors(model: CompressedSVC) -> int:
        return sum(
            int((model.fit(X[~out], y[~out]).predict(X[out]) != y[out]).sum()) for out in held_out
        )

    candidates = (
        CompressedSVC(C=C, gamma=gamma * unit, random_state=seed)
        for C, gamma in product(SVM_COSTS, SVM_GAMMAS)
    )
    return min(candidates, key=errors)


def by_counting_bound(model: Any, X: Floats, y: Signs) -> Any:
    """The list that minimises 1 − exp(−(ln C(n, k) − ln(P·ζ(k)·δ)) / (n − k)).

    It has k errors on the n rows outside it, and the prior P. This is looser than the binomial
    tail.
    """
    search = cast(GreedySearch, search_of(model, X, y))
    runs = search.runs(np.ones((1, len(y))))
    voters = (search.voter(run, rules) for run in runs for rules in range(len(run.steps) + 1))
    found = SchemeVote.uniform(search.scheme, voters)
    data = TrainingSet(X, (y > 0).astype(np.int64))
    counter = found.counter(data)
    counts = counter.counts(data)
    n, k = counts.m - counts.sizes, counts.errors
    cost = gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1) - counts.log_priors
    cost -= np.array([log_zeta(int(errors)) for errors in k]) + np.log(TRAINING_DELTA)
    return counter.vote.classifiers[int((cost / np.maximum(n - k, 1e-9)).argmin())]


def prefix_errors(search: GreedySearch, held_out: Flags) -> tuple[list[Run], Floats]:
    """A run for each setting, and its held-out errors over all folds with 0, 1, 2, … rules.

    A fold is a bag that gives its held-out rows no weight. So one sort of the distances serves
    every fold, and one greedy run every number of rules.
    """
    by_fold: list[list[Run]] = [[] for _ in held_out]
    for run in search.runs((~held_out).astype(float)):
        by_fold[run.member].append(run)
    totals = np.zeros((len(by_fold[0]), search.max_rules + 1))
    for runs, out in zip(by_fold, held_out, strict=True):
        for total, run in zip(totals, runs, strict=True):
            # A run that ends early is the same classifier under any higher limit.
            spare = search.max_rules - len(run.steps)
            total += np.pad(search.errors(run, out.astype(float)), (0, spare), "edge")
    return by_fold[0], totals


def best_prefix(search: GreedySearch, seed: int) -> tuple[Run, int]:
    """The run and number of rules that err least. On a tie, fewest rules, then first setting."""
    runs, errors = prefix_errors(search, _inner_folds(len(search.y), seed))
    rules, setting = divmod(int(errors.T.argmin()), len(runs))
    return runs[setting], rules


def _inner_folds(rows: int, seed: int) -> Flags:
    return folds(rows, INNER_FOLDS, stream(seed, "inner folds"))
