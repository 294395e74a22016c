"""Slips in a user's plug-in, each of which would give a small certificate on coin flips."""

import math
from itertools import product

import numpy as np
import pytest
from sklearn.frozen import FrozenEstimator
from sklearn.neighbors import KNeighborsClassifier

from scbounds import Bagging, Scheme, SchemeClassifier, Voter, certify, evidence_of, plugin

RNG = np.random.default_rng(0)
X, Y = RNG.normal(size=(120, 80)), RNG.integers(2, size=120)


class Linear:
    def __init__(self, weights):
        self.weights = np.array(weights, float)

    def predict(self, X):
        return ((X * self.weights).sum(axis=1) > 0).astype(int)


def direction(X, y):
    return np.linalg.lstsq(X, 2.0 * y - 1)[0]


def rounded_direction(X, y, weights):
    found = direction(X, y)
    return Voter((), tuple(np.round(127 * found / abs(found).max() + 128).astype(int)))


class Rounded(Scheme):
    def message_sizes(self, y):
        return [256] * X.shape[1]

    def reconstruct(self, X, y, message):
        return Linear(np.array(message) - 128)


def test_the_default_prior_pays_for_a_long_message():
    model = SchemeClassifier(Rounded(), rounded_direction).fit(X, Y)
    paid = math.log(6 / math.pi**2) - 80 * math.log(256)
    assert evidence_of(model, X, Y).log_priors == pytest.approx([paid])
    assert (model.score(X, Y) > 0.8, certify(model, X, Y).upper > 0.9) == (True, True)


@pytest.mark.parametrize("message", [(0,) * 79, (256,) * 80, (-1,) * 80, 3])
def test_the_default_prior_refuses_a_message_beyond_its_sizes(message):
    with pytest.raises(ValueError, match="does not pay for the message"):
        SchemeClassifier(Rounded(), lambda *_: Voter((), message)).fit(X, Y)


def test_a_prior_with_too_many_messages_to_sum_is_refused():
    class Underpaid(Rounded):
        def messages(self, y):
            return [] if len(y) else product(range(256), repeat=80)

        def log_prior(self, m, y, message):
            return -math.log(256 * 80)

    with pytest.raises(ValueError, match="more than 20,000 messages"):
        SchemeClassifier(Underpaid(), rounded_direction).fit(X, Y)


def test_a_search_cannot_leave_rows_in_the_options_of_a_later_fit():
    class Fixed(Scheme):
        def __init__(self, weights):
            self.weights = weights

        def reconstruct(self, X, y, message):
            return Linear(np.ones(80) if self.weights is None else self.weights)

    class Lazy(plugin.CompressedClassifier):
        def __init__(self, weights=None):
            self.weights = weights

        def kind(self):
            return "single"

        def scheme_type(self):
            return Fixed

        def make_scheme(self, pilot_rows):
            return Fixed(self.weights)

        def learn(self, sample):
            self.weights = direction(sample.X, sample.y)
            return [(Voter(()), 1.0)]

    assert certify(Lazy().fit(X, Y).fit(X, Y), X, Y).upper > 0.5


def test_a_search_cannot_leave_rows_in_the_class_of_its_scheme():
    class Cached(Scheme):
        weights = (1.0,) * 80

        def search(self, X, y, weights):
            type(self).weights = direction(X, y)
            return Voter(())

        def reconstruct(self, X, y, message):
            return Linear(self.weights)

    with pytest.raises(ValueError, match=r"Cached\.weights can be changed"):
        SchemeClassifier(Cached(), Cached().search).fit(X, Y)


def test_a_scheme_cannot_carry_one_voters_rows_to_the_next():
    class KeepsTheFirst(Scheme):
        first = None

        def reconstruct(self, X, y, message):
            self.first = X[0] if self.first is None else self.first
            return Linear(self.first)

    learner = SchemeClassifier(KeepsTheFirst(), lambda X, y, weights: Voter([weights.argmax()]))
    model = Bagging(learner, n_estimators=5, random_state=0).fit(X, Y)
    own = [Linear(X[row]).predict(X) for (row,) in model.compression_indices_]
    assert len(own) > 1
    assert model.predict_proba(X)[:, 1] == pytest.approx(model.voter_weights_ @ own)


class OnSubsets(plugin.SubsetClassifier):
    def __init__(self, scheme=None, random_state=0):
        self.scheme, self.random_state = scheme, random_state

    def make_method(self):
        return plugin.Subsets(**self.method_options(plugin.read_for_estimator), scheme=self.scheme)


def test_a_users_model_on_a_subset_must_label_each_row_on_its_own():
    class AboveTheMean(plugin.SubsetScheme):
        name = "above the mean"

        def subsets(self, m):
            return [plugin.Subset(0, m // 4, 0.0)]

        def fit(self, job, own):
            return self

        def predict(self, X):
            return X[:, 0] > X[:, 0].mean()

    with pytest.raises(ValueError, match="depends on the other rows"):
        OnSubsets(AboveTheMean()).fit(X, Y)


def test_a_frozen_classifier_needs_the_statement_in_any_learner():
    model = OnSubsets(plugin.Frozen((FrozenEstimator(KNeighborsClassifier(1).fit(X, Y)),)))
    with pytest.raises(ValueError, match="fresh=True"):
        certify(model.fit(X, Y), X, Y)
    assert certify(model.fit(X, Y, fresh=True), X, Y).stated.fresh


@pytest.mark.parametrize("needs_both_classes", [False, True])
def test_a_prior_must_keep_to_the_sizes_that_it_pays_for(needs_both_classes):
    class FortySizes(Scheme):
        def reconstruct(self, X, y, message):
            return Linear(X.sum(axis=0))

        def log_prior(self, m, y, message):
            if needs_both_classes and len(set(y)) < 2:
                raise ValueError
            return -math.log(math.comb(m, len(y))) - math.log(40)

    with pytest.raises(ValueError, match=r"sums to at least .* m = 120"):
        SchemeClassifier(FortySizes(), lambda *_: Voter(range(9))).fit(X, Y)
