"""Section 6: Corollary 8 is Theorem 3 on one index set."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd

from scbounds.bounds.gibbs import theorem3
from scbounds.study.claims.run import Fit, Outputs
from scbounds.study.claims.statements import largest_risk
from scbounds.study.claims.verdicts import Finding, judge_exact

WIDTHS = (0.001, 0.003, 0.01, 0.03, 0.1, 0.2, 0.4, 1.0)


def at_width(fit: Fit, share: float, delta: float) -> tuple[float, float, float]:
    """The empirical risk, Corollary 8 from its statement, and the library's Theorem 3."""
    posterior = fit.posteriors["pac_bayes_scm"]
    (voter,), radius = posterior.voters, posterior.scheme.max_radius
    (model_type, fitted), width = voter.message, share * radius
    starts = [min(max((a + b - width) / 2, 0), radius - width) for a, b in fitted]
    message = (model_type, tuple((a, min(a + width, radius)) for a in starts))
    posterior = replace(posterior, voters=(voter._replace(message=message),))

    X, y = np.delete(fit.X, posterior.pilot, axis=0), np.delete(fit.y, posterior.pilot)
    m, d = len(y), len(voter.rows)
    outside = np.delete(np.arange(m), list(voter.rows))
    empirical = posterior.vote(fit.data).ballots(X[outside]).gibbs_error(y[outside])
    index_cost = math.log(math.comb(m, d)) + math.log(math.pi**2 * (d + 1) ** 2 / 6)
    message_cost = math.log(2) - d * math.log(share)
    corollary = largest_risk(empirical, index_cost + message_cost, m - d, m, delta)
    return empirical, corollary, theorem3(posterior.evidence(fit.data), delta).upper


def study(run: Outputs) -> pd.DataFrame:
    records = [
        (fit.dataset, fit.split, share, *at_width(fit, share, run.delta))
        for fit in run.fits("pac_bayes_scm")
        for share in WIDTHS
    ]
    columns = ["dataset", "split", "x", "empirical", "corollary8", "theorem3"]
    hard = {"hard": "theorem3", "hard_tail": "binomial_tail"}
    beside = pd.DataFrame({name: run.rows("scm", bound).upper for name, bound in hard.items()})
    return pd.DataFrame(records, columns=columns).merge(beside.reset_index())


def findings(table: pd.DataFrame) -> list[Finding | None]:
    gaps = (table.theorem3 - table.corollary8).abs()
    return [judge_exact("Largest difference between Corollary 8 and Theorem 3", gaps)]
