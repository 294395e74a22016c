"""Fit one product at a time, by updating each factor to q ∝ exp(−λ·errors).

After each sweep, λ = ln(u(1 − e) / (e(1 − u))), from the empirical risk e and the bound u. A
product of s rules starts from the best of the greedy SCMs and the product of s − 1. Each factor is
then cut to its heaviest pairs.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from scbounds.bounds.kl import kl_upper
from scbounds.learners.balls.greedy import Step
from scbounds.learners.balls.neighbours import Neighbours
from scbounds.learners.gibbs_scm.scheme import Factor, marginals, order_credit
from scbounds.learners.gibbs_scm.search_loops import (
    dense_marginals,
    exponents,
    normalise,
    pair_errors,
)
from scbounds.plugin import TRAINING_DELTA, Flags, Floats, heaviest

# Every start gets a few sweeps, and the best one goes on until the bound stops falling.
TRIAL_SWEEPS, MAX_SWEEPS, TOLERANCE = 3, 20, 1e-4
# A factor is stored as its heaviest pairs. Dropping 1% of its mass costs about 0.01 nats.
KEPT_SHARE, MOST_PAIRS, RESOLUTION = 0.99, 20_000, 1e6


class State(NamedTuple):
    """Each factor's A and B, which is all that the other factors' updates need."""

    marginals: list[tuple[Floats, Floats]]
    lam: float = 1.0
    bound: float = math.inf


@dataclass
class ProductSearch:
    """The products of one type and metric."""

    X: Floats
    positive: Flags
    metric: str
    table: Neighbours
    # Tables of all pairs, used again by each sweep: fresh ones cost more than filling them.
    _scratch: list[Floats] = field(default_factory=list)

    def factors(self, greedy: Sequence[list[Step]], max_rules: int) -> Iterator[tuple[Factor, ...]]:
        """For each number of rules from 0, the best product found."""
        yield ()
        m = len(self.positive)
        best = State([])
        for rules in range(1, min(max_rules, (m - 1) // 2) + 1):
            # Start from the last product with a rule that keeps every row, or from a greedy SCM.
            starts = [State([*best.marginals, (np.ones(m), np.ones(m))], best.lam)]
            prefixes = {tuple(steps[:rules]) for steps in greedy if len(steps) >= rules > 1}
            starts += [State([self._point(s) for s in steps]) for steps in sorted(prefixes)]
            tried = (self._descend(start, TRIAL_SWEEPS) for start in starts)
            best = self._descend(min(tried, key=lambda state: state.bound), MAX_SWEEPS)
            factors: list[Factor] = []
            self._sweep(best, factors)
            yield tuple(factors)

    def _descend(self, state: State, sweeps: int) -> State:
        for _ in range(sweeps):
            before, state = state.bound, self._sweep(state)
            if before - state.bound < TOLERANCE:
                break
        return state

    def _sweep(self, state: State, factors: list[Factor] | None = None) -> State:
        """Update each factor once, and append it to `factors` if that is given."""
        m, current, lam = len(self.positive), list(state.marginals), state.lam
        self._scratch += [np.empty((m, m)) for _ in range(len(self._scratch), len(current) + 2)]
        exponent, q, *roots = self._scratch[: len(current) + 2]
        kl, errors = 0.0, 0.0
        # Last first, so that a new rule is fitted before the others make room for it.
        for r, root in zip(reversed(range(len(current))), roots, strict=True):
            kept, outside = np.ones((2, m))
            for a, b in current[:r] + current[r + 1 :]:
                kept, outside = kept * a, outside * b
            least = pair_errors(self.table, self.positive, kept, outside, exponent).min()
            exponents(exponent, least, lam)
            total = np.exp(exponent, out=q).sum()
            normalise(q, total, exponent, root)
            mean_excess = -exponent.sum()
            kl += math.log(m * (m - 1) / total) - mean_excess
            errors = least + mean_excess / lam
            current[r] = dense_marginals(self.table, self.positive, q)
            if factors is not None:
                factors.append(self._sparse(q))
        overlap = np.empty((len(roots), len(roots)))
        for r, t in combinations_with_replacement(range(len(roots)), 2):
            overlap[r, t] = overlap[t, r] = np.einsum("i,i", roots[r].ravel(), roots[t].ravel())
        kl -= order_credit(overlap)
        n = m - 2 * len(current)
        e = min(max(errors / n, 1e-4), 0.99)
        u = min(kl_upper(e, (max(kl, 0) + math.log((m + 1) / TRAINING_DELTA)) / n), 0.9999)
        return State(current, math.log(u * (1 - e) / (e * (1 - u))), u)

    def _point(self, step: Step) -> tuple[Floats, Floats]:
        # A pair needs two rows, so a ball of radius 0 borrows its centre's nearest other row.
        others = self.table.order[step.centre][self.table.order[step.centre] != step.centre]
        border = step.border if step.border != step.centre else int(others[0])
        factor = Factor(np.array([step.centre]), np.array([border]), np.ones(1, np.int64))
        return marginals(factor, self.X, self.positive, self.metric)

    def _sparse(self, q: Floats) -> Factor:
        flat = q.ravel()
        likely = np.flatnonzero(flat > flat.max() / RESOLUTION)
        kept = likely[heaviest(flat[likely], KEPT_SHARE, MOST_PAIRS)]
        centres, borders = kept // len(q), self.table.order.ravel()[kept].astype(np.int64)
        order = np.lexsort((borders, centres))
        # Whole numbers are short to store, and the same on every machine.
        weights = np.round(flat[kept] * (RESOLUTION / flat.max())).astype(np.int64)
        return Factor(centres[order], borders[order], weights[order])
