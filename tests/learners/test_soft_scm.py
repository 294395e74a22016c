import math
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from support import disc, tiny_samples, training_set

from scbounds import PACBayesSCM, certify
from scbounds.bounds.combinatorics import log_subset_prior
from scbounds.bounds.kl import kl_upper
from scbounds.core.scheme import Voter
from scbounds.learners.pac_bayes_scm.scheme import SoftSCMScheme
from scbounds.learners.pac_bayes_scm.search_loops import best_centre, best_interval
from scbounds.plugin import fitted_model, search_of
from scbounds.study.scheme_vote import SchemeVote


def utility(d, gains, a, b, is_ball):
    inside = np.clip((b - d) / (b - a), 0, 1)
    return gains @ (1 - inside if is_ball else inside)


@given(tiny_samples(), st.sampled_from([1.5, 9.0]), st.integers(0, 99))
def test_the_soft_greedy_step_agrees_with_brute_force(sample, radius, seed):
    X, y = sample
    search, d = search_of(PACBayesSCM(max_radius=radius), X, y), cdist(X, X)
    gains, positive, width = -y * np.random.default_rng(seed).random(len(y)) * 5, y > 0, radius / 8
    by_centre = [
        max(utility(row, gains, a, a + width, ball) for a in row if a + width <= radius)
        for row, ball in zip(d, positive, strict=True)
    ]
    c = best_centre(search.order, search.radii, positive, y != 0, gains, width, radius)
    assert (by_centre[c] if c >= 0 else 0) == pytest.approx(max(0, *by_centre), abs=1e-9)

    def score(a, b):
        return utility(d[0], gains, a, b, positive[0]) - math.log(radius / (b - a))

    _, a, b = best_interval(search.radii[0], gains[search.order[0]], positive[0], radius)
    ends = sorted({*np.minimum(d[0], radius), radius})
    assert 0 <= a < b <= radius
    assert score(a, b) == pytest.approx(max(score(*pair) for pair in combinations(ends, 2)))


def test_the_closed_form_is_the_mean_over_random_radii():
    X, y = disc(150)
    model = PACBayesSCM(max_radius=3, model_type="conjunction").fit(X, y)
    ((centres, (_, intervals)),) = fitted_model(model).posterior.voters
    centres, (a, b) = list(centres), np.array(intervals).T
    radii = np.random.default_rng(0).uniform(a, b, (20_000, len(a)))
    inside = cdist(X[centres], X) <= radii[:, :, None]
    kept = (inside == (y[centres] > 0)[:, None]).all(axis=1)
    assert model.predict_proba(X)[:, 1] == pytest.approx(kept.mean(axis=0), abs=0.02)
    certificate, n = certify(model, X, y, "corollary8"), 150 - len(centres)
    error = np.delete(kept != (y > 0), centres, axis=1).mean()
    kl = np.log(3 / (b - a)).sum() + math.log(2) - log_subset_prior(150, len(centres))
    assert certificate.empirical_error == pytest.approx(error, abs=1e-3)
    assert certificate.upper == pytest.approx(
        kl_upper(certificate.empirical_error, (kl + math.log(151 / 0.05)) / n)
    )


def test_overlapping_intervals_on_one_index_set_gain_no_entropy():
    X, y = disc(60)
    scheme = SoftSCMScheme("euclidean", 2.0)
    near_copies = [Voter((3,), ("conjunction", ((0.5, 1 + j * 1e-12),))) for j in range(100)]
    one, hundred = (
        SchemeVote.uniform(scheme, voters).evidence(training_set(X, y))
        for voters in (near_copies[:1], near_copies)
    )
    assert (hundred.kl, hundred.empirical_error) == pytest.approx((one.kl, one.empirical_error))


def test_intervals_stay_within_a_small_largest_radius():
    X, y = disc(300, noise=0)
    ((_, (_, intervals)),) = fitted_model(PACBayesSCM(max_radius=0.6).fit(X, y)).posterior.voters
    assert max(b for _, b in intervals) == 0.6


@pytest.mark.parametrize("bound", ["theorem7", "binomial_tail", "theorem9"])
def test_bounds_for_exact_counts_are_refused(bound):
    X, y = disc()
    with pytest.raises(ValueError, match="These apply: theorem3, corollary8, factor_two"):
        certify(PACBayesSCM(random_state=0).fit(X, y), X, y, bound)


@pytest.mark.parametrize(
    "options", [{"penalty": math.inf}, {"width": 2}, {"max_radius": 0}, {"pilot_size": 1}]
)
def test_a_bad_option_is_named(options):
    with pytest.raises(ValueError, match=f"{next(iter(options))} must be"):
        PACBayesSCM(**options).fit(*disc(30))
