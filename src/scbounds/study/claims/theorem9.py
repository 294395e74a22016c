"""Section 7: Theorem 9 against Theorem 3, without errors and with them.

The test that counts is about bagged SCMs, since the paper speaks of an average.
"""

from typing import Any

import pandas as pd

from scbounds.bounds.evidence import Evidence
from scbounds.bounds.gibbs import theorem3, theorem9
from scbounds.study.claims.run import Outputs
from scbounds.study.claims.verdicts import SLIGHTLY, Finding, judge_exact, judge_mean, per_split

ERRORS = (0, 1, 2, 3, 5, 8, 12, 20, 30, 40, 50)


def both(row: pd.Series, errors: int) -> tuple[float, float]:
    evidence = Evidence(
        m=int(row.m), weights=[1], sizes=[row.mean_size], log_priors=[-row.kl], errors=[errors]
    )
    lossy = evidence.compress_errors() if errors else evidence
    return theorem3(evidence, row.delta).upper, theorem9(lossy, row.delta).upper


def study(run: Outputs) -> pd.DataFrame:
    records = []
    for _, row in run.rows("scm", "theorem3").reset_index().iterrows():
        n = round(row.m - row.mean_size)
        own = round(n * row.empirical_error)
        for errors in (k for k in ERRORS if k <= n):
            records.append(
                (row.dataset, row.split, errors, *both(row, errors), own, *both(row, own))
            )
    columns = ["dataset", "split", "x", "theorem3", "theorem9", "own_errors", "own3", "own9"]
    three, nine = (run.rows("bagged_scm", bound) for bound in ("theorem3", "theorem9"))
    average = (nine.upper - three.upper)[three.empirical_error > 0].rename("average_loss")
    return pd.DataFrame(records, columns=columns).join(average, on=["dataset", "split"])


def findings(table: pd.DataFrame) -> list[Finding | None]:
    t = per_split(table[table.x == 0])
    gain, loss = t.theorem9 - t.theorem3, (t.own9 - t.own3)[t.own_errors > 0]
    measure = "How far Theorem 9 is above Theorem 3, "
    slightly: dict[str, Any] = {"above": 0, "below": SLIGHTLY, "quorum": "two thirds"}
    # Without errors the two differ only by ln(m + 1), so chance plays no part in the sign.
    never_above = judge_exact(measure + "without errors", gain)
    return [
        never_above._replace(value=gain.groupby("dataset").mean().mean()),
        judge_mean(measure + "for bagged SCMs that err", t.average_loss.dropna(), **slightly),
        judge_mean(measure + "for one SCM that errs", loss, **slightly),
    ]
