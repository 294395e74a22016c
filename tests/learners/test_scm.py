import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from support import disc, rebuilt_outputs, tiny_samples

from scbounds import SetCoveringMachine, certify
from scbounds.bounds.binomial import binomial_tail_inverse
from scbounds.learners.scm.scheme import TYPES
from scbounds.plugin import search_of, tail_scores
from scbounds.utils.distance import METRICS


def kept_by(d, positive, centre, border):
    radius = d[centre, border]
    return d[centre] <= radius if positive[centre] else d[centre] >= radius


def brute_force_utilities(d, positive, weights, penalty, rules):
    """The utility of every (centre, border) that Conditions 1 to 3 allow after `rules`."""
    m = len(positive)
    remaining = np.all([np.ones(m, bool), *(kept_by(d, positive, *r) for r in rules)], axis=0)
    utilities = {}
    for c in np.flatnonzero(weights):
        for b in np.flatnonzero(weights * positive):
            if any(d[c, earlier] == 0 for earlier, _ in rules):
                continue
            kept = kept_by(d, positive, c, b)
            rows = [t for rule in [*rules, (c, b)] for t in rule]
            if (
                not np.array_equal((remaining & kept)[rows], positive[rows])
                or kept[c] != positive[c]
            ):
                continue
            dropped = weights * (remaining & ~kept)
            lost = dropped[positive].sum()
            utilities[c, b] = dropped[~positive].sum() - (penalty * lost if lost else 0)
    return utilities


@settings(max_examples=150)
@given(
    sample=tiny_samples(),
    metric=st.sampled_from(METRICS),
    penalty=st.sampled_from([0.5, 1, 3, math.inf, "auto"]),
    members=st.sampled_from([1, 9]),
    seed=st.integers(0, 99),
)
def test_each_greedy_step_is_the_best_that_brute_force_finds(
    sample, metric, penalty, members, seed
):
    X, y = sample
    d = cdist(X, X, metric.replace("manhattan", "cityblock"))
    weights = np.random.default_rng(seed).integers(0, 4, (members, len(y))).astype(float)
    weights[0] = 1
    search = search_of(SetCoveringMachine(metric=metric, penalty=penalty, max_rules=99), X, y)
    for run in search.runs(weights):
        (p,), positive = run.penalties.values(), y == run.default
        rules = [step[:2] for step in run.steps]
        for step in range(len(rules) + 1):
            utilities = brute_force_utilities(d, positive, weights[run.member], p, rules[:step])
            best = max(utilities.values(), default=0)
            if step == len(rules):
                assert best <= 0
            else:
                assert utilities[rules[step]] == best > 0


@settings(max_examples=100)
@given(sample=tiny_samples(), metric=st.sampled_from(METRICS))
def test_every_prefix_is_rebuilt_from_its_rows_and_bits(sample, metric):
    X, y = sample
    search = search_of(SetCoveringMachine(metric=metric), X, y)
    for run in search.runs(np.ones((1, len(y)))):
        for rules in range(len(run.steps) + 1):
            voter, sign = search.voter(run, rules), run.default
            outputs = rebuilt_outputs(search.scheme, voter, X, y)
            assert np.array_equal(
                outputs, np.where((run.fired_at > 0) & (run.fired_at <= rules), -sign, sign)
            )
            assert np.array_equal(outputs[list(voter.rows)], y[list(voter.rows)])


def test_runs_side_by_side_equal_runs_alone():
    X, y = disc(80, noise=0.2)
    counts = np.random.default_rng(0).poisson(1, (40, 80)).astype(float)
    search = search_of(SetCoveringMachine(), X, y)
    assert search.members(counts) == [search.members(bag[None])[0] for bag in counts]


def test_a_ball_keeps_its_border_and_a_hole_does_too():
    model = SetCoveringMachine(model_type="conjunction", prune=False)
    ball = model.fit([[0], [2], [-2], [3], [-3]], [1, 1, 1, 0, 0])
    assert ball.predict([[2], [-2], [2.001]]).tolist() == [1, 1, 0]
    hole = model.fit([[0], [2], [-2], [1], [-1]], [0, 1, 1, 0, 0])
    assert hole.predict([[2], [-2], [1.999]]).tolist() == [1, 1, 0]


@pytest.mark.parametrize(("model_type", "label"), [("conjunction", "b"), ("disjunction", "a")])
def test_without_a_useful_feature_the_voter_is_constant(model_type, label):
    X, y = [[1], [1]], ["a", "b"]
    model = SetCoveringMachine(model_type=model_type).fit(X, y)
    assert model.predict([[1], [9]]).tolist() == [label, label]
    assert certify(model, X, y).kl == pytest.approx(math.log(2 * math.pi**2 / 6))


def test_a_disjunction_is_a_conjunction_with_the_classes_swapped():
    X, y = disc()
    conjunction = SetCoveringMachine(model_type="conjunction", prune=False).fit(X, y)
    disjunction = SetCoveringMachine(model_type="disjunction", prune=False).fit(X, -y)
    probes = disc(500, seed=1)[0]
    assert np.array_equal(conjunction.predict(probes), -disjunction.predict(probes))


def test_an_infinite_penalty_keeps_every_positive():
    X, y = disc(noise=0.2)
    model = SetCoveringMachine(model_type="conjunction", penalty=math.inf, prune=False).fit(X, y)
    assert (model.predict(X[y > 0]) == 1).all()
    assert (model.predict(X[y < 0]) == -1).any()


def test_auto_and_prune_keep_the_smallest_tail_bound():
    X, y = disc(noise=0.1)
    fixed = [
        SetCoveringMachine(model_type=model_type, penalty=p, max_rules=rules, prune=False)
        for model_type in TYPES
        for p in (0.5, 1, 2, 4, math.inf)
        for rules in range(11)
    ]
    best = min(certify(model.fit(X, y), X, y).upper for model in fixed)
    assert certify(SetCoveringMachine().fit(X, y), X, y).upper == pytest.approx(best)


def test_ranking_scores_are_the_tail_bound_even_where_scipy_underflows():
    n, k, log_priors = np.array([[300, 5000, 9], [12, 400, 9], [-20, -900, -1]])
    expected = [
        binomial_tail_inverse(*case) for case in zip(n, k, log_priors + math.log(0.05), strict=True)
    ]
    assert tail_scores(n, k, log_priors) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(
    "options",
    [
        {"model_type": "and"},
        {"penalty": 0},
        {"penalty": math.nan},
        {"penalty": "2"},
        {"max_rules": -1},
        {"max_rules": 2.5},
        {"prune": "no"},
        {"metric": "cosine"},
        {"metric": []},
        {"message_prior": "bits"},
        {"zeta": None},
        {"metric": ["euclidean", "cosine"]},
    ],
)
def test_a_bad_option_is_named(options):
    with pytest.raises(ValueError, match=f"{next(iter(options))} must be"):
        SetCoveringMachine(**options).fit(*disc(10))


@pytest.mark.parametrize(
    ("options", "prior"),
    [
        ({}, 6 / (3 * math.pi) ** 2 / 4),
        ({"message_prior": "borders"}, 6 / (3 * math.pi) ** 2 * 6 / (2 * math.pi) ** 2 / 2),
        ({"zeta": "geometric"}, 1 / 8 / 4),
        ({"zeta": "uniform"}, 1 / 6 / 4),
    ],
)
def test_the_prior_of_one_ball(options, prior):
    X, y = [[0], [2], [-2], [3], [-3]], [1, 1, 1, 0, 0]
    model = SetCoveringMachine(model_type="conjunction", prune=False, **options).fit(X, y)
    assert certify(model, X, y).kl == pytest.approx(-math.log(prior / math.comb(5, 2) / 2))


def test_the_rules_are_described_with_their_rows():
    X = pd.DataFrame({"age": [9, 50, 52, 48, 53, 47], "dose": [1] * 6})
    model = SetCoveringMachine(model_type="conjunction", prune=False).fit(X, list("abbbaa"))
    assert model.describe().splitlines() == [
        "With euclidean distance:",
        "  if the distance to row 1 is above 2 (that of row 2), predict 'a'",
        "  else predict 'b'",
        "where",
        "  row 1: age=50, dose=1",
        "  row 2: age=52, dose=1",
    ]
    assert model.set_params(max_rules=0).fit(X, list("abbbaa")).describe() == "Always predict 'b'."
