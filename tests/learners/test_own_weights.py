"""Evidence by row, and a user's functions for weights and bounds."""

import pickle
from dataclasses import replace

import numpy as np
import pytest

from scbounds import (
    Bagging,
    Boosting,
    PACBayesSCM,
    RCENetwork,
    SetCoveringMachine,
    Subsampling,
    certify,
    evidence_of,
    load,
    save,
)
from scbounds.bounds import corollary11, factor_two, tandem

RNG = np.random.default_rng(0)
X = RNG.normal(size=(70, 2))
Y = (X[:, 0] + RNG.normal(size=70) / 2 > 0).astype(int)
WEAK = SetCoveringMachine(penalty=1, max_rules=2)
SOFT = PACBayesSCM(max_radius=3, penalty=1, max_rules=2)


def by_rank(evidence):
    return np.arange(len(evidence.weights))


def test_the_tables_are_one_voters_errors_and_rows():
    model = SetCoveringMachine(penalty=1, max_rules=2).fit(X, Y)
    evidence = evidence_of(model, X, Y)
    outside = ~np.isin(np.arange(70), model.compression_indices_[0])
    wrong = (model.predict(X) != Y) & outside
    assert wrong.any()
    assert evidence.outside.tolist() == [outside.tolist()]
    assert evidence.wrong.tolist() == [wrong.tolist()]
    lossy = evidence.compress_errors()
    assert not lossy.wrong.any()
    assert lossy.outside.tolist() == [(outside & ~wrong).tolist()]


def test_an_abstention_is_no_error_and_an_expectation_has_no_table():
    evidence = evidence_of(RCENetwork().fit(X, Y), X, Y)
    assert evidence.abstentions.any()
    assert evidence.wrong.sum(axis=1).tolist() == evidence.errors.tolist()
    soft = evidence_of(Bagging(SOFT, n_estimators=2, random_state=0).fit(X, Y), X, Y)
    assert soft.wrong is None
    assert soft.outside is None


def test_the_tables_are_copies_and_follow_the_weights():
    evidence = evidence_of(Bagging(WEAK, n_estimators=5, random_state=0).fit(X, Y), X, Y)
    with pytest.raises(ValueError, match="pickled before"):
        _ = pickle.loads(pickle.dumps(evidence)).wrong
    before = evidence.wrong.copy()
    evidence.wrong[:] = False
    fewer = pickle.loads(pickle.dumps(evidence.with_weights(by_rank(evidence))))
    assert np.array_equal(fewer.wrong, before[1:])
    assert np.array_equal(fewer.errors, evidence.errors[1:])


@pytest.mark.parametrize(
    "vote", [Bagging(WEAK), Boosting(), Bagging(SOFT), Bagging(RCENetwork()), Subsampling("menu")]
)
def test_a_functions_weights_are_the_posterior_and_go_through_a_file(vote, tmp_path):
    seen = []

    def ranks(evidence):
        seen.append(evidence.with_weights(by_rank(evidence) + 1))
        return by_rank(evidence) + 1

    model = vote.set_params(n_estimators=4, weights=ranks, random_state=0).fit(X, Y)
    evidence = evidence_of(model, X, Y)
    assert evidence.weights == pytest.approx(seen[0].weights)
    assert evidence.kl == pytest.approx(seen[0].kl)
    if isinstance(model, Subsampling):
        return
    save(model, tmp_path / "model.json", certificate=certify(model, X, Y))
    loaded = load(tmp_path / "model.json", X=X, y=Y)
    assert loaded.weights == "your own: ranks"
    assert np.array_equal(loaded.predict(X), model.predict(X))


@pytest.mark.parametrize(
    ("learner", "bound"), [(WEAK, tandem), (WEAK, factor_two), (RCENetwork(), corollary11)]
)
def test_a_function_gets_the_evidence_and_the_wording_of_its_like(learner, bound):
    model = Bagging(learner, n_estimators=3, random_state=0).fit(X, Y)
    mine, ours = (
        certify(model, X, Y, bound, like=bound.__name__),
        certify(model, X, Y, bound.__name__),
    )
    assert replace(mine, bound=ours.bound) == ours


def test_a_bound_on_pairs_without_like_is_told_what_to_pass():
    model = SetCoveringMachine().fit(X, Y)
    with pytest.raises(ValueError, match=r"only evidence on pairs has\. Give `like`"):
        certify(model, X, Y, lambda evidence, delta: 4 * evidence.joint_error)
    with pytest.raises(ValueError, match="like is for a function"):
        certify(model, X, Y, like="tandem")


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (lambda q: -q, "a negative weight"),
        (lambda q: q * np.nan, "NaN"),
        (lambda q: q * np.inf, "an infinite weight"),
        (lambda q: 0 * q, "only zeros"),
        (lambda q: q[None], r"an array of shape \(1, "),
        (lambda q: None, "None"),
    ],
)
def test_bad_weights_stop_the_fit_with_the_name_and_the_cause(answer, cause):
    def mine(evidence):
        return answer(evidence.weights)

    with pytest.raises(ValueError, match=f"mine gave {cause}"):
        Bagging(WEAK, n_estimators=2, weights=mine, random_state=0).fit(X, Y)
