"""Choosing among candidate voters by their binomial tail bound (Section 6)."""

import math

import numpy as np
from scipy.special import betainccinv, gammaln

from scbounds.bounds.binomial import binomial_tail_inverse
from scbounds.core.counts import Mistakes
from scbounds.utils.arrays import Flags, Floats, Indices

# Training always uses this δ, so that certifying at another one needs no new fit.
TRAINING_DELTA = 0.05


def tail_scores(n: Indices, k: Indices, log_priors: Floats) -> Floats:
    """The tail bound of each candidate. Fast, and only for ranking: certificates never see it."""
    log_levels = log_priors + math.log(TRAINING_DELTA)
    scores = np.ones(len(n))
    ordinary = (k < n) & (log_levels > -300)
    scores[ordinary] = betainccinv(k[ordinary] + 1, (n - k)[ordinary], np.exp(log_levels[ordinary]))
    # SciPy's inverse fails this far out in the tail.
    for j in np.flatnonzero((k < n) & ~(ordinary & np.isfinite(scores))):
        scores[j] = binomial_tail_inverse(n[j], k[j], log_levels[j])
    return scores


def least_tail_scores(groups: Indices, n: Indices, k: Indices, log_priors: Floats) -> Floats:
    """`tail_scores`, with ∞ for most of those that are not the least of their group.

    Groups are numbered from 0, without gaps.
    """
    cost, rows = -log_priors - math.log(TRAINING_DELTA), np.maximum(n, 1)
    rough = (k + cost + np.sqrt(2 * cost * k * np.maximum(n - k, 0) / rows)) / rows
    ranked = np.lexsort((rough, groups))
    leaders = ranked[np.unique(groups[ranked], return_index=True)[1]]
    to_beat = tail_scores(n[leaders], k[leaders], log_priors[leaders])[groups]
    # A tail bound exceeds k / n, and any risk at which k errors alone are likely enough.
    risk, right = np.minimum(to_beat, 1 - 1e-9), np.maximum(n - k, 0)
    log_count = gammaln(k + right + 1) - gammaln(k + 1) - gammaln(right + 1)
    likely = log_count + k * np.log(risk) + right * np.log1p(-risk) > 1e-3 - cost
    may_win = (to_beat > risk) | ~(likely | (k > risk * n))
    may_win[leaders] = True
    scores = np.full(len(n), np.inf)
    scores[may_win] = tail_scores(n[may_win], k[may_win], log_priors[may_win])
    return scores


def best_voter(mistakes: Mistakes, y: Indices, costs: tuple[float, ...]) -> int:
    """The number of the voter of least tail bound, or of least bounded cost if costs differ."""

    def tails(among: Flags | None, share_of_delta: float) -> Floats:
        counts = mistakes.counts(among)
        log_priors = counts.log_priors + np.log(share_of_delta)
        return tail_scores(counts.m - counts.sizes, counts.errors.astype(int), log_priors)

    if set(costs) == {1}:
        return int(tails(None, 1).argmin())
    by_class = [cost * (np.mean(y == c) * tails(y == c, 0.5)) for c, cost in enumerate(costs)]
    return int(np.sum(by_class, axis=0).argmin())
