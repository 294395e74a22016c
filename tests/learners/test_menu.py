"""The menu's subsets, priors and models, each against its description."""

import math
from itertools import product

import numpy as np
import pytest
from scipy.special import softmax
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.tree import ExtraTreeClassifier

from scbounds.core.own_rows import TrainingSet
from scbounds.core.subsets import Builder
from scbounds.learners.menu import blend, kernels
from scbounds.learners.menu.scheme import Menu, OneBlend
from scbounds.learners.menu.voter import MenuVoter
from scbounds.learners.rules.scheme import Rules
from scbounds.learners.trees.ensembles import boosting, forest
from scbounds.model_file.migrations.first_menu import FirstMenu
from scbounds.model_file.schema import typed
from scbounds.plugin import ColumnTypes, Job
from scbounds.tables.table import Table
from scbounds.utils.randomness import child_seed, lasting_key, lasting_shuffle, stream
from scbounds.utils.records import plain

RNG = np.random.default_rng(0)
X, NEW = RNG.normal(size=(36, 3)), RNG.normal(size=(5, 3))
Y = (X[:, 0] + RNG.normal(0, 0.5, 36) > 0).astype(int) + (X[:, 1] > 0.8)
GROUPS = np.arange(36) // 3


def job(number, model):
    return Job(number, model, 4, np.array([0, 2]), np.array([1.0, 3.0]))


@pytest.mark.parametrize(
    ("scheme", "m", "entries"),
    [
        (Menu(), 999, [(0, 0.2, [149, 249, 369] * 4), (1, 0.8, [249, 369, 499] * 2)]),
        (Menu(), 2, [(0, 0.2, [1] * 12), (1, 0.8, [1] * 6)]),
        (
            Menu(),
            1000,
            [(0, 0.1, [150]), (1, 0.2, [250]), (1, 0.6, [370, 500]), (1, 0.1, [620])],
        ),
        (Menu(), 10**4, [(0, 0.1, [1000]), (1, 0.2, [2500]), (1, 0.7, [5000, 7000])]),
        (OneBlend(0.4), 10**6, [(1, 1, [100_000])]),
        (
            FirstMenu(),
            1999,
            [(0, 0.8, [299, 499, 739] * 8), (1, 0.15, [699, 1199] * 2), (2, 0.05, [1099])],
        ),
        (
            FirstMenu(),
            2000,
            [(0, 0.8, [300, 500, 740]), (1, 0.15, [700, 1200]), (2, 0.05, [1100])],
        ),
        (
            FirstMenu(),
            10**6,
            [(0, 0.8, [1000] * 3), (1, 0.15, [50_000] * 2), (2, 0.05, [50_000])],
        ),
        (Rules(8), 2, [(0, 1, [1] * 9)]),
        (Rules(8), 4999, [(0, 1, [1249, 1849, 2499] * 3)]),
        (Rules(8), 5000, [(0, 1, [1250, 1850, 2500])]),
        (Rules(8), 10**6, [(0, 1, [10_000] * 3)]),
    ],
)
def test_the_voters_of_an_entry_share_its_prior_equally(scheme, m, entries):
    assert math.fsum(prior for _, prior, _ in entries) == pytest.approx(1)
    assert [(model, size, math.exp(log_prior)) for model, size, log_prior in scheme.subsets(m)] == [
        (model, size, pytest.approx(prior / len(sizes)))
        for model, prior, sizes in entries
        for size in sizes
    ]


def test_a_subset_is_the_start_of_a_shuffle_of_its_own():
    def second_subset(scheme):
        data, subsets = TrainingSet(X, Y), tuple(scheme.subsets(36))
        return (
            Builder(scheme, subsets, 4, data, np.arange(3), (1, 1, 1), ColumnTypes(3))
            .rows(1)
            .tolist()
        )

    assert second_subset(Menu()) == sorted(lasting_shuffle(4, "subset 1", 36)[:9])
    assert second_subset(FirstMenu()) == sorted(stream(4, "subset 1").permutation(36)[:9])
    assert job(1, 0).key == lasting_key(4, "voter 1")
    assert FirstMenu().constants() == {"edition": 1}
    assert OneBlend(0.4).constants() == {"edition": 2, "size": 0.4}
    assert Rules(8).constants() == {"edition": 1, "max_rules": 8}


def ridge_scores(kernel, ridge, targets, fitted):
    """Kernel ridge regression with a free intercept, from one linear system."""
    n = fitted.sum()
    system = np.ones((n + 1, n + 1))
    system[:n, :n], system[n, n] = kernel[:36][fitted][:, fitted] + ridge * np.eye(n), 0
    solution = np.linalg.solve(system, np.vstack([targets[fitted], np.zeros(3)]))
    return kernel[:, fitted] @ solution[:n] + solution[n]


@pytest.mark.parametrize("groups", [None, GROUPS])
def test_the_kernel_machines_are_averaged_by_their_loss_on_subjects_left_out(groups):
    targets, subjects = np.eye(3)[Y], np.arange(36) if groups is None else groups
    rows = np.arcsinh(2 * np.vstack([X, NEW]))
    on_new, left_out, losses = [], [], []
    for power, width in ((2, 0.1), (2, 2), (1, 0.3), (1, 1.5)):
        distances = (np.abs(rows[:, None] - rows[:36]) ** power).sum(axis=2)
        kernel = np.exp(-width * distances / distances[:36].mean())
        for ridge in (0.001, 0.01, 0.1, 1):
            on_new.append(ridge_scores(kernel, ridge, targets, np.ones(36, bool))[36:])
            scores = np.array(
                [
                    ridge_scores(kernel, ridge, targets, subjects != s)[t]
                    for t, s in enumerate(subjects)
                ]
            )
            left_out.append(scores)
            losses.append((np.where(targets, 1 - scores, scores).clip(0) ** 2).mean())
    weights = softmax(-len(set(subjects)) / 2 * np.log(losses))
    model, tested = kernels.tested_kernels(X, targets, groups)
    assert np.allclose(model.scores(NEW), np.tensordot(weights, on_new, 1), atol=1e-6)
    assert np.allclose(tested, np.tensordot(weights, left_out, 1), atol=1e-6)


def test_the_rows_of_a_subject_share_a_fold_unless_there_is_no_other():
    def folds(groups):
        return blend.folds_of(TrainingSet(X, Y, groups=groups), 9, 5).tolist()

    assert folds(None) == (lasting_shuffle(9, "folds", 36) % 5).tolist()
    assert folds(GROUPS) == (lasting_shuffle(9, "folds", 12) % 5).repeat(3).tolist()
    assert folds(0 * GROUPS) == [0, 1] * 18


@pytest.mark.parametrize("groups", [None, GROUPS])
def test_kernels_on_many_rows_take_some_and_are_tested_on_others(groups, monkeypatch):
    monkeypatch.setattr(blend, "KERNEL_ROWS", 12)
    monkeypatch.setattr(blend, "TESTED_ROWS", 30)
    own = TrainingSet(X, Y, groups=groups)
    ranks = lasting_shuffle(9, "kernel rows", own.subjects).repeat(36 // own.subjects)
    place = ranks * 36 // own.subjects
    used, others = place < 12, (place >= 12) & (place < 30)
    kept = None if groups is None else groups[used]
    expected, left_out = kernels.tested_kernels(X[used], np.eye(3)[Y[used]], kept)
    model, tested = blend.kernel_part(own, 9)
    assert plain(model) == plain(expected)
    assert np.allclose(tested[used], left_out.clip(0, 1))
    assert np.allclose(tested[others], expected.scores(X[others]).clip(0, 1))
    assert np.isnan(tested[place >= 30]).all()


@pytest.mark.parametrize(("groups", "evenness"), [(None, 0), (GROUPS, 0.5)])
def test_a_blend_weighs_mixtures_in_sixths_by_their_loss_on_rows_left_out(
    groups, evenness, monkeypatch
):
    monkeypatch.setattr(blend, "KERNEL_ROWS", 30)
    own = TrainingSet(X, Y, groups=groups)
    folds = blend.folds_of(own, 9, 5)
    models, tested = zip(
        blend.kernel_part(own, 9),
        forest(X, Y, folds, lasting_key(9, "forest")),
        boosting(X, Y, folds, lasting_key(9, "boosting")),
        strict=True,
    )
    mixtures = np.array([(a, b, 6 - a - b) for a, b in product(range(7), range(7)) if a + b < 7])
    losses = [((np.tensordot(w / 6, tested, 1) - np.eye(3)[Y]) ** 2).mean() for w in mixtures]
    weights = softmax(-own.subjects / 2 * np.log(losses)) @ mixtures / 6
    weights = (1 - evenness) * weights + evenness / 3
    weights[weights < 0.07] = 0
    scores = [model.scores(NEW).clip(0, 1) for model in models]
    found = blend.fit_blend(own, 9, evenness).scores(NEW)
    assert np.allclose(found, np.average(scores, axis=0, weights=weights))


@pytest.mark.parametrize(
    ("scheme", "task", "fit"),
    [
        (Menu(), job(0, 0), lambda own, key: blend.kernel_part(own, key)[0]),
        (Menu(), job(12, 1), lambda own, key: blend.fit_blend(own, key, 0)),
        (OneBlend(0.5), job(0, 1), lambda own, key: blend.fit_blend(own, key, 0.5)),
    ],
)
def test_a_voter_scales_its_own_rows_and_weighs_its_scores_by_the_costs(scheme, task, fit):
    y, new = Y.clip(0, 1), Table.of_numbers(NEW)
    voter = scheme.fit(task, TrainingSet(Table.of_numbers(X), y))
    scaled, new_scaled = ((rows - X.mean(axis=0)) / X.std(axis=0) for rows in (X, NEW))
    scores = fit(TrainingSet(scaled, y), task.key).scores(new_scaled)
    for each in (voter, typed(plain(voter), MenuVoter)):
        assert np.allclose(each.scores(new), scores * [1, 3])
        assert np.allclose(each.shares(new), scores.clip(0) / scores.clip(0).sum(axis=1)[:, None])


@pytest.mark.parametrize("classes", [2, 3])
def test_the_first_editions_trees_score_as_scikit_learns_do(classes):
    menu, y = FirstMenu(), Y % classes
    own = TrainingSet(X, y)
    random = np.random.RandomState(child_seed(4, "voter 3"))
    tree = ExtraTreeClassifier(max_features=1 / 3, random_state=random)
    expected = np.mean([tree.fit(X, y).predict_proba(NEW) for _ in range(50)], axis=0)
    assert np.allclose(menu.fit_encoded(job(3, 1), own).scores(NEW), expected)
    options = {"min_samples_leaf": 5, "max_features": 1 / 3, "init": "zero"}
    boosted = GradientBoostingClassifier(
        n_estimators=15, random_state=child_seed(4, "voter 5"), **options
    )
    assert np.allclose(
        menu.fit_encoded(job(5, 2), own).scores(NEW), boosted.fit(X, y).predict_proba(NEW)
    )
    expected = kernels.tested_kernels(X, np.eye(classes)[y], None)[0]
    assert plain(menu.fit_encoded(job(0, 0), own)) == plain(expected)
    assert [menu.model_name(model) for model in range(3)] == list(blend.PARTS)
