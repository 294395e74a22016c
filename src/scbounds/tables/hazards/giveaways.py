"""Named columns that give the label away here, and will not on new cases."""

import math
from collections.abc import Iterator

import numpy as np

from scbounds.tables.cells import MANY, quoted
from scbounds.tables.hazards.ids import is_id_name
from scbounds.tables.hazards.inspected import Inspected, Sign, distinct_values
from scbounds.utils.arrays import Flags, Floats, Indices

# A copy of the label has at most this many values for each class, and errs on at most this share
# of the rows that guessing the largest class gets wrong.
VALUES_PER_CLASS, SLIPS = 4, 0.02
# Columns are first looked at on this many rows, which rules out nearly all of a wide table at once.
SAMPLE = 200


def copy_of_label(table: Inspected) -> Iterator[Sign]:
    """A column whose few values, or whose gaps, settle the label."""
    if table.features is None or not table.feature_names:
        return
    y, gaps = table.y, table.features.gaps()
    sample = table.features.values[table.rows[:SAMPLE]]
    is_coarse = distinct_values(sample) <= VALUES_PER_CLASS * (y.max() + 1)
    for c in np.flatnonzero(is_coarse | gaps.any(axis=0)).tolist():
        name = table.feature_names[c]
        if gaps[:, c].any() and _settles(gaps[:, c], y):
            yield Sign(f"Whether column {quoted(name)} is empty gives the label away.", name)
        elif is_coarse[c] and _settles(table.features.values[:, c], y):
            yield Sign(f"Column {quoted(name)} seems to be a copy of the label.", name)


def ids_by_class(table: Inspected) -> Iterator[Sign]:
    """Ids, row numbers or dates that were given out class by class."""
    if (features := table.features) is None or not table.feature_names:
        return
    sample = features.values[:: 1 + len(features) // SAMPLE]
    steps, whole = np.diff(sample, axis=0), (sample == np.rint(sample)).all(axis=0)
    in_order = np.minimum((steps > 0).mean(axis=0), (steps < 0).mean(axis=0)) <= 0.02
    distinct = distinct_values(sample)
    numbers_rows = (whole & (distinct >= 0.98 * len(sample))) | in_order
    for c, name in enumerate(table.feature_names):
        if c in features.names or distinct[c] < MANY or not (numbers_rows[c] or is_id_name(name)):
            continue
        changes, expected = _changes(table, features.values[:, c])
        # A measurement may be a strong predictor, but a true id says nothing at all.
        most = expected - 4 * math.sqrt(expected) if is_id_name(name) else expected / 10
        if changes <= most:
            yield Sign(
                f"Column {quoted(name)} looks like an id, a row number or a date, and it separates "
                f"the classes: along it the label changes {changes:,} time(s), where about "
                f"{expected:,.0f} would be chance.",
                name,
            )


def _settles(column: Floats | Flags, y: Indices) -> bool:
    """Whether each of a column's few values goes with one class, on nearly all rows."""
    values, codes = np.unique(column, return_inverse=True)
    classes, others = y.max() + 1, len(y) - np.bincount(y).max()
    if len(values) > VALUES_PER_CLASS * classes or others < 5 * len(values):
        return False
    counts = np.bincount(codes * classes + y, minlength=len(values) * classes)
    return len(y) - counts.reshape(-1, classes).max(axis=1).sum() <= SLIPS * others


def _changes(table: Inspected, column: Floats) -> tuple[int, float]:
    """How often the label changes along a column, and how often it would by chance."""
    labels = table.y[table.rows[np.argsort(column[table.rows], kind="stable")]]
    return int(np.count_nonzero(np.diff(labels))), table.unlike * len(labels)
