import math

import numpy as np
import pytest
from sklearn.svm import SVC
from support import coin_flips, disc, scheme_of

from scbounds import CompressedSVC, KernelPerceptron, certify, evidence_of
from scbounds.bounds.combinatorics import log_subset_prior
from scbounds.plugin import fitted_model
from scbounds.utils.distance import gram

X, y = disc(100, noise=0.1)


@pytest.mark.parametrize("kernel", ["rbf", "linear"])
@pytest.mark.parametrize("max_epochs", [1, 100])
def test_the_rebuilt_perceptron_is_the_one_trained_on_all_rows(kernel, max_epochs):
    options = {"kernel": kernel, "gamma": 2, "max_epochs": max_epochs, "random_state": 0}
    model = KernelPerceptron(n_permutations=3, **options).fit(X, y)
    table, posterior = gram(X, X, kernel, 2), fitted_model(model).posterior
    for voter, machine in zip(posterior.voters, fitted_model(model).vote.classifiers, strict=True):
        updates = scheme_of(model, X).train(table, y, tuple(range(100)), *voter.message)
        assert np.array_equal(machine.coefficients, updates[list(voter.rows)])
    assert len({voter.rows for voter in posterior.voters}) == 3


def test_the_diagonal_lets_training_end_on_contradictory_rows():
    rows, labels = [[0.0]] * 6, [0, 1] * 3

    def updates(diagonal):
        model = KernelPerceptron(gamma=1, diagonal=diagonal, random_state=0).fit(rows, labels)
        return np.abs(fitted_model(model).vote.classifiers[0].coefficients).sum()

    assert updates(1) < 20 < 100 < updates(0)


def test_the_permutations_number_is_paid_for():
    evidence = evidence_of(KernelPerceptron(n_permutations=7, gamma=1).fit(X, y), X, y)
    expected = [log_subset_prior(100, size) - math.log(7) for size in evidence.sizes]
    assert evidence.log_priors == pytest.approx(expected)


@pytest.mark.parametrize("kernel", ["rbf", "linear"])
def test_the_svm_is_scikit_learns_refitted_on_its_support_vectors(kernel):
    labels = y if kernel == "rbf" else np.where(X[:, 0] + 0.3 * y > 0, 1, -1)
    options = {"C": 3, "kernel": kernel, "gamma": 2}
    model, support = CompressedSVC(**options).fit(X, labels), SVC(**options).fit(X, labels).support_
    assert model.compression_indices_[0].tolist() == sorted(support)
    rows, probes = np.sort(support), disc(2000, seed=1)[0]
    refitted = SVC(**options).fit(X[rows], labels[rows])
    assert np.array_equal(model.predict(probes), refitted.predict(probes))


def test_a_vacuous_bound_is_reported_as_one():
    rows, labels = coin_flips(40, seed=0)
    certificate = certify(CompressedSVC(gamma=100).fit(rows, labels), rows, labels)
    assert (certificate.mean_size, certificate.upper) == (40, 1)
    assert "vacuous" in str(certificate)


@pytest.mark.parametrize("learner", [CompressedSVC, KernelPerceptron])
def test_pilot_rows_are_spent_only_on_a_kernel_width(learner):
    models = [learner(), learner(pilot_size=25), learner(gamma=1), learner(kernel="linear")]
    assert [certify(model.fit(X, y), X, y).m for model in models] == [90, 75, 100, 100]


@pytest.mark.parametrize(
    ("learner", "options"),
    [
        (CompressedSVC, {"gamma": "scale"}),
        (CompressedSVC, {"C": 0}),
        (CompressedSVC, {"kernel": "poly"}),
        (KernelPerceptron, {"diagonal": -1}),
        (KernelPerceptron, {"n_permutations": 0}),
        (KernelPerceptron, {"weights": "best"}),
    ],
)
def test_a_bad_option_is_named(learner, options):
    with pytest.raises(ValueError, match=f"{next(iter(options))} must be"):
        learner(**options).fit(X, y)
