"""The ten conditions of docs/concepts.md. Breaking one gives a smaller number and no error."""

import math
from dataclasses import replace

import numpy as np
import pytest
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from support import coin_flips, disc, every_model, outputs, scheme_of, seeded, training_set

from scbounds import Bagging, Boosting, PilotPipeline, RCENetwork, SetCoveringMachine, certify
from scbounds.bounds.binomial import binomial_tail_inverse
from scbounds.core.scheme import Voter
from scbounds.learners.base.on_schemes import search_of
from scbounds.learners.scm.search import SCMSearch
from scbounds.study.datasets.splits import random_splits
from scbounds.study.scheme_vote import SchemeVote

X, y = disc(150, noise=0.1)


def scaled(**options):
    return PilotPipeline(StandardScaler(), SetCoveringMachine(), **options)


def scm_cost(model, labels, choices):
    """−ln P(i, σ) of Section 5.1, from first principles."""
    ((indices, (model_type, *_)),) = model._fitted.posterior.voters
    positives = sum(labels[t] == (1 if model_type == "conjunction" else -1) for t in indices)
    zeta = 6 / (math.pi * (len(indices) + 1)) ** 2
    return math.log(math.comb(len(labels), len(indices)) * 2 ** int(positives) * choices / zeta)


def test_1_predictions_and_errors_come_from_the_description_not_the_search(monkeypatch):
    # A search that finds a good machine but describes a constant must deliver the constant.
    constant = Voter((), ("conjunction", "euclidean", ()))
    monkeypatch.setattr(SCMSearch, "voter", lambda *_: constant)
    model = SetCoveringMachine().fit(X, y)
    assert (model.predict(X) == 1).all()
    assert certify(model, X, y).empirical_error == pytest.approx(np.mean(y < 0))


def test_2_preprocessing_that_saw_the_whole_sample_is_refused():
    model = make_pipeline(StandardScaler(), SetCoveringMachine()).fit(X, y)
    with pytest.raises(ValueError, match=r"standardscaler.*whole sample.*Use PilotPipeline"):
        certify(model, X, y)


def test_2_such_preprocessing_is_refused_inside_a_pilot_pipeline_too():
    inner = make_pipeline(StandardScaler(), SetCoveringMachine())
    with pytest.raises(ValueError, match="whole sample"):
        certify(PilotPipeline(StandardScaler(), inner).fit(X, y), X, y)


def test_2_the_transformer_sees_only_pilot_rows_and_the_bound_none():
    model = scaled(random_state=1).fit(X, y)
    assert model.transformer_.mean_ == pytest.approx(X[model.pilot_indices_].mean(axis=0))
    rest = np.delete(np.arange(150), model.pilot_indices_)
    certificate = certify(model, X, y)
    errors = np.sum(model.predict(X[rest]) != y[rest])
    assert certificate.m == 120
    assert certificate.empirical_error == pytest.approx(errors / (120 - certificate.mean_size))


@pytest.mark.parametrize(
    ("options", "choices"),
    [
        ({}, 2),
        ({"model_type": "conjunction", "penalty": 2, "max_rules": 3, "metric": "manhattan"}, 2),
        ({"metric": ["euclidean", "chebyshev"]}, 4),
        ({"metric": ["euclidean", "manhattan", "chebyshev"]}, 6),
    ],
)
def test_3_the_type_and_a_searched_metric_are_paid_for(options, choices):
    model = SetCoveringMachine(**options).fit(X, y)
    assert certify(model, X, y).kl == pytest.approx(scm_cost(model, y, choices))


def test_3_narrowing_the_metrics_after_the_fit_refunds_nothing():
    model = SetCoveringMachine(metric=["euclidean", "chebyshev"]).fit(X, y)
    paid = certify(model, X, y)
    assert certify(model.set_params(metric="euclidean"), X, y) == paid


@pytest.mark.parametrize("model", [Bagging(), Boosting(), Bagging(RCENetwork())], ids=repr)
def test_4_members_are_counted_unweighted_on_the_original_sample(model):
    model = seeded(model).set_params(n_estimators=8).fit(X, y)
    posterior, error = model._fitted.posterior, 0
    for voter, q, rule in zip(
        posterior.voters, posterior.weights, model._fitted.vote.classifiers, strict=True
    ):
        outside = np.delete(np.arange(150), voter.rows)
        error += q * np.mean(outputs(rule, X[outside]) == -y[outside])
    certificate = certify(model, X, y)
    assert (certificate.m, certificate.empirical_error) == (150, pytest.approx(error))


def test_4_bagged_members_are_good_on_the_original_sample():
    model = Bagging(n_estimators=8, random_state=0).fit(X, y)
    assert certify(model, X, y).empirical_error < 0.25


def test_4_a_voter_with_no_row_left_makes_the_bound_one():
    rows, labels = [[0], [1]], [0, 1]
    model = RCENetwork().fit(rows, labels)
    assert certify(model, rows, labels, "corollary11", delta=1).upper == 1


def test_5_a_hundred_copies_certify_as_one(monkeypatch):
    single = SetCoveringMachine().fit(X, y)
    (voter,) = single._fitted.posterior.voters
    monkeypatch.setattr(SCMSearch, "members", lambda _, counts: [{voter: 1}] * len(counts))
    copies = Bagging(n_estimators=100).fit(X, y)
    assert certify(copies, X, y, "theorem3") == certify(single, X, y, "theorem3")


def test_5_a_constant_has_one_message_whatever_the_metric():
    search = search_of(SetCoveringMachine(metric=["euclidean", "manhattan"]), X, y)
    assert len({search.voter(run, 0) for run in search.runs(np.ones((1, 150)))}) == 2


def test_6_the_prior_reads_no_label_outside_the_compression_set():
    model = SetCoveringMachine().fit(X, y)
    vote = SchemeVote.uniform(scheme_of(model, X), model._fitted.posterior.voters)
    (own,), relabelled = model.compression_indices_, np.ones_like(y)
    relabelled[own] = y[own]
    assert vote.evidence(training_set(X, relabelled)).kl == certify(model, X, y).kl


def test_6_a_voter_that_the_prior_does_not_cover_is_refused():
    model = SetCoveringMachine().fit(X, y)
    ((indices, (model_type, _, bits)),) = model._fitted.posterior.voters
    unpaid = Voter(indices, (model_type, "manhattan", bits))
    with pytest.raises(ValueError, match="not a message"):
        SchemeVote.uniform(scheme_of(model, X), [unpaid]).evidence(training_set(X, y))


def test_7_the_default_bound_is_not_the_least_of_those_that_apply():
    model = Bagging(SetCoveringMachine(max_rules=0, model_type="conjunction")).fit(X, y)
    assert certify(model, X, y, "binomial_tail").upper < certify(model, X, y).upper
    assert certify(model, X, y).bound == "factor_two"


def test_7_theorem9_keeps_its_lossy_prior_when_there_happen_to_be_no_errors():
    rows, labels = [[t] for t in range(60)], [0] * 30 + [1] * 30
    model = SetCoveringMachine().fit(rows, labels)
    plain, lossy = certify(model, rows, labels), certify(model, rows, labels, "theorem9")
    assert plain.empirical_error == 0
    assert lossy.kl - plain.kl == pytest.approx(math.log(math.pi**2 / 6))


def test_8_duplicate_and_contradictory_rows_stay_in_the_count():
    rows, labels = [[0]] * 50 + [[1]] * 50, [0] * 40 + [1] * 60
    model = SetCoveringMachine().fit(rows, labels)
    certificate = certify(model, rows, labels)
    n, log_level = 100 - int(certificate.mean_size), math.log(0.05) - certificate.kl
    assert certificate.upper == pytest.approx(binomial_tail_inverse(n, 10, log_level))


def test_8_splits_are_not_stratified():
    labels = np.arange(100) < 50
    assert len({labels[split.train].sum() for split in random_splits(100, 20, seed=0)}) > 3


def test_9_pilot_rows_are_uniform_and_read_no_label():
    draws = [scaled(random_state=seed).fit(X, np.sort(y)).pilot_indices_ for seed in range(40)]
    thirds = np.bincount(np.concatenate(draws) // 50) / (40 * 30)
    assert thirds == pytest.approx([1 / 3] * 3, abs=0.05)
    assert np.array_equal(scaled(random_state=0).fit(*coin_flips(150, 0)).pilot_indices_, draws[0])


@pytest.mark.parametrize("model", [scaled(), Bagging(n_estimators=3)], ids=repr)
def test_9_without_a_seed_a_fresh_one_is_drawn_and_recorded(model):
    fits = [seeded(model, None).fit(X, y) for _ in range(3)]
    assert len({fit.seed_ for fit in fits}) > 1
    assert certify(seeded(model, fits[0].seed_).fit(X, y), X, y) == certify(fits[0], X, y)


@every_model
def test_10_the_default_bound_is_on_predict(model):
    assert certify(seeded(model).fit(X, y), X, y).target == "predict"


def test_10_a_gibbs_bound_says_that_it_is_one():
    certificate = certify(Boosting(n_estimators=5).fit(X, y), X, y, "theorem3")
    assert certificate.target == "gibbs"
    assert "Gibbs classifier (not predict)" in str(certificate)


def test_10_predict_is_one_flat_vote_over_all_members_balls():
    model = Bagging(RCENetwork(), n_estimators=7, random_state=0).fit(X, y)
    probes = disc(2000, seed=3)[0]
    margins = []
    for member, _ in model._searcher._members:
        shares = np.array(list(member.values())) / sum(member.values())
        vote = SchemeVote(scheme_of(model, X), tuple(member), tuple(shares))
        minus, plus = vote.vote(training_set(X, y)).ballots(probes).weights
        margins.append(plus - minus)
    flat, nested = np.mean(margins, axis=0), np.sign(margins).sum(axis=0)
    clear = np.abs(flat) > 1e-9
    assert np.array_equal(model.predict(probes)[clear], np.sign(flat[clear]))
    assert (flat * nested < 0).any()


def test_10_the_vote_is_under_q_not_q_bar():
    rows, labels = np.array([[0.0], [1], [5]]), np.array([1, 1, -1], np.int8)
    scheme = scheme_of(SetCoveringMachine().fit(rows, labels), rows)
    constant = Voter((), ("conjunction", "euclidean", ()))
    hole = Voter((1, 2), ("conjunction", "euclidean", (0,)))
    # Q-bar would give the hole two thirds of the weight.
    vote = SchemeVote(scheme, (constant, hole), (0.6, 0.4)).vote(training_set(rows, labels))
    assert vote.decide(vote.ballots(rows[[2]])).tolist() == [1]
    assert replace(vote, weights=np.array([1, 2]) / 3).ballots(rows[[2]]).weights[0] > 0.5
