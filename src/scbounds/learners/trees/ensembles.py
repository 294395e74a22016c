"""A forest and boosting. Each tree leaves out one fold of the rows, which then tests it."""

import numpy as np

from scbounds.learners.trees.bins import Binned, binned
from scbounds.learners.trees.grower import Shape, State, Tree, grow, stream_of
from scbounds.learners.trees.leaves import Columns, add_leaves, columns_of
from scbounds.learners.trees.stored import Trees, shares, single
from scbounds.plugin import Floats, Indices, compiled

TREES_PER_FOLD, THRESHOLDS = 12, 63
RATE, MOST_STAGES, PATIENCE = 0.15, 200, 10


def forest(X: Floats, y: Indices, folds: Indices, key: int) -> tuple[Trees, Floats]:
    """Extremely randomised trees, and each row's class shares from the trees that left it out."""
    cells, state, targets = single(X), stream_of(key), np.eye(y.max() + 1)[y]
    table, ones = binned(cells, THRESHOLDS), np.ones(len(y))
    # Larger leaves keep the model file small.
    shape = Shape(depth=40, least_rows=1 + len(y) // 2000, columns=1 / 3, random_cuts=True)
    trees, tested, each = [], np.zeros(targets.shape), TREES_PER_FOLD
    for fold in range(folds.max() + 1):
        rows, held = np.flatnonzero(folds != fold), folds == fold
        trees += [grow(table, targets, ones, rows, shape, state) for _ in range(each)]
        tested[held] = Trees.joined(trees[-each:], boosted=False).scores(cells[held])
    return Trees.joined(trees, boosted=False), tested


def boosting(X: Floats, y: Indices, folds: Indices, key: int) -> tuple[Trees, Floats]:
    """The mean of one boosted model for each fold, stopped when the rows left out gain no more."""
    table, truth, n = binned(single(X), THRESHOLDS), np.eye(y.max() + 1)[y].T.copy(), len(y)
    shape = Shape(
        depth=3 if n < 500 else 4 if n < 2000 else 6, least_rows=5, ridge=1.0, columns=0.4
    )
    trees, tested = _boost(columns_of(X), table, truth, folds, shape, stream_of(key))
    return Trees.joined(trees, boosted=True), tested.T.copy()


@compiled
def _boost(
    columns: Columns, table: Binned, truth: Floats, folds: Indices, shape: Shape, state: State
) -> tuple[list[Tree], Floats]:
    """The truth, the logits and the shares `p` have a line for each class."""
    (classes, n), count = truth.shape, folds.max() + 1
    rows = [np.flatnonzero(folds != fold) for fold in range(count)]
    logits = [np.zeros((classes, n)) for _ in range(count)]
    p = [shares(own) for own in logits]
    trees = []
    least, kept, tested = 2**63 - 1, 0, truth
    for stage in range(1, MOST_STAGES + 1):
        for fold in range(count):
            gradients, curvatures = _slopes(truth, p[fold])
            tree = grow(table, gradients, curvatures, rows[fold], shape, state)
            step = _step(tree.values, classes, count)
            trees.append(Tree(*tree[:5], step, tree.weights))
            add_leaves(columns, np.zeros(1, np.int64), *tree[:5], count * step, logits[fold])
            p[fold] = shares(logits[fold])
        held, loss = np.empty_like(truth), 0
        for fold in range(count):
            own = p[fold]
            for k in range(classes):
                for t in range(n):
                    held[k, t] = own[k, t] if folds[t] == fold else held[k, t]
        for k in range(classes):
            for t in range(n):
                # Whole numbers, whose sum does not depend on its order.
                loss += int((held[k, t] - truth[k, t]) ** 2 * 2**30)
        if loss < least:
            least, kept, tested = loss, stage, held
        elif stage - kept >= PATIENCE:
            break
    return trees[: kept * count], tested


@compiled
def _slopes(truth: Floats, p: Floats) -> tuple[Floats, Floats]:
    """Each row's gradients and its curvature. With two classes the first logit stays 0."""
    classes, n = truth.shape
    first = 1 if classes == 2 else 0
    gradients, curvatures = np.empty((n, classes - first)), np.empty(n)
    for t in range(n):
        top = p[0, t]
        for k in range(first, classes):
            gradients[t, k - first], top = truth[k, t] - p[k, t], max(top, p[k, t])
        curvatures[t] = top * (1 - top) + 1e-6
    return gradients, curvatures


@compiled
def _step(values: Floats, classes: int, count: int) -> Floats:
    """What each node adds to the logits. It is rounded, which halves the size of a model file."""
    step, first = np.zeros((len(values), classes)), classes - values.shape[1]
    for node in range(len(step)):
        for k in range(first, classes):
            step[node, k] = np.rint(values[node, k - first] * (RATE / count * 1e5)) / 1e5
    return step
