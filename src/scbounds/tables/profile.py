"""The ranges of a training table, which a model keeps so that new rows can be set beside them."""

import numpy as np

from scbounds.tables.encoding import Cells
from scbounds.tables.reading import Profile
from scbounds.utils.arrays import Floats

# The median size is taken on at most this many rows.
SAMPLE = 500


def profile_of(cells: Cells) -> Profile:
    values = finite_numbers(cells)
    low, high = (np.nan_to_num(end.reduce(values, axis=0)) for end in (np.fmin, np.fmax))
    return Profile(len(cells), low, high, typical_sizes(values), cells.gaps().mean(axis=0))


def finite_numbers(cells: Cells) -> Floats:
    values = np.where(np.isinf(cells.values), np.nan, cells.values)
    values[:, list(cells.names)] = np.nan
    return values


def typical_sizes(values: Floats) -> Floats:
    """Each column's median size, among the cells that are neither 0 nor missing."""
    sizes = np.abs(values[:: 1 + len(values) // SAMPLE])
    ranked = np.sort(np.where(sizes > 0, sizes, np.nan), axis=0)
    return np.nan_to_num(ranked[(sizes > 0).sum(axis=0) // 2, np.arange(sizes.shape[1])])
