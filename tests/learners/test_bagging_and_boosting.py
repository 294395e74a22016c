import math

import numpy as np
import pytest
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier
from support import disc, outputs, rebuilt_outputs, scheme_of, seeded

from scbounds import (
    Bagging,
    Boosting,
    GibbsSCM,
    PilotPipeline,
    RCENetwork,
    SetCoveringMachine,
    certify,
)
from scbounds.learners.ensembles.ensemble import weights_at
from scbounds.plugin import fitted_model

ENSEMBLES = [Bagging(), Boosting(), Bagging(RCENetwork()), Boosting(RCENetwork())]


def rounds(model, X, y):
    """For each round its agreement with the labels, its coefficient, and the weights it met."""
    weights = np.full(len(y), 1 / len(y))
    for (voter,), coefficient in model._searcher._members:
        agreement = y * rebuilt_outputs(scheme_of(model, X), voter, X, y)
        yield agreement, coefficient, weights
        weights = weights * np.exp(-coefficient * agreement)
        weights /= weights.sum()


@pytest.mark.parametrize("model", ENSEMBLES, ids=repr)
def test_a_stage_is_the_smaller_ensemble(model):
    X, y = disc(noise=0.15)
    large, small = (seeded(model).set_params(n_estimators=n).fit(X, y) for n in (12, 5))
    every, first = (fitted_model(each).posterior for each in (large, small))
    stage = {v: q for v, q in zip(every.voters, weights_at(large, [5])[5], strict=True) if q > 0}
    assert tuple(stage) == first.voters != every.voters
    assert tuple(stage.values()) == pytest.approx(first.weights, rel=1e-14)


def test_boosting_coefficients_are_adaboosts():
    X, y = disc(noise=0.15)
    model = Boosting(n_estimators=15).fit(X, y)
    assert model.n_estimators_ == 15
    for agreement, coefficient, weights in rounds(model, X, y):
        error = weights[agreement < 0].sum()
        assert coefficient == pytest.approx(math.log((1 - error) / error) / 2)
    assert max(map(len, model.compression_indices_)) <= 4


def test_boosting_picks_the_ball_with_the_best_square_root_score():
    X, y = disc(60, noise=0.15)
    network = [
        y * outputs(ball, X) for ball in fitted_model(RCENetwork().fit(X, y)).vote.classifiers
    ]
    for agreement, coefficient, w in rounds(
        Boosting(RCENetwork(), n_estimators=15).fit(X, y), X, y
    ):
        right, wrong = w[agreement > 0].sum(), w[agreement < 0].sum()
        best = max(w[a > 0].sum() ** 0.5 - w[a < 0].sum() ** 0.5 for a in network)
        assert right**0.5 - wrong**0.5 == pytest.approx(best)
        assert coefficient == pytest.approx(math.log((right + 1 / 60) / (wrong + 1 / 60)) / 2)


def test_boosting_stops_at_a_perfect_voter():
    X, y = [[0], [1], [5], [6]], [0, 0, 1, 1]
    model = Boosting().fit(X, y)
    assert (model.n_estimators_, model.score(X, y)) == (1, 1)


@pytest.mark.parametrize("learner", [None, RCENetwork()])
def test_boosting_at_chance_keeps_one_voter_and_certifies_nothing(learner):
    X, y = [[0]] * 4, [0, 0, 1, 1]
    model = Boosting(learner).fit(X, y)
    assert (model.n_estimators_, certify(model, X, y).upper) == (1, 1)


@pytest.mark.parametrize("learner", [None, RCENetwork()])
def test_bags_of_one_class_do_no_harm(learner):
    X, y = [[0], [1]], [0, 1]
    assert certify(Bagging(learner, random_state=0).fit(X, y), X, y).upper == 1


@pytest.mark.parametrize("ensemble", [Bagging, Boosting])
@pytest.mark.parametrize(
    "learner",
    [DecisionTreeClassifier(), GibbsSCM(), PilotPipeline(StandardScaler(), SetCoveringMachine())],
)
def test_members_must_be_base_learners(ensemble, learner):
    with pytest.raises(TypeError, match="PilotPipeline goes around the ensemble"):
        ensemble(learner).fit(*disc())


def test_an_ensemble_needs_a_member():
    with pytest.raises(ValueError, match="n_estimators must be"):
        Bagging(n_estimators=0).fit(*disc())
