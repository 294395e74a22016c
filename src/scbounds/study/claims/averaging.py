"""Sections 5 and 9: a stochastic average can certify better than the best single voter.

The best single voter is sought among all ensemble members and the Gibbs SCM's likeliest voters, so
it is a harder rival than the default SCM. Bagging and boosting, which the paper only hopes will
find a good average, are set against the default SCM.
"""

import math
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from scbounds.bounds.gibbs import theorem3
from scbounds.bounds.kl import kl_upper
from scbounds.bounds.result import Bound
from scbounds.bounds.single import binomial_tail
from scbounds.core.counts import Counts
from scbounds.core.scheme import Voter
from scbounds.learners.gibbs_scm.scheme import Factor, Product
from scbounds.study.claims.pool import POOLED, pool
from scbounds.study.claims.run import Fit, Outputs
from scbounds.study.claims.verdicts import (
    LEVEL,
    Finding,
    estimates,
    judge_ratio,
    log_ratio,
    per_split,
    pooled,
    verdict,
)

AVERAGES = {
    "bagged_scm": "Bagged",
    "boosted_scm": "Boosted",
    "optimal_bagged_scm": "Bagged, reweighted",
    "gibbs_scm": "Gibbs SCM",
}


def best_voter(counts: Counts, delta: float) -> tuple[Bound, float]:
    """The least Theorem 3 and the least tail bound. Each holds for all voters at once."""
    # Among voters of one size and prior, only the one with fewest errors can win.
    ranked = np.argsort(-counts.errors, kind="stable")
    rivals = {(counts.sizes[j], counts.log_priors[j]): j for j in ranked}.values()
    alone = [counts.evidence((np.arange(len(ranked)) == j) * 1.0) for j in rivals]
    gibbs = min((theorem3(evidence, delta) for evidence in alone), key=lambda bound: bound.upper)
    return gibbs, min(binomial_tail(evidence, delta).upper for evidence in alone)


def likeliest(fit: Fit) -> Counts:
    """Each product's likeliest voter, on its own and under the Gibbs SCM's prior."""
    posterior = fit.posteriors["gibbs_scm"]
    modes = tuple(
        Voter((), Product(each.model_type, each.metric, tuple(map(_mode, each.factors))))
        for _, each in posterior.voters
    )
    c = replace(posterior, voters=modes).counts(fit.data)
    return Counts(c.m, c.sizes, c.log_priors, np.round(c.errors), c.abstentions)


def _mode(factor: Factor) -> Factor:
    top = [factor.weights.argmax()]
    return Factor(factor.centres[top], factor.borders[top], np.ones(1, np.int64))


def study(run: Outputs) -> pd.DataFrame:
    records, rows = [], {name: run.rows(name, "theorem3") for name in ("scm", *AVERAGES)}
    catoni, alone = run.rows("gibbs_scm", "catoni").upper, run.rows("scm", "binomial_tail").upper
    for fit in run.fits(*POOLED, "gibbs_scm"):
        key = (fit.dataset, fit.split)
        if all(key in each.index for each in rows.values()):
            # Picking between two priors is not paid for, which favours the single voter.
            rivals = [
                best_voter(c, run.delta) for c in (pool(fit).counts(fit.data), likeliest(fit))
            ]
            best, tail = (
                min((b for b, _ in rivals), key=lambda b: b.upper),
                min(t for _, t in rivals),
            )
            bounds = {"best": best} | {name: rows[name].loc[[key]].iloc[0] for name in rows}
            for name, b in bounds.items():
                n = b.m - b.mean_size
                without_kl = kl_upper(b.empirical_error, b.confidence / n if n else math.inf)
                terms = (b.empirical_error, without_kl, b.upper)
                records.append((*key, name, *terms, tail, catoni[key], alone[key]))
    columns = ["dataset", "split", "posterior", "empirical", "without_kl", "upper", "tail"]
    return pd.DataFrame(records, columns=[*columns, "gibbs_catoni", "scm_tail"])


def findings(table: pd.DataFrame) -> list[Finding | None]:
    upper = table.pivot(index=["dataset", "split"], columns="posterior", values="upper")
    t = per_split(table[table.posterior == "best"])
    can: dict[str, Any] = {"below": 1, "quorum": "a third"}
    hoped: dict[str, Any] = {"below": 1, "quorum": "two thirds"}
    one, tail = "as a multiple of one SCM's", "as a multiple of the best voter's binomial tail"
    return [
        judge_ratio(f"Theorem 3 for bagged SCMs, {one}", upper.bagged_scm, upper.scm, **hoped),
        _compare(f"Theorem 3, {tail}", upper, t["tail"]),
        _compare(f"the vote's bound, {tail}", (2 * upper).clip(upper=1), t["tail"]),
        judge_ratio(f"Theorem 3 for boosted SCMs, {one}", upper.boosted_scm, upper.scm, **hoped),
        _compare("Theorem 3, as a multiple of the best voter's", upper, upper.best),
        judge_ratio(
            f"Catoni's bound for the Gibbs SCM, {one} binomial tail",
            t.gibbs_catoni,
            t.scm_tail,
            **can,
        ),
    ]


def _compare(measure: str, averages: pd.DataFrame, single: pd.Series) -> Finding | None:
    """Count a set as won if any average wins it, with the intervals widened for that choice."""
    by_name = {name: estimates(log_ratio(averages[name], single)) for name in AVERAGES}
    level, sets = 1 - (1 - LEVEL) / len(AVERAGES), list(by_name["bagged_scm"])
    if not sets:
        return None
    met = sum(any(each[s].interval(level)[1] < 0 for each in by_name.values()) for s in sets)
    against = sum(all(each[s].interval()[0] > 0 for each in by_name.values()) for s in sets)
    overall = {name: pooled(each.values()) for name, each in by_name.items()}
    name = min(overall, key=lambda name: overall[name].mean)
    low, high = map(math.exp, overall[name].interval())
    return Finding(
        f"Best average ({AVERAGES[name]}): {measure}",
        math.exp(overall[name].mean),
        (low, high) if overall[name].error else None,
        verdict(met, against, len(sets), "a third"),
        f"{met} of {len(sets)} sets",
        "below 1 for one of the four averages on a third of the sets",
    )
