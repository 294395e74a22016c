"""The trees against plain versions of themselves. Model files depend on every detail of them."""

import math

import numpy as np
import pytest
from plain_trees import PlainGrower, leaf_values
from scipy.special import softmax

from scbounds.learners.trees import ensembles
from scbounds.learners.trees.bins import binned
from scbounds.learners.trees.grower import Shape, Tree, grow, stream_of
from scbounds.learners.trees.stored import Trees, check_nodes, shares, single
from scbounds.model_file.schema import typed
from scbounds.utils.records import plain

SHAPES = [
    Shape(2),
    Shape(40),
    Shape(4, least_rows=4, ridge=1.0, columns=0.5),
    Shape(40, columns=0.01, random_cuts=True),
    Shape(5, least_rows=2, ridge=0.5, random_cuts=True),
]


def sample(rows, classes, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, 5))
    return X, ((X[:, 0] > 0).astype(int) + (X[:, 1] > 0.5) + (rng.random(rows) < 0.1)) % classes


def walked(tree, row):
    node = 0
    while tree.left[node] >= 0:
        cell = row[tree.features[node]]
        goes_left = tree.gaps_left[node] if math.isnan(cell) else cell <= tree.thresholds[node]
        node = tree.left[node] if goes_left else tree.right[node]
    return tree.values[node]


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("outputs", "root"), [(1, -1), (2, 0), (3, 3)])
def test_the_grower_makes_the_cuts_of_a_plain_search(shape, outputs, root):
    rng = np.random.default_rng(outputs)
    X = rng.integers([12, 2, 1, 6, 30], size=(60, 5)).astype(float)
    X[:, 1:4][rng.random((60, 3)) < 0.1] = np.nan
    # In quarters, so that sums are exact and ties are real.
    targets, weights = rng.integers(-1, 2, (60, outputs)) / 4, rng.integers(1, 3, 60) / 4
    table, rows = binned(X, 15), np.arange(5, 60)
    tree = grow(table, targets, weights, rows, shape._replace(root=root), stream_of(7))
    expected = PlainGrower(table, targets, weights, shape, 7, root).grow(rows)
    for found, field in zip(tree, zip(*expected, strict=True), strict=True):
        assert found.tolist() == np.array(field).tolist()
    assert rows.tolist() == list(range(5, 60))
    assert leaf_values(tree, X).tolist() == [walked(tree, row).tolist() for row in X]


def test_a_shape_by_default_tries_every_cut_and_shrinks_nothing():
    assert Shape(3) == Shape(3, least_rows=1, ridge=0, columns=1, random_cuts=False)


def test_every_row_of_a_long_table_reaches_its_leaf_once():
    X, y = np.array([[0.0], [1.0]]), np.eye(2)
    tree = grow(binned(X, 3), y, np.ones(2), np.arange(2), Shape(1), stream_of(0))
    cells = np.arange(2100) % 3
    # The threshold is a half, and a cell on it goes left.
    assert (leaf_values(tree, cells[:, None] / 2) == y[cells // 2]).all()


@pytest.mark.parametrize(
    ("cells", "most", "rounded", "expected"),
    [
        ([3, 1, 1, 1, 1, 2, 7, np.nan], 3, False, [1.5, 2.5, 5]),
        ([*range(9), np.nan, np.nan], 4, False, [1, 3, 5, 7]),
        ([0, 0, 0, 0, 1, 2, 3], 2, False, [1.5]),
        ([0, 1, 2, 30], 2, False, [0.5, 15.5]),
        ([4, 4, np.nan], 3, False, []),
        ([np.nan, np.nan], 3, False, []),
        ([1 + 2**-52, 1 + 2**-51], 3, False, [1 + 2**-52]),
        ([-7.3, -0.2, 0.4, 1, 2, 13, 19], 9, True, [-5, 0, 0.5, 1, 10, 15]),
        ([3e-30, 4e-30], 3, True, [3e-30]),
    ],
)
def test_thresholds_lie_between_distinct_cells_or_else_between_quantiles(
    cells, most, rounded, expected
):
    codes, thresholds, (count,) = binned(np.array(cells, float)[:, None], most, rounded)
    assert thresholds[0, :count].tolist() == expected
    assert codes[0].tolist() == [
        0 if math.isnan(cell) else 1 + sum(cut < cell for cut in expected) for cell in cells
    ]


@pytest.mark.parametrize("classes", [2, 3])
def test_the_forest_has_twelve_random_trees_for_each_fold_that_it_leaves_out(classes):
    (X, y), folds = sample(90, classes), np.arange(90) % 3
    forest, tested = ensembles.forest(X, y, folds, 5)
    cells, state = X.astype(np.float32).astype(float), stream_of(5)
    table, shape = binned(cells, 63), Shape(40, columns=1 / 3, random_cuts=True)
    scores = np.zeros((3, 90, classes))
    for fold in np.repeat(range(3), 12):
        rows = np.flatnonzero(folds != fold)
        tree = grow(table, np.eye(classes)[y], np.ones(90), rows, shape, state)
        scores[fold] += leaf_values(tree, cells) / 12
    assert np.allclose(forest.scores(X), scores.mean(axis=0))
    assert np.allclose(tested, scores[folds, range(90)])


@pytest.mark.parametrize("classes", [2, 3])
def test_boosting_takes_newton_steps_until_ten_stages_gain_nothing(classes):
    (X, y), folds = sample(120, classes), np.arange(120) % 2
    boosted, tested = ensembles.boosting(X, y, folds, 5)
    cells, state, truth = X.astype(np.float32).astype(float), stream_of(5), np.eye(classes)[y]
    table, shape = binned(cells, 63), Shape(3, least_rows=5, ridge=1.0, columns=0.4)
    free = slice(1, 2) if classes == 2 else slice(3)
    logits, stages, losses = np.zeros((2, 120, classes)), [], []
    while not losses or len(losses) - 1 - np.argmin(losses) < 10:
        for fold in range(2):
            p, rows = shares(logits[fold].T).T, np.flatnonzero(folds != fold)
            curvature = p.max(axis=1) * (1 - p.max(axis=1)) + 1e-6
            tree = grow(table, (truth - p)[:, free].copy(), curvature, rows, shape, state)
            logits[fold, :, free] += 2 * np.round(0.15 / 2 * leaf_values(tree, cells), 5)
        stages.append(logits.copy())
        losses.append(((softmax(logits[folds, range(120)], axis=1) - truth) ** 2).sum())
    best = stages[np.argmin(losses)]
    assert np.allclose(boosted.scores(X), softmax(best.mean(axis=0), axis=1))
    assert np.allclose(tested, softmax(best[folds, range(120)], axis=1))


@pytest.mark.parametrize(
    ("rows", "depth", "least_rows"), [(499, 3, 1), (500, 4, 1), (1999, 4, 1), (2000, 6, 2)]
)
def test_more_rows_give_deeper_boosting_and_larger_leaves(rows, depth, least_rows, monkeypatch):
    shapes, leaf = [], Shape(0)

    def one_leaf(table, targets, weights, rows, shape, state):
        shapes.append(shape)
        return grow(table, targets, weights, rows, leaf, state)

    (X, y), folds = sample(rows, 2), np.arange(rows) % 2
    boosted, _ = ensembles.boosting(X, y, folds, 0)
    depths = np.zeros(len(boosted.left), int)
    for node in np.flatnonzero(boosted.left >= 0):
        depths[[boosted.left[node], boosted.right[node]]] = depths[node] + 1
    assert depths.max() == depth
    monkeypatch.setattr(ensembles, "grow", one_leaf)
    ensembles.forest(X, y, folds, 0)
    assert shapes[0] == Shape(40, least_rows, columns=1 / 3, random_cuts=True)


def stump(feature, threshold, values):
    cuts = np.array([feature, 9, 9]), np.array([threshold, 9, 9]), np.zeros(3, bool)
    return Tree(*cuts, np.array([1, -1, -1]), np.array([2, -1, -1]), np.array(values), np.ones(3))


def test_rows_reach_their_leaves_far_down_a_tree_with_gaps():
    rng = np.random.default_rng(0)
    X = np.where(rng.random((1100, 3)) < 0.1, np.nan, single(rng.normal(size=(1100, 3))))
    targets, shape = rng.random((1100, 7)), Shape(40, random_cuts=True)
    tree = grow(binned(X, 63), targets, np.ones(1100), np.arange(1100), shape, stream_of(0))
    assert len(tree.left) > 1000
    assert leaf_values(tree, X).tolist() == [walked(tree, row).tolist() for row in X]


@pytest.mark.parametrize("threshold", [1 - 1e-12, 1.0, 1 + 1e-12, -1e-60, 1e-60, -1e300, 1e300])
def test_a_threshold_is_not_rounded_to_the_precision_of_the_cells(threshold):
    cells = np.array([[-1e9], [0], [1], [1e9]])
    found = leaf_values(stump(0, threshold, [[9.0], [1], [0]]), cells)
    assert found.tolist() == (cells <= threshold).tolist()


def test_a_leaf_ends_the_walk_whatever_a_file_gives_as_its_right_child():
    nodes = np.arange(401)
    is_cut, zeros = (nodes % 2 == 0) & (nodes < 400), np.zeros(401, np.int64)
    left, right = np.where(is_cut, nodes + 1, -1), np.where(is_cut, nodes + 2, 0)
    chain = Trees(zeros[:1], zeros, nodes * 1.0, left, right, nodes[:, None] * 1.0, boosted=False)
    chain.check_shapes(1, 1)
    assert chain.scores(np.array([[0.0], [300], [999]])).tolist() == [[1], [301], [400]]


def test_joined_trees_keep_only_what_a_walk_reads_and_come_back_from_their_record():
    stumps = [stump(1, 0.5, [[9.0], [1], [2]]), stump(0, 2.5, [[9.0], [3], [4]])]
    record = plain(Trees.joined(stumps, boosted=False))

    def read(record, classes=1):
        trees = typed(record, Trees)
        trees.check_shapes(2, classes)
        return trees

    assert record == {
        "kind": "trees",
        "roots": [0, 3],
        "features": [1, 0, 0, 0, 0, 0],
        "thresholds": [0.5, 0, 0, 2.5, 0, 0],
        "left": [1, -1, -1, 4, -1, -1],
        "right": [2, -1, -1, 5, -1, -1],
        "values": [[0], [1], [2], [0], [3], [4]],
        "boosted": False,
    }
    assert read(record).scores(np.array([[0.0, 1.0]])).tolist() == [[2.5]]
    for name, entries in record.items():
        damaged = [[*entries, entries[-1]]] if isinstance(entries, list) else [0]
        if name in ("roots", "features", "left", "right"):
            damaged += [[*entries[:-1], beyond] for beyond in (-2, 6)]
        for value in damaged:
            with pytest.raises(ValueError, match=r"range|shape|Expected|fit together"):
                read(record | {name: value})
    with pytest.raises(ValueError, match="values has the wrong shape"):
        read(record, classes=2)


@pytest.mark.parametrize(
    ("roots", "left", "right"),
    [
        ([], [-1], [-1]),
        ([0], [1, -1], [1, -1]),
        ([0, 1], [1, -1, -1], [2, -1, -1]),
        ([1], [0, -1, -1], [2, -1, -1]),
        ([0], [-1, 1, -1], [-1, 2, -1]),
        ([0], [1, -1], [-1, -1]),
    ],
)
def test_nodes_that_loop_dangle_or_are_shared_are_refused(roots, left, right):
    with pytest.raises(ValueError, match="do not fit together"):
        check_nodes(*(np.array(each, int) for each in (roots, left, right)))


def test_huge_cells_and_logits_stay_finite():
    largest = float(np.float32(1e30))
    assert single(np.array([[-1e99, 1e99]])).tolist() == [[-largest, largest]]
    assert shares(np.array([[-1e9, 1e9], [1e9, 1e9]])).round(99).tolist() == [[0, 0.5], [1, 0.5]]


def test_a_column_may_not_have_more_bins_than_the_grower_can_list():
    X = np.arange(70.0)[:, None]
    with pytest.raises(ValueError, match="at most 63 thresholds"):
        grow(binned(X, 64), X, np.ones(70), np.arange(70), Shape(1), stream_of(0))
