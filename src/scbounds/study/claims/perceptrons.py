"""Section 5: the average over permuted perceptrons, against one perceptron.

The average's risk is a mean of risks that are distributed alike, so it cannot vary more than one of
them. The spread over splits includes the noise of the test half, which both sides share. A set on
which either test risk never varies has no interval, and is left out, as mushroom is.
"""

import math
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from scbounds.study.claims.introduction import member_bounds
from scbounds.study.claims.run import Outputs
from scbounds.study.claims.verdicts import (
    LEVEL,
    Estimate,
    Finding,
    judge,
    judge_ratio,
    per_split,
    tidy,
)


def study(run: Outputs) -> pd.DataFrame:
    single, vote = (run.rows(name, "theorem3") for name in ("perceptron", "perceptron_vote"))
    risks = {"single_risk": single.test_risk, "vote_risk": vote.test_risk}
    table = tidy({"single": single.upper, "vote": vote.upper, **risks})
    if table.empty:
        return table
    members = {
        key: np.mean(member_bounds(evidence, run.delta))
        for key, evidence in run.evidence("perceptron_vote").items()
    }
    return table.assign(member=[members[key] for key in per_split(table).index])


def log_spread_ratio(top: pd.Series, bottom: pd.Series) -> Estimate:
    """ln of the ratio of two paired standard deviations, with Pitman and Morgan's interval."""
    freedom, r = len(top) - 2, np.corrcoef(top, bottom)[0, 1]
    t = stdtrit(freedom, (1 + LEVEL) / 2)
    half = math.acosh(1 + 2 * max(0, 1 - r**2) * t**2 / freedom) / 2
    return Estimate(math.log(top.std() / bottom.std()), half / t, freedom)


def findings(table: pd.DataFrame) -> list[Finding | None]:
    t = per_split(table)
    spreads = {
        name: log_spread_ratio(rows.vote_risk, rows.single_risk)
        for name, rows in table.groupby("dataset", sort=False)
        if len(rows) > 2 and rows.vote_risk.nunique() > 1 and rows.single_risk.nunique() > 1
    }
    bound = "Theorem 3 for the average, as a multiple of "
    return [
        judge_ratio(bound + "its mean member's", t.vote, t.member, below=1),
        judge_ratio(bound + "that of a perceptron trained alone", t.vote, t.single, below=1),
        _no_larger(spreads),
    ]


def _no_larger(spreads: dict[Any, Estimate]) -> Finding | None:
    """Judge that a mean of risks that are distributed alike varies no more than one of them."""
    measure = "Spread of the average's test risk over splits, as a multiple of one perceptron's"
    if (found := judge(measure, spreads, scale=math.exp)) is None:
        return None
    kept = sum(spread.interval()[0] <= 0 for spread in spreads.values())
    return found._replace(
        verdict="holds" if kept == len(spreads) else "does not hold",
        met=f"{kept} of {len(spreads)} sets",
        criterion="no set's interval lies above 1",
    )
