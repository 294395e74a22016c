"""The product posterior's closed forms, against listing every voter."""

import math
from collections import Counter
from itertools import permutations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from support import disc, tiny_samples, training_set

from scbounds import GibbsSCM, SetCoveringMachine, certify
from scbounds.learners.balls.neighbours import sort_neighbours
from scbounds.learners.gibbs_scm.scheme import Factor, GibbsScheme, Product, marginals
from scbounds.learners.gibbs_scm.search_loops import dense_marginals, pair_errors
from scbounds.learners.scm.scheme import TYPES
from scbounds.plugin import Voter, fitted_model
from scbounds.study.scheme_vote import SchemeVote


def random_factor(m, pairs, rng):
    everything = np.array(list(permutations(range(m), 2)))
    chosen = everything[np.sort(rng.permutation(len(everything))[:pairs])]
    return Factor(*chosen.T.copy(), rng.random(len(chosen)) ** 3 + 1e-6)


def mixture(products, weights, metrics=("euclidean",)):
    voters = tuple(Voter((), each) for each in products)
    return SchemeVote(GibbsScheme(metrics), voters, tuple(np.divide(weights, sum(weights))))


def multisets(each):
    """Q of every voter of a product."""
    q = Counter()
    for drawn in product(*(zip(f.centres, f.borders, f.q, strict=True) for f in each.factors)):
        q[tuple(sorted((c, b) for c, b, _ in drawn))] += math.prod(p for *_, p in drawn)
    return q


def outputs(model_type, pairs, X, y, probes):
    sign, kept = TYPES[model_type], np.ones(len(probes), bool)
    for c, b in pairs:
        d, radius = cdist(X[[c]], probes)[0], cdist(X[[c]], X[[b]])[0, 0]
        kept &= d <= radius if y[c] == sign else d >= radius
    return np.where(kept, sign, -sign)


def enumerated(posterior, X, y):
    """The exact empirical error, KL and mean size, with each voter's rows padded to 2s."""
    m, error, rows = len(y), 0, []
    for (_, each), weight in zip(posterior.voters, posterior.weights, strict=True):
        s = len(each.factors)
        for pairs, q in multisets(each).items():
            own = {t for pair in pairs for t in pair}
            outside = [t for t in range(m) if t not in own][2 * s - len(own) :]
            wrong = outputs(each.model_type, pairs, X, y, X) != y
            error += weight * q * wrong[outside].mean()
            prior = len(set(permutations(pairs))) / (m * (m - 1)) ** s / 2 ** (s + 1) / 2
            rows.append((weight * q / (m - 2 * s), prior, 2 * s))
    q_bar, prior, size = np.array(rows).T
    q_bar /= q_bar.sum()
    return error, q_bar @ np.log(q_bar / prior), q_bar @ size


@settings(max_examples=40)
@given(tiny_samples(max_rows=9), st.integers(0, 999))
def test_the_closed_form_brackets_the_enumeration(sample, seed):
    (X, y), rng = sample, np.random.default_rng(seed)
    products = tuple(
        Product(model_type, "euclidean", tuple(random_factor(len(y), 7, rng) for _ in range(s)))
        for model_type in TYPES
        for s in range(min(3, (len(y) - 1) // 2) + 1)
    )
    posterior = mixture(products, rng.random(len(products)))
    evidence, (error, kl, size) = (
        posterior.evidence(training_set(X, y)),
        enumerated(posterior, X, y),
    )
    assert evidence.least_error - 1e-12 <= error <= evidence.empirical_error + 1e-12
    assert kl - 1e-12 <= evidence.kl <= kl + math.log(6)
    assert evidence.mean_size == pytest.approx(size)
    probes = np.vstack([X, X + 0.5])
    plus = sum(
        weight * q * (outputs(each.model_type, pairs, X, y, probes) > 0)
        for each, weight in zip(products, posterior.weights, strict=True)
        for pairs, q in multisets(each).items()
    )
    assert posterior.vote(training_set(X, y)).ballots(probes).weights[1] == pytest.approx(plus)


def test_the_closed_form_is_exact_when_factors_share_no_row():
    X, y = disc(12, noise=0.3)
    rng = np.random.default_rng(0)
    parts = [(random_factor(4, 9, rng), first) for first in (0, 4, 8)]
    factors = tuple(Factor(f.centres + first, f.borders + first, f.weights) for f, first in parts)
    posterior = mixture([Product("disjunction", "euclidean", factors)], [1])
    evidence, (error, kl, _) = posterior.evidence(training_set(X, y)), enumerated(posterior, X, y)
    assert (evidence.least_error, evidence.empirical_error) == pytest.approx((error, error))
    assert evidence.kl == pytest.approx(kl)


def test_a_fitted_certificate_is_no_smaller_than_its_enumeration():
    X, y = np.arange(11.0)[:, None], np.int8([-1] * 5 + [1] * 6)
    model = GibbsSCM(max_rules=2).fit(X, y)
    certificate, (error, kl, size) = (
        certify(model, X, y),
        enumerated(fitted_model(model).posterior, X, y),
    )
    assert any(voter.message.factors for voter in fitted_model(model).posterior.voters)
    assert certificate.empirical_error >= error - 1e-12
    assert certificate.kl >= kl - 1e-12
    assert certificate.mean_size == pytest.approx(size)


@given(tiny_samples(max_rows=7), st.integers(0, 999))
def test_the_search_kernels_agree_with_the_certified_formulas(sample, seed):
    (X, y), m = sample, len(sample[1])
    table, positive = sort_neighbours(X, "euclidean"), y > 0
    other = random_factor(m, 99, np.random.default_rng(seed))
    q = np.zeros((m, m))
    q[other.centres, other.borders] = other.q
    kept, outside = marginals(other, X, positive, "euclidean")
    dense = dense_marginals(table, positive, np.take_along_axis(q, table.order, axis=1))
    assert np.array(dense) == pytest.approx(np.array([kept, outside]), abs=1e-8)
    costs = pair_errors(table, positive, kept, outside, np.empty((m, m)))
    for c, position in zip(*np.nonzero(np.isfinite(costs)), strict=True):
        b = table.order[c, position]
        keeps = outputs("conjunction", [(c, b)], X, y, X) > 0
        errors = np.where(positive, outside - kept * keeps, kept * keeps)
        assert costs[c, position] == pytest.approx(np.delete(errors, [c, b]).sum(), abs=1e-12)


@pytest.mark.parametrize("seed", range(3))
def test_it_certifies_below_one_scm_and_above_its_risk(seed):
    X, y = disc(200, seed)
    model = GibbsSCM().fit(X, y)
    certificate = certify(model, X, y, "theorem3")
    fresh_X, fresh_y = disc(20_000, seed=99)
    risk = np.mean(model.predict_gibbs(fresh_X, random_state=0) != fresh_y)
    single = certify(SetCoveringMachine().fit(X, y), X, y, "theorem3")
    assert certificate.lower < risk < certificate.upper < single.upper


@pytest.mark.parametrize("bound", ["theorem9", "corollary8", "theorem7", "binomial_tail"])
def test_bounds_that_need_one_voter_or_exact_counts_are_refused(bound):
    X, y = disc(30)
    with pytest.raises(ValueError, match="These apply: theorem3, factor_two"):
        certify(GibbsSCM(max_rules=0).fit(X, y), X, y, bound)


def test_products_that_could_share_voters_are_refused():
    constants = [Product("conjunction", "euclidean", ()) for _ in range(2)]
    with pytest.raises(ValueError, match="distinct kinds"):
        mixture(constants, [1, 1]).evidence(training_set(*disc(10)))


@pytest.mark.parametrize("pairs", [[(0, 1), (0, 1)], [(1, 1)], [(0, 5)], [(-1, 0)]])
def test_a_factor_lists_each_pair_once(pairs):
    with pytest.raises(ValueError, match="distinct pairs"):
        Factor(*np.array(pairs).T, np.ones(len(pairs))).codes(5)


def test_a_list_of_metrics_is_paid_for():
    X, y = disc(60)
    found = fitted_model(GibbsSCM(max_rules=1).fit(X, y)).posterior
    products, metrics = [v.message for v in found.voters], ("euclidean", "manhattan", "chebyshev")
    one, three = (
        mixture(products, found.weights, listed).evidence(training_set(X, y))
        for listed in (metrics[:1], metrics)
    )
    assert three.kl - one.kl == pytest.approx(math.log(3))
    model = GibbsSCM(max_rules=1, metric=metrics).fit(X, y)
    assert fitted_model(model).posterior.constants == {"metrics": metrics}
