"""The ranges of a training table, which a model keeps so that new rows can be set beside them."""

import numpy as np

from scbounds.tables.column_types import Profile
from scbounds.tables.table import Table
from scbounds.utils.arrays import Floats

# The median size is taken on at most this many rows.
SAMPLE = 500


def profile_of(table: Table) -> Profile:
    """Each column's range, typical size and share of gaps."""
    values = finite_numbers(table)
    low, high = (np.nan_to_num(end.reduce(values, axis=0)) for end in (np.fmin, np.fmax))
    return Profile(len(table), low, high, typical_sizes(values), table.gaps().mean(axis=0))


def finite_numbers(table: Table) -> Floats:
    """The table's values, with NaN for infinity and for categories."""
    values = np.where(np.isinf(table.values), np.nan, table.values)
    values[:, list(table.names)] = np.nan
    return values


def typical_sizes(values: Floats) -> Floats:
    """Each column's median size, among the cells that are neither 0 nor missing."""
    sizes = np.abs(values[:: 1 + len(values) // SAMPLE])
    ranked = np.sort(np.where(sizes > 0, sizes, np.nan), axis=0)
    return np.nan_to_num(ranked[(sizes > 0).sum(axis=0) // 2, np.arange(sizes.shape[1])])
