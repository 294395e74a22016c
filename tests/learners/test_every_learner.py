"""What every learner and ensemble owes its users and its certificates."""

import math
from dataclasses import replace
from itertools import combinations_with_replacement, permutations, product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from message_spaces import enumerate_prior
from sklearn.exceptions import NotFittedError
from sklearn.utils import get_tags
from sklearn.utils.estimator_checks import check_dataframe_column_names_consistency, check_estimator
from support import (
    coin_flips,
    disc,
    every_class,
    every_learner,
    every_model,
    outputs,
    scheme_of,
    seeded,
    tiny_samples,
    training_set,
)

from scbounds import GibbsSCM, certify, evidence_of, load, save
from scbounds.guarantees.certifier import applicable, certifier_for
from scbounds.learners.base.pilot_pipeline import estimator_of
from scbounds.learners.gibbs_scm.scheme import Factor, Product
from scbounds.learners.registry import storable_classes
from scbounds.plugin import RandomScheme, Voter, fitted_model, reconstruct


@pytest.mark.slow
@every_class
def test_passes_the_estimator_checks(model):
    results = check_estimator(seeded(model), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) >= 45
    check_dataframe_column_names_consistency(type(model).__name__, seeded(model))


def one_scm(model_type, metric, pairs):
    """One voter of the Gibbs SCM, as a product of point masses."""
    factors = (Factor(np.array([c]), np.array([b]), np.ones(1)) for c, b in pairs)
    return Voter((), Product(model_type, metric, tuple(factors)))


def rebuilt(scheme, voter, X, y):
    return reconstruct(scheme, voter, X, training_set(X, y).y)


def assert_reads_only(rows, deployed, scheme, voter, X, y):
    """Replace every row and label outside `rows`, rebuild, and compare the outputs."""
    other_X, other_y = 5 + disc(len(y), seed=2)[0], -y
    other_X[rows], other_y[rows] = X[rows], y[rows]
    probes, other = np.vstack([X, disc(200, seed=1)[0]]), rebuilt(scheme, voter, other_X, other_y)
    assert np.array_equal(outputs(other, probes), outputs(deployed, probes))


@every_learner
def test_a_voter_is_unchanged_when_every_other_row_changes(model):
    X, y = disc(90)
    fitted = seeded(model).fit(X, y)
    core, scheme = fitted_model(fitted), scheme_of(fitted, X)
    if isinstance(model, GibbsSCM):
        for _, each in core.posterior.voters:
            likeliest = [(f.centres[f.q.argmax()], f.borders[f.q.argmax()]) for f in each.factors]
            voter = one_scm(each.model_type, each.metric, likeliest)
            rows = [row for pair in likeliest for row in pair]
            assert_reads_only(rows, rebuilt(scheme, voter, X, y), scheme, voter, X, y)
        return
    X, y = np.delete(X, core.posterior.pilot, axis=0), np.delete(y, core.posterior.pilot)
    voters = [voter for voter, _ in core.method.proposal(core.posterior)]
    assert any(voter.rows for voter in voters) or scheme.name == "stump"
    for voter, deployed in zip(voters, core.vote.classifiers, strict=True):
        assert_reads_only(list(voter.rows), deployed, scheme, voter, X, y)


@every_learner
def test_reconstruction_takes_no_constant_from_the_rows_that_are_counted(model):
    X, y = disc(60)
    fitted = seeded(model).fit(X, y)
    first = fitted_model(fitted).posterior
    pilot = list(first.pilot)
    other_X, other_y = 7 * disc(60, seed=2)[0], -y
    other_X[pilot] = X[pilot]
    second = fitted_model(seeded(model).fit(other_X, other_y)).posterior
    assert (first.constants, first.pilot) == (second.constants, second.pilot)
    assert certify(fitted, X, y).m == 60 - len(pilot)


def product_priors(scheme, X, y, max_rules):
    """What the Gibbs SCM charges for each single voter, a multiset of pairs, as ln P."""
    pairs, log_priors = list(permutations(range(len(y)), 2)), {}
    for kind in product(["conjunction", "disjunction"], scheme.metrics):
        for rules in range(max_rules + 1):
            for chosen in combinations_with_replacement(pairs, rules):
                counts = scheme.count([one_scm(*kind, chosen)], (), X, y)
                log_priors[kind, chosen] = counts.log_priors[0]
    return log_priors


@pytest.mark.slow
@every_learner
@settings(max_examples=8)
@given(sample=tiny_samples(max_rows=4))
def test_the_prior_sums_to_at_most_one_and_covers_what_is_learned(model, sample):
    X, y = sample[0], training_set(*sample).y
    fitted = seeded(model).fit(X, y)
    core, scheme = fitted_model(fitted), scheme_of(fitted, X)
    charged = core.counter.counts(core.training_set(X, y)).log_priors
    assert np.isfinite(charged).all()
    if isinstance(model, GibbsSCM):
        log_priors = product_priors(scheme, X, y, max_rules=2)
    else:
        log_priors = enumerate_prior(scheme, np.delete(y, core.posterior.pilot))
    if not isinstance(scheme, RandomScheme):
        voters = [Voter(tuple(v.rows), v.message) for v, _ in core.method.proposal(core.posterior)]
        assert charged.tolist() == [log_priors[voter] for voter in voters]
    assert 0 < math.fsum(map(math.exp, log_priors.values())) <= 1 + 1e-12


@every_model
def test_the_gibbs_classifier_has_the_risk_that_is_reported(model):
    X, y = disc(90, noise=0.15)
    fitted = seeded(model).fit(X, y)
    ballots = fitted_model(fitted).vote.ballots(fitted_model(fitted).rows(X))
    drawn = fitted.predict_gibbs(np.tile(X, (200, 1)), random_state=0)
    wrong, silent = np.ma.getdata(drawn) != np.tile(y, 200), np.ma.getmaskarray(drawn)
    assert np.mean(wrong & ~silent) == pytest.approx(ballots.gibbs_error(y), abs=0.012)
    assert silent.mean() == pytest.approx(ballots.gibbs_abstention(), abs=0.012)
    assert wrong.mean() == pytest.approx(ballots.gibbs_error(y) + silent.mean() / 2, abs=0.015)
    assert np.array_equal(drawn, fitted.predict_gibbs(np.tile(X, (200, 1)), random_state=0))


@pytest.mark.slow
@every_model
def test_no_bound_excludes_one_half_on_coin_flips(model):
    # At this δ a correct bound fails with negligible probability over all seeds and models.
    for seed in range(6):
        X, y = coin_flips(90, seed)
        fitted = fitted_model(seeded(model, seed).fit(X, y))
        # One count of the errors serves all the bounds.
        certifier = certifier_for(fitted, X, y)
        for bound in applicable(fitted):
            certificate = certifier.certificate(bound, delta=0.001)
            assert certificate.lower <= 0.5 <= certificate.upper, (seed, bound)


@every_learner
def test_a_stored_posterior_gives_the_same_evidence_and_votes(model, tmp_path):
    X, y = disc(60)
    fitted = seeded(model).fit(X, y)
    if type(model) in storable_classes().values():
        save(fitted, tmp_path / "model.json")
        stored = load(tmp_path / "model.json")
    else:
        # A copy has no counts either, so it is built again from the rows.
        stored = estimator_of(replace(fitted_model(fitted)))
    before, after = evidence_of(fitted, X, y), evidence_of(stored, X, y)
    assert (after.kl, after.empirical_error) == (before.kl, before.empirical_error)
    assert np.array_equal(stored.predict(X), fitted.predict(X))


@every_model
def test_the_compression_sets_are_positions_in_the_callers_rows(model):
    X, y = disc(90)
    fitted = seeded(model).fit(X, y)
    core = fitted_model(fitted)
    if isinstance(model, GibbsSCM):
        assert not hasattr(fitted, "compression_indices_")
        assert not hasattr(fitted, "voter_weights_")
        return
    assert fitted.voter_weights_.tolist() == list(core.posterior.weights)
    given, trained_on = (
        np.array([t.column(0), t.column(1)]).T if hasattr(t, "column") else t
        for t in (core.rows(X), core.training_set(X, y).X)
    )
    for rows, voter in zip(fitted.compression_indices_, core.posterior.voters, strict=True):
        assert np.array_equal(given[rows], trained_on[list(voter.rows)])


LABELS = {
    "str": ["no", "yes"],
    "category": ["no", "yes"],
    "boolean": [False, True],
    "Int64": [3, 2**60 + 1],
    "float": [0.5, 1.5],
    "object": [0, 1],
}


@pytest.mark.slow
@every_class
def test_any_two_labels_and_pandas_input_give_the_same_model(model):
    X, y = disc(70)
    index = np.arange(70)[::-1]
    frame = pd.DataFrame(X, columns=["u", "v"], index=index)
    plain = seeded(model).fit(X, y)
    signs, score, upper = plain.predict(X), plain.score(X, y), certify(plain, X, y).upper
    for dtype, labels in LABELS.items():
        named = pd.Series([labels[int(sign > 0)] for sign in y], dtype=dtype, index=index)
        fitted = seeded(model).fit(frame, named)
        assert fitted.predict(frame).tolist() == [labels[int(sign > 0)] for sign in signs], dtype
        assert fitted.score(frame, named) == score, dtype
        assert certify(fitted, frame, named).upper == pytest.approx(upper), dtype


def with_cell(value):
    X, y = disc(70)
    X[3, 1] = value
    return X, y


@every_model
@pytest.mark.parametrize(
    ("X", "y", "cause"),
    [
        (disc(70)[0], np.ones(70), "one class"),
        ([[1.0, 2.0]], [1], "1 sample"),
        (*with_cell(np.nan), "NaN"),
        (*with_cell(np.inf), "infinity"),
        (disc(70)[0], np.arange(70) % 3, "3 classes"),
        (disc(70)[0], ["a", "b"] * 34 + ["a", None], "no label"),
        (disc(70)[0], ["a"] * 69 + [np.nan], "no label"),
        (disc(70)[0], ["a", 1] * 35, "mixes text and numbers"),
        (disc(70)[0], [0, 1], "inconsistent numbers"),
    ],
)
def test_bad_samples_are_named(model, X, y, cause):
    if cause == "NaN" and get_tags(model).input_tags.allow_nan:
        assert certify(seeded(model).fit(X, y), X, y).m == 70
        return
    if cause == "3 classes" and get_tags(model).classifier_tags.multi_class:
        assert seeded(model).fit(X, y).classes_.tolist() == [0, 1, 2]
        return
    with pytest.raises(ValueError, match=cause):
        seeded(model).fit(X, y)


@every_model
def test_a_failed_fit_leaves_no_model_to_certify(model):
    X, y = disc(70)
    fitted = seeded(model).fit(X, y)
    with pytest.raises(ValueError, match="one class"):
        fitted.fit(X, np.ones(70))
    with pytest.raises(NotFittedError):
        certify(fitted, X, y)


@every_learner
@pytest.mark.parametrize("scale", [1e200, 1e-200])
def test_values_too_extreme_to_square_are_refused(model, scale):
    X, y = disc(30)
    if model.reads_columns():  # It squares nothing, so the scale must not matter.
        plain_labels = seeded(model).fit(X, y).predict(X)
        assert np.array_equal(seeded(model).fit(X * scale, y).predict(X * scale), plain_labels)
        return
    with pytest.raises(ValueError, match="too extreme to square"):
        seeded(model).fit(X * scale, y)


@every_model
def test_a_single_voters_score_has_the_sign_of_its_label_and_reads_one_row(model):
    X, y = disc(90)
    fitted = seeded(model).fit(X, y)
    assert hasattr(fitted, "decision_function") != hasattr(fitted, "predict_proba")
    if hasattr(fitted, "decision_function"):
        scores = fitted.decision_function(X)
        assert np.array_equal(scores > 0, fitted.predict(X) > 0)
        assert scores[:9].tolist() == [fitted.decision_function(X[[t]])[0] for t in range(9)]
