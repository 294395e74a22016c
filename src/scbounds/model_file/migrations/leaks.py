"""Did a stored model take a column's type from rows outside a voter's own?

Up to version 3, types came from all rows. The certificate holds all the same wherever a voter's
own rows would have given it the same reading.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from scbounds.core.model import FittedModel
from scbounds.core.own_rows import TrainingSet
from scbounds.core.picking import Picking
from scbounds.core.subsets import Builder, Subsets, one_thread
from scbounds.core.training import Training
from scbounds.model_file.migrations.reading import declared_rule
from scbounds.tables.cells import EXACT, number, quoted
from scbounds.tables.inputs import as_table
from scbounds.tables.own_types import plain_value
from scbounds.tables.packed import Packed
from scbounds.tables.table import Table
from scbounds.utils.arrays import Indices
from scbounds.utils.errors import BAD_VALUE

LEAK = (
    "is from a release in which a column's type could tell a voter about the rows that test it, "
    "and {cause}. Its certificate may be too small. Fit it again"
)


def leaks(model: FittedModel, X: Any, y: Any, groups: Any) -> Iterator[str]:
    """For a model that was rebuilt from these rows: each reason why its certificate may fail."""
    for cause in _causes(model, X, y, groups):
        yield LEAK.format(cause=cause)


def _causes(model: FittedModel, X: Any, y: Any, groups: Any) -> Iterator[str]:
    if all(inputs.column_types.plain_values for inputs in model.all_inputs):
        return
    for each in model.preprocessors:
        training = Training.labelled(
            each.table(X), each.inputs.column_types, model.classes, y, None
        )
        if not training.column_types.plain_values and isinstance(training.rows, Table):
            yield from _empty_columns(training, each.pilot)
            yield from _borrowed_types(training.rows, each.pilot)
        X, y = each.passed_on(X, y, model.classes)
    rows, column_types = model.method.reader(X, model.inputs.column_types)
    if not column_types.plain_values:
        yield from _of_voters(
            Training.labelled(rows, column_types, model.classes, y, groups), model
        )


def _of_voters(training: Training, model: FittedModel) -> Iterator[str]:
    from scbounds.core.estimators import Estimators

    X, method, posterior = training.rows, model.method, model.posterior
    sets = [np.array(voter.rows, np.int64) for voter in posterior.voters]
    if isinstance(X, Packed) and X.table is not None:
        # A rule on one column names its test in its message, and pays for that.
        for rows, classifier in zip(sets, model.vote.classifiers, strict=True):
            yield from _borrowed_spellings(X.table.take(rows), classifier.columns_read())
    if not isinstance(method, Subsets):
        return
    if isinstance(method, Picking):
        # Every voter on the way chose rows, and the first had the fewest of its own.
        voters = [(0, np.array(posterior.pilot)), (0, sets[0])]
    else:
        own = zip((voter.message[0] for voter in posterior.voters), sets, strict=True)
        voters = [(j, rows) for j, rows in own if len(np.unique(training.y[rows])) > 1]
    data = TrainingSet(X, training.y, training.groups)
    for j, rows in voters:
        yield from _empty_columns(training, rows)
        if isinstance(X, Table):
            yield from _borrowed_types(X, rows)
        elif isinstance(X, pd.DataFrame) and isinstance(method.scheme, Estimators):
            builder = Builder.of(method, data, model.classes, training.column_types)
            yield from _borrowed_dtypes(builder, j, rows)


def _empty_columns(training: Training, rows: Indices) -> Iterator[str]:
    """Up to version 2, an empty column was one of categories, and a single number changed that."""
    column_types = training.column_types
    if not column_types.voters_type_columns and (cells := as_table(training.rows, column_types)):
        gaps = cells.gaps()
        for c in np.flatnonzero(gaps[rows].all(axis=0) & ~gaps.all(axis=0)).tolist():
            if c not in column_types.declared:
                yield f"column {quoted(column_types.name(c))} is empty on a voter's own rows"


def _borrowed_types(cells: Table, rows: Indices) -> Iterator[str]:
    own, column_types = cells.take(rows), cells.column_types
    # The voter took the others as numbers, or ignored them.
    columns = cells.names.keys() - own.without_words()
    for c in sorted(columns - column_types.declared):
        if all(map(number, own.present(c))) and not all(map(number, cells.present(c))):
            yield f"column {quoted(column_types.name(c))} has words only on other rows"
    yield from _borrowed_spellings(own, columns)


def _borrowed_spellings(own: Table, columns: set[int]) -> Iterator[str]:
    column_types = own.column_types
    for c in sorted((columns & own.names.keys()) - column_types.declared):
        spellings = set(own.spelled(c)) - {""}
        if column_types.categorical[c].rule == EXACT and declared_rule(spellings) != EXACT:
            name = quoted(column_types.name(c))
            yield f"only other rows kept the spellings of column {name} apart"


def _borrowed_dtypes(builder: Builder, voter: int, rows: Indices) -> Iterator[str]:
    """Fit a user's estimator again, with the dtypes that its own rows would have had."""
    data = builder.data
    given = data.X.iloc[rows]
    alone = given.copy()
    for c in range(given.shape[1]):
        alone.isetitem(c, _typed_alone(given.iloc[:, c], data.X.iloc[:, c]))
    changed = given.columns[[a != b for a, b in zip(given.dtypes, alone.dtypes, strict=True)]]
    if len(np.unique(data.y[rows])) < 2 or not len(changed):
        return
    groups = None if data.groups is None else data.groups[rows]

    def scores(table: pd.DataFrame) -> Any:
        own = replace(builder, data=TrainingSet(table, data.y[rows], groups))
        classifier = own.fit_on(voter, np.arange(len(rows))).classifier
        return classifier.model.scores(classifier.typed(data.X))

    with one_thread():
        as_given = scores(given)
        try:
            same = np.allclose(scores(alone), as_given)
        except BAD_VALUE:
            same = False
    if not same:
        yield f"a voter changes with the dtypes that other rows gave, as to {quoted(changed[0])}"


def _typed_alone(own: pd.Series, whole: pd.Series) -> Any:
    if own.isna().all():
        return own
    if isinstance(own.dtype, pd.CategoricalDtype):
        return own.cat.remove_unused_categories()
    if own.dtype.kind == "f":
        return own.astype(int) if _is_whole(own) and not _is_whole(whole) else own
    if own.dtype.kind != "O" or not _has_no_word(own):
        return own
    if not _has_no_word(whole):
        flags = own.map(lambda cell: str(cell).lower(), na_action="ignore")
        is_flag = flags.dropna().isin(["true", "false"]).all()
        own = flags.map({"true": True, "false": False}) if is_flag else own.map(plain_value)
    return own.infer_objects()


def _is_whole(column: pd.Series) -> bool:
    return not column.hasnans and bool((column % 1 == 0).all())


def _has_no_word(column: pd.Series) -> bool:
    return all(isinstance(plain_value(cell), float) for cell in column)
