"""Section 9: boosting gives a Gibbs risk that is far above the vote's risk.

Both are test risks, so this shows the slack of the factor of two apart from that of Theorem 3.
"""

import pandas as pd

from scbounds.study.claims.run import Outputs
from scbounds.study.claims.verdicts import LOOSE, TIGHT, Finding, judge_mean, per_split, tidy


def study(run: Outputs) -> pd.DataFrame:
    gibbs, vote = (run.rows("boosted_scm", bound).test_risk for bound in ("theorem3", "factor_two"))
    return tidy({"vote": vote, "gibbs": gibbs, "twice": 2 * gibbs})


def findings(table: pd.DataFrame) -> list[Finding | None]:
    t = per_split(table)
    return [
        judge_mean(
            "How far the Gibbs test risk is above the vote's", t.gibbs - t.vote, above=TIGHT
        ),
        judge_mean(
            "How far twice the Gibbs test risk is above the vote's", t.twice - t.vote, above=LOOSE
        ),
    ]
