"""A model that the kernel did not build here is built again, and each difference is named."""

import pickle
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
from msgspec import structs
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import NearestCentroid
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from support import disc

from scbounds import (
    Bagging,
    CertifiedThreshold,
    CompressedSVC,
    PilotPipeline,
    RuleClassifier,
    SetCoveringMachine,
    Subsampling,
    TableEncoder,
    certify,
)
from scbounds.core.audit import LeakError, NotAsStoredError, audit
from scbounds.core.comparison import preprocessor_differences, vote_differences
from scbounds.core.vote import Ballots, Vote
from scbounds.plugin import Voter, fitted_model
from scbounds.tables.hazards.statements import Statements
from scbounds.utils.differences import Difference
from scbounds.utils.randomness import draw_pilot

X, Y = disc(80)
GROUPS = np.arange(80) // 2
MODELS = {
    "svc": CompressedSVC(random_state=0),
    "bagged": Bagging(n_estimators=2, random_state=0),
    "scaled": PilotPipeline(StandardScaler(), SetCoveringMachine(), size=10, random_state=0),
    "rules": RuleClassifier(max_miss_rate=0.5, random_state=0),
    "user's": Subsampling(NearestCentroid(), n_estimators=2, weights="uniform", random_state=0),
    "abstains": CertifiedThreshold(LogisticRegression(), max_error_rate=0.95, random_state=0),
}


@cache
def fitted(name):
    return fitted_model(MODELS[name].fit(X, Y))


def differences(stored, X=X, y=Y, groups=None):
    with pytest.raises(NotAsStoredError) as raised:
        audit(stored, X, y, groups)
    where, what, _ = raised.value.differences[0]
    assert f"these rows give: {where} {what}. Its file was changed" in str(raised.value)
    return [(each.where, each.fragile) for each in raised.value.differences]


def with_posterior(model, **changes):
    return replace(model, posterior=replace(model.posterior, **changes))


def with_classifier(model, classifier):
    classifiers = (classifier, *model.vote.classifiers[1:])
    return replace(model, vote=replace(model.vote, classifiers=classifiers))


@pytest.mark.parametrize("name", MODELS)
def test_an_unchanged_model_comes_back_with_a_counter_and_all_that_was_said_of_it(name):
    stated = Statements.of(True, ())
    stored = replace(fitted(name), notes={"a": 1}, stated=stated, hazard="Why not.")
    assert stored.counter is None
    model, data = audit(stored, X, Y)
    assert (model.notes, model.stated, model.hazard) == ({"a": 1}, stated, "Why not.")
    assert (model.fingerprint, model.estimator) == (stored.fingerprint, stored.estimator)
    assert model.counter.voters == stored.posterior.voters
    assert data.digest == stored.inputs.digest.rows
    assert np.array_equal(model.predict(X), MODELS[name].predict(X))
    assert model.with_hazard(None).hazard == "Why not."


def test_other_rows_labels_groups_and_orders_are_named():
    model = fitted("user's")
    assert differences(model, X + 1) == differences(model, y=-Y) == [("learner.digest", False)]
    assert differences(model, X[::-1], Y[::-1]) == [("the table", False)]
    assert differences(model, X[:, :1]) == [("posterior", False)]
    assert differences(replace(model, classes=np.array([-1, 1, 2]))) == [("classes", False)]
    grouped = fitted_model(Subsampling(NearestCentroid(), n_estimators=1).fit(X, Y, groups=GROUPS))
    assert audit(grouped, X, Y, GROUPS).data.subjects == 40
    assert differences(grouped) == [("learner.digest", False)]
    digest = grouped.inputs.digest._replace(grouped=False)
    hidden = replace(grouped, inputs=grouped.inputs._replace(digest=digest))
    assert differences(hidden, groups=GROUPS) == [("learner.grouped", False)]


def test_a_leak_is_reported_once_the_model_is_known_to_be_as_stored():
    def leaks(model, *given):
        assert model.counter
        assert all(a is b for a, b in zip(given, (X, Y, GROUPS), strict=True))
        yield from ("saw all rows", "and more")

    model = fitted_model(Subsampling(NearestCentroid(), n_estimators=1).fit(X, Y, groups=GROUPS))
    with pytest.raises(LeakError, match=r"^The loaded model saw all rows\.$"):
        audit(replace(model, leaks=leaks), X, Y, GROUPS)


def test_a_changed_posterior_is_named():
    svc, users = fitted("svc"), fitted("user's")
    constants = svc.posterior.constants | {"gamma": 9.0}
    assert differences(with_posterior(svc, constants=constants)) == [
        ("posterior.constants.gamma", False)
    ]
    assert differences(with_posterior(users, pilot=(1,))) == [("posterior.pilot", False)]
    first, (rows, message) = users.posterior.voters
    moved = with_posterior(users, voters=(first, Voter(rows[1:], message)))
    assert differences(moved) == [("posterior.indices[1]", False)]
    unpaid = with_posterior(users, voters=(first, Voter(rows, (2,))))
    assert differences(unpaid) == [("posterior", False)]
    bounds = fitted("rules").target_bounds | {"false_alarm_rate": 0.0}
    assert differences(replace(fitted("rules"), target_bounds=bounds)) == [
        ("learner.facts.false_alarm_rate", False)
    ]


def test_a_changed_classifier_is_named_and_a_solvers_part_may_be_another_versions():
    svc, users, where = fitted("svc"), fitted("user's"), "predictor.voters[0]"
    for name, fragile in (("intercept", True), ("gamma", False)):
        changed = structs.replace(svc.vote.classifiers[0], **{name: 9.0})
        assert differences(with_classifier(svc, changed)) == [(f"{where}.{name}", fragile)]
    first = users.vote.classifiers[0]
    for name, value in (("digest", "a"), ("seen", (0,))):
        changed = replace(first, **{name: value})
        assert differences(with_classifier(users, changed)) == [(f"{where}.{name}", False)]
    assert differences(with_classifier(users, replace(first, model=None))) == [(where, True)]
    shares = tuple(np.array(svc.vote.class_shares) * (1 + 1e-13))
    assert not any(vote_differences(replace(svc.vote, class_shares=shares), svc.vote, X))


def test_so_is_a_threshold_or_the_scorer_under_it():
    model = fitted("rules")
    (voter,), where = model.vote.classifiers, "predictor.voters[0].model"

    def changed(by=0.0, **fields):
        scorer = replace(voter.scorer, model=structs.replace(voter.scorer.model, **fields))
        return with_classifier(model, replace(voter, scorer=scorer, threshold=voter.threshold + by))

    assert audit(changed(2.4e-7), X, Y).model.vote.classifiers[0].threshold == voter.threshold
    assert differences(changed(-2.6e-7)) == [("predictor.threshold", False)]
    assert differences(changed(costs=voter.scorer.model.costs + 1)) == [(f"{where}.costs", False)]
    assert differences(changed(as_numbers=())) == [(f"{where}.as_numbers", False)]
    shares = voter.scorer.model.values * (1 + 1e-11)
    assert differences(changed(values=shares)) == [(f"{where}.shares", True)]
    (every,) = fitted("abstains").vote.classifiers
    assert differences(with_classifier(fitted("abstains"), replace(every, threshold=0.0))) == [
        ("predictor.threshold", False)
    ]


def test_and_a_changed_preprocessor():
    model = fitted("scaled")
    (before,) = model.preprocessors

    def changed(**fields):
        return [d.where for d in preprocessor_differences("p", replace(before, **fields), before)]

    assert changed() == []
    assert changed(given=81) == ["p.rows"]
    assert changed(pilot=before.pilot + 1) == ["p.pilot"]
    assert changed(transformer=StandardScaler().fit(X))[0] == "p.transformer.fitted.mean[0]"
    digest = before.inputs.digest._replace(rows="a")
    assert changed(inputs=before.inputs._replace(digest=digest)) == ["p.digest"]
    moved = replace(model, preprocessors=(replace(before, given=81),))
    assert differences(moved) == [("pipelines[0].rows", False)]
    inner = model.without_preprocessors()
    assert inner.counter is inner.with_preprocessor(before).counter is model.counter
    assert inner.with_preprocessor(replace(before)).counter is None


def test_a_transformer_is_fitted_on_the_pilot_rows_and_voters_name_the_callers_rows():
    model, (pilot, rest) = fitted("scaled"), draw_pilot(80, 10, 0)
    scaler = StandardScaler().fit(X[pilot])
    assert np.allclose(model.rows(X), scaler.transform(X))
    alone = SetCoveringMachine().fit(scaler.transform(X[rest]), Y[rest])
    assert model.compression_sets()[0].tolist() == rest[alone.compression_indices_[0]].tolist()
    assert not model.preprocessors[0].row_by_row
    other = Y.copy()
    other[pilot[0]] *= -1
    with pytest.raises(ValueError, match="not the rows"):
        model.training_set(X, other)
    with pytest.raises(ValueError, match="hold one class only"):
        PilotPipeline(StandardScaler(), alone, size=10, random_state=0).fit(
            X, np.isin(range(80), pilot)
        )


@pytest.mark.parametrize(
    ("transformer", "size", "problem"),
    [
        (StandardScaler(), 0, "^size "),
        (FunctionTransformer(lambda X: X * [1e9, 1] + [0, len(X)]), 5, "depends on the other rows"),
        (print, 5, "must be a scikit-learn transformer"),
        (make_pipeline(FrozenEstimator(StandardScaler().fit(X))), 5, "frozen transformer"),
        (FunctionTransformer(lambda X: X - X.mean(axis=0)), 5, "depends on the other rows"),
        (FunctionTransformer(lambda X: X[:, : len(X)]), 5, "depends on the other rows"),
        (FunctionTransformer(lambda X: X * np.nan), 5, "Input X contains NaN"),
    ],
)
def test_a_transformer_that_would_void_the_bound_is_refused(transformer, size, problem):
    with pytest.raises((TypeError, ValueError), match=problem):
        PilotPipeline(transformer, SetCoveringMachine(), size=size).fit(X, Y)


def test_the_encoder_names_its_features_and_declares_what_it_takes():
    table = pd.DataFrame({"age": [30, 50, None], "site": ["a", None, "a"]})
    encoder, unnamed = TableEncoder().fit(table), TableEncoder().fit(X)
    assert encoder.get_feature_names_out().tolist() == ["age", "site:missing", "site:a"]
    assert encoder.get_feature_names_out(["age", "site"]).dtype == object
    assert unnamed.get_feature_names_out(["u", "v"]).tolist() == ["u", "v"]
    for each, problem in ((encoder, "is not equal"), (unnamed, "length equal to 2")):
        with pytest.raises(ValueError, match=problem):
            each.get_feature_names_out(["u"])
    tags = encoder.__sklearn_tags__().input_tags
    assert tags.allow_nan is tags.string is True


def test_only_a_wrapper_that_keeps_the_bound_valid_is_stepped_into():
    class Resampler(StandardScaler):
        fit_resample = None

    model = SetCoveringMachine().fit(X, Y)
    plain = make_pipeline("passthrough", None, make_pipeline(model))
    assert certify(plain, X, Y) == certify(model, X, Y)
    for wrapper, problem in [
        (make_pipeline(StandardScaler(), model), r"\(standardscaler\) saw the whole sample"),
        (make_pipeline(Resampler(), model), "resampled the whole sample"),
        (make_pipeline(StandardScaler(), NearestCentroid()), "no compression set"),
    ]:
        with pytest.raises((TypeError, ValueError), match=problem):
            certify(wrapper, X, Y)


def test_a_tie_goes_to_the_commoner_class_and_silence_is_no_error():
    ballots = Ballots(np.array([[0.3, 0.1 + 0.2, 0.0, 0.5], [0.1, 0.3, 0.0, 0.5 - 1e-12]]))
    assert ballots.ties.tolist() == [False, True, True, False]
    vote = Vote((), (), 2, True, (0.4, 0.6))
    assert vote.decide(ballots).tolist() == [0, 1, 1, 0]
    assert np.allclose(vote.shares(ballots), [[0.75, 0.25], [0.4, 0.6], [0.4, 0.6], [0.5, 0.5]])
    for first in (0, -1):
        assert ballots.gibbs_error(np.array([first, 1, 1, 1])) == pytest.approx(0.9 / 4)
    assert ballots.gibbs_abstention() == pytest.approx(0.5)
    assert Ballots(np.array([[0.5], [0.5 - 1e-15]])).gibbs_abstention() == 0


def test_a_voter_may_be_held_to_some_rows_and_its_score_has_the_sign_of_its_label():
    vote, judges = fitted("bagged").vote, np.eye(2, dtype=bool)[:, np.arange(80) % 2]
    expected = np.zeros((2, 80))
    for t in range(80):
        expected[vote.classifiers[t % 2].predict(X[[t]])[0], t] = vote.weights[t % 2]
    assert np.array_equal(vote.ballots_among(X, list(judges)).weights, expected)
    assert np.array_equal(
        vote.abstentions(X), np.not_equal(*(c.predict(X) for c in vote.classifiers))
    )
    model = SetCoveringMachine().fit(X, Y)
    own = fitted_model(model).vote.classifiers[0].decision_function(X)
    assert (own == 0).any()
    assert np.allclose(model.decision_function(X), own)
    assert np.array_equal(model.decision_function(X) > 0, model.predict(X) == 1)


def test_an_error_keeps_its_differences_on_the_way_from_another_process():
    error = NotAsStoredError([Difference("a", "b")])
    assert error.args == (error.differences,)
    assert str(pickle.loads(pickle.dumps(error))) == str(error)
