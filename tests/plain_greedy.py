"""The greedy SCM and decision list written plainly, one run at a time, as a reference."""

import math
from functools import cache

import numpy as np
from support import rebuilt_outputs

from scbounds.bounds.binomial import binomial_tail_inverse
from scbounds.learners.balls.greedy import Run, Step
from scbounds.utils.distance import distances

tail_bound = cache(binomial_tail_inverse)


def plain_steps(search, X, weights, metric, penalties):
    """Try every output, centre and radius for each rule. The first of the best wins."""
    rows = search.space.rows
    d, y, weights = (
        distances(X[rows], X[rows], metric),
        search.y[rows],
        search.space.weights(weights),
    )
    in_bag = weights > 0
    remaining, in_set, steps = in_bag.copy(), np.zeros(len(y), bool), []
    while len(steps) < search.max_rules:
        best, choice = 0, None
        for output, penalty in penalties.items():
            wrong = remaining & (y != output)
            for c in range(search.space.centres):
                if search.scheme.name == "scm":
                    allowed = remaining[c] or (in_bag[c] and y[c] == output)
                else:
                    allowed = remaining[c] and (search.scheme.holes or y[c] == output)
                if not (allowed and wrong.any()):
                    continue
                # The rule fires below a radius: inside for one kind of centre, else outside.
                depth = d[c] if y[c] == output else -d[c]
                radii = np.unique(depth[wrong])
                fires = remaining & (depth < radii[:, None])
                lost = (fires & wrong) @ weights
                utilities = (fires & ~wrong) @ weights - np.where(lost > 0, penalty, 0) * lost
                utilities[(fires & wrong & in_set).any(axis=1)] = 0  # Condition 3.
                j = utilities.argmax()
                if utilities[j] > best:
                    borders = np.flatnonzero(wrong & (depth == radii[j]))
                    # A row that is paid for goes first, except under an infinite penalty.
                    paid = [t for t in borders if in_set[t] or t == c or penalty == math.inf]
                    best, choice = utilities[j], (c, (paid or borders)[0], output, fires[j])
        if choice is None:
            break
        c, border, output, fired = choice
        steps.append(Step(int(rows[c]), int(rows[border]), output))
        remaining &= ~fired
        in_set[[c, border]] = True
    return steps


def plain_runs(search, X, weights):
    for metric in search.space.tables:
        for settings in search.settings:
            for default, penalties in settings:
                if search.scheme.name == "decision_list":
                    default = 1 if weights @ search.y > 0 else -1
                steps = plain_steps(search, X, weights, metric, penalties)
                yield Run(0, default, penalties, metric, steps, fired_at=None)


def plain_choice(search, X, runs, weights, by_bound):
    """The prefix of least tail bound or weighted error, as its rebuilt voter has them."""
    y, candidates = search.y, []
    for run in runs:
        for rules in range(len(run.steps) + 1) if search.prune else [len(run.steps)]:
            voter = search.voter(run, rules)
            score = int(weights @ (rebuilt_outputs(search.scheme, voter, X, y) != y))
            if by_bound:
                n = len(y) - len(voter.rows)
                log_prior = search.scheme.log_prior(len(y), y[list(voter.rows)] > 0, voter.message)
                score = tail_bound(n, min(score, n), log_prior + math.log(0.05))
            candidates.append((score, rules, voter))
    return min(candidates, key=lambda candidate: candidate[:2])[2]
