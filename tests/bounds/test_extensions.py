"""Each extension against its definition, written out the slow way."""

import math
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import rel_entr
from scipy.stats import binom, multinomial

from scbounds import bounds
from scbounds.bounds.catoni_grid import catoni_upper, grid
from scbounds.bounds.evidence import Evidence
from scbounds.bounds.maurer import xi
from scbounds.bounds.pairs import PairEvidence
from scbounds.bounds.second_order import c_bound_upper
from scbounds.core.counts import Mistakes


def voters(weights, errors=10, m=400):
    many = len(weights)
    return Evidence(
        m=m, weights=weights, sizes=[100] * many, log_priors=[-3] * many, errors=[errors] * many
    )


def random_mistakes(seed, count=4, m=300):
    rng = np.random.default_rng(seed)
    outside = rng.random((count, m)) > rng.uniform(0, 0.5, (count, 1))
    return Mistakes(outside, rng.random((count, m)) < 0.15, -rng.uniform(2, 5, count))


@pytest.mark.parametrize("m", [1, 2, 3, 17, 144, 145, 5000])
def test_xi_is_the_moment_that_it_stands_for(m):
    k = np.arange(m + 1)
    moment = binom.pmf(k, m, k / m).sum()
    assert moment * (1 - 1e-14) <= xi(m) == pytest.approx(moment, rel=1e-10)
    assert xi(m) < xi(m + 1) <= 2 * math.sqrt(m + 1)


@pytest.mark.parametrize("m", [1, 2, 9, 30])
def test_the_trinomial_moment_is_xi_plus_m(m):
    counts = [(a, b, m - a - b) for a in range(m + 1) for b in range(m + 1 - a)]
    moment = sum(multinomial.pmf(c, m, np.array(c) / m) for c in counts)
    assert moment == pytest.approx(xi(m) + m)


def test_maurers_bound_solves_its_equation_inside_theorem_3():
    evidence = voters([1, 2], errors=40)
    tight, paper = bounds.kl_maurer(evidence), bounds.theorem3(evidence)
    assert paper.lower < tight.lower < tight.upper < paper.upper
    for risk in (tight.lower, tight.upper):
        kl = rel_entr([40 / 300, 260 / 300], [risk, 1 - risk]).sum()
        assert 300 * kl == pytest.approx(evidence.kl + math.log(xi(400) / 0.05))
    assert bounds.factor_two_maurer(evidence).upper == 2 * tight.upper


@pytest.mark.parametrize("m", [10, 300, 10**5])
def test_catonis_grid_shares_out_no_more_than_delta(m):
    assert math.fsum(share for _, share in grid(m)) <= 1
    n, risk = min(m, 50), 0.2
    for lam, _ in grid(m):
        k = np.arange(n + 1)
        gap = -math.log(1 - risk * (1 - math.exp(-lam))) - lam * k / n
        assert binom.pmf(k, n, risk) @ np.exp(n * gap) == pytest.approx(1)
        assert catoni_upper(0.0, gap[0], lam) == pytest.approx(risk)


@pytest.mark.parametrize("name", ["catoni", "kl_maurer"])
def test_a_fixed_voter_breaks_its_bound_with_probability_at_most_delta(name):
    m, delta, k = 120, 0.2, np.arange(121)
    fixed = (Evidence(m=m, weights=[1], sizes=[0], log_priors=[0], errors=[e]) for e in k)
    uppers = np.array([getattr(bounds, name)(evidence, delta).upper for evidence in fixed])
    # The chance is largest where the risk has just passed one of the bounds.
    chances = [binom.pmf(k, m, u + 1e-9)[uppers <= u].sum() for u in uppers[uppers < 1]]
    assert 0.002 < max(chances) <= delta


@pytest.mark.parametrize(
    ("weights", "factor"),
    [
        ([1], 1),
        ([1] * 3, 3 / 2),
        ([1] * 5, 5 / 3),
        ([1] * 4, 2),
        ([1, 1, 1.001], 2),
        ([1, 1, 0], 2),
    ],
)
def test_only_an_odd_committee_of_equals_pays_less_than_two(weights, factor):
    evidence = voters(weights)
    assert bounds.committee(evidence).upper == pytest.approx(factor * bounds.catoni(evidence).upper)


@given(st.integers(0, 10**6))
@settings(max_examples=20)
def test_pairs_are_voters_on_the_union_of_their_rows(seed):
    mistakes, q = random_mistakes(seed), np.random.default_rng(seed).dirichlet(np.ones(4))
    pairs = list(product(range(4), repeat=2))
    tested = [mistakes.outside[a] & mistakes.outside[b] for a, b in pairs]

    def as_voters(loss):
        losses = [loss(mistakes.wrong[a], mistakes.wrong[b]) for a, b in pairs]
        return Evidence(
            m=300,
            weights=[q[a] * q[b] for a, b in pairs],
            sizes=[300 - rows.sum() for rows in tested],
            log_priors=[mistakes.log_priors[a] + mistakes.log_priors[b] for a, b in pairs],
            errors=[lost[rows].sum() for lost, rows in zip(losses, tested, strict=True)],
        )

    both, found = as_voters(np.logical_and), mistakes.pairs().evidence(q)
    assert (found.kl, found.mean_size) == pytest.approx((both.kl, both.mean_size))
    assert found.disagreement == pytest.approx(as_voters(np.logical_xor).empirical_error)
    assert bounds.tandem(found).upper == pytest.approx(4 * bounds.kl_maurer(both).upper)


def test_counting_in_blocks_of_rows_changes_nothing(monkeypatch):
    whole = random_mistakes(0).pairs()
    monkeypatch.setattr("scbounds.core.counts.BLOCK", 7)
    for name, value in vars(random_mistakes(0).pairs()).items():
        assert name == "by_row" or np.array_equal(value, getattr(whole, name))


def test_the_c_bound_gives_its_check_value():
    # A Gibbs risk of 0.2, a disagreement of 0.3, and KL(Q ‖ P) = 2.
    off = 1 - np.eye(16)
    pairs = PairEvidence(
        m=1000,
        weights=[1] * 16,
        log_priors=[-2 - math.log(16)] * 16,
        sizes=0 * off,
        joint_errors=200 - 160 * off,
        disagreements=320 * off,
    )
    assert (pairs.empirical_error, pairs.disagreement, pairs.kl) == pytest.approx((0.2, 0.3, 4))
    assert bounds.c_bound(pairs, 0.05).upper == pytest.approx(0.3604357, abs=5e-8)


@given(st.floats(0.01, 0.4), st.floats(0, 1), st.floats(0.001, 0.1))
@settings(max_examples=25)
def test_the_c_bound_is_the_largest_value_in_its_region(risk, spread, budget):
    d0 = spread * 2 * risk * (1 - risk)
    seen = np.array([risk - d0 / 2, d0, 1 - risk - d0 / 2])
    e, d = np.meshgrid(*[np.linspace(1e-9, 0.7, 700)] * 2)
    inside = rel_entr(seen, np.stack([e, d, 1 - e - d], axis=-1)).sum(axis=-1) <= budget
    upper = c_bound_upper(*seen[:2], budget)
    if (2 * e + d >= 1)[inside].any():
        assert upper == 1
        return
    e, d = (value[inside & (d <= 2 * (np.sqrt(e) - e))] for value in (e, d))
    largest = (1 - (1 - 2 * e - d) ** 2 / (1 - 2 * d)).max()
    assert largest <= upper <= largest + 0.02


def test_a_pair_that_uses_every_row_makes_both_bounds_vacuous():
    halves = np.array([[True] * 50 + [False] * 50, [False] * 50 + [True] * 50])
    pairs = Mistakes(halves, np.zeros((2, 100), bool), np.log([0.5, 0.5])).pairs()
    assert bounds.tandem(pairs.evidence([1, 0])).upper < 1
    evidence = pairs.evidence([1, 1e-200])
    assert bounds.tandem(evidence).upper == bounds.c_bound(evidence).upper == 1


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"sizes": [[5, 4], [4, 5]]}, "between its voters' own"),
        ({"joint_errors": [[1, 0], [1, 1]]}, "symmetric"),
        ({"joint_errors": [[99, 0], [0, 1]]}, "outside a pair's"),
        ({"disagreements": [[1, 0], [0, 0]]}, "with itself"),
        ({"sizes": [5, 5]}, "a row and a column"),
    ],
)
def test_impossible_pairs_are_named(change, words):
    tables = {"sizes": [[5, 9], [9, 5]], "joint_errors": np.eye(2), "disagreements": 0 * np.eye(2)}
    with pytest.raises(ValueError, match=words):
        PairEvidence(m=50, weights=[1, 1], log_priors=[-1, -1], **tables | change)


def test_the_two_kinds_of_evidence_cannot_be_swapped():
    with pytest.raises(ValueError, match="Pass a PairEvidence"):
        bounds.tandem(voters([1]))
    for bound in (bounds.theorem3, bounds.catoni, bounds.committee, bounds.binomial_tail):
        with pytest.raises(ValueError, match="pairs"):
            bound(random_mistakes(0).pairs().evidence(np.ones(4)))
