"""The small trees behind the rules: their made-up rows, their pruning and their records."""

import numpy as np
import pandas as pd
import pytest
from msgspec.structs import replace

from scbounds.core.own_rows import TrainingSet
from scbounds.learners.menu.blend import folds_of
from scbounds.learners.rules import fit
from scbounds.learners.rules.tree import Question, RuleTree
from scbounds.learners.trees.bins import binned
from scbounds.learners.trees.ensembles import boosting, forest
from scbounds.learners.trees.grower import Shape, grow, stream_of
from scbounds.model_file.schema import typed
from scbounds.tables.inputs import read_typed
from scbounds.tables.table import Table
from scbounds.utils.randomness import lasting_key, lasting_numbers
from scbounds.utils.records import plain

RNG = np.random.default_rng(0)
X = RNG.normal(size=(40, 3))
Y = (X[:, 0] * X[:, 1] + RNG.normal(0, 0.3, 40) > 0).astype(int)
TABLE = pd.DataFrame({"dose": [1, 2, np.nan, 4] * 10, "site": [*"abb", None, "c"] * 8})
CELLS = read_typed(TABLE, None)[0]


def test_made_up_rows_swap_some_cells_and_weigh_twice_the_real_ones():
    own = TrainingSet(Table.of_numbers(X), Y)
    constants = own.X.constants()
    cells, targets, weights = fit._with_made_up_rows(own, 3, constants)
    drawn = (lasting_numbers(3, "made up", 6000) // 2).reshape(2000, 3).tolist()
    made_up = [
        [X[(z // 100 if z % 100 < 15 else t) % 40, c] for c, z in enumerate(row)]
        for t, row in enumerate(drawn)
    ]
    assert cells.values.tolist() == X.tolist() + made_up
    assert weights.tolist() == [1] * 40 + [0.04] * 2000
    real, rows = own.X.encode(constants), cells.encode(constants)[40:]
    taught = [
        teacher(real, Y, folds_of(own, 3, 3), lasting_key(3, teacher.__name__))[0].scores(rows)
        for teacher in (forest, boosting)
    ]
    assert np.allclose(targets, np.vstack([np.eye(2)[Y], 0.04 * np.mean(taught, axis=0)]))


def prunings(tree, node=0):
    """The leaves of every part of a tree that holds its root."""
    yield [node]
    if tree.left[node] >= 0:
        for left in prunings(tree, tree.left[node]):
            yield from (left + right for right in prunings(tree, tree.right[node]))


@pytest.mark.parametrize("max_rules", [1, 2, 3, 5, 16])
def test_pruning_finds_the_cheapest_part_of_few_enough_leaves(max_rules):
    tree = grow(binned(X, 31), np.eye(2)[Y], np.ones(40), np.arange(40), Shape(4), stream_of(0))
    costs, counts = np.array([2.0, 5.0]), tree.values * tree.weights[:, None]
    least = min(
        (counts[leaves] * costs).min(axis=1).sum() + 0.2 * len(leaves)
        for leaves in prunings(tree)
        if len(leaves) <= max_rules
    )
    loss, rules = fit._pruned(tree, max_rules, (costs,), [Question(c, None) for c in range(3)])
    wrong = rules.predict(Table.of_numbers(X)) != Y
    assert loss == pytest.approx(least)
    assert costs[Y[wrong]].sum() + 0.2 * len([*rules.rules()]) == pytest.approx(least)


@pytest.mark.parametrize(
    ("max_rules", "shape"), [(4, Shape(4, 20)), (5, Shape(5, 20)), (50, Shape(8, 10))]
)
def test_other_columns_near_the_greedy_root_are_tried_at_the_root(max_rules, shape, monkeypatch):
    grown = []

    def noting(table, targets, weights, rows, shape, state):
        tree = grow(table, targets, weights, rows, shape, state)
        grown.append((shape.root, shape._replace(root=-1), table, tree))
        return grown[-1][-1]

    monkeypatch.setattr(fit, "grow", noting)
    fit.fit_rules(TrainingSet(Table.of_numbers(X), Y), 3, max_rules, np.ones(2))
    roots, shapes, tables, (greedy, *_) = zip(*grown, strict=True)
    first, *others = greedy.features[greedy.left >= 0][:8]
    assert sorted(roots) == sorted({-1, *others} - {first})
    assert set(shapes) == {shape}
    assert tables[0].thresholds.shape == (3, 31)


@pytest.mark.parametrize(
    ("labels", "question"),
    [
        (TABLE.dose > 2, Question(0, None, 3.0, False)),
        (~(TABLE.dose <= 2), Question(0, None, 3.0, True)),
        (TABLE.dose.isna(), Question(0, "")),
        (TABLE.site == "b", Question(1, "b")),
        (TABLE.site.isna(), Question(1, "")),
    ],
)
def test_each_kind_of_question_is_found_and_answered(labels, question):
    own = TrainingSet(CELLS, labels.to_numpy(int))
    rules = fit.fit_rules(own, 3, 2, np.ones(2))
    assert rules.questions == (question, None, None)
    assert rules.children.tolist() == [[1, 2], [-1, -1], [-1, -1]]
    assert question.answers(CELLS).tolist() == labels.tolist()
    assert list(rules.rules()) == [(1, [(question, False)], 0), (2, [(question, True)], 1)]


def test_a_tree_is_read_back_only_if_its_parts_fit_together():
    children, shares = np.array([[1, 2], [-1, -1], [-1, -1]]), np.full((3, 2), [0.6, 0.4])
    tree = RuleTree(
        (Question(1, None, 2.0), None, None), children, shares, np.array([1.0, 2]), (1,)
    )

    def read(tree):
        stored = typed(plain(tree), RuleTree)
        stored.check(CELLS.column_types, 2)
        return stored

    assert plain(read(tree)) == plain(tree)
    assert [label for *_, label in tree.rules()] == [1, 1]
    assert not Question(0, None, 4.0).answers(CELLS).any()
    for changes, problem in [
        ({"as_numbers": (0,)}, "a category does not suit"),
        ({"as_numbers": ()}, "a category does not suit"),
        ({"questions": (Question(0, "a"), None, None)}, "a category does not suit"),
        ({"questions": (Question(2, None), None, None)}, "a column is out of"),
        ({"questions": (None,) * 3}, "children do not fit"),
        ({"questions": (None,) * 4}, "children has the wrong shape"),
        ({"questions": (None,) * 128}, "questions are too few or too many"),
        ({"questions": ()}, "questions are too few or too many"),
        ({"children": children.clip(0) * 2}, "children is out of range"),
        ({"children": children - (children < 0)}, "children is out of range"),
        ({"children": children.clip(None, 1)}, "a tree's nodes"),
        ({"values": shares[:2]}, "shares has the wrong shape"),
        ({"values": shares[:, :1]}, "shares has the wrong shape"),
        ({"costs": np.ones(3)}, "costs has the wrong shape"),
    ]:
        with pytest.raises(ValueError, match=f"^{problem}"):
            read(replace(tree, **changes))
