"""Each scheme's prior by its formula, the messages that it refuses, and its voters by hand."""

import math
from dataclasses import replace

import numpy as np
import pytest
from msgspec import structs
from scipy.spatial.distance import cdist
from sklearn.svm import SVC

from scbounds.core.scheme import Voter
from scbounds.learners.balls.rule_list import Rule, RuleList
from scbounds.learners.decision_list.scheme import DecisionListScheme
from scbounds.learners.gibbs_scm.scheme import Factor, Product
from scbounds.learners.one_row.scheme import OneRowScheme
from scbounds.learners.pac_bayes_scm.scheme import SoftSCMScheme
from scbounds.learners.perceptron.scheme import PerceptronScheme
from scbounds.learners.rce.scheme import RCEScheme
from scbounds.learners.scm.scheme import SCMScheme
from scbounds.learners.stumps.scheme import THRESHOLDS, StumpScheme
from scbounds.learners.svc.scheme import SVCScheme
from scbounds.learners.threshold_scm.scheme import ThresholdScheme
from scbounds.model_file.schema import typed
from scbounds.plugin import ABSTAIN, ColumnTypes, RandomScheme
from scbounds.utils.randomness import stream
from scbounds.utils.records import plain

AND, OR = "conjunction", "disjunction"
SCM = SCMScheme(("euclidean", "manhattan"), "inverse_square", "uniform")
BALLS, HOLES = (DecisionListScheme("euclidean", holes) for holes in (False, True))
SOFT, RCE, ONE_ROW = SoftSCMScheme("euclidean", 8.0), RCEScheme("euclidean"), OneRowScheme(1.0)
STUMP, COLUMNS = StumpScheme(3), ThresholdScheme(3)
PERCEPTRON, SVM = PerceptronScheme("rbf", 0.5, 0.25, 3, 4, 7), SVCScheme("rbf", 0.5, 2.0)


def zeta(d):
    return 6 / (math.pi * (d + 1)) ** 2


def classes(signs):
    return np.maximum(np.array(signs, np.int64), 0)


def outputs_of(scheme, classifier, X):
    """As the paper has them: −1 or +1, 0 for no answer, and the mean for a random voter."""
    if isinstance(scheme, RandomScheme):
        return classifier.mean_sign(X).tolist()
    return [0 if label == ABSTAIN else 2 * label - 1 for label in classifier.predict(X)]


def subset(size):
    return zeta(size) / math.comb(10, size)


@pytest.mark.parametrize(
    ("scheme", "y", "message", "prior"),
    [
        (SCM, [1, 1, -1], (AND, "manhattan", (0, 1)), subset(3) / 2**2 / 4),
        (SCM, [], (OR, "euclidean", ()), subset(0) / 4),
        (replace(SCM, zeta="geometric"), [1, -1], (OR, "euclidean", (0,)), 1 / 2**3 / 45 / 2 / 4),
        (replace(SCM, zeta="uniform"), [1, -1], (OR, "euclidean", (0,)), 1 / 11 / 45 / 2 / 4),
        (
            replace(SCM, message_prior="borders"),
            [1, 1, 1],
            (AND, "euclidean", (0, 1, 1)),
            subset(3) * zeta(1) / 3 / 4,
        ),
        (BALLS, [1, -1, 1, 1], (((0, 0), (1, 0), (2, 0)), 0), subset(4) / 2**4 / 6),
        (BALLS, [], ((), -1), subset(0) / 2),
        (HOLES, [1, -1, 1], (((0, 1), (0, 1)), 0), subset(3) * zeta(2) / 6**2),
        (HOLES, [1], (((0, 1),), 0), subset(1) * zeta(1) / 2),
        (HOLES, [], ((), 1), subset(0) * zeta(0) / 2),
        (SOFT, [1, -1], (AND, ((0, 2), (3, 8))), subset(2) / 2 * (2 / 8) * (5 / 8)),
        (RCE, [1, -1], (1,), 1 / 90),
        (ONE_ROW, [1], (), 1 / 10),
        (STUMP, [], (2, 72, -1), 1 / (3 * 73 * 2)),
        (PERCEPTRON, [1, -1], (3,), subset(2) / 4),
        (SVM, [1, -1], (), subset(2)),
        (COLUMNS, [], (OR, ((2, "is 1", 1, -1),)), zeta(1) / 2 / 6 / 2),
        (
            COLUMNS,
            [1, 1],
            (AND, ((0, "above", 0, 1), (1, "above or gap", 1, 0), (2, "equals", 0, 0))),
            zeta(3) * 6 / (4 * 8 * 8) / 60**3 / 2,
        ),
    ],
)
def test_the_prior_on_ten_rows_is_its_formula(scheme, y, message, prior):
    assert scheme.log_prior(10, classes(y), message) == pytest.approx(math.log(prior))


UNCOVERED = [
    (SCM, [1], [("other", "euclidean", (0,)), (AND, "chebyshev", (0,)), (OR, "euclidean", ())]),
    (SCM, [1], [(AND, "euclidean", bits) for bits in ((), (2,), (0, 0))]),
    (BALLS, [1], [(((0, 1),), 0), (((1, 0),), 0), (((0, 0), (0, 0)), 0), (((0, 0),), 1)]),
    (HOLES, [1], [(((0, 2),), 0), (((-1, 1),), 0), ((), 0), ((), 2), ((), -2)]),
    (SOFT, [1], [("other", ((0, 1),)), (AND, ())]),
    (SOFT, [1], [(AND, (ends,)) for ends in ((-0.1, 1), (1, 1), (1, 8.1))]),
    (RCE, [1, 1], [(2,), (-1,), ()]),
    (RCE, [1, 1, 1], [(0,)]),
    (ONE_ROW, [1], [(0,)]),
    (ONE_ROW, [1, 1], [()]),
    (STUMP, [], [(3, 0, 1), (0, 73, 1), (0, 0, 0), (0, 0, 2), (0, 0, 1, 0)]),
    (STUMP, [1], [(0, 0, 1)]),
    (PERCEPTRON, [1], [(4,), (-1,), (0, 0)]),
    (SVM, [1], [(0,)]),
    (SVM, [], [()]),
    (COLUMNS, [], [("other", ()), (AND, ((0, "is 1", 0, -1),) * 2), (AND, ((0, "above", 0, -1),))]),
    (COLUMNS, [], [(AND, ((3, "is 1", 0, -1),)), (AND, ((0, "is 1", 2, -1),))]),
    (COLUMNS, [1], [(AND, ((0, test, 0, 0),)) for test in ("is 1", "other")]),
    (COLUMNS, [1], [(AND, ()), (AND, ((1, "above", 0, 0), (0, "above", 0, 0)))]),
]


@pytest.mark.parametrize(("scheme", "y", "messages"), UNCOVERED)
def test_a_message_that_the_prior_has_not_paid_for_is_refused(scheme, y, messages):
    for message in messages:
        with pytest.raises(ValueError, match=r"is not a|does not|one row|two rows|is shorter"):
            scheme.log_prior(10, classes(y), message)


@pytest.mark.parametrize(
    ("scheme", "cells", "y", "message", "outputs"),
    [
        (SCM, [1, 2], [1, 1], (AND, "euclidean", (1, 0)), [1, 1, 1, -1, -1]),
        (SCM, [2, 4], [1, -1], (OR, "euclidean", (0,)), [-1, 1, 1, 1, -1]),
        (BALLS, [1, 3], [1, -1], (((0, 0),), 0), [1, 1, 1, -1, -1]),
        (HOLES, [1, 2], [1, 1], (((0, 1),), 0), [1, 1, 1, -1, -1]),
        (BALLS, [1], [-1], (((0, 0),), 0), [1] * 5),
        (BALLS, [], [], ((), -1), [-1] * 5),
        (SOFT, [0], [1], (AND, ((1, 5),)), [1, 1, 0.5, 0, -0.5]),
        (SOFT, [0, 4], [1, 1], (OR, ((0, 2), (0, 2))), [1, 0, -1, 0, 1]),
        (RCE, [3, 2], [1, -1], (1,), [0, -1, -1, -1, 0]),
        (ONE_ROW, [1], [-1], (), [-1, -1, -1, 1, 1]),
        (STUMP, [], [], (0, THRESHOLDS.index(2), -1), [1, 1, 1, -1, -1]),
        (SVM, [1, 2], [-1, -1], (), [-1] * 5),
        (COLUMNS, [], [], (AND, ((0, "is 1", 0, -1),)), [1, -1, 1, 1, 1]),
        (COLUMNS, [2], [1], (OR, ((0, "above", 1, 0),)), [1, 1, 1, -1, -1]),
        (COLUMNS, [np.nan], [1], (OR, ((0, "above", 0, 0),)), [-1, 1, 1, 1, 1]),
    ],
)
def test_a_voter_on_a_line_and_its_record_give_these_outputs(scheme, cells, y, message, outputs):
    rows, line = np.array(cells, float)[:, None], np.arange(5.0)[:, None]
    voter = scheme.reconstruct(rows, classes(y), message)
    assert outputs_of(scheme, voter, line) == outputs
    stored = typed(plain(voter) | ({"rows": rows} if scheme is BALLS else {}), scheme.stored_as)
    stored.check(ColumnTypes(1), 2)
    assert outputs_of(scheme, stored, line) == outputs


def test_the_grid_of_stumps_has_six_steps_in_each_decade():
    steps = np.outer(10.0 ** np.arange(-2, 4), [1, 1.5, 2, 3, 5, 7]).ravel()
    assert np.allclose(THRESHOLDS, sorted([*-steps, 0, *steps]))


def test_kernel_machines_are_trained_again_on_their_own_rows():
    rng = np.random.default_rng(0)
    X, y, new = (
        rng.normal(size=(20, 2)),
        rng.choice(np.int8([-1, 1]), 20),
        rng.normal(size=(300, 2)),
    )
    expected = SVC(C=2, gamma=0.5).fit(X, y).decision_function(new)
    assert np.allclose(
        SVM.reconstruct(X, classes(y), ()).decision_function(new), expected, atol=1e-5
    )
    on_own, on_new = (np.exp(-0.5 * cdist(rows, X, "sqeuclidean")) + 1 for rows in (X, new))
    updates, keys = np.zeros(20), stream(7, "permutation 2").random(40)[::2]
    for t in [*np.argsort(keys)] * 3:
        if y[t] * (on_own[t] @ updates + 0.25 * updates[t]) <= 0:
            updates[t] += y[t]
    voter = PERCEPTRON.reconstruct_at(X, classes(y), Voter(tuple(range(0, 40, 2)), (2,)))
    assert np.allclose(voter.decision_function(new), on_new @ updates)


def test_a_stored_soft_voter_needs_an_interval_and_a_flag_for_each_centre():
    record = plain(SOFT.reconstruct(np.eye(1), classes([1]), (AND, ((0, 1),))))
    for name in ("intervals", "is_ball"):
        with pytest.raises(ValueError, match=f"^{name} has the wrong shape"):
            typed(record | {name: record[name] * 2}, SOFT.stored_as).check(ColumnTypes(1), 2)


@pytest.mark.parametrize(
    ("centres", "borders", "weights"),
    [
        ([], [], []),
        ([0], [1], [1, 1]),
        ([0], [3], [1]),
        ([1], [-1], [1]),
        ([1], [1], [1]),
        ([0, 0], [1, 1], [1, 1]),
        ([1, 0], [0, 1], [1, 1]),
        ([0], [1], [0]),
        ([0], [1], [np.inf]),
    ],
)
def test_a_factor_lists_only_pairs_that_the_prior_covers(centres, borders, weights):
    with pytest.raises(ValueError, match="distinct pairs of the 3 rows"):
        Factor(np.array(centres), np.array(borders), np.array(weights)).codes(3)


@pytest.mark.parametrize("weights", [np.array([4, 4, 5e-324]), np.float16([3, 3, 6e-8])])
def test_a_share_that_underflows_leaves_the_kl_of_the_others(weights):
    factor = Factor(np.array([0, 0, 0]), np.array([1, 2, 3]), weights)
    kl = Product("conjunction", "euclidean", (factor,)).kl(100)
    assert kl == pytest.approx(np.log(100 * 99 / 2), abs=1e-6)


def test_a_rule_lists_score_is_the_distance_to_a_change_of_label():
    rules = [Rule(0, 1, 2.0, True, 1), Rule(0, 1, 5.0, False, 1)]
    voter, X = RuleList(np.zeros((2, 1)), rules, -1, "euclidean"), np.arange(8.0)[:, None]
    assert voter.predict(X).tolist() == [1, 1, 0, 0, 0, 0, 1, 1]
    assert voter.decision_function(X).tolist() == [2, 1, 0, -1, -1, 0, 1, 2]
    assert structs.replace(voter, rules=[]).decision_function(X).tolist() == [-1] * 8
