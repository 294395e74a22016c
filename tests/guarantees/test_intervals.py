"""Each metric's own bound, its interval, and the difference between two models."""

import math

import numpy as np
import pandas as pd
import pytest
from scipy.stats import beta, binom, binomtest, multinomial
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from scbounds import (
    CertifiedThreshold,
    GuaranteeWarning,
    certify_holdout,
    certify_metrics,
    compare_holdout,
    load,
    save,
)
from scbounds.bounds.kl import kl_lower
from scbounds.guarantees import difference

RNG = np.random.default_rng(0)
Y = RNG.integers(2, size=600)
X, SITE = RNG.normal(2 * Y)[:, None], RNG.choice(["north", "south"], 600)
SAID = (X[:, 0] > 1).astype(int)


def fitted(**target):
    model = CertifiedThreshold(LogisticRegression(), random_state=0, **target).fit(X, Y)
    return model, ~np.isin(np.arange(600), model.compression_indices_[0])


def least(right, rows, level):
    return pytest.approx(beta.ppf(level, right, rows - right + 1))


def test_a_rates_interval_is_scipys_and_leaves_the_other_columns_alone():
    plain, table = (
        certify_holdout(Y, SAID, by=SITE, delta=0.1, intervals=i) for i in (False, True)
    )
    assert table.drop(columns=["low", "high"]).equals(plain)
    for row in table.itertuples():
        exact = binomtest(round(row.estimate * row.rows), row.rows).proportion_ci(0.9, "exact")
        assert (row.low, row.high) == pytest.approx(tuple(exact))


def test_the_aucs_interval_is_the_published_one():
    """The CT ratings of Hanley and McNeil (1982), and the interval in Stata's manual for roctab."""
    counts = [33, 6, 6, 11, 2, 3, 2, 2, 11, 33]
    y, rating = np.repeat([0] * 5 + [1] * 5, counts), np.repeat([1, 2, 3, 4, 5] * 2, counts)
    (row,) = certify_holdout(
        y, scores=rating, threshold=4, metrics="auc", intervals=True
    ).itertuples()
    assert (row.estimate, row.low, row.high) == pytest.approx((0.89317, 0.83295, 0.95339), abs=5e-6)


def test_a_score_at_the_threshold_is_positive():
    table = certify_holdout(["a", "b", "a"], scores=[2, 1, 3], threshold=2, positive="a")
    assert table.estimate.tolist() == [0, 1, 1, 1, 1, 1]


@pytest.mark.parametrize(
    ("target", "aimed", "other"), [("max_miss_rate", 1, 0), ("max_false_alarm_rate", 0, 1)]
)
def test_each_metric_pays_for_the_threshold_only_if_it_reads_it(target, aimed, other):
    model, outside = fitted(**{target: 0.1})
    table = certify_metrics(model, X, Y, by=SITE).set_index(["subgroup", "metric"]).bound
    right, name = (model.predict(X) == Y), ["specificity", "sensitivity"]
    level, own, others = 0.05 / 2 / 6, outside & (aimed == Y), outside & (other == Y)
    rank = np.flatnonzero(binom.cdf(np.arange(600), own.sum(), 0.1) <= 0.05).max()
    assert table["all", name[aimed]] == least(own.sum() - rank, own.sum(), level)
    assert table["all", name[other]] == least(right[others].sum(), others.sum(), level)
    auc = roc_auc_score(Y[outside], X[outside, 0])
    budget = -math.log(level) / min(own.sum(), others.sum())
    assert table["all", "auc"] == pytest.approx(kl_lower(auc, budget))
    paid, rest = level / outside.sum(), outside.copy()
    rest[np.where(own, np.abs(model.decision_function(X)), np.inf).argmin()] = False
    assert 1 - table["all", "error"] == least(right[rest].sum(), rest.sum(), paid)
    for site in ("north", "south"):
        rows = rest & own & (site == SITE)
        assert table[site, name[aimed]] == least(right[rows].sum(), rows.sum(), paid / 2)
        rows = others & (site == SITE)
        assert table[site, name[other]] == least(right[rows].sum(), rows.sum(), level / 2)


def test_the_targeted_rate_alone_meets_the_target_and_its_interval_pays_for_ties():
    model, outside = fitted(max_miss_rate=0.1)
    table = certify_metrics(model, X, Y, metrics="sensitivity", intervals=True)
    (row,), rows = table.itertuples(), (outside & (Y == 1)).sum()
    hits = round(row.estimate * rows)
    assert (row.bound >= 0.9, row.low, table.attrs["optimistic"]) == (
        True,
        least(hits, rows, 0.025),
        True,
    )
    assert 1 - row.high == least(rows - hits, rows, 0.025 / (rows - hits))


def test_a_model_that_abstains_is_measured_on_its_answers_and_pays_for_ten_cuts(tmp_path):
    model, outside = fitted(max_error_rate=0.1)
    answered, level = outside & ~model.abstains(X), 0.05 / 8
    table = certify_metrics(model, X, Y, intervals=True)
    found, positives = table.set_index("metric"), answered & (Y == 1)
    assert found.bound["sensitivity"] == least(
        model.predict(X)[positives].sum(), positives.sum(), level / 10
    )
    auc, fewer = roc_auc_score(Y[answered], X[answered, 0]), np.bincount(Y[answered]).min()
    assert found.bound["auc"] == pytest.approx(kl_lower(auc, math.log(10 / level) / fewer))
    rows, share = (outside & (Y == 1)).sum(), found.loc["answered of 1"]
    assert share.estimate == pytest.approx(positives.sum() / rows)
    assert share.bound == pytest.approx(share.estimate - math.sqrt(-math.log(level) / 2 / rows))
    assert share.high == pytest.approx(share.estimate + math.sqrt(math.log(40) / 2 / rows))
    save(model, tmp_path / "m.json", metrics=table)
    assert load(tmp_path / "m.json", estimator=LogisticRegression(), X=X, y=Y)


def test_a_model_that_needs_no_cut_answers_every_class():
    table = certify_metrics(fitted(max_error_rate=0.4)[0], X, Y, metrics="answered")
    assert table.bound.tolist() == pytest.approx([1, 1])


def test_masked_predictions_are_abstentions():
    unsure = np.abs(X[:, 0] - 1) < 0.5
    table = certify_holdout(Y, np.ma.array(np.where(unsure, 7, SAID), mask=unsure), delta=0.07)
    assert table[:5].equals(
        certify_holdout(Y[~unsure], SAID[~unsure], delta=0.05).assign(bound=table.bound[:5])
    )
    assert table.bound[6] == least((~unsure & (Y == 1)).sum(), Y.sum(), 0.01)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"y": [0, 0, 0], "predicted": [0, 1, 0]}, "No row is truly '1'"),
        ({"y": [0, 0], "predicted": [0, 0], "positive": 1}, "No row is truly 1"),
        ({"y": ["a", "b", "b."], "predicted": ["a", "b", "b"]}, "No row is predicted to be 'b.'"),
        ({"y": Y, "predicted": SAID, "scores": -X[:, 0]}, "seem to be those of 0"),
        ({"y": Y, "predicted": SAID, "by": np.arange(600) % 30}, "a few bands"),
        ({"y": [0, 1], "predicted": [0, 1], "by": ["North", "NORTH"]}, "read as one"),
    ],
)
def test_doubtful_input_gets_a_warning(arguments, words):
    with pytest.warns(GuaranteeWarning, match=words):
        certify_holdout(**arguments)


def test_too_large_a_table_is_refused():
    y = np.arange(400) % 100
    by = pd.DataFrame({name: [f"{name} {t}" for t in y] for name in ("site", "ward")})
    with pytest.raises(ValueError, match="40,401 rows, and the limit is 25,000"):
        certify_holdout(y, y, by=by)


def test_a_difference_is_the_models_metric_less_the_others():
    other = (X[:, 0] > 0).astype(int)
    table = compare_holdout(Y, SAID, other)
    first, second = (certify_holdout(Y, said).estimate[:3] for said in (SAID, other))
    assert table.estimate.tolist() == pytest.approx((first - second).tolist())
    assert ((table.low < table.estimate) & (table.estimate < table.high)).all()
    assert compare_holdout(Y, other, SAID).low.tolist() == pytest.approx((-table.high).tolist())


def missed(interval, a, b, rows=25):
    """The exact chance that the interval misses a − b."""
    counts = [(i, j, rows - i - j) for i in range(rows + 1) for j in range(rows + 1 - i)]
    low, high = np.array([interval(rows, i, j, 0.2) for i, j, _ in counts]).T
    return multinomial.pmf(counts, rows, [a, b, 1 - a - b]) @ ((a - b < low) | (a - b > high))


@pytest.mark.parametrize(("a", "b"), [(0.3, 0.3), (0.35, 0.05), (0.02, 0), (0.7, 0.3)])
def test_the_interval_for_a_difference_covers_it(a, b):
    assert missed(difference.difference_interval, a, b) <= 0.2


def test_it_fails_if_the_share_of_discordant_rows_is_taken_as_known():
    def broken(rows, first, second, delta):
        theta = difference.Binomial(first + second, first)
        ends = (bound(math.log(delta / 2)) for bound in (theta.least, theta.most))
        return [(first + second) / rows * (2 * end - 1) for end in ends]

    assert missed(broken, 0.3, 0) > 0.2
