"""From measurements on splits to a verdict.

A data set *meets* a criterion if its whole 95% interval over splits lies in the claimed range, and
*contradicts* it if the interval lies wholly outside. A claim holds if its quorum of sets meets it.
A general claim does not hold if over a third of the sets contradict it. Otherwise a claim holds
partly if some sets meet it. If none does, it does not hold where enough sets contradict it to rule
out the quorum, and is otherwise not shown.
"""

import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import betaincinv, stdtrit

from scbounds.study.claims import Claim

# What the paper's words are taken to mean, as differences in risk.
EXACTLY = 1e-9
SLIGHTLY = 0.05
TIGHT = 0.10
LOOSE = 0.25

# The share of the data sets on which a claim must be met, by the paper's own wording.
QUORUMS = {"all": 1.0, "two thirds": 2 / 3, "a third": 1 / 3}
LEVEL = 0.95
COLUMNS = [
    "claim",
    "section",
    "measure",
    "value",
    "interval",
    "verdict",
    "met",
    "criterion",
    "kind",
]


class Finding(NamedTuple):
    """A row of claims.csv, less the claim's number and section."""

    measure: str
    value: float
    interval: tuple[float, float] | None
    verdict: str
    met: str
    criterion: str


class Estimate(NamedTuple):
    """A mean with its standard error and degrees of freedom."""

    mean: float
    error: float
    freedom: float

    def interval(self, level: float = LEVEL) -> tuple[float, float]:
        half = self.error * stdtrit(self.freedom, (1 + level) / 2) if self.error else 0.0
        return self.mean - half, self.mean + half


def tidy(columns: Mapping[str, pd.Series] | pd.DataFrame) -> pd.DataFrame:
    """Series indexed by data set and split, paired on the splits that all of them have."""
    paired = pd.DataFrame(columns).dropna()
    return paired.reset_index() if len(paired) else pd.DataFrame()


def per_split(table: pd.DataFrame) -> pd.DataFrame:
    return table.set_index(["dataset", "split"])


def estimates(values: pd.Series) -> dict[Any, Estimate]:
    """For each data set, the mean over its splits. One split has no interval, and is left out."""
    groups = values.groupby(level="dataset", sort=False)
    return {
        name: Estimate(v.mean(), v.std() / len(v) ** 0.5, len(v) - 1)
        for name, v in groups
        if len(v) > 1
    }


def pooled(parts: Iterable[Estimate]) -> Estimate:
    """The mean over data sets, with Welch's degrees of freedom."""
    mean, error, freedom = np.array(list(parts), dtype=float).T
    variance, spread = (error**2).sum(), (error**4 / freedom).sum()
    return Estimate(
        mean.mean(), math.sqrt(variance) / len(mean), variance**2 / spread if spread else 1
    )


def verdict(met: int, against: int, total: int, quorum: str = "all") -> str:
    needed = QUORUMS[quorum] * total - 1e-9
    # One set can show that something can happen, but not that it generally does.
    if quorum != "a third" and 3 * against > total:
        return "does not hold"
    if met:
        return "holds" if met >= needed else "partly"
    return "does not hold" if total - against < needed else "not shown"


def verdict_table(claim: Claim, findings: list[Finding | None]) -> pd.DataFrame:
    """A claim's rows of claims.csv."""
    rows = [
        finding._asdict()
        | {
            "claim": row,
            "section": claim.section,
            "interval": "[{:.3g}, {:.3g}]".format(*finding.interval) if finding.interval else "",
            "kind": kind,
        }
        for (row, kind), finding in zip(claim.rows.items(), findings, strict=False)
        if finding
    ]
    return pd.DataFrame(rows, columns=COLUMNS)


def judge(
    measure: str,
    by_set: Mapping[Any, Estimate],
    *,
    above: float = -math.inf,
    below: float = math.inf,
    quorum: str = "all",
    scale: Callable[[float], float] = float,
) -> Finding | None:
    """Judge the sets' values, if any. `scale` undoes a transformation, such as a logarithm."""
    if not by_set:
        return None
    intervals = [tuple(map(scale, estimate.interval())) for estimate in by_set.values()]
    met = sum(above < low and high < below for low, high in intervals)
    against = sum(high < above - EXACTLY or below + EXACTLY < low for low, high in intervals)
    limits = [(word, x) for word, x in [("above", above), ("below", below)] if math.isfinite(x)]
    wanted = " and ".join(f"{word} {limit:g}" for word, limit in limits)
    overall = pooled(by_set.values())
    low, high = map(scale, overall.interval())
    return Finding(
        measure,
        scale(overall.mean),
        (low, high) if overall.error > EXACTLY else None,
        verdict(met, against, len(intervals), quorum),
        f"{met} of {len(intervals)} sets",
        f"{wanted} on {quorum} of the sets",
    )


def judge_cases(
    measure: str, by_average: Mapping[str, Mapping[Any, Estimate]], **criterion: Any
) -> Finding | None:
    """Judge each average on each set as one case. Cases share splits, so there is no interval."""
    cases = {
        (name, dataset): estimate
        for name, by_set in by_average.items()
        for dataset, estimate in by_set.items()
    }
    found = judge(measure, cases, **criterion)
    if found is None:
        return None
    return found._replace(
        interval=None,
        met=found.met.replace("sets", "cases"),
        criterion=found.criterion.replace("sets", "cases, each of which is one average on one set"),
    )


def judge_mean(measure: str, values: pd.Series, **criterion: Any) -> Finding | None:
    return judge(measure, estimates(values), **criterion)


def judge_ratio(
    measure: str, top: pd.Series, bottom: pd.Series, **criterion: Any
) -> Finding | None:
    """Judge the geometric mean of paired ratios."""
    return judge(measure, estimates(log_ratio(top, bottom)), scale=math.exp, **criterion)


def judge_exact(measure: str, deviations: pd.Series) -> Finding:
    """Judge an identity or an inequality, where chance plays no part."""
    met, total = int((deviations <= EXACTLY).sum()), len(deviations)
    criterion = f"at most {EXACTLY:g} in every case"
    # Rounding noise would make equal runs look different.
    value = round(max(0.0, float(deviations.max())), 10)
    # One exception refutes an identity.
    judged = "holds" if met == total else "does not hold"
    return Finding(measure, value, None, judged, f"{met} of {total} cases", criterion)


def log_ratio(top: pd.Series, bottom: pd.Series) -> pd.Series:
    return (top / bottom).map(math.log)


def rate_interval(count: int, trials: int) -> tuple[float, float]:
    """Clopper and Pearson's two-sided interval."""
    tail = (1 - LEVEL) / 2
    low = betaincinv(count, trials - count + 1, tail) if count else 0.0
    high = betaincinv(count + 1, trials - count, 1 - tail) if count < trials else 1.0
    return float(low), float(high)
