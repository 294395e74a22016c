"""A forest and boosting. Each tree leaves out one fold of the rows, which then tests it."""

import math

import numpy as np

from scbounds.learners.trees.bins import binned
from scbounds.learners.trees.grower import Shape, Tree, grow, leaf_values, stream_of
from scbounds.learners.trees.stored import Trees, shares, single
from scbounds.plugin import Floats, Indices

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
    cells, state, truth = single(X), stream_of(key), np.eye(y.max() + 1)[y]
    (n, classes), count = truth.shape, folds.max() + 1
    table, rows = binned(cells, THRESHOLDS), [np.flatnonzero(folds != f) for f in range(count)]
    shape = Shape(
        depth=3 if n < 500 else 4 if n < 2000 else 6, least_rows=5, ridge=1.0, columns=0.4
    )
    # With two classes the first logit stays 0.
    free = 1 if classes == 2 else classes
    logits, trees = np.zeros((count, n, classes)), list[Tree]()
    least, kept, tested = math.inf, 0, truth
    for stage in range(1, MOST_STAGES + 1):
        for own, fitted in zip(logits, rows, strict=True):
            p = shares(own)
            top = p.max(axis=1)
            tree = grow(
                table, (truth - p)[:, -free:].copy(), top * (1 - top) + 1e-6, fitted, shape, state
            )
            step = np.zeros((len(tree.left), classes))
            # Rounded, which halves the size of a model file.
            step[:, -free:] = np.rint(tree.values * (RATE / count * 1e5)) / 1e5
            trees.append(tree._replace(values=step))
            own += count * leaf_values(trees[-1], cells)
        held = shares(logits[folds, np.arange(n)])
        # Whole numbers, whose sum does not depend on its order.
        if (loss := int(((held - truth) ** 2 * 2**30).astype(np.int64).sum())) < least:
            least, kept, tested = loss, stage, held
        elif stage - kept >= PATIENCE:
            break
    return Trees.joined(trees[: kept * count], boosted=True), tested
