import numpy as np
import pytest
from sklearn.base import clone
from support import disc, seeded

from scbounds import (
    Bagging,
    Boosting,
    CompressedSVC,
    DecisionListMachine,
    GibbsSCM,
    KernelPerceptron,
    PACBayesSCM,
    RCENetwork,
    SetCoveringMachine,
    certify,
)
from scbounds.learners.balls.space import draw_rows
from scbounds.learners.ensembles import bagging
from scbounds.learners.one_row.estimator import OneRowVote
from scbounds.plugin import fitted_model, search_of
from scbounds.utils.errors import UnsuitableSampleError

SMALL = {"memory_mb": 0.1}


@pytest.mark.parametrize(
    "model",
    [
        SetCoveringMachine(),
        DecisionListMachine(**SMALL),
        Bagging(n_estimators=5),
        Bagging(RCENetwork(), n_estimators=3),
        Bagging(PACBayesSCM(penalty=1, max_rules=1), n_estimators=4),
    ],
    ids=repr,
)
@pytest.mark.parametrize("n_jobs", [3, -1])
def test_threads_do_not_change_the_model(model, n_jobs):
    X, y = disc(200)
    one, many = (seeded(model).set_params(n_jobs=n).fit(X, y) for n in (None, n_jobs))
    assert fitted_model(one).fingerprint == fitted_model(many).fingerprint


@pytest.mark.parametrize(
    "model", [SetCoveringMachine(), DecisionListMachine(), Bagging()], ids=repr
)
@pytest.mark.parametrize("n_jobs", [0, 1.5, "2", True])
def test_a_bad_number_of_threads_is_named(model, n_jobs):
    with pytest.raises(ValueError, match="n_jobs must be"):
        clone(model).set_params(n_jobs=n_jobs).fit(*disc(10))


@pytest.mark.parametrize("memory_mb", [0, -1, "1G", None, np.nan])
def test_a_bad_budget_is_named(memory_mb):
    with pytest.raises(ValueError, match="memory_mb must be"):
        SetCoveringMachine(memory_mb=memory_mb).fit(*disc(10))


@pytest.mark.parametrize("m", [50, 150, 5000])
def test_the_tables_of_all_metrics_share_the_budget(m):
    search = search_of(SetCoveringMachine(metric=["euclidean", "manhattan"], **SMALL), *disc(m))
    pairs = sum(table.order.size for table in search.space.tables.values())
    assert 0.95 * min(0.1 * 2**20, 6 * m * m) < 3 * pairs <= 0.1 * 2**20


@pytest.mark.parametrize(("pairs", "shape"), [(1e-3, (2, 1)), (np.inf, (65_535, 65_535))])
def test_any_budget_gives_distinct_rows_that_a_table_can_number(pairs, shape):
    rows, _, centres = draw_rows(np.resize([-1, 1], 100_000), pairs)
    assert (len(set(rows)), centres) == shape


@pytest.mark.parametrize("learner", [SetCoveringMachine, DecisionListMachine])
def test_a_search_of_few_rows_repeats_and_is_certified_on_all(learner):
    X, y = disc(30_000)
    # Sorted by class, as users' files often are.
    X, y = X[np.argsort(y)], np.sort(y)
    model = learner(**SMALL).fit(X, y)
    certificate, wrong = certify(model, X, y), model.predict(X) != y
    (voter,) = fitted_model(model).posterior.voters
    assert certificate.m == 30_000
    assert certificate.empirical_error == pytest.approx(np.delete(wrong, voter.rows).mean())
    assert wrong.mean() < certificate.upper < 0.15
    assert fitted_model(clone(model).fit(X, y)).fingerprint == fitted_model(model).fingerprint


@pytest.mark.parametrize("learner", [SetCoveringMachine, DecisionListMachine])
def test_a_rare_class_is_found_and_is_not_taken_for_a_common_one(learner):
    X, y = np.random.default_rng(0).normal(size=(30_000, 2)), np.arange(30_000) < 100
    X[y] = 20 + X[y] / 10
    assert learner(**SMALL).fit(X, y).predict(X[y]).mean() > 0.9
    # Now four rows in five of that cluster are negative, though few of those are drawn.
    X[100:500] = 20 + X[100:500] / 10
    assert not learner(memory_mb=1).fit(X, y).predict(X).any()


@pytest.mark.parametrize("ensemble", [Bagging, Boosting])
def test_ensembles_learn_within_a_budget(ensemble):
    X, y = disc(3000)
    model = ensemble(SetCoveringMachine(max_rules=2, **SMALL), n_estimators=5, random_state=0)
    assert model.fit(X, y).score(*disc(1000, seed=1)) > 0.85


def test_bags_drawn_a_few_at_a_time_are_the_same_bags(monkeypatch):
    X, y = disc()
    model = Bagging(n_estimators=5, random_state=0)
    together = fitted_model(model.fit(X, y)).fingerprint
    monkeypatch.setattr(bagging, "MOST_COUNTS", 2 * len(y))
    assert fitted_model(model.fit(X, y)).fingerprint == together


@pytest.mark.parametrize(
    ("model", "limit"),
    [
        (RCENetwork(), 20_000),
        (OneRowVote(radius=1), 20_000),
        (PACBayesSCM(max_radius=1), 6_000),
        (GibbsSCM(), 3_000),
        (KernelPerceptron(gamma=1), 6_000),
        (CompressedSVC(gamma=1), 6_000),
    ],
    ids=repr,
)
def test_learners_that_need_all_pairs_refuse_too_many_rows(model, limit):
    with pytest.raises(UnsuitableSampleError, match=f"at most {limit:,}"):
        model.fit(np.zeros((limit + 1, 1)), np.arange(limit + 1) % 2)
