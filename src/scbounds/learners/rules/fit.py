"""Grow the rules on one subset, by imitating a stronger model that was fitted on it.

A small tree on a few rows is at the mercy of their noise. So a forest and boosting are fitted on
those rows first, and label made-up rows near them. No row outside the subset is read.
"""

import math
from dataclasses import replace

import msgspec
import numpy as np

from scbounds.learners.menu.blend import folds_of
from scbounds.learners.rules.tree import Question, RuleTree
from scbounds.learners.trees.bins import binned
from scbounds.learners.trees.ensembles import boosting, forest
from scbounds.learners.trees.grower import Shape, Tree, grow, stream_of
from scbounds.plugin import (
    MOST_CATEGORIES,
    Constants,
    Floats,
    Indices,
    Table,
    TrainingSet,
    compiled,
    lasting_key,
    lasting_numbers,
)

# A made-up row is a real one in which this many cells in 100 come from other real rows.
SWAPPED, MADE_UP, MADE_UP_CELLS = 15, 2000, 2_000_000
# The made-up rows together weigh this many times the real ones.
WEIGHT = 2
THRESHOLDS, OTHER_ROOTS = 31, 7
# A further rule must save errors worth this many real rows.
LEAST_GAIN = 0.1


def fit_rules(own: TrainingSet, key: int, max_rules: int, *costs: Floats) -> RuleTree:
    """With several sets of costs, the leaves must serve them all. The first sets their classes."""
    constants = own.X.constants(MOST_CATEGORIES)
    cells, targets, weights = _with_made_up_rows(own, key, constants)
    asked = [
        Question(c, name)
        for c, column in enumerate(constants)
        for name in column.get("categories", [None])
    ]
    asked += [Question(int(c), "") for c in np.flatnonzero(np.isnan(own.X.values).any(axis=0))]
    columns = [cells.values[:, q.column] if q.category is None else q.answers(cells) for q in asked]
    table, rows = (
        binned(np.array(columns, float).T, THRESHOLDS, rounded=True),
        np.arange(len(cells)),
    )
    shape = Shape(
        depth=(max_rules - 1).bit_length() + 2,
        least_rows=max(2, len(rows) // max(100, 4 * max_rules)),
    )
    trees = [grow(table, targets, weights, rows, shape, stream_of(0))]
    # To look ahead, each column that the greedy tree uses near its root is tried at the root.
    used = trees[0].features[trees[0].left >= 0].tolist()
    for root in dict.fromkeys(c for c in used[: 1 + OTHER_ROOTS] if c != used[0]):
        trees.append(grow(table, targets, weights, rows, shape._replace(root=root), stream_of(0)))
    pruned = (_pruned(tree, max_rules, costs, asked) for tree in trees)
    _, best = min(pruned, key=lambda found: found[0])
    as_numbers = sorted(best.columns_read() - own.X.names.keys())
    return msgspec.structs.replace(best, as_numbers=tuple(as_numbers))


def _with_made_up_rows(
    own: TrainingSet, key: int, constants: Constants
) -> tuple[Table, Floats, Floats]:
    """The real rows and then the made-up ones, with their weighted class shares and weights."""
    (n, width), encoded = own.X.shape, own.X.encode(constants)
    count = max(n, min(MADE_UP, MADE_UP_CELLS // encoded.shape[1]))
    drawn = (
        (lasting_numbers(key, "made up", count * width) >> np.uint64(1))
        .astype(np.int64)
        .reshape(count, width)
    )
    sources = np.where(drawn % 100 < SWAPPED, drawn // 100, np.arange(count)[:, None]) % n
    made_up = np.take_along_axis(own.X.values, sources, axis=0)
    rows, folds = replace(own.X, values=made_up).encode(constants), folds_of(own, key, 3)
    first, second = (
        teacher(encoded, own.y, folds, lasting_key(key, purpose))[0].scores(rows)
        for purpose, teacher in (("forest", forest), ("boosting", boosting))
    )
    weight = WEIGHT * n / count
    return (
        replace(own.X, values=np.vstack([own.X.values, made_up])),
        np.vstack([np.eye(own.y.max() + 1)[own.y], (first + second) * (weight / 2)]),
        np.append(np.ones(n), np.full(count, weight)),
    )


def _pruned(
    tree: Tree, max_rules: int, costs: tuple[Floats, ...], asked: list[Question]
) -> tuple[float, RuleTree]:
    """The least cost of errors among the tree's parts of few enough leaves, and that part."""
    losses = np.sum([_losses(tree, each) for each in costs], axis=0)
    least, to_left = _best_leaves(tree.left, tree.right, losses, max_rules)
    kept, questions, children = [(0, int(least[0].argmin()))], list[Question | None](), []
    for node, leaves in kept:
        children.append((len(kept), len(kept) + 1) if leaves > 1 else (-1, -1))
        question = asked[tree.features[node]] if leaves > 1 else None
        if question and question.category is None:
            question = Question(
                question.column, None, float(tree.thresholds[node]), not tree.gaps_left[node]
            )
        if question:
            kept += [
                (tree.left[node], to_left[node, leaves]),
                (tree.right[node], leaves - to_left[node, leaves]),
            ]
        questions.append(question)
    shares = tree.values[[node for node, _ in kept]]
    return float(least[0].min()), RuleTree(tuple(questions), np.array(children), shares, costs[0])


def _losses(tree: Tree, costs: Floats) -> Floats:
    """What each node would cost as a leaf."""
    masses = tree.values * tree.weights[:, None] * costs
    errors = np.array([math.fsum(row) - max(row) for row in masses.tolist()])
    return errors + LEAST_GAIN * costs.min()


@compiled
def _best_leaves(
    left: Indices, right: Indices, losses: Floats, most: int
) -> tuple[Floats, Indices]:
    """For each node and number of leaves below it: the least loss, and how many go to the left."""
    least, to_left = (
        np.full((len(left), most + 1), np.inf),
        np.zeros((len(left), most + 1), np.int64),
    )
    for node in range(len(left) - 1, -1, -1):
        least[node, 1] = losses[node]
        for leaves in range(2, most + 1 if left[node] >= 0 else 0):
            for part in range(1, leaves):
                loss = least[left[node], part] + least[right[node], leaves - part]
                if loss < least[node, leaves]:
                    least[node, leaves], to_left[node, leaves] = loss, part
    return least, to_left
