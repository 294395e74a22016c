"""Section 5.1: footnote 6's message prior can be tighter."""

from dataclasses import replace

import numpy as np
import pandas as pd

from scbounds.study.claims.pool import POOLED, pool
from scbounds.study.claims.run import Outputs
from scbounds.study.claims.verdicts import (
    EXACTLY,
    Finding,
    estimates,
    judge_mean,
    per_split,
    pooled,
    rate_interval,
    tidy,
    verdict,
)


def study(run: Outputs) -> pd.DataFrame:
    cheaper = {}
    for fit in run.fits(*POOLED):
        found = pool(fit)
        schemes = (replace(fit.posteriors["scm"].scheme, message_prior="borders"), found.scheme)
        borders, bits = np.array(
            [
                [
                    scheme.log_prior(len(fit.y), fit.y[list(i)], message)
                    for i, message in found.voters
                ]
                for scheme in schemes
            ]
        )
        cheaper[fit.dataset, fit.split] = np.mean(borders > bits + EXACTLY)
    if not cheaper:
        return pd.DataFrame()
    uniform, footnote = (run.rows(name, "binomial_tail").upper for name in ("scm", "scm_borders"))
    shares = pd.Series(cheaper).rename_axis(["dataset", "split"])
    table = tidy({"uniform": uniform, "footnote": footnote, "cheaper": shares})
    return table.assign(tighter=(table.footnote < table.uniform - EXACTLY).astype(int))


def findings(table: pd.DataFrame) -> list[Finding | None]:
    t = per_split(table)
    overall = pooled(by_set.values()) if (by_set := estimates(t.cheaper)) else None
    return [
        _ever(
            "Share of ensemble members whose message is cheaper under the footnote's prior",
            table,
            "cheaper",
            overall.interval() if overall and overall.error else None,
        ),
        _ever(
            "Share of fitted SCMs with a smaller certificate under the footnote's prior",
            table,
            "tighter",
            rate_interval(int(table.tighter.sum()), len(table)),
        ),
        judge_mean(
            "What the footnote's prior adds to a fitted SCM's certificate",
            t.footnote - t.uniform,
            below=0,
            quorum="a third",
        ),
    ]


def _ever(
    measure: str, table: pd.DataFrame, column: str, interval: tuple[float, float] | None
) -> Finding:
    means = table.groupby("dataset")[column].mean()
    met, criterion = int((means > 0).sum()), "at least once on a third of the sets"
    # That something was never seen does not show that it cannot happen.
    judged = verdict(met, 0, len(means), "a third")
    return Finding(
        measure, means.mean(), interval, judged, f"{met} of {len(means)} sets", criterion
    )
