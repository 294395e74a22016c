import numpy as np
import pytest
from scipy.spatial.distance import cdist

from scbounds.utils.distance import METRICS, TILE, distances, gram, paired_distances


@pytest.mark.parametrize("metric", METRICS)
def test_a_pair_gets_the_same_bits_in_any_batch(metric):
    X = np.random.default_rng(0).normal(1e4, 1, (40, 33))
    table = distances(X, X, metric)
    assert table == pytest.approx(cdist(X, X, metric.replace("manhattan", "cityblock")))
    assert np.array_equal(table, table.T)
    for t in range(40):
        assert np.array_equal(distances(X[[t]], np.asfortranarray(X[t:]), metric)[0], table[t, t:])


@pytest.mark.parametrize("features", [1, 4, 11])
def test_each_pair_is_summed_in_the_order_of_the_features(features):
    X = np.random.default_rng(0).normal(size=(TILE + 5, features))
    gaps = np.abs(X[:3, None] - X)
    expected = {
        "euclidean": np.sqrt((gaps * gaps).cumsum(axis=2)[..., -1]),
        "manhattan": gaps.cumsum(axis=2)[..., -1],
        "chebyshev": gaps.max(axis=2),
    }
    first, second = np.indices((3, len(X))).reshape(2, -1)
    for metric, table in expected.items():
        assert np.array_equal(distances(X[:3], X, metric), table)
        assert np.array_equal(paired_distances(X, first, second, metric), table.ravel())
    assert np.array_equal(gram(X[:3], X, "linear", 1), (X[:3, None] * X).cumsum(axis=2)[..., -1])


def test_rows_of_another_width_are_refused():
    with pytest.raises(ValueError, match="3 features, not 2"):
        distances(np.zeros((1, 2)), np.zeros((1, 3)), "euclidean")


@pytest.mark.parametrize("width", [1, 4, 7, 9])
def test_distances_and_kernels_are_the_usual_ones_in_any_number_of_columns(width):
    X = np.random.default_rng(width).normal(size=(300, width))
    for metric, name in (("euclidean",) * 2, ("manhattan", "cityblock"), ("chebyshev",) * 2):
        table = distances(X[:3], X, metric)
        assert np.allclose(table, cdist(X[:3], X, name))
        centres, borders = np.array([0, 2]), np.array([7, 299])
        assert (paired_distances(X, centres, borders, metric) == table[centres, borders]).all()
    assert np.allclose(gram(X[:3], X, "linear", 9), X[:3] @ X.T)
    assert distances(X[:3], X[:0], "euclidean").shape == (3, 0)
