"""Subsets from one pool, and the weights that are fitted to the newer bounds on votes."""

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import softmax
from support import disc

from scbounds import Bagging, Subsampling, certify, load, save
from scbounds.bounds.registry import BOUNDS
from scbounds.core.counts import Mistakes, Pool
from scbounds.plugin import vote_weights
from scbounds.utils.sharing import sharing_voters

X, Y = disc(400)


def pooled(**options):
    shared = {"pool": 0.5, "sizes": 0.3, "n_estimators": 20, "random_state": 0}
    return Subsampling(**shared | {"bound": "dirichlet_margin"} | options)


def rows_read(model):
    return set(np.concatenate(model.compression_indices_).tolist())


def test_the_pool_comes_from_the_seed_alone_and_holds_every_subset():
    with sharing_voters():
        free = pooled(pool=None, bound="tandem", weights="uniform").fit(X, Y)
        model = pooled(weights="uniform").fit(X, Y)
    pool = rows_read(pooled(sizes=0.5, n_estimators=1).fit(X[::-1], Y[::-1]))
    assert len(rows_read(free)) > len(pool) == 200
    assert rows_read(model) <= pool
    assert len({tuple(rows) for rows in model.compression_indices_}) == 20


def test_the_bound_counts_outside_the_pool_and_pays_for_voters_that_were_dropped():
    model = pooled(weights=lambda evidence: np.arange(20) == 3).fit(X, Y)
    tested = sorted({*range(400)} - rows_read(pooled(sizes=0.5, n_estimators=1).fit(X, Y)))
    found = certify(model, X, Y)
    assert (found.bound, found.voters, found.mean_size) == ("dirichlet_margin", 1, 200)
    assert found.empirical_error == pytest.approx(1 - model.score(X[tested], Y[tested]))
    assert found.kl == pytest.approx(np.log(4 * 20))


def test_with_groups_the_pool_holds_whole_subjects():
    groups = np.arange(400) % 100
    model = pooled(weights="uniform").fit(X, Y, groups)
    found, read = certify(model, X, Y, groups=groups), sorted(rows_read(model))
    assert (found.m, found.mean_size, len(set(groups[read])), len(read)) == (100, 50, 50, 200)


def test_a_pooled_model_is_saved_and_certified_again(tmp_path):
    model, path = pooled().fit(X, Y), tmp_path / "model.json"
    found = certify(model, X, Y)
    save(model, path, certificate=found)
    again = load(path, X=X, y=Y)
    assert 1 > certify(again, X, Y).upper == found.upper


def test_the_margin_bound_applies_only_to_a_pool():
    with pytest.raises(ValueError, match="does not apply"):
        certify(pooled(pool=None, bound="tandem").fit(X, Y), X, Y, "dirichlet_margin")
    for model, words in [
        (pooled(pool=None), "Pass a pool"),
        (pooled(pool=0.2), "does not fit in a pool of 80"),
        (pooled(pool=400), "leaves none"),
        (pooled(pool=float("nan")), "pool must be"),
        (pooled(estimators="menu"), "takes no pool"),
        (Bagging(bound="dirichlet_margin"), "bound must be"),
    ]:
        with pytest.raises(ValueError, match=words):
            model.fit(X, Y)


@pytest.mark.parametrize("bound", ["chebyshev_cantelli", "split_kl", "dirichlet_margin"])
def test_a_general_optimiser_finds_no_better_weights_for_weak_and_diverse_voters(bound):
    rows, rates = (1000 if bound == "dirichlet_margin" else 20_000), np.linspace(0.2, 0.45, 7)
    wrong = np.random.default_rng(0).random((7, rows)) < rates[:, None]
    pool = Pool(np.zeros(rows, bool), 7)
    mistakes = Mistakes(np.ones_like(wrong), wrong, np.full(7, -np.log(7)), pool=pool)
    counts = mistakes.counts_for(BOUNDS[bound])

    def upper(weights):
        return BOUNDS[bound].function(counts.evidence(weights)).upper

    found = upper(vote_weights(mistakes, bound))
    rival = minimize(lambda logits: upper(softmax(logits)), np.zeros(7), options={"maxiter": 8})
    assert found < upper(vote_weights(mistakes, "tandem")) < upper(np.ones(7))
    assert found <= rival.fun * 1.005
