"""Our approximation of the companion papers' protocols.

Distances are Euclidean and features unscaled. That the NIPS paper scaled is only an inference from
its errors, so scaling is a variant. Splits and folds are plain shuffles by the config's seed.
Selection sees training rows only, and the winner is fitted again on all of them. selection.py has
the candidates, and docs/results.md the known differences from the papers.

On bupa and haberman a rule seldom pays for its rows, so the tail bound keeps the empty list, which
is the constant. One published count on haberman is worse than the constant's.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from sklearn.preprocessing import MinMaxScaler

from scbounds.learners.base.on_schemes import CompressedClassifier
from scbounds.learners.decision_list.estimator import DecisionListMachine
from scbounds.study.datasets.prepared import PreparedData
from scbounds.study.datasets.splits import Split
from scbounds.study.published.cells import VARIANTS, Cell
from scbounds.study.published.selection import (
    MAX_RULES,
    by_counting_bound,
    choose_decision_list,
    choose_scm,
    choose_svm,
    folds,
)
from scbounds.utils.arrays import Floats, Signs, signs_of
from scbounds.utils.randomness import child_seed, stream

OUTER_FOLDS = 10


def _by_bound(features: str, X: Floats, y: Signs, seed: int) -> DecisionListMachine:
    # Fitting makes the choice: the learner keeps the prefix with the smallest tail bound.
    return DecisionListMachine(features=features, max_rules=MAX_RULES)


# By learner and selection. Each is handed training rows only, and returns the model to fit.
CHOOSERS: dict[tuple[str, str], Callable[[Floats, Signs, int], CompressedClassifier]] = {
    ("svm", "cv"): choose_svm,
    ("scm", "cv"): choose_scm,
    ("dlm balls", "cv"): partial(choose_decision_list, "balls"),
    ("dlm balls", "bound"): partial(_by_bound, "balls"),
    ("dlm balls and holes", "cv"): partial(choose_decision_list, "balls_and_holes"),
    ("dlm balls and holes", "bound"): partial(_by_bound, "balls_and_holes"),
}


def splits(cell: Cell, rows: int, seed: int) -> list[Split]:
    """Ten folds, or one split of the published sizes. A set's learners all get the same ones."""
    rng = stream(seed, f"published {cell.dataset}")
    if cell.train is None:
        held_out = folds(rows, OUTER_FOLDS, rng)
        return [Split(np.flatnonzero(~out), np.flatnonzero(out)) for out in held_out]
    if rows <= cell.train:
        raise ValueError(f"{cell.dataset} needs more than {cell.train} rows, got {rows}.")
    order = rng.permutation(rows)
    # Where our table is the smaller one, the tested rows fall short and training does not.
    return [Split(order[: cell.train], order[cell.train :][: cell.tested])]


def count_errors(cell: Cell, table: PreparedData, seed: int, variant: str = "") -> tuple[int, int]:
    """Our errors under the cell's protocol or a variant of it, and the number of rows tested."""
    choose = CHOOSERS[cell.learner, cell.selection]
    errors = tested = 0
    for number, split in enumerate(splits(cell, len(table.y), seed)):
        X, y, X_test = table.X[split.train], table.y[split.train], table.X[split.test]
        if variant == "scaled":
            scale = MinMaxScaler().fit(X).transform
            X, X_test = scale(X), scale(X_test)
        if variant == "constant":
            predicted = np.full(len(X_test), 1 if y.sum() > 0 else -1)
        else:
            model = choose(X, y, child_seed(seed, f"published split {number}"))
            counting = variant == "counting"
            predicted = (
                signs_of(by_counting_bound(model, X, y).predict(X_test))
                if counting
                else model.fit(X, y).predict(X_test)
            )
        errors += int((predicted != table.y[split.test]).sum())
        tested += len(split.test)
    return errors, tested


def variant_errors(cell: Cell, table: PreparedData, seed: int) -> dict[str, int]:
    names = [name for name in VARIANTS if name != "counting" or cell.selection == "bound"]
    return {name: count_errors(cell, table, seed, name)[0] for name in names}
