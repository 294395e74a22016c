"""Section 9: the paper's bounds are tight for stochastic averages."""

import pandas as pd

from scbounds.study.claims.run import Outputs
from scbounds.study.claims.verdicts import (
    TIGHT,
    Finding,
    estimates,
    judge,
    judge_cases,
    per_split,
)

AVERAGES = ("bagged_scm", "boosted_scm", "perceptron_vote", "pac_bayes_scm", "gibbs_scm")


def study(run: Outputs) -> pd.DataFrame:
    gaps = {}
    for name in AVERAGES:
        rows = run.rows(name, "corollary8" if name == "pac_bayes_scm" else "theorem3")
        gaps[name] = rows.upper - rows.test_risk
    return pd.DataFrame(gaps).reindex(gaps["bagged_scm"].index).reset_index()


def findings(table: pd.DataFrame) -> list[Finding | None]:
    gaps = per_split(table)
    by_average = {name: estimates(gaps[name].dropna()) for name in AVERAGES}
    measure = "How far the paper's bound is above the Gibbs test risk"
    return [
        judge_cases(measure, by_average, below=TIGHT),
        judge(f"{measure}, for the Gibbs SCM", by_average["gibbs_scm"], below=TIGHT),
    ]
