"""RCE networks with three or more classes (the paper's footnote 7)."""

import json

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.base import clone

from scbounds import Bagging, Boosting, RCENetwork, certify, evidence_of, load, save
from scbounds.learners.scm.estimator import SetCoveringMachine
from scbounds.plugin import fitted_model

MODELS = {
    "network": RCENetwork(),
    "reilly": RCENetwork(border="own_class", centres="uncovered"),
    "bagged": Bagging(RCENetwork(), n_estimators=4, random_state=0),
    "optimal": Bagging(RCENetwork(), n_estimators=4, weights="optimal", random_state=0),
    "boosted": Boosting(RCENetwork(), n_estimators=30, random_state=0),
}
every_network = pytest.mark.parametrize("model", MODELS.values(), ids=MODELS)
NAMES = np.array(["a", "b", "c", "d"])


def quadrants(m, seed=0, noise=0.05):
    rng = np.random.default_rng(seed)
    X = rng.uniform(-1, 1, (m, 2))
    return X, NAMES[np.where(rng.random(m) < noise, rng.integers(4, size=m), (X > 0) @ [1, 2])]


@every_network
def test_votes_and_counts_agree_with_brute_force(model):
    (X, y), probes = quadrants(80), 1.5 * quadrants(200, seed=1)[0]
    model = clone(model).fit(X, y)
    votes, errors, silences = np.zeros((len(probes), 4)), [], []
    for voter, weight in zip(
        fitted_model(model).posterior.voters, model.voter_weights_, strict=True
    ):
        centre, border = (voter.rows[at] for at in (voter.message[0], 1 - voter.message[0]))
        distances = cdist(X[[centre]], np.vstack([X, probes]))[0]
        inside = distances <= distances[border]
        votes[inside[80:], y[centre] == NAMES] += weight
        others = np.delete(np.arange(80), voter.rows)
        errors.append(np.sum(inside[others] & (y[others] != y[centre])))
        silences.append(np.sum(~inside[others]))
    evidence, spoken = evidence_of(model, X, y), ~model.abstains(probes)
    assert (evidence.errors.tolist(), evidence.abstentions.tolist()) == (errors, silences)
    assert np.array_equal(model.predict(probes)[spoken], NAMES[votes.argmax(axis=1)][spoken])
    shares = votes[spoken] / votes[spoken].sum(axis=1, keepdims=True)
    assert model.predict_proba(probes)[spoken] == pytest.approx(shares)
    drawn = model.predict_gibbs(np.tile(probes, (50, 1)), random_state=0).compressed()
    assert [np.sum(drawn == name) / 10_000 for name in NAMES] == pytest.approx(
        votes.mean(axis=0), abs=0.015
    )


@pytest.mark.parametrize("name", ["network", "bagged", "boosted"])
def test_it_learns_four_classes(name):
    assert clone(MODELS[name]).fit(*quadrants(200)).score(*quadrants(500, 1, noise=0)) > 0.8


def test_a_tie_goes_to_the_largest_of_the_tied_classes_and_silence_to_the_largest_of_all():
    model = RCENetwork().fit([[0], [4], [100], [101], [102], [103], [104]], list("abbcccc"))
    probes = [[2], [1000]]
    assert model.abstains(probes).tolist() == [True, True]
    assert model.predict(probes).tolist() == ["b", "c"]


@every_network
def test_on_random_labels_no_bound_excludes_the_risk_of_guessing(model):
    X, y = quadrants(150, noise=1)
    model = clone(model).fit(X, y)
    assert certify(model, X, y, delta=0.001).upper >= 0.75
    gibbs = certify(model, X, y, "corollary11", delta=0.001, abstain_cost=0.75)
    assert gibbs.lower <= 0.75 <= gibbs.upper


@every_network
def test_a_saved_model_predicts_alike_and_a_class_that_it_lacks_is_refused(model, tmp_path):
    (X, y), path = quadrants(60), tmp_path / "model.json"
    model = clone(model).fit(X, y)
    save(model, path, certificate=certify(model, X, y))
    assert np.array_equal(load(path).predict_proba(-X), model.predict_proba(-X))
    assert certify(load(path, X=X, y=y), X, y) == certify(model, X, y)
    record = json.loads(path.read_text())
    record["predictor"]["voters"][0]["label"] = 4
    path.write_text(json.dumps(record))
    with pytest.raises(ValueError, match="a class that the model lacks"):
        load(path)


def test_no_other_scheme_can_be_given_three_classes(monkeypatch):
    monkeypatch.setattr(SetCoveringMachine, "kind", lambda _: "abstaining")
    with pytest.raises(TypeError, match="The learner's scheme must be"):
        SetCoveringMachine().fit(*quadrants(30))


def test_the_most_classes_are_told_apart_and_more_are_refused():
    X, y = np.arange(303.0)[:, None], np.arange(303) // 3
    model = RCENetwork(border="own_class").fit(X[:300], y[:300])
    assert np.array_equal(model.predict(X[1:300:3]), np.arange(100))
    with pytest.raises(ValueError, match="101 classes"):
        model.fit(X, y)
