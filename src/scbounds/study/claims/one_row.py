"""Section 4: a vote of m one-row voters has d = 1, although it uses every row.

The bound is on the Gibbs risk. That it is small is true by construction only from about 200
training rows on, which the sets that meet the test's conditions have.
"""

import pandas as pd

from scbounds.study.claims.run import Outputs
from scbounds.study.claims.verdicts import Finding, judge_exact, judge_mean, per_split, tidy

SMALL_KL, SMALL_RISK, SMALL_BOUND = 1.0, 0.25, 0.40


def study(run: Outputs) -> pd.DataFrame:
    rows = run.rows("one_row_vote", "theorem3").rename(columns={"empirical_error": "empirical"})
    return tidy(rows[["m", "voters", "mean_size", "kl", "empirical", "test_risk", "upper"]])


def findings(table: pd.DataFrame) -> list[Finding | None]:
    t = per_split(table)
    off = (t.mean_size - 1).abs() + (t.m - t.voters).abs()
    small = t[(t.kl <= SMALL_KL) & (t.empirical <= SMALL_RISK)]
    measure = f"The Gibbs bound, where KL ≤ {SMALL_KL:g} and the empirical risk ≤ {SMALL_RISK:g}"
    return [
        judge_exact("Departure from a mean compression size of 1 with every row in use", off),
        judge_mean(measure, small.upper, below=SMALL_BOUND),
    ]
