"""Where a threshold is cut, for a scorer whose scores are known."""

import math
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import beta, binom
from sklearn.base import BaseEstimator, ClassifierMixin

from scbounds import CertifiedThreshold
from scbounds.core.audit import audit
from scbounds.core.comparison import vote_differences
from scbounds.core.model import fitted_model


class FirstColumn(ClassifierMixin, BaseEstimator):
    def fit(self, X, y):
        self.classes_ = np.unique(y)
        return self

    def decision_function(self, X):
        return X[:, 0]

    def predict(self, X):
        return self.classes_[(X[:, 0] > 0).astype(int)]


RNG = np.random.default_rng(0)
Y = RNG.integers(2, size=700)
X = RNG.normal(2 * Y - 1.0)[:, None]
PERCENTS = (100, 95, 90, 80, 70, 60, 50, 40, 30, 20)


def fitted(X, y, **options):
    """The model, and the rows that its scorer was not given."""
    model = CertifiedThreshold(FirstColumn(), random_state=0, **options).fit(X, y)
    return model, np.delete(np.arange(len(y)), model.compression_indices_[0])


@pytest.mark.parametrize(("target", "side"), [("max_miss_rate", 1), ("max_false_alarm_rate", -1)])
def test_the_cut_lies_one_margin_beyond_the_last_row_that_must_be_right(target, side):
    model, outside = fitted(X, Y, **{target: 0.1})
    scores = np.sort(side * X[outside][Y[outside] == (side > 0), 0])
    last = scores[np.flatnonzero(binom.cdf(range(len(scores)), len(scores), 0.1) <= 0.05).max()]
    cut = side * (last - 1e-5 * (1 + abs(last)))
    assert model.predict(cut + np.array([[-1e-9], [1e-9]])).tolist() == [0, 1]


@pytest.mark.parametrize("percent", PERCENTS)
def test_it_answers_the_largest_listed_share_whose_bound_meets_the_target(percent):
    # The rows outside the subset are right just where they are among the surest.
    outside = fitted(X, Y, max_miss_rate=0.1)[1]
    ranked, labels = outside[np.argsort(-np.abs(X[outside, 0]))], Y.copy()
    answered = math.ceil(len(outside) * percent / 100)
    labels[ranked] = (X[ranked, 0] > 0) == (np.arange(len(ranked)) < answered)
    target = beta.isf(0.05 / 10, 1, answered) + 1e-9
    model, _ = fitted(X, labels, max_error_rate=target)
    assert np.flatnonzero(~model.abstains(X[ranked])).tolist() == list(range(answered))
    least = answered / len(outside) - math.sqrt(math.log(20) / (2 * len(outside)))
    assert model.guarantee_.answered == pytest.approx(1 if percent == 100 else least)
    with pytest.raises(ValueError, match=r"out of reach|to test on"):
        fitted(X, labels, max_error_rate=target - 2e-9)


def test_too_few_rows_are_told_about_how_many_to_bring():
    # 29 positives must be left over, and the scorer takes 38 rows in 100.
    enough = math.ceil((29 + 2 * math.sqrt(29 * 0.38)) / 0.62)
    with pytest.raises(ValueError, match=f"needs 29 rows of class 1 to .* about {enough} in all"):
        fitted(X[:50], Y[:50], max_miss_rate=0.1)


def test_a_stored_cut_may_be_off_by_a_quarter_of_its_margin_if_no_row_changes_sides():
    vote = fitted_model(fitted(X, Y, max_miss_rate=0.1)[0]).vote
    (voter,) = vote.classifiers
    cut, margin = voter.threshold, 1e-5 * (1 + abs(voter.threshold))

    def differences(threshold, rows=X):
        stored = replace(vote, classifiers=(replace(voter, threshold=threshold),))
        return [(d.where, d.fragile) for d in vote_differences(stored, vote, rows)]

    assert differences(cut + 0.24 * margin) == []
    assert differences(cut + 0.26 * margin) == differences(None) == [("predictor.threshold", False)]
    between = X.copy()
    between[np.argmin(np.abs(X - cut))] = cut + 0.1 * margin
    assert differences(cut + 0.2 * margin, between) == [("predictor", True)]


def test_a_stored_bound_that_comes_with_a_target_may_differ_by_rounding_alone():
    model = fitted_model(fitted(X, Y, max_miss_rate=0.1)[0])

    def stored(factor):
        rate = model.target_bounds["false_alarm_rate"] * factor
        return replace(model, target_bounds=model.target_bounds | {"false_alarm_rate": rate})

    assert audit(stored(1 - 1e-11), X, Y).model.target_bounds == model.target_bounds
    with pytest.raises(ValueError, match="false_alarm_rate"):
        audit(stored(1 - 1e-9), X, Y)
