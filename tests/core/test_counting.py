"""Counts, comparisons of stored voters, and checks on new rows, on cases made by hand."""

import math
from dataclasses import replace

import numpy as np
import pytest

from scbounds.bounds.columns import read_weights
from scbounds.bounds.pairs import PairEvidence
from scbounds.core.counts import ExpectedCounts
from scbounds.core.posterior import merged_weights, summing_to_one
from scbounds.guarantees.delta import joint_delta
from scbounds.guarantees.guarantee import Guarantee
from scbounds.learners.balls.rule_list import Rule, RuleList
from scbounds.learners.gibbs_scm.scheme import Factor, Product
from scbounds.study.config.own_tables import mistakes
from scbounds.utils.errors import ModelFileError


def test_pairs_are_counted_on_the_rows_outside_both_across_blocks(monkeypatch):
    monkeypatch.setattr(mistakes, "BLOCK", 7)
    outside, wrong = np.random.default_rng(0).random((2, 3, 30)) < 0.7
    pairs = mistakes.Mistakes(outside, wrong, np.zeros(3)).pairs()
    for i, j in np.ndindex(3, 3):
        tested = outside[i] & outside[j]
        assert pairs.sizes[i, j] == (~tested).sum()
        assert pairs.joint_errors[i, j] == (wrong[i] & wrong[j])[tested].sum()
        assert pairs.disagreements[i, j] == (wrong[i] != wrong[j])[tested].sum()
    mistakes.check_paired(5000)
    with pytest.raises(ValueError, match="at most 5,000 voters"):
        mistakes.check_paired(5001)


def test_entries_that_may_share_voters_become_their_weighted_mean():
    sizes, groups = np.array([2, 2, 5, 1]), np.array([0, 0, 1, 2])
    priors, errors = np.array([-4.0, -7, -9, -1]), np.array([3.0, 6, 1, 2])
    counts = ExpectedCounts(20, sizes, priors, errors, 0 * errors, groups, errors - 1)
    found = counts.evidence(np.array([0.25, 0.5, 0, 0.25]))
    columns = [found.weights, found.sizes, found.log_priors, found.errors, found.least_errors]
    assert np.allclose(columns, [[0.75, 0.25], [2, 1], [-6, -1], [5, 2], [4, 1]])


def test_weights_are_merged_and_must_be_a_distribution():
    assert merged_weights([("a", 0.25), ("b", 0), ("a", 0.5)]) == {"a": 0.75}
    assert summing_to_one([0.5, 0.5 + 1e-13]) == (0.5, 0.5 + 1e-13)
    assert math.fsum(summing_to_one([0.5, 0.5 + 1e-11])) == pytest.approx(1, abs=1e-15, rel=0)
    for weight in (-1e-9, math.inf, math.nan):
        with pytest.raises(ValueError, match="finite and non-negative"):
            merged_weights([("a", 1), ("b", weight)])
    for weights in ([0, 1], [0.5, 0.5 - 1e-11], [1]):
        with pytest.raises(ValueError, match=r"no weight|not to 1|wrong shape"):
            read_weights(Fields({"weights": weights}), 2)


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


@pytest.mark.filterwarnings("ignore:overflow")
def test_a_pair_whose_prior_overflows_does_not_cancel_the_kl():
    none = np.zeros((2, 2))
    counts = {"sizes": none, "joint_errors": none, "disagreements": none}
    assert PairEvidence(m=9, weights=[1, 1e-200], log_priors=[-50, -1e308], **counts).kl >= 100


@pytest.mark.parametrize(
    ("name", "stored", "fragile"),
    [
        *((name, [1 + 4e-5, 2 - 4e-5], None) for name in ("coefficients", "intercepts", "weights")),
        ("values", [1 + 4e-5, 2], None),
        ("values", [1 + 6e-5, 2 - 6e-5], True),
        ("values", [[1, 2]], True),
        ("thresholds", [1, 2], None),
        ("thresholds", [1 + 1e-15, 2], True),
        ("rows", [1 + 1e-13, 2], None),
        ("rows", [1 + 1e-11, 2], False),
    ],
)
def test_a_stored_voter_may_differ_from_the_rebuilt_one_by_rounding_alone(name, stored, fragile):
    def differences(before, now):
        found = subsets._compare("v", {"model": {"part": before}}, {"model": {"part": now}})
        return [(each.where, each.fragile) for each in found]

    expected = [] if fragile is None else [(f"v.model.part.{name}", fragile)]
    assert differences({name: stored}, {name: [1, 2]}) == expected
    assert differences({name: stored}, {}) == [("v.model.part", True)]


def test_a_constant_voter_ranks_the_classes_that_it_never_saw_last():
    voter, X = SubsetVoter(np.arange(2), np.array([1]), None), np.zeros((1, 4))
    assert voter.shares(X, 3).tolist() == voter.scores(X, 3).tolist() == [[0, 1, 0]]
    assert voter.scores(X, 2).tolist() == [1]


def test_voters_take_the_estimators_in_turn_and_then_the_next_size():
    family = EstimatorFamily(50, 0, 2, ("a", "b"), (10, 20), 5, np.arange(2), True)
    turns = [(0, 10), (1, 10), (0, 20), (1, 20), (0, 10)]
    assert family.draws == [(*turn, -math.log(5)) for turn in turns]
    assert family.cut_margin(-3) == pytest.approx(4e-5)


def test_a_rule_lists_score_is_the_distance_to_a_change_of_label():
    rules = [Rule(0, 1, 2.0, True, 1), Rule(0, 1, 5.0, False, 1)]
    voter, X = RuleList(np.zeros((2, 1)), rules, -1, "euclidean"), np.arange(8.0)[:, None]
    assert voter.outputs(X).tolist() == [1, 1, -1, -1, -1, -1, 1, 1]
    assert voter.scores(X).tolist() == [2, 1, 0, -1, -1, 0, 1, 2]
    assert replace(voter, rules=[]).scores(X).tolist() == [-1] * 8


def test_a_file_may_name_its_rows_only_so_often():
    pool = RowPool(np.zeros((3, 2)))
    pool.reserve(2_500_000 + 200 * 3, "first")
    with pytest.raises(ModelFileError, match=r"^voter\.rows names the same rows too often"):
        pool.copies(Fields({"rows": [0]}, "voter"), "rows")
    with pytest.raises(ValueError, match="out of range"):
        pool.positions(Fields({"rows": [3]}), "rows")


@pytest.mark.parametrize(
    ("measure", "looser"),
    [
        *((name, [0.5, 1]) for name in ("error", "gibbs_error", "error_rate")),
        *((name, [0.5, 1]) for name in ("miss_rate", "false_alarm_rate")),
        *((name, [0, 0.5]) for name in ("answered", "auc")),
    ],
)
def test_a_guarantee_follows_only_from_one_that_is_as_tight(measure, looser):
    statement = "metrics" if measure == "auc" else "a"
    true = Guarantee(measure=measure, bound=0.5, statement=statement, delta=0.6, field="")
    bounds = (-0.1, 0, 0.5, 1, 1.1)
    assert [b for b in bounds if replace(true, bound=b).follows_from(true)] == looser
    assert joint_delta([true, true]) == 0.6
    assert joint_delta([true, replace(true, statement="b")]) == 1
