"""Section 8.1: for RCE networks the Gibbs bound is tight, and the vote's may be loose.

The Gibbs risk is taken at the config's `abstain_cost`. The test of the empirical error is not
counted, since it is about the reason that the paper gives for a loose bound, which is no separate
claim. Each ball stops at the nearest row of another class, so only ties in distance can be training
errors.
"""

import pandas as pd

from scbounds.study.claims.run import Outputs
from scbounds.study.claims.verdicts import LOOSE, TIGHT, Finding, judge_mean, per_split, tidy


def study(run: Outputs) -> pd.DataFrame:
    gibbs, vote = run.rows("rce", "corollary11"), run.rows("rce", "corollary12")
    gaps = {"gibbs": gibbs.upper - gibbs.test_risk, "vote": vote.upper - vote.test_risk}
    return tidy(gaps | {"empirical_error": gibbs.empirical_error})


def findings(table: pd.DataFrame) -> list[Finding | None]:
    t = per_split(table)
    return [
        judge_mean(
            "How far Corollary 11 is above the Gibbs classifier's test risk", t.gibbs, below=TIGHT
        ),
        judge_mean(
            "How far Corollary 12 is above the vote's test risk",
            t.vote,
            above=LOOSE,
            quorum="a third",
        ),
        judge_mean(
            "The empirical Gibbs error, which these balls keep near 0 by construction",
            t.empirical_error,
            above=TIGHT,
            quorum="a third",
        ),
    ]
