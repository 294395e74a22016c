"""The weights that minimise the bound on the Gibbs risk.

The bound is Theorem 3 or, for voters that abstain, Corollary 11 at cost 1/2, which is half of
Corollary 12. Both equal the minimum over λ > 0 of (1 − exp(−μ)) / (1 − exp(−λ)), where

    μ = (Σ Q-bar·loss + KL(Q-bar ‖ P) + confidence) / Σ Q-bar·n,

and a voter's loss is λ for each error and −ln((1 + exp(−λ)) / 2) for each abstention. For one λ,
Dinkelbach's iteration Q-bar ∝ P·exp(μ·n − loss) finds the least μ, which leaves a search over λ.
"""

import math
from collections.abc import Callable, Iterable

import numpy as np
from scipy.optimize import minimize_scalar

from scbounds.bounds.abstention import corollary11
from scbounds.bounds.gibbs import theorem3
from scbounds.bounds.own import OwnWeights, own_weights
from scbounds.bounds.result import Bound
from scbounds.core.compression import Sample, counter_of
from scbounds.core.counts import Counts, ExpectedCounts
from scbounds.core.own_rows import TrainingSet
from scbounds.learners.base.search import Member, merged
from scbounds.learners.base.selection import TRAINING_DELTA
from scbounds.learners.base.vote_weights import vote_weights
from scbounds.utils.arrays import Floats, Indices

LOG_LAMBDAS = np.linspace(-5, 4, 37)
# Voters below this share of the largest weight cost prediction time and gain nothing.
NEGLIGIBLE = 1e-7
# The share of an abstaining vote that keeps the ensemble's own weights. The bound is least on a few
# large balls, often of one class, and alone they would leave most rows without a vote.
OWN_SHARE = 0.1


def optimised(
    vote: Member, sample: Sample, members: Iterable[Member] = (), bound: str | None = None
) -> Member:
    """The same voters reweighted: never worse than they were, or than uniform.

    Unless they abstain, they are also never worse than a member, which may be a single voter.
    `bound` names another bound to minimise than the paper's.
    """
    data, own = TrainingSet(sample.X, sample.y), np.array(list(vote.values()))
    counter = counter_of(sample.scheme, list(vote), own.tolist(), sample.X, sample.y)
    if sample.scheme.abstains:
        weights = _covering_weights(counter.counts(data), own)
    else:
        rivals = [own, np.ones(len(vote))]
        rivals += [np.array([member.get(voter, 0.0) for voter in vote]) for member in members]
        if bound and bound != "factor_two":
            weights = vote_weights(counter.mistakes(data), bound, rivals=rivals)
        else:
            weights = optimal_weights(counter.counts(data), abstains=False, rivals=rivals)
    return merged(zip(vote, weights, strict=True))


def reweighted(vote: Member, sample: Sample, function: OwnWeights) -> Member:
    """The same voters, with the weights that a user's function gives for their evidence."""
    own = np.array(list(vote.values()))
    counter = counter_of(sample.scheme, list(vote), own.tolist(), sample.X, sample.y)
    counts = counter.counts(TrainingSet(sample.X, sample.y))
    weights = own_weights(function, counts.evidence(own))
    if isinstance(counts, ExpectedCounts):
        # The evidence has one entry for each group, whose voters keep their shares of it.
        weights = own * (weights / np.bincount(counts.groups, own))[counts.groups]
    return merged(zip(vote, weights, strict=True))


def _covering_weights(counts: Counts, own: Floats) -> Floats:
    """Nearly optimal weights that keep every voter of an abstaining vote."""
    best = optimal_weights(counts, abstains=True)
    mixed = (1 - OWN_SHARE) * best / best.sum() + OWN_SHARE * own
    return min(
        [mixed, own, np.ones(len(own))],
        key=lambda weights: corollary11(counts.evidence(weights), TRAINING_DELTA).upper,
    )


def optimal_weights(counts: Counts, abstains: bool, rivals: Iterable[Floats] = ()) -> Floats:
    """The weights that minimise the bound on the Gibbs risk. They are never worse than a rival."""

    def bound(weights: Floats) -> Bound:
        return (corollary11 if abstains else theorem3)(counts.evidence(weights), TRAINING_DELTA)

    uniform = np.ones(len(counts.sizes))
    if (counts.sizes == counts.m).all():
        return uniform
    confidence = bound(uniform).confidence
    weights = best_over_lambda(lambda lam: _solve(counts, confidence, lam))
    weights[weights < NEGLIGIBLE * weights.max()] = 0
    # The exact bound has the last word, since the search ignores that soft voters merge.
    return min([weights, *rivals], key=lambda candidate: bound(candidate).upper)


def best_over_lambda(solve: Callable[[float], tuple[float, Floats]]) -> Floats:
    """The Q of the least bound, where `solve` gives a bound and its Q for one λ."""

    def value(log_lambda: float) -> float:
        return solve(math.exp(log_lambda))[0]

    start = min(LOG_LAMBDAS, key=value)
    best = minimize_scalar(value, bounds=(start - 0.25, start + 0.25), method="bounded").x
    return solve(math.exp(best))[1]


def _solve(counts: Counts, confidence: float, lam: float) -> tuple[float, Floats]:
    """The least bound for one λ, and the Q that gives it."""
    n = counts.m - counts.sizes
    loss = lam * counts.errors - math.log((1 + math.exp(-lam)) / 2) * counts.abstentions
    # Any weight on a voter without test rows would make the bound 1.
    base = np.where(n > 0, counts.log_priors - loss, -np.inf)
    mu = 0.0
    for _ in range(50):
        logits = base + mu * n
        top = logits.max()
        q_bar = np.exp(logits - top)
        total = q_bar.sum()
        step = (confidence - top - math.log(total)) * total / (q_bar * n).sum()
        mu += step
        if abs(step) < 1e-12 * mu:
            break
    return math.expm1(-mu) / math.expm1(-lam), q_bar * n


def heaviest(weights: Floats, share: float, most: int) -> Indices:
    """Positions, in order, of the fewest weights that hold `share` of the total; at most `most`."""
    ranked = np.argsort(-weights, kind="stable")[:most]
    needed = np.searchsorted(weights[ranked].cumsum(), share * weights.sum()) + 1
    return np.sort(ranked[:needed])
