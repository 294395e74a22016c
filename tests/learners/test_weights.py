import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import softmax
from support import WEAK, disc, scheme_of, seeded, training_set

from scbounds import Bagging, Boosting, CompressedSVC, PACBayesSCM, RCENetwork, certify
from scbounds.bounds.abstention import corollary11
from scbounds.bounds.gibbs import theorem3
from scbounds.core.counts import Counts
from scbounds.plugin import fitted_model, heaviest, mixed, optimal_weights
from scbounds.study.scheme_vote import SchemeVote


@pytest.mark.parametrize("abstains", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_a_general_optimiser_finds_nothing_better(abstains, seed):
    rng, bound = np.random.default_rng(seed), corollary11 if abstains else theorem3
    sizes = rng.integers(0, 30, 6)
    errors, abstentions = rng.integers(10, 13, 6) * 1.0, rng.integers(20, 24, 6) * 1.0 * abstains
    counts = Counts(100, sizes, -5 - rng.random(6), errors, abstentions)

    def upper(weights):
        return bound(counts.evidence(weights)).upper

    searched = minimize(lambda logits: upper(softmax(logits)), np.zeros(6))
    assert upper(optimal_weights(counts, abstains)) <= searched.fun + 1e-8 < upper(np.ones(6))


@pytest.mark.parametrize("ensemble", [Bagging, Boosting])
@pytest.mark.parametrize("learner", [None, RCENetwork(), PACBayesSCM(**WEAK), CompressedSVC()])
def test_optimal_weights_beat_the_default_uniform_ones_and_every_member(ensemble, learner):
    X, y = disc(noise=0.1)
    plain = seeded(ensemble(learner, n_estimators=10)).fit(X, y)
    best = seeded(plain).set_params(weights="optimal").fit(X, y)
    name, bound = (
        ("corollary11", corollary11) if hasattr(best, "abstains") else ("theorem3", theorem3)
    )
    scheme, pilot = scheme_of(plain, X), fitted_model(plain).posterior.pilot
    uniform = [(member, 1) for member, _ in plain._searcher._members]
    # A member of an abstaining vote may be one ball, which has a small bound and is no classifier.
    alone = [] if scheme.abstains else [[each] for each in uniform]
    least = certify(best, X, y, name).upper
    for members in [plain._searcher._members, uniform, *alone]:
        weights = mixed(members)
        vote = SchemeVote(scheme, tuple(weights), tuple(weights.values()), pilot)
        rival = bound(vote.evidence(training_set(X, y))).upper
        assert least <= rival + 1e-12


@pytest.mark.parametrize("ensemble", [Bagging, Boosting])
@pytest.mark.parametrize("centres", [[0, 4], [0, 4, 8]], ids=["two classes", "three classes"])
def test_optimal_weights_keep_the_balls_of_every_class(ensemble, centres):
    # The first class is so tight that one ball covers it, and the bound prefers that ball.
    rng = np.random.default_rng(0)
    y = rng.choice([0, *range(len(centres))], 1000)
    X = np.take(centres, y)[:, None] + rng.normal(size=(1000, 4)) * np.where(y, 2, 0.2)[:, None]
    plain = seeded(ensemble(RCENetwork(), n_estimators=5)).fit(X[:200], y[:200])
    best = seeded(plain).set_params(weights="optimal").fit(X[:200], y[:200])
    assert set(best.predict(X[200:])) == set(y)
    assert best.score(X[200:], y[200:]) > plain.score(X[200:], y[200:]) - 0.03
    assert certify(best, X[:200], y[:200]).upper < certify(plain, X[:200], y[:200]).upper - 0.05


def test_a_voter_that_uses_every_row_gets_no_weight():
    counts = Counts(50, np.array([50, 2]), np.array([-1.0, -9]), np.array([0.0, 5]), np.zeros(2))
    assert optimal_weights(counts, abstains=False)[0] == 0


def test_heaviest_keeps_a_share_up_to_a_limit():
    weights = np.array([1.0, 50, 9, 40])
    assert heaviest(weights, share=0.95, most=9).tolist() == [1, 2, 3]
    assert heaviest(weights, share=0.95, most=2).tolist() == [1, 3]
