import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from support import disc, rebuilt_outputs, tiny_samples

from scbounds import DecisionListMachine, certify
from scbounds.bounds.combinatorics import log_subset_prior
from scbounds.learners.decision_list.scheme import DecisionListScheme
from scbounds.plugin import search_of

FEATURES = st.sampled_from(["balls", "balls_and_holes"])


def fires(d, y, centre, border):
    radius = d[centre, border]
    return d[centre] > radius if y[centre] == y[border] else d[centre] < radius


def brute_force_utilities(d, y, weights, penalties, holes, rules):
    remaining = ~np.any([np.zeros(len(y), bool), *(fires(d, y, *r) for r in rules)], axis=0)
    earlier = [t for rule in rules for t in rule if remaining[t]]
    utilities = {}
    for c in np.flatnonzero(remaining * weights):
        for b in np.flatnonzero(remaining * weights):
            fired, output = remaining & fires(d, y, c, b), -y[b]
            if (holes or y[c] != y[b]) and not any(fired[t] and y[t] != output for t in earlier):
                wrong = weights[fired & (y != output)].sum()
                loss = penalties[output] * wrong if wrong else 0
                utilities[c, b] = weights[fired & (y == output)].sum() - loss
    return utilities


@settings(max_examples=100)
@given(tiny_samples(max_rows=10), FEATURES, st.sampled_from([1, (0.5, math.inf), (3, "auto")]))
def test_each_greedy_step_is_the_best_that_brute_force_finds(sample, features, penalty):
    X, y = sample
    d, weights = cdist(X, X), np.array([np.ones(len(y)), np.arange(len(y)) % 3])
    search = search_of(DecisionListMachine(features=features, penalty=penalty, max_rules=99), X, y)
    for run in search.runs(weights):
        rules = [step[:2] for step in run.steps]
        for step in range(len(rules) + 1):
            utilities = brute_force_utilities(
                d, y, weights[run.member], run.penalties, search.scheme.holes, rules[:step]
            )
            best = max(utilities.values(), default=0)
            assert best <= 0 if step == len(rules) else utilities[rules[step]] == best > 0


@settings(max_examples=100)
@given(tiny_samples(max_rows=16), FEATURES)
def test_every_prefix_is_rebuilt_without_naming_its_borders(sample, features):
    X, y = sample
    d, weights = cdist(X, X), np.arange(len(y)) % 3 + 0.0
    search = search_of(DecisionListMachine(features=features, penalty=(1, "auto")), X, y)
    for run in search.runs(weights[None]):
        for rules in range(len(run.steps) + 1):
            steps = run.steps[:rules]
            expected = np.full(len(y), -steps[-1].output if steps else run.default)
            for centre, border, output in reversed(steps):
                expected[fires(d, y, centre, border)] = output
            voter = search.voter(run, rules)
            assert np.array_equal(rebuilt_outputs(search.scheme, voter, X, y), expected)
            assert search.errors(run, weights)[rules] == weights[expected != y].sum()
            assert search.scheme.log_prior(len(y), y[list(voter.rows)], voter.message) < 0


def test_lists_with_holes_of_every_length_share_one_unit_of_prior():
    scheme = DecisionListScheme("euclidean", holes=True)
    counts = [math.log(2), *(rules * math.log(2 * 3) for rules in range(1, 5000))]
    logs = [count + scheme.log_prior_of_counts(9, 3, r) for r, count in enumerate(counts)]
    assert 0.999 < sum(math.exp(log - log_subset_prior(9, 3)) for log in logs) <= 1


@pytest.mark.parametrize(("penalty", "spared"), [((math.inf, 0.1), -1), ((0.1, math.inf), 1)])
def test_each_penalty_protects_its_own_class(penalty, spared):
    X, y = disc(noise=0.2)
    (run,) = search_of(DecisionListMachine(penalty=penalty), X, y).runs(np.ones((1, len(y))))
    outputs = np.array([0, *(step.output for step in run.steps)])[run.fired_at]
    assert set(y[outputs == -y]) == {-spared}


def test_with_no_rule_the_larger_class_is_a_paid_bit():
    X, y = [[0]] * 3, ["a", "a", "b"]
    model = DecisionListMachine().fit(X, y)
    assert model.describe() == "Always predict 'a'."
    assert certify(model, X, y).kl == pytest.approx(math.log(2 * math.pi**2 / 6))
