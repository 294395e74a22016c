"""Section 5: the average over permuted perceptrons, against one perceptron."""

import math

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from scbounds.bounds.kl import kl_upper
from scbounds.experiments.run import Outputs
from scbounds.experiments.verdicts import (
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
    # The single perceptron is the average's first member, but for the ln T that names it there.
    rows = single.assign(naming=vote.voters.map(math.log)).loc[per_split(table).index]
    budgets = rows.budget + rows.naming / (rows.m - rows.mean_size)
    return table.assign(member=list(map(kl_upper, rows.empirical_error, budgets.fillna(math.inf))))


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
    bound = "The average's Theorem 3 over "
    spread = "Standard deviation of the test risk over splits: the average's over one's"
    return [
        judge_ratio(bound + "one member's, under the same prior", t.vote, t.member, below=1),
        judge_ratio(bound + "that of a perceptron trained alone", t.vote, t.single, below=1),
        judge(spread, spreads, below=1, quorum="two thirds", scale=math.exp),
    ]
