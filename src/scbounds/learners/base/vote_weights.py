"""Weights that minimise a named bound on the vote, with a limit on any one voter's weight.

Each bound is a smooth function of rates and of the budget (KL(Q-bar ‖ P) + confidence) / (m − d),
whose gradients in Q have closed forms. Exponentiated gradient descent finds a local minimum.
The weights only steer: every Q has a valid bound.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import partial

import numpy as np

from scbounds.bounds import dirichlet
from scbounds.bounds.kl import kl_upper
from scbounds.bounds.registry import BOUNDS
from scbounds.core.counts import Counts, Mistakes, PairCounts, PoolCounts
from scbounds.learners.base.margin_terms import margin_terms, tandem_terms
from scbounds.learners.base.objectives import Terms, objectives
from scbounds.learners.base.selection import TRAINING_DELTA
from scbounds.utils.arrays import Floats

STEPS, CONVERGED = 60, 1e-5
# Voters below this share of the largest weight cost prediction time and gain nothing.
NEGLIGIBLE = 1e-3
# How often the margin bound's concentration and margin are chosen anew for the weights so far.
ROUNDS = 2


def vote_weights(
    mistakes: Mistakes, bound: str, max_weight: float = 1.0, rivals: Iterable[Floats] = ()
) -> Floats:
    """The weights that minimise the named bound, with none above `max_weight`.

    They are never worse than uniform weights or a rival. With T voters the limit is at least 1 / T.
    """
    named = BOUNDS[bound]
    counts = mistakes.counts_for(named)
    uniform = np.full(len(mistakes.log_priors), 1 / len(mistakes.log_priors))
    candidates = [uniform, *rivals]
    if max_weight > uniform[0]:
        if isinstance(counts, PoolCounts):
            candidates += _margin_candidates(counts, max_weight, uniform)
        else:
            candidates += _candidates(counts, bound, max_weight, uniform)
    uppers = [named.function(counts.evidence(q), TRAINING_DELTA).upper for q in candidates]
    # If all bounds are vacuous, this keeps the uniform weights.
    return candidates[int(np.argmin(uppers))]


def _candidates(
    counts: Counts | PairCounts, bound: str, cap: float, uniform: Floats
) -> Iterator[Floats]:
    start = uniform
    for formula, constant, lam, with_single in objectives(bound, counts.m):
        confidence = math.log(constant / TRAINING_DELTA)
        if isinstance(counts, PairCounts):
            terms = (_single_and_pair_terms if with_single else _pair_terms)(counts, confidence)
            found = _descend(formula, terms, start, cap)
            yield found
            # The others are flat where they are vacuous, so they start where the tandem bound ends.
            start = _capped(found + 1e-6 * uniform, cap)
        else:
            yield _descend(formula, _voter_terms(counts, confidence), uniform, cap)
            if lam:
                yield from _committees(counts, lam, 1 / constant, cap)


def _margin_candidates(counts: PoolCounts, cap: float, uniform: Floats) -> Iterator[Floats]:
    wrong = counts.wrong[:, ~counts.pool.inside].astype(float)
    confidence = math.log(dirichlet.constant(wrong.shape[1]) / TRAINING_DELTA)
    # The margin bound has many local minima, and the tandem bound's weights are a second start.
    smooth = _descend(kl_upper, partial(tandem_terms, wrong, confidence), uniform, cap)
    yield smooth
    for q in (uniform, _capped(smooth + 1e-3 * uniform, cap)):
        for _ in range(ROUNDS):
            _, concentration, margin, _ = dirichlet.best_setting(counts.evidence(q), confidence)
            formula = partial(dirichlet.margin_upper, concentration=concentration, margin=margin)
            terms = partial(margin_terms, wrong, concentration, margin, confidence)
            q = _descend(formula, terms, q, cap)
            yield q
            # A descent cannot start from a weight of zero.
            if not q.all():
                break


def _committees(counts: Counts, lam: float, share: float, cap: float) -> Iterator[Floats]:
    """The best voters for this λ, in the three smallest odd numbers that the limit allows."""
    fewest = math.ceil(1 / cap - 1e-9)
    if fewest % 2 == 0:
        fewest += 1
    for size in range(fewest, min(fewest + 4, len(counts.sizes)) + 1, 2):
        nats = lam * counts.errors - counts.log_priors - math.log(size * share * TRAINING_DELTA)
        ranked = np.argsort(nats / np.maximum(counts.m - counts.sizes, 1e-9), kind="stable")
        yield np.bincount(ranked[:size], minlength=len(ranked)) / size


def _voter_terms(counts: Counts, confidence: float) -> Callable[[Floats], Terms]:
    a = 1 / np.maximum(counts.m - counts.sizes, 0.5)
    rates = counts.errors * a

    def terms(q: Floats) -> Terms:
        z = float(q @ a)
        slopes = a * (np.log(q * a / z) - counts.log_priors + confidence)
        return Terms([float(q @ rates), float(q @ slopes)], np.array([rates, slopes]), z)

    return terms


def _pair_terms(pairs: PairCounts, confidence: float) -> Callable[[Floats], Terms]:
    a = 1 / np.maximum(pairs.m - pairs.sizes, 0.5)
    tables = (pairs.joint_errors * a, pairs.disagreements * a, a * np.log(a))

    def terms(q: Floats) -> Terms:
        both, one, entropy = (table @ q for table in tables)
        u, log_ratio = a @ q, np.log(q) - pairs.log_priors
        z = float(q @ u)
        slopes = u * (log_ratio + confidence - math.log(z)) + a @ (q * log_ratio) + entropy
        halves = np.array([both, one, slopes])
        return Terms((halves @ q).tolist(), 2 * halves, 2 * z)

    return terms


def _single_and_pair_terms(pairs: PairCounts, confidence: float) -> Callable[[Floats], Terms]:
    """The joint error, the Gibbs error, the budget of single voters, and that of pairs."""
    errors = pairs.joint_errors.diagonal()
    single = Counts(
        pairs.m, pairs.sizes.diagonal().astype(int), pairs.log_priors, errors, 0 * errors
    )
    of_single, of_pairs = _voter_terms(single, confidence), _pair_terms(pairs, confidence)

    def terms(q: Floats) -> Terms:
        one, two = of_single(q), of_pairs(q)
        gradients = np.array([two.gradients[0], *one.gradients, two.gradients[-1]])
        return Terms([two.values[0], *one.values, two.values[-1]], gradients, two.curvature)

    return terms


def _descend(
    formula: Callable[..., float], terms: Callable[[Floats], Terms], q: Floats, cap: float
) -> Floats:
    """Lower the bound from the weights q, by exponentiated gradient steps."""

    def bound(values: list[float]) -> float:
        *rates, budget = values
        # Rounding and the differences below may leave the simplex.
        return formula(*(rate / max(1.0, sum(rates) + 1e-15) for rate in rates), budget)

    here, step = terms(q), 1.0
    value = bound(here.values)
    for _ in range(STEPS):
        moved = (here.values + 1e-6 * unit for unit in np.eye(len(here.values)))
        slopes = np.array([bound(values.tolist()) - value for values in moved])
        if not slopes[-1] > 0:
            break
        direction = slopes @ here.gradients / (slopes[-1] * here.curvature)
        while True:
            logits = np.log(q) - step * direction
            trial = _capped(np.exp(np.maximum(logits - logits.max(), -60)), cap)
            there = terms(trial)
            gain = value - bound(there.values)
            if gain > 0 or step < 1e-4:
                break
            step /= 2
        if gain > 0:
            q, here, value, step = trial, there, value - gain, min(1.0, 2 * step)
        if gain < CONVERGED * value:
            break
    kept = np.where(q >= NEGLIGIBLE * q.max(), q, 0.0)
    return _capped(kept, cap) if np.count_nonzero(kept) * cap >= 1 else q


def _capped(weights: Floats, cap: float) -> Floats:
    """The multiple of the weights that sums to 1 once it is cut at the cap."""
    ranked = np.sort(weights[weights > 0])[::-1]
    scales = (1 - cap * np.arange(len(ranked))) / ranked[::-1].cumsum()[::-1]
    return np.minimum(weights * scales[np.argmax(scales * ranked <= cap * (1 + 1e-12))], cap)
