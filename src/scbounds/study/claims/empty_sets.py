"""Section 4: with empty compression sets, Theorem 3 is Theorem 1."""

import math

import numpy as np
import pandas as pd

from scbounds.learners.stumps.scheme import THRESHOLDS
from scbounds.study.claims.run import Outputs
from scbounds.study.claims.statements import largest_risk
from scbounds.study.claims.verdicts import Finding, judge_exact


def study(run: Outputs) -> pd.DataFrame:
    records, library = [], run.rows("stump_vote", "theorem3")
    for fit in run.fits("stump_vote"):
        posterior, (m, features) = fit.posteriors["stump_vote"], fit.X.shape
        q = np.array(posterior.weights)
        kl = q @ np.log(q) + math.log(2 * features * len(THRESHOLDS))
        empirical = posterior.vote(fit.data).ballots(fit.X).gibbs_error(fit.y)
        row = library.loc[[(fit.dataset, fit.split)]].iloc[0]
        theorem1 = largest_risk(empirical, kl, m, m, run.delta)
        records.append((fit.dataset, fit.split, theorem1, row.upper, row.test_risk))
    return pd.DataFrame(records, columns=["dataset", "split", "theorem1", "theorem3", "test_risk"])


def findings(table: pd.DataFrame) -> list[Finding | None]:
    gaps = (table.theorem3 - table.theorem1).abs()
    return [judge_exact("Largest difference between the two theorems", gaps)]
