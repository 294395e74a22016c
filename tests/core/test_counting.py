"""Counts, comparisons of stored voters, and checks on new rows, on cases made by hand."""

import math
from dataclasses import replace

import msgspec
import numpy as np
import pytest
from sklearn.svm import SVC

from scbounds.bounds.pairs import PairEvidence
from scbounds.core import counts
from scbounds.core.comparison import vote_differences
from scbounds.core.counts import ExpectedCounts
from scbounds.core.estimators import Estimators
from scbounds.core.posterior import merged_weights, summing_to_one
from scbounds.core.subsets import OnSubset
from scbounds.core.threshold import Thresholded
from scbounds.core.vote import Vote
from scbounds.guarantees.delta import joint_delta
from scbounds.guarantees.guarantee import Guarantee
from scbounds.model_file.row_pool import unpool_rows
from scbounds.utils.errors import ModelFileError


def test_pairs_are_counted_on_the_rows_outside_both_across_blocks(monkeypatch):
    monkeypatch.setattr(counts, "BLOCK", 7)
    outside, wrong = np.random.default_rng(0).random((2, 3, 30)) < 0.7
    pairs = counts.Mistakes(outside, wrong, np.zeros(3)).pairs()
    for i, j in np.ndindex(3, 3):
        tested = outside[i] & outside[j]
        assert pairs.sizes[i, j] == (~tested).sum()
        assert pairs.joint_errors[i, j] == (wrong[i] & wrong[j])[tested].sum()
        assert pairs.disagreements[i, j] == (wrong[i] != wrong[j])[tested].sum()
    counts.check_paired(5000)
    with pytest.raises(ValueError, match="at most 5,000 voters"):
        counts.check_paired(5001)


def test_entries_that_may_share_voters_become_their_weighted_mean():
    sizes, groups = np.array([2, 2, 5, 1]), np.array([0, 0, 1, 2])
    priors, errors = np.array([-4.0, -7, -9, -1]), np.array([3.0, 6, 1, 2])
    expected = ExpectedCounts(20, sizes, priors, errors, 0 * errors, groups, errors - 1)
    found = expected.evidence(np.array([0.25, 0.5, 0, 0.25]))
    columns = [found.weights, found.sizes, found.log_priors, found.errors, found.least_errors]
    assert np.allclose(columns, [[0.75, 0.25], [2, 1], [-6, -1], [5, 2], [4, 1]])


def test_weights_are_merged_and_must_be_a_distribution():
    assert merged_weights([("a", 0.25), ("b", 0), ("a", 0.5)]) == {"a": 0.75}
    assert summing_to_one([0.5, 0.5 + 1e-13]) == (0.5, 0.5 + 1e-13)
    assert math.fsum(summing_to_one([0.5, 0.5 + 1e-11])) == pytest.approx(1, abs=1e-15, rel=0)
    for weight in (-1e-9, math.inf, math.nan):
        with pytest.raises(ValueError, match="finite and non-negative"):
            merged_weights([("a", 1), ("b", weight)])


@pytest.mark.filterwarnings("ignore:overflow")
def test_a_pair_whose_prior_overflows_does_not_cancel_the_kl():
    none = np.zeros((2, 2))
    tables = {"sizes": none, "joint_errors": none, "disagreements": none}
    assert PairEvidence(m=9, weights=[1, 1e-200], log_priors=[-50, -1e308], **tables).kl >= 100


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
    def vote(model):
        return Vote((OnSubset((0, 1), model, 2),), (1.0,), 2)

    def differences(before, now):
        found = vote_differences(vote(before), vote(now), np.zeros((1, 1)))
        return [(each.where, each.fragile) for each in found]

    zeros = {"predict": lambda self, X: np.zeros(len(X), int)}
    model, other = (msgspec.defstruct(kind, [name], namespace=zeros) for kind in ("A", "B"))
    where, rebuilt = "predictor.voters[0].model", np.array([1.0, 2.0])
    expected = [] if fragile is None else [(f"{where}.{name}", fragile)]
    assert differences(model(np.array(stored)), model(rebuilt)) == expected
    assert differences(model(rebuilt), other(rebuilt)) == [(where, True)]


def test_a_constant_voter_ranks_the_classes_that_it_never_saw_last():
    voter, X = OnSubset((1,), None, 3), np.zeros((1, 4))
    assert voter.shares(X).tolist() == voter.decision_function(X).tolist() == [[0, 1, 0]]
    assert OnSubset((1,), None, 2).decision_function(X).tolist() == [1]


def test_voters_take_the_estimators_in_turn_and_then_the_next_size():
    turns = [(0, 10), (1, 10), (0, 20), (1, 20), (0, 10)]
    found = Estimators((SVC(), SVC()), (10, 20), 5).subsets(50)
    assert found == [(*turn, -math.log(5)) for turn in turns]


def test_a_threshold_keeps_further_from_its_row_for_a_users_scorer():
    ours, users = (Thresholded(OnSubset((1,), None, 2, digest=d), False, 0) for d in (None, "a"))
    assert (ours.margin(-3), users.margin(-3)) == pytest.approx((1e-6, 4e-5))


def test_a_file_may_name_its_rows_only_so_often():
    pool, most = np.zeros((3, 1000)), 5000 + 200 * 3
    unpool_rows([{"rows": [0] * most}], pool, 1000)
    with pytest.raises(ModelFileError, match="names the same rows too often"):
        unpool_rows([{"rows": [0] * most}, {"rows": [0]}], pool, 1000)
    with pytest.raises(ValueError, match="out of range"):
        unpool_rows([{"rows": [3]}], pool, 1000)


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
