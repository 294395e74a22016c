import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from plain_trees import leaf_values
from scipy.special import softmax
from sklearn.tree import DecisionTreeClassifier

from scbounds.learners.menu.kernels import RIDGES, _solve
from scbounds.learners.trees.bins import binned
from scbounds.learners.trees.grower import Shape, draw, grow, stream_of
from scbounds.learners.trees.stored import shares
from scbounds.utils.randomness import lasting_key, lasting_numbers


def grown(X, y, depth):
    rows = np.arange(len(y))
    return grow(
        binned(X, 63), np.eye(y.max() + 1)[y], np.ones(len(y)), rows, Shape(depth), stream_of(0)
    )


def test_with_every_cut_to_choose_from_it_grows_the_tree_of_gini():
    rng = np.random.default_rng(0)
    X = rng.integers(40, size=(900, 4)).astype(float)
    y = (X[:, 0] + X[:, 1] * rng.random(900)).astype(int) // 25
    expected = DecisionTreeClassifier(max_depth=3).fit(X, y).predict_proba(X)
    assert leaf_values(grown(X, y, 3), X) == pytest.approx(expected)


@pytest.mark.parametrize("label", [0, 1])
def test_gaps_go_to_the_side_of_their_class(label):
    X, y = np.array([[1.0], [2], [8], [9], [np.nan]]), np.array([0, 0, 1, 1, label])
    assert leaf_values(grown(X, y, 1), X).tolist() == np.eye(2)[y].tolist()


@given(st.lists(st.floats(-1e150, 1e150), min_size=2, max_size=60), st.booleans())
def test_a_cells_bin_counts_the_thresholds_below_it(cells, rounded):
    codes, thresholds, (count,) = binned(np.array(cells)[:, None], 7, rounded)
    cuts = thresholds[0, :count]
    assert codes[0].tolist() == [1 + (cuts < cell).sum() for cell in cells]
    assert (np.diff(cuts) > 0).all()
    assert count == len(set(cells)) - 1 or len(set(cells)) > 8


def test_thresholds_are_the_roundest_numbers_between_cells():
    _, thresholds, _ = binned(np.array([[0.0137], [0.0212], [138.2], [141.9], [142.0]]), 4, True)
    assert thresholds[0].tolist() == [0.02, 100, 140, 141.9]


def test_the_softmax_is_the_usual_one():
    logits = np.random.default_rng(0).normal(0, 5, (50, 3))
    assert pytest.approx(softmax(logits, axis=1), abs=1e-10) == shares(logits.T).T


def test_the_random_numbers_are_those_of_splitmix64():
    # The first output of the published generator for the seed 0.
    assert draw(stream_of(0), 2**32) == 0xE220A8397B1DCDAF >> 32
    state = stream_of(lasting_key(7, "any"))
    assert [draw(state, 2**32) for _ in range(3)] == (
        lasting_numbers(7, "any", 3) >> np.uint64(32)
    ).tolist()


def test_a_subjects_residuals_are_those_of_a_fit_without_it():
    rng = np.random.default_rng(0)
    x, targets, groups = (
        rng.normal(size=20),
        np.eye(2)[rng.integers(2, size=20)],
        np.arange(20) // 4,
    )
    kernel, rest = np.exp(-(np.subtract.outer(x, x) ** 2)), groups > 0
    coefficients, intercepts, _ = _solve(kernel[rest][:, rest], targets[rest], None)
    for ridge in range(len(RIDGES)):
        predicted = kernel[~rest][:, rest] @ coefficients[ridge] + intercepts[ridge]
        assert _solve(kernel, targets, groups)[2][ridge, ~rest] == pytest.approx(
            targets[~rest] - predicted
        )
