import math

import numpy as np
import pytest
from plain_greedy import plain_choice, plain_runs
from support import disc

from scbounds import DecisionListMachine, SetCoveringMachine
from scbounds.learners.balls.greedy_screen import Screen, integer_width
from scbounds.learners.balls.neighbours import sort_neighbours
from scbounds.plugin import least_tail_scores, search_of, tail_scores
from scbounds.utils.distance import METRICS, distances
from scbounds.utils.threads import alone

M = 50
LEARNERS = {
    "scm": SetCoveringMachine(max_rules=4),
    "unpruned": SetCoveringMachine(penalty=math.inf, prune=False, metric=list(METRICS[1:])),
    "balls": DecisionListMachine(penalty=(1, "auto"), max_rules=3),
    "holes": DecisionListMachine(features="balls_and_holes", penalty=(0.75, 3), prune=False),
}


def sample(kind):
    X, y = disc(M, noise=0.1)
    # A coarse grid has duplicates and contradictions. Tenths give distances a last bit apart.
    return {"distinct": X, "ties": np.round(2 * X), "near ties": np.round(X, 1)}[kind], y


every_sample = pytest.mark.parametrize("kind", ["distinct", "ties", "near ties"])
every_greedy = pytest.mark.parametrize("learner", LEARNERS.values(), ids=LEARNERS)


@every_sample
@every_greedy
def test_bagged_voters_are_those_of_the_plain_reference(kind, learner):
    X, y = sample(kind)
    counts = np.random.default_rng(0).multinomial(M, np.ones(M) / M, 40).astype(float)
    search = search_of(learner, X, y)
    runs, members = list(search.runs(counts)), search.members(counts)
    # The first and the last are in different groups of lanes.
    for member in (0, 39):
        expected = list(plain_runs(search, X, counts[member]))
        assert [r.steps for r in runs if r.member == member] == [r.steps for r in expected]
        assert members[member] == {plain_choice(search, X, expected, counts[member], True): 1.0}


@every_sample
@every_greedy
def test_boosted_voters_are_those_of_the_plain_reference(kind, learner):
    X, y = sample(kind)
    weights = np.ceil(np.random.default_rng(0).dirichlet(np.full(M, 0.2)) * 2**32)
    search = search_of(learner, X, y)
    expected = list(plain_runs(search, X, weights))
    assert [run.steps for run in search.runs(weights[None])] == [run.steps for run in expected]
    assert search.weak_voter(weights) == plain_choice(search, X, expected, weights, False)


@every_sample
def test_a_search_within_a_budget_is_that_of_the_plain_reference(kind):
    X, y = sample(kind)
    search = search_of(SetCoveringMachine(memory_mb=0.001), X, y)
    assert search.space.centres < len(search.space.rows) < M
    expected = [run.steps for run in plain_runs(search, X, np.ones(M))]
    assert [run.steps for run in search.runs(np.ones((1, M)))] == expected


@pytest.mark.parametrize("width", [16, 32, 64])
@pytest.mark.parametrize("penalty", [1e-9, 0.3, 0.5, 1e300, math.inf])
def test_a_ceiling_is_never_too_low_and_is_close(width, penalty):
    X, y = sample("ties")
    # As heavy as 16 bits allow.
    weights = np.random.default_rng(0).multinomial(2**14 - 1, np.ones(M) / M, 35).astype(float)
    assert integer_width(weights) == 16
    gains, table = weights * np.where(y > 0, -penalty, 1), sort_neighbours(X, "euclidean")
    ceilings = np.empty((35, M))
    Screen(table, width, alone).fill(ceilings, y > 0, gains, weights > 0, np.arange(35))
    for c, depth in enumerate(distances(X, X, "euclidean") * -y[:, None]):
        sums = np.max([gains[:, depth < radius].sum(axis=1) for radius in set(depth)], axis=0)
        assert (sums <= ceilings[:, c]).all()
        assert (ceilings[:, c] <= sums + M / 2).all()


@every_sample
@pytest.mark.parametrize("metric", METRICS)
def test_neighbours_are_in_stable_order(kind, metric):
    X = sample(kind)[0]
    d = distances(X, X, metric)
    table = sort_neighbours(X, metric)
    assert np.array_equal(table.order, d.argsort(axis=1, kind="stable"))
    assert np.array_equal(table.starts, np.diff(np.sort(d), prepend=-1, append=np.inf) > 0)


@pytest.mark.parametrize("m", [12, 300, 100_000])
def test_skipping_scores_keeps_the_least_of_each_group(m):
    rng = np.random.default_rng(0)
    groups, sizes = np.arange(600) % 30, rng.integers(0, 13, 600)
    k = rng.binomial(m, groups / 30)
    log_priors = -1 - sizes * math.log(m) * rng.uniform(0.9, 1, 600)
    scores = least_tail_scores(groups, m - sizes, k, log_priors).reshape(-1, 30)
    expected = tail_scores(m - sizes, k, log_priors).reshape(-1, 30)
    assert np.array_equal(scores == scores.min(axis=0), expected == expected.min(axis=0))
    assert np.isinf(scores).any()
