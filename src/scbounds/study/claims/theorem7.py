"""Section 6: Theorem 7 between two tail bounds, and what the printed m would change."""

import math
from dataclasses import asdict

import numpy as np
import pandas as pd

from scbounds.bounds.binomial import binomial_tail_inverse
from scbounds.bounds.bracket import first_outside
from scbounds.guarantees.certify import certify
from scbounds.learners.svc.estimator import CompressedSVC
from scbounds.study.claims.run import Outputs
from scbounds.study.claims.verdicts import Finding, judge_exact, per_split, rate_interval, tidy
from scbounds.utils.randomness import stream

SAMPLES, ROWS, DELTA = 100, 200, 0.05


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


def on_coin_flips(seed: int) -> pd.DataFrame:
    """Both forms for an SVM that learns noise by heart. Its true risk is exactly a half."""
    records = []
    for sample in range(SAMPLES):
        rng = stream(seed, f"coin flips {sample}")
        X, y = rng.normal(size=(ROWS, 5)), rng.choice(2, ROWS)
        proved = certify(CompressedSVC(gamma=1.0).fit(X, y), X, y, "theorem7", DELTA)
        records.append((printed(pd.Series(asdict(proved))), proved.upper))
    return pd.DataFrame(records, columns=["coin_printed", "coin_proved"])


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
    return pd.concat([tidy(columns), on_coin_flips(run.seed)], ignore_index=True)


def findings(table: pd.DataFrame) -> list[Finding | None]:
    t = per_split(table.dropna(subset="dataset"))
    outside = pd.concat([np.maximum(t[f"tail{s}"], -t[f"strict_tail{s}"]) for s in ("", "_svc")])
    return [
        judge_exact(
            "Furthest that the corrected theorem lies outside the two tail bounds", outside
        ),
        _failures("the theorem as printed", table.coin_printed.dropna()),
        _failures("the corrected theorem", table.coin_proved.dropna()),
    ]


def _failures(form: str, bounds: pd.Series) -> Finding:
    failed, samples = int((bounds < 0.5).sum()), len(bounds)
    interval = rate_interval(failed, samples)
    return Finding(
        f"Share of samples on which {form} fails, for an SVM that memorises coin flips",
        failed / samples,
        interval,
        "does not hold" if interval[0] > DELTA else "holds",
        f"{samples - failed} of {samples} samples",
        f"the interval does not lie above δ = {DELTA}",
    )
