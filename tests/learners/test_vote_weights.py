from itertools import combinations

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import softmax
from support import disc

from scbounds import Bagging, Boosting, PACBayesSCM, RCENetwork, certify
from scbounds.bounds.registry import BOUNDS, VOTE_BOUNDS
from scbounds.core.counts import Mistakes
from scbounds.plugin import vote_weights

RNG = np.random.default_rng(0)
MISTAKES = Mistakes(
    RNG.random((6, 2000)) > np.linspace(0.1, 0.6, 6)[:, None],
    RNG.random((6, 2000)) < np.array([[0.12], [0.1], [0.3], [0.11], [0.2], [0.1]]),
    np.full(6, -np.log(6)),
)


def upper(bound, weights):
    counts = MISTAKES.counts_for(BOUNDS[bound])
    return BOUNDS[bound].function(counts.evidence(weights)).upper


@pytest.mark.parametrize("bound", sorted({*VOTE_BOUNDS} - {"committee"}))
def test_a_general_optimiser_finds_no_better_weights(bound):
    found = upper(bound, vote_weights(MISTAKES, bound))
    rival = minimize(lambda logits: upper(bound, softmax(logits)), np.zeros(6))
    assert found < upper(bound, np.ones(6)) - 0.005
    assert found <= rival.fun * 1.002


@pytest.mark.parametrize("bound", VOTE_BOUNDS)
@pytest.mark.parametrize("limit", [0.01, 0.2, 1 / 3])
def test_no_voter_passes_the_limit(bound, limit):
    weights = vote_weights(MISTAKES, bound, limit)
    assert weights.sum() == pytest.approx(1)
    assert weights.max() <= max(limit, 1 / 6)


def test_a_committee_is_the_three_best_voters():
    triples = [np.bincount(three, minlength=6) / 3 for three in combinations(range(6), 3)]
    best = min(triples, key=lambda weights: upper("committee", weights))
    assert np.array_equal(vote_weights(MISTAKES, "committee", 1 / 3), best)


@pytest.mark.parametrize("ensemble", [Bagging, Boosting])
@pytest.mark.parametrize("bound", ["tandem", "c_bound"])
def test_an_ensemble_minimises_and_reports_the_bound_that_it_is_given(ensemble, bound):
    X, y = disc(1500, noise=0.03)
    own, for_paper, for_this = (
        ensemble(n_estimators=12, random_state=0, **options).fit(X, y)
        for options in ({}, {"weights": "optimal"}, {"weights": "optimal", "bound": bound})
    )
    certificate = certify(for_this, X, y)
    assert (certificate.bound, "extension" in str(certificate)) == (bound, True)
    assert certificate.upper < certify(own, X, y, bound).upper
    # Both searches may end with all weight on one voter.
    gain = certify(for_paper, X, y, bound).upper - certificate.upper
    assert gain > 0 or (gain, certificate.voters) == (0, 1)


@pytest.mark.parametrize(
    ("learner", "bound", "words"),
    [
        (RCENetwork(), "tandem", "do not abstain"),
        (PACBayesSCM(), "committee", "deterministic"),
        (None, "theorem3", "bound must be"),
    ],
)
def test_a_bound_that_does_not_fit_the_voters_is_refused(learner, bound, words):
    with pytest.raises(ValueError, match=words):
        Bagging(learner, bound=bound).fit(*disc())
