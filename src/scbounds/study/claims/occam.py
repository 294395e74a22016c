"""Section 4: Q-bar makes the posterior specialise on small compression sets."""

import math

import numpy as np
import pandas as pd
from scipy.special import softmax, xlogy

from scbounds.bounds.combinatorics import log_zeta
from scbounds.bounds.evidence import Evidence
from scbounds.core.counts import Counts
from scbounds.learners.base.selection import TRAINING_DELTA
from scbounds.learners.base.weights import best_over_lambda, optimal_weights
from scbounds.study.claims.pool import POOLED, pool
from scbounds.study.claims.run import Outputs
from scbounds.study.claims.verdicts import Finding, judge_mean, per_split
from scbounds.utils.arrays import Floats


def prior_shift(m: int) -> float:
    """Q's mean size less the prior's, when Q-bar is ζ on the sizes below m."""
    sizes = np.arange(m)
    prior = softmax([log_zeta(d) for d in range(m)])
    # Equation 3, inverted. The evidence then confirms that Q-bar is the prior again.
    evidence = Evidence(
        m=m, weights=prior * (m - sizes), sizes=sizes, log_priors=np.log(prior), errors=0 * sizes
    )
    if evidence.kl > 1e-9:
        raise ArithmeticError(f"Q-bar is {evidence.kl} nats from the prior.")
    return float(evidence.weights @ sizes - evidence.mean_size)


def unscaled_optimum(counts: Counts) -> Floats:
    """The Q that minimises Theorem 3 with KL(Q ‖ P) in it. That is not a proven bound."""
    inverse, confidence = 1 / (counts.m - counts.sizes), math.log((counts.m + 1) / TRAINING_DELTA)
    rates = counts.errors * inverse

    def solve(lam: float) -> tuple[float, Floats]:
        """As in `learners.weights`, by the fixed point of the stationarity condition."""
        q = softmax(counts.log_priors - lam * counts.errors)
        for _ in range(15):
            cost = (xlogy(q, q) - q * counts.log_priors).sum() + confidence
            q = softmax(counts.log_priors - (lam * rates + cost * inverse) / (q @ inverse))
        cost = (xlogy(q, q) - q * counts.log_priors).sum() + confidence
        return math.expm1(-q @ (lam * rates + cost * inverse)) / math.expm1(-lam), q

    return best_over_lambda(solve)


def study(run: Outputs) -> pd.DataFrame:
    records = []
    for fit in run.fits(*POOLED):
        counts = pool(fit).counts(fit.data)
        if (counts.sizes < counts.m).all():
            q = optimal_weights(counts, abstains=False)
            shift = (q / q.sum() - unscaled_optimum(counts)) @ counts.sizes
            records.append((fit.dataset, fit.split, prior_shift(counts.m), shift))
    return pd.DataFrame(records, columns=["dataset", "split", "prior_shift", "optimum_shift"])


def findings(table: pd.DataFrame) -> list[Finding | None]:
    t = per_split(table)
    return [
        judge_mean(
            "Rows that voters use beyond the prior's mean, with no evidence from the data",
            t.prior_shift,
            below=0,
        ),
        judge_mean(
            "Rows that the rescaling adds to the voters of the best posterior",
            t.optimum_shift,
            below=0,
        ),
    ]
