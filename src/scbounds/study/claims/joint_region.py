"""Section 8: one supremum over Theorem 10's region beats two.

The comparison is made before the bounds are cut at 1, where Corollary 12 often is.
"""

import math

import pandas as pd

from scbounds.bounds.abstention import Region
from scbounds.study.claims.run import Outputs
from scbounds.study.claims.verdicts import Finding, judge_mean, per_split

COSTS = tuple(step / 10 for step in range(11))


def study(run: Outputs) -> pd.DataFrame:
    records = []
    for _, row in run.rows("rce", "corollary11").reset_index().iterrows():
        e, a, n = row.empirical_error, row.empirical_abstention, row.m - row.mean_size
        region = Region(empirical_error=e, empirical_abstention=a, budget=row.budget)
        most_e, most_a = region.upper(1, 0), region.upper(0, 1)
        root = math.sqrt((row.kl + math.log((row.m + 1) / row.delta)) / (2 * n)) if n else math.inf
        records += [
            {
                "dataset": row.dataset,
                "split": row.split,
                "x": cost,
                "joint": region.upper(1, cost),
                "separate": most_e + cost * most_a,
                "square_root": e + cost * a + root,
                "test_risk": row.test_error + cost * row.test_abstention,
                "vote_joint": region.upper(2, 1),
                "vote_separate": 2 * most_e + most_a,
            }
            for cost in COSTS
        ]
    return pd.DataFrame(records)


def findings(table: pd.DataFrame) -> list[Finding | None]:
    t = per_split(table[table.x > 0]).groupby(level=["dataset", "split"]).mean()
    gains = {
        "Change in the Gibbs bound from bounding both together, averaged over costs": t.joint
        - t.separate,
        "Change in the vote's bound from bounding both together, before the cut at 1": t.vote_joint
        - t.vote_separate,
    }
    return [judge_mean(measure, values, below=0) for measure, values in gains.items()]
