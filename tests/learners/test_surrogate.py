"""WithSurrogate: the model is unchanged, its bound holds, and nothing else is certified."""

import math
import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.stats import beta, binom
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.frozen import FrozenEstimator
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier

import scbounds
from scbounds import Bagging, PilotPipeline, WithSurrogate, certify
from scbounds.bounds.binomial import binomial_tail_inverse
from scbounds.bounds.surrogate import SurrogateEvidence, sum_of_two_rates, surrogate_bound
from scbounds.guarantees.surrogate import surrogate_evidence
from scbounds.learners.registry import LEARNERS
from scbounds.study.datasets.prepared import PreparedData
from scbounds.study.datasets.splits import Split
from scbounds.study.fits.evaluation import Evaluation
from scbounds.study.fits.task import Task
from scbounds.study.fits.training import train
from scbounds.study.tables import unlabelled
from scbounds.utils.sharing import sharing_voters

X, NEW = np.random.default_rng(0).normal(size=(2, 150, 3))
Y = np.where(X[:, 0] + 0.3 * X[:, 1] ** 2 > 0.3, "yes", "no")
VOTE = Bagging(n_estimators=5, random_state=1)
TREE = DecisionTreeClassifier(random_state=0)


@pytest.fixture(scope="module")
def model():
    return WithSurrogate(VOTE, random_state=0).fit(X, Y)


def test_it_predicts_as_the_estimator_on_all_rows(model):
    assert np.array_equal(model.predict(NEW), clone(VOTE).fit(X, Y).predict(NEW))


def test_the_counts_are_those_of_the_surrogates_against_the_model(model):
    fitted = model.__surrogates__()
    evidence = surrogate_evidence(fitted, X, Y, NEW)
    assert np.exp(evidence.log_priors).sum() == pytest.approx(1)
    for j, rows in enumerate(fitted.clones.compression_sets()):
        surrogate = clone(fitted.clones.vote.classifiers[j].model.estimator).fit(X[rows], Y[rows])
        assert evidence.sizes[j] == len(rows) == 97
        assert evidence.errors[j] == np.delete(surrogate.predict(X) != Y, rows).sum()
        assert evidence.differences[j] == np.sum(surrogate.predict(NEW) != model.predict(NEW))
    certificate = certify(pickle.loads(pickle.dumps(model)), X, Y, unlabelled=NEW)
    assert certificate.upper == surrogate_bound(evidence, 0.05).upper < 0.5
    assert "unlabelled rows         150" in str(certificate)


def chance_of_failing(bound, rates, rows=(40, 60)):
    """Exactly, for a model that errs on the surrogate's errors and wherever the two differ."""
    first, second = (binom.pmf(range(n + 1), n, rate) for n, rate in zip(rows, rates, strict=True))
    return sum(
        first[k] * second[d]
        for k in range(round(rows[0] * rates[0]) + 5)
        for d in range(round(rows[1] * rates[1]) + 5)
        if bound(rows[0], k, rows[1], d, 0.05) < sum(rates)
    )


@pytest.mark.parametrize("rates", [(0.3, 0.3), (0.1, 0.4), (0.45, 0.1)])
def test_the_sum_is_bounded_and_would_not_be_if_the_tails_were_just_multiplied(rates):
    def broken(n, k, u, d, delta):
        return sum_of_two_rates(n, k, u, d, delta * (1 - math.log(delta)), 20)

    assert chance_of_failing(sum_of_two_rates, rates) < 0.05 < chance_of_failing(broken, rates)


def test_the_bound_pays_for_the_choice_among_surrogates():
    rng, count = np.random.default_rng(0), 12

    def failures(log_prior):
        sizes, priors = np.full(count, 100), np.full(count, log_prior)
        draws = rng.binomial(100, 0.25, size=(150, 2, count))
        found = (SurrogateEvidence(200, 100, sizes, *counts, priors) for counts in draws)
        return np.mean([surrogate_bound(each, 0.1).upper < 0.5 for each in found])

    assert failures(-math.log(count)) < 0.1 < failures(0.0)


def test_the_sum_is_at_least_that_of_any_two_tails_that_fisher_allows():
    # With four times as many unlabelled rows, 2·exp(−total) − exp(−2·total) = 0.05.
    total = -math.log(1 - math.sqrt(0.95))
    sums = [
        binomial_tail_inverse(200, 20, -t) + binomial_tail_inverse(800, 40, 2 * (t - total))
        for t in np.linspace(0.01, total - 0.01, 60)
    ]
    halves = beta.isf(0.025, 21, 180) + beta.isf(0.025, 41, 760)
    assert max(sums) <= sum_of_two_rates(200, 20, 800, 40, 0.05) < max(sums) + 0.001 < halves
    assert sum_of_two_rates(200, 20, 300, 15, 1e-320) > 1
    assert sum_of_two_rates(800, 40, 200, 20, 0.05) == sum_of_two_rates(200, 20, 800, 40, 0.05)


def test_a_model_that_learned_its_rows_by_heart_is_caught_only_on_new_ones():
    """The labels are noise on which the nearest neighbour errs at 2·0.15·0.85."""
    rng = np.random.default_rng(0)
    X, new = rng.random((2, 600, 1))
    y = rng.random(600) < 0.15
    model = WithSurrogate(KNeighborsClassifier(1), random_state=0).fit(X, y)
    assert certify(model, X, y, unlabelled=new).upper > 0.255
    with pytest.raises(ValueError, match="include training rows"):
        certify(model, X, y, unlabelled=X)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (None, "is certified with unlabelled="),
        (X[::-1], "include training rows"),
        (X.astype(np.float32), "include training rows"),
        (np.vstack([NEW, X[::5]]), "include training rows"),
        (np.tile(NEW, (5, 1)), "copies of others"),
        (NEW + 100, "must be drawn as the training rows"),
        (NEW[:, :2], "features"),
        (NEW[:0], "0 sample"),
    ],
)
def test_rows_that_are_not_new_draws_stop_the_call(model, rows, message):
    with pytest.raises(ValueError, match=message):
        certify(model, X, Y, unlabelled=rows)


def coarse(kind):
    words = np.random.default_rng(1).choice(["red", "green", "blue"], size=(400, 3))
    y = (words == "red").sum(axis=1) > 0
    if kind == "frame":
        rows, estimator = (
            pd.DataFrame(words, columns=[*"abc"]),
            make_pipeline(OneHotEncoder(), TREE),
        )
    elif kind == "sparse":
        rows, estimator = sparse.csr_array(OneHotEncoder().fit_transform(words)), TREE
    else:
        rows, estimator = [*map(" ".join, words)], make_pipeline(CountVectorizer(), MultinomialNB())
    return estimator, rows[:150], y[:150], rows[150:]


@pytest.mark.parametrize(
    "kind", [pytest.param("frame", marks=pytest.mark.long), "sparse", "documents"]
)
def test_rows_that_equal_a_training_row_by_chance_count(kind):
    estimator, X, y, new = coarse(kind)
    model = WithSurrogate(estimator, random_state=0).fit(X, y)
    certificate = certify(model, X, y, unlabelled=new)
    assert (certificate.unlabelled, certificate.upper < 0.5) == (250, True)
    with pytest.raises(ValueError, match="include training rows"):
        certify(model, X, y, unlabelled=X)


@pytest.mark.parametrize("name", ["certify_rates", "certify_metrics", "evidence_of"])
def test_no_other_guarantee_describes_a_surrogate(model, name):
    with pytest.raises(ValueError, match="has one guarantee"):
        getattr(scbounds, name)(model, X, Y)


def test_other_uses_are_refused(model, tmp_path):
    with pytest.raises(ValueError, match="has one guarantee"):
        scbounds.save(model, tmp_path / "model.json")
    with pytest.raises(ValueError, match="preprocessing inside"):
        certify(PilotPipeline(StandardScaler(), WithSurrogate(VOTE)).fit(X, Y), X, Y)
    with pytest.raises(ValueError, match="only bound"):
        certify(model, X, Y, "theorem3", unlabelled=NEW)
    with pytest.raises(ValueError, match="Only a WithSurrogate"):
        certify(model.estimator_, X, Y, unlabelled=NEW)
    with pytest.raises(ValueError, match="not the rows"):
        certify(model, NEW, Y, unlabelled=X)
    with pytest.raises(ValueError, match="one row for each subject"):
        clone(model).fit(X, Y, groups=np.arange(150) // 2)
    with pytest.raises(ValueError, match="frozen"):
        WithSurrogate(FrozenEstimator(model.estimator_)).fit(X, Y)


def records(name, y, pilot_size=0):
    table = PreparedData(np.vstack([X, NEW]), y, ("u", "v", "w"))
    task = Task(LEARNERS[name], table, Split(np.arange(150), np.arange(150, 250)), 5, 3, pilot_size)
    return next(Evaluation(0.05, 0.5, []).records(LEARNERS[name], train(task)))


SIGNS = np.where(np.vstack([X, NEW]) @ [1, 1, 0] > 0, 1, -1)


@pytest.mark.parametrize("pilot_size", [0, 12])
def test_the_workflow_certifies_the_papers_own_votes(pilot_size):
    with sharing_voters():
        for vote in ("bagged_scm", "boosted_scm", "bagged_rce", "boosted_rce"):
            plain, ours = (records(n, SIGNS, pilot_size) for n in (vote, f"surrogate_{vote}"))
            for column in ("test_error", "test_miss_rate", "guessing_error"):
                assert ours[column] == plain[column]


def test_the_workflow_reads_no_test_label_and_its_table_follows_from_the_counts():
    name = "surrogate_bagged_scm"
    model = LEARNERS[name].build(5, 3).fit(X, SIGNS[:150])
    record = records(name, np.append(SIGNS[:150], -SIGNS[150:]))
    assert record["upper"] == certify(model, X, SIGNS[:150], unlabelled=NEW[:100]).upper
    (row,) = unlabelled.compare(pd.DataFrame([record | {"dataset": "d", "learner": name}])).iloc
    assert row.upper_at_30 > row.upper_at_100 == pytest.approx(record["upper"])
    assert row.upper_at_100 > row.upper_at_1000 > row.upper_at_10000


def test_very_many_unlabelled_rows_give_nearly_the_bound_of_a_known_disagreement():
    alone = binomial_tail_inverse(100, 10, np.log(0.01))
    assert alone + 0.1 < sum_of_two_rates(100, 10, 10**7, 10**6, 0.01) < alone + 0.11
