"""Section 6: Theorem 7 between two tail bounds, and what the printed m would change."""

import math

import pandas as pd

from scbounds.bounds.binomial import binomial_tail_inverse
from scbounds.bounds.bracket import first_outside
from scbounds.experiments.run import Outputs
from scbounds.experiments.verdicts import EXACTLY, Finding, judge_exact, judge_mean, per_split, tidy


def tail(row: pd.Series, divisor: float) -> float:
    n = round(row.m - row.mean_size)
    log_level = math.log(row.delta / divisor) - row.kl
    return binomial_tail_inverse(n, round(n * row.empirical_error), log_level)


def printed(row: pd.Series) -> float:
    """Bin(m, m·R, ·), with the Gamma function standing in where m·R is not whole."""
    m, k = row.m, row.m * row.empirical_error
    log_count = math.lgamma(m + 1) - math.lgamma(k + 1) - math.lgamma(m - k + 1)

    def likely(r: float) -> bool:
        return log_count + k * math.log(r) + (m - k) * math.log1p(-r) >= -row.kl - row.confidence

    return first_outside(likely, k / m, 1.0)


def study(run: Outputs) -> pd.DataFrame:
    columns: dict[str, pd.Series] = {}
    for learner, suffix in [("scm", ""), ("svc", "_svc")]:
        rows = run.rows(learner, "theorem7")
        if rows.empty:
            return pd.DataFrame()
        variants = {
            "tail": rows.apply(lambda row: tail(row, 1), axis=1),
            "strict_tail": rows.apply(lambda row: tail(row, row.m + 1), axis=1),
            "printed": rows.apply(printed, axis=1),
        }
        columns |= {name + suffix: values - rows.upper for name, values in variants.items()}
    return tidy(columns)


def findings(table: pd.DataFrame) -> list[Finding | None]:
    t = per_split(table)
    outside = pd.concat([t["tail"], t.tail_svc, -t.strict_tail, -t.strict_tail_svc])
    return [
        judge_exact("Furthest that Theorem 7 lies outside the two tail bounds", outside),
        judge_mean(
            "As printed, with m for n, it is no smaller: printed less proved, for the SVM",
            t.printed_svc,
            above=-EXACTLY,
        ),
    ]
