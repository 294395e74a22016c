"""The Chebyshev–Cantelli, split-kl and Dirichlet margin bounds, as functions of numbers."""

import math
import pickle
from itertools import product

import numpy as np
import pytest
from scipy.stats import dirichlet as dirichlet_law

from scbounds import bounds
from scbounds.bounds import PairEvidence, PoolEvidence, dirichlet, kl_lower, kl_upper
from scbounds.bounds.chebyshev import chebyshev_upper, over_offsets
from scbounds.bounds.maurer import xi
from scbounds.bounds.split import split_upper

OFFSETS = np.linspace(0, 0.5, 100_000, endpoint=False)
# Of ten voters, 1, 3 and 6 err on 700, 250 and 50 rows.
WRONG = np.arange(10)[:, None] < np.repeat([1, 3, 6], [700, 250, 50])


def pooled(weights, candidates=10, wrong=WRONG):
    """The same errors, after 200 rows in a pool on which every voter errs."""
    table = np.hstack([np.ones((len(wrong), 200), bool), wrong])
    pool = np.arange(table.shape[1]) < 200
    return PoolEvidence(weights=weights, wrong=table, pool=pool, candidates=candidates)


@pytest.mark.parametrize(
    ("single", "pairs", "chebyshev", "split"),
    [(10_000, 10_000, 0.220029, 0.193330), (8_000, 6_400, 0.240449, 0.214933)],
)
def test_the_bounds_with_an_offset_give_their_check_values(single, pairs, chebyshev, split):
    confidence = math.log(2 * xi(10_000) / 0.05)
    one, two = (2 + confidence) / single, (4 + confidence) / pairs
    assert chebyshev_upper(0.05, 0.2, one, two) == pytest.approx(chebyshev, abs=1e-6)
    assert split_upper(0.05, 0.3, two) == pytest.approx(split, abs=1e-6)


@pytest.mark.parametrize(("e", "g"), [(0.05, 0.2), (0.15, 0.2), (0.21, 0.45), (0.4, 0.6), (0, 0)])
def test_the_closed_form_is_the_least_over_all_offsets(e, g):
    least = ((e - 2 * OFFSETS * g + OFFSETS**2) / (0.5 - OFFSETS) ** 2).min()
    assert over_offsets(e, g) == pytest.approx(min(1, least), abs=1e-7)


def test_moments_that_no_vote_has_give_no_bound():
    assert over_offsets(0.03, 0.2) == 1


def test_single_voters_and_pairs_each_have_their_own_rows_and_half_of_delta():
    # Each of 20 voters errs on a fifth of 8,000 rows, and two together on 4% of 6,400.
    same = np.eye(20, dtype=bool)
    pairs = PairEvidence(
        m=10_000,
        weights=np.ones(20),
        log_priors=np.full(20, -2 - math.log(20)),
        sizes=np.where(same, 2000, 3600),
        joint_errors=np.where(same, 1600, 256),
        disagreements=np.where(same, 0, 2048),
    )
    confidence = math.log(2 * xi(10_000) / 0.05)
    budget = (pairs.kl + confidence) / (pairs.m - pairs.mean_size)
    e, d = kl_upper(0.048, budget), kl_lower(0.304, budget)
    g, mu = kl_lower(0.2, (2 + confidence) / 8000), OFFSETS
    for function, moment in [
        (bounds.chebyshev_cantelli, e - 2 * mu * g + mu**2),
        (bounds.split_kl, (1 - 2 * mu) * e - mu * d + mu**2),
    ]:
        assert function(pairs).upper == pytest.approx((moment / (0.5 - mu) ** 2).min())
        assert function(pairs).upper < bounds.tandem(pairs).upper


@pytest.mark.parametrize(("margin", "expected"), [(0, 0.185749), (0.1, 0.102365)])
def test_the_margin_bound_gives_its_check_values(margin, expected):
    loss = dirichlet.margin_loss(pooled(np.ones(10)).wrong_weight, 100, margin).mean()
    budget = (dirichlet.divergence(np.full(10, 10.0)) + math.log(xi(1000) / 0.05)) / 1000
    assert dirichlet.margin_upper(loss, budget, 100, margin) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("kept", "candidates", "chance"), [(10, 10, 1 / 2), (4, 10, 1 / 8400), (10, 11, 1 / 2420)]
)
def test_the_margin_bound_pays_for_its_margins_and_for_voters_without_weight(
    kept, candidates, chance
):
    weights, uppers = np.arange(10) >= 10 - kept, []
    wrong = WRONG[weights].mean(axis=0)
    for size, margin in product(kept * np.array(dirichlet.PER_VOTER), dirichlet.MARGINS):
        kl = -dirichlet_law(np.full(kept, size / kept)).entropy() - math.lgamma(kept)
        budget = (kl + math.log(8 * xi(1000) / 0.05 / chance)) / 1000
        loss = dirichlet.margin_loss(wrong, size, margin).mean()
        uppers.append(dirichlet.margin_upper(loss, budget, size, margin))
    reweighted = pooled(np.ones(10), candidates).with_weights(weights)
    for evidence in (pooled(weights, candidates), pickle.loads(pickle.dumps(reweighted))):
        assert bounds.dirichlet_margin(evidence).upper == pytest.approx(min(uppers))


@pytest.mark.parametrize("candidates", [1, 2, 7, 300])
def test_the_prior_over_sets_of_voters_sums_to_at_most_one(candidates):
    sizes = range(1, candidates + 1)
    logs = [
        math.log(math.comb(candidates, k)) - dirichlet.support_cost(k, candidates) for k in sizes
    ]
    assert np.exp(logs).sum() <= 1


def test_the_loss_is_that_of_drawn_weights():
    drawn = np.random.default_rng(0).dirichlet([1, 3, 6], 100_000)
    lost = [(drawn[:, :erring].sum(axis=1) >= 0.4).mean() for erring in range(4)]
    assert dirichlet.margin_loss([0, 0.1, 0.4, 1], 10, 0.1) == pytest.approx(lost, abs=0.005)


def test_a_tie_counts_as_an_error():
    tied = np.array([[True], [False]]) & (np.arange(5000) < 1000)
    assert 0.2 < bounds.dirichlet_margin(pooled([1, 1], 2, tied)).upper < 0.26


def test_a_weight_too_small_for_its_divergence_gives_no_bound():
    assert bounds.dirichlet_margin(pooled([1] * 9 + [1e-320])).upper == 1


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"candidates": 1}, "candidates"),
        ({"pool": [True, True]}, "leave a row out"),
        ({"pool": [0, 1]}, "true or false"),
        ({"wrong": [[True, False]]}, "each of the 2 voters"),
    ],
)
def test_bad_evidence_on_a_pool_is_refused(change, words):
    given = {"weights": [1, 1], "wrong": np.eye(2) > 0, "pool": [True, False], "candidates": 2}
    with pytest.raises(ValueError, match=words):
        PoolEvidence(**given | change)


@pytest.mark.parametrize("name", ["chebyshev_cantelli", "split_kl", "dirichlet_margin"])
def test_plain_evidence_is_refused(name):
    plain = bounds.Evidence(m=9, weights=[1], sizes=[0], log_priors=[0], errors=[1])
    with pytest.raises(ValueError, match=r"Pass a (Pair|Pool)Evidence"):
        getattr(bounds, name)(plain)
