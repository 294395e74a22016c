"""Section 9: choosing by the bound, against choosing by cross-validation.

The candidates are averages of bagged SCMs that differ in type, penalty and number of rules, and
their Gibbs risks are compared. The number of fits that each side needs is fixed by the design.
"""

from typing import Any, cast

import numpy as np
import pandas as pd

from scbounds.bounds.gibbs import theorem3
from scbounds.core.compression import reconstruct
from scbounds.learners.balls.greedy import GreedySearch, Run
from scbounds.learners.base.on_schemes import search_of
from scbounds.learners.base.selection import TRAINING_DELTA
from scbounds.learners.scm.estimator import SetCoveringMachine
from scbounds.study.claims.run import Fit, Outputs
from scbounds.study.claims.verdicts import Finding, judge_mean, judge_ratio, per_split
from scbounds.study.published.selection import INNER_FOLDS, best_prefix, folds
from scbounds.study.scheme_vote import SchemeVote
from scbounds.utils.arrays import Indices, signs_of
from scbounds.utils.randomness import child_seed, stream

# The test error that the bound may give away and still be said to guide learning.
CLOSE = 0.02
# The candidate averages: this many bagged SCMs, of each type, penalty and number of rules.
MEMBERS, RULES = 10, (0, 1, 2, 4, 8)


def single_risks(fit: Fit, seed: int) -> tuple[float, float]:
    """The test errors of the SCMs that the binomial tail and cross-validation choose."""
    search = cast(GreedySearch, search_of(SetCoveringMachine(), fit.X, fit.y))
    runs = list(search.runs(np.ones((1, len(fit.y)))))
    winner, rules = best_prefix(search, seed)
    refit = next(run for run in runs if run.penalties == winner.penalties)
    voters = fit.posteriors["scm"].voters[0], search.voter(refit, min(rules, len(refit.steps)))
    machines = (reconstruct(search.scheme, voter, fit.X, fit.data.y) for voter in voters)
    by_bound, by_folds = (
        float(np.mean(signs_of(each.predict(fit.X_test)) != fit.y_test)) for each in machines
    )
    return by_bound, by_folds


def average_risks(fit: Fit, seed: int) -> tuple[float, float, int, int]:
    """The test risks of the averages that Theorem 3 and cross-validation choose, and their fits."""
    search = cast(GreedySearch, search_of(SetCoveringMachine(max_rules=RULES[-1]), fit.X, fit.y))
    rng, m = stream(seed, "averages"), len(fit.y)
    grown = _bagged(search, np.arange(m), rng)
    candidates = [
        SchemeVote.uniform(search.scheme, (search.voter(r, min(n, len(r.steps))) for r in runs))
        for runs in grown
        for n in RULES
    ]
    bounds = [theorem3(each.evidence(fit.data), TRAINING_DELTA).upper for each in candidates]
    errors = np.zeros((len(grown), len(RULES)))
    for out in folds(m, INNER_FOLDS, rng):
        for total, runs in zip(errors, _bagged(search, np.flatnonzero(~out), rng), strict=True):
            for run in runs:
                total += search.errors(run, out.astype(float))[np.minimum(RULES, len(run.steps))]
    by_bound, by_folds = (
        candidates[at].vote(fit.data).ballots(fit.X_test).gibbs_error(fit.y_test)
        for at in (int(np.argmin(bounds)), int(errors.argmin()))
    )
    return by_bound, by_folds, MEMBERS * len(grown), MEMBERS * (len(grown) * INNER_FOLDS + 1)


def _bagged(search: GreedySearch, rows: Indices, rng: np.random.Generator) -> list[list[Run]]:
    """For each type and penalty, one greedy run on each bootstrap sample of these rows."""
    drawn = rng.choice(rows, (MEMBERS, len(rows)))
    bags = np.array([np.bincount(bag, minlength=len(search.y)) for bag in drawn], float)
    by_setting: dict[object, list[Run]] = {}
    for run in search.runs(bags):
        by_setting.setdefault(tuple(run.penalties.items()), []).append(run)
    return list(by_setting.values())


def study(run: Outputs) -> pd.DataFrame:
    records = []
    for fit in run.fits("scm"):
        seed = child_seed(run.seed, f"folds {fit.split}")
        records.append(
            (fit.dataset, fit.split, *single_risks(fit, seed), *average_risks(fit, seed))
        )
    columns = [
        "by_bound",
        "by_folds",
        "average_by_bound",
        "average_by_folds",
        "bound_fits",
        "fold_fits",
    ]
    return pd.DataFrame(records, columns=["dataset", "split", *columns])


def findings(table: pd.DataFrame) -> list[Finding | None]:
    t, extra = per_split(table), "Extra test risk, against cross-validation, of "
    close: dict[str, Any] = {"below": CLOSE, "quorum": "two thirds"}
    return [
        judge_mean(
            f"{extra}the average that Theorem 3 chooses",
            t.average_by_bound - t.average_by_folds,
            **close,
        ),
        judge_ratio(
            "Fits that the bound needs, as a multiple of cross-validation's",
            t.bound_fits,
            t.fold_fits,
            below=1,
        ),
        judge_mean(
            f"{extra}the one SCM that its tail bound chooses", t.by_bound - t.by_folds, **close
        ),
    ]
