"""One factor's update in O(m²), compiled. The tables are indexed by centre and sorted position."""

import math

import numpy as np
from numpy.typing import NDArray

from scbounds.learners.balls.neighbours import Neighbours
from scbounds.plugin import Flags, Floats, compiled


def pair_errors(
    table: Neighbours, positive: Flags, kept: Floats, outside: Floats, out: Floats
) -> Floats:
    """The expected errors if this factor were each single pair, given the others' ΠA and ΠB."""
    # A row outside the pair costs `base`, plus `change` if the pair keeps it.
    base, change = np.where(positive, outside, 0.0), np.where(positive, -kept, kept)
    _pair_errors(*table, positive, base, change, out)
    return out


def dense_marginals(table: Neighbours, positive: Flags, q: Floats) -> tuple[Floats, Floats]:
    """A(t) and B(t) of a factor that is held as a full table."""
    kept, outside = np.zeros(len(q)), np.ones(len(q))
    _marginals(*table, positive, q, kept, outside)
    return kept, outside


@compiled
def exponents(costs: Floats, least: float, lam: float) -> None:
    """Turn each cost into −λ times its excess over the least."""
    for c in range(len(costs)):
        for position in range(costs.shape[1]):
            excess = lam * (costs[c, position] - least)
            # The cap keeps exp away from slow subnormal numbers, and from the diagonal's ∞.
            costs[c, position] = -excess if excess < 100 else -100.0


@compiled
def normalise(q: Floats, total: float, exponent: Floats, root: Floats) -> None:
    """In one pass: divide q by its total, weigh the exponents by it, and take its root."""
    for c in range(len(q)):
        for position in range(q.shape[1]):
            share = q[c, position] / total
            q[c, position], root[c, position] = share, math.sqrt(share)
            exponent[c, position] *= share


@compiled
def _pair_errors(
    order: NDArray[np.uint16],
    starts: Flags,
    positive: Flags,
    base: Floats,
    change: Floats,
    errors: Floats,
) -> None:
    m, total_base, total_change = len(positive), 0.0, 0.0
    for t in range(m):
        total_base, total_change = total_base + base[t], total_change + change[t]
    for c in range(m):
        is_ball, rest, own = positive[c], total_base - base[c], change[c]
        nearer = group = cost = 0.0
        for position in range(m):
            b = order[c, position]
            if starts[c, position]:
                nearer, group = nearer + group, change[b]
                last = position + 1
                while not starts[c, np.uint64(last)]:
                    last, group = last + 1, group + change[order[c, np.uint64(last)]]
                cost = rest + (nearer + group if is_ball else total_change - nearer)
                if is_ball or position == 0:
                    cost -= own
            errors[c, position] = np.inf if b == c else cost - base[b] - change[b]


@compiled
def _marginals(
    order: NDArray[np.uint16],
    starts: Flags,
    positive: Flags,
    q: Floats,
    kept: Floats,
    outside: Floats,
) -> None:
    m = len(positive)
    for c in range(m):
        is_ball, total = positive[c], 0.0
        for position in range(m):
            total += q[c, position]
        outside[c] -= total
        if total <= 1e-9:
            continue
        nearer = group = keeps = 0.0
        for position in range(m):
            t, share = order[c, position], q[c, position]
            if starts[c, position]:
                nearer, group = nearer + group, share
                last = position + 1
                while not starts[c, np.uint64(last)]:
                    last, group = last + 1, group + q[c, np.uint64(last)]
                keeps = total - nearer if is_ball else nearer + group
            if t != c:
                kept[t] += keeps - share
                outside[t] -= share
