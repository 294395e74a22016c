"""Rows that are copies of others, exactly or nearly."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial.distance import cdist

from scbounds.tables.cells import MANY
from scbounds.tables.hazards.inspected import Inspected, Sign, distinct_values
from scbounds.utils.arrays import Floats, Indices
from scbounds.utils.randomness import lasting_numbers

# Near copies are looked for around this many rows, in this many columns of measurements.
PROBES, FEWEST_COLUMNS, MOST_COLUMNS = 100, 3, 10
# A clump has at most this many rows, and the next row is this many times further than its last.
LARGEST_CLUMP, JUMP = 100, 4
# Rows are hashed this many at a time, which saves several copies of the table.
BLOCK = 4_096


def copied_rows(table: Inspected) -> Iterator[Sign]:
    """Far more equal rows than by chance, which is measured by shuffling each column."""
    if table.features is None:
        return
    values, y = table.features.values[table.rows], table.y[table.rows]
    copies, sizes = _copies(values, y), np.bincount(y)
    # Copying a rare class's rows ruins its rate, however few they are among all rows.
    parts = [copies >= 0] if 5 * copies.sum() >= len(y) else []
    parts += [np.arange(len(sizes)) == label for label in np.flatnonzero(2 * copies >= sizes)]
    if not parts:
        return
    # Coarse columns that go together, such as votes, give as many rows that are almost equal.
    coarse = np.flatnonzero(distinct_values(values[:PROBES]) < MANY)
    almost = _copies(np.delete(values, coarse[: len(coarse) // 4], axis=1), y) - copies
    rng = np.random.default_rng(0)
    for label in range(len(sizes)):
        values[y == label] = rng.permuted(values[y == label], axis=0)
    by_chance = np.maximum(_copies(values, y), almost)
    for classes in parts:
        found, expected = copies[classes].sum(), by_chance[classes].sum()
        if found >= 10 * (expected + 1):
            yield Sign(
                f"{found:,} rows are copies of others, where chance gives about {expected:,}."
            )


def clumped_rows(table: Inspected) -> Iterator[Sign]:
    """Most rows lie in tight clumps that share a label, as one subject's rows do."""
    if (values := _measurements(table)) is None:
        return
    y, most = table.y[table.rows], min(LARGEST_CLUMP, len(values) // 8)
    clumps, differ = [], 0
    for row in range(min(PROBES, len(values))):
        distances = cdist(values[row, None], values)[0]
        # Exact copies have their own test, which allows for coarse columns.
        distances[distances == 0] = np.inf
        nearest = np.sort(np.partition(distances, most)[: most + 1])
        jumps = np.flatnonzero(nearest[1:] > JUMP * nearest[:-1])
        if np.isfinite(nearest[-1]) and len(jumps) > 0:
            clumps.append(jumps[-1] + 2)
            differ += y[row] != y[distances.argmin()]
    if 2 * len(clumps) > min(PROBES, len(values)) and 4 * differ <= table.unlike * len(clumps):
        yield Sign(
            f"Most rows lie in clumps of about {np.median(clumps):.0f}, which are almost alike and "
            "share their label."
        )


def _copies(values: Floats, y: Indices) -> Indices:
    """For each class, how many of its rows are the same as an earlier one."""
    factors = lasting_numbers(0, "copies", values.shape[1]) | np.uint64(1)
    hashes = y.astype(np.uint64)
    for first in range(0, len(values), BLOCK):
        block = values[first : first + BLOCK]
        bits = np.ascontiguousarray(np.where(np.isnan(block), np.inf, block + 0.0)).view(np.uint64)
        hashes[first : first + BLOCK] += (bits ^ (bits >> np.uint64(31))) @ factors
    distinct = y[np.unique(hashes, return_index=True)[1]]
    return np.bincount(y) - np.bincount(distinct, minlength=y.max() + 1)


def _measurements(table: Inspected) -> Floats | None:
    """Some scaled columns with many values, or None if there are too few to tell."""
    if (features := table.features) is None or len(table.rows) < 2 * MANY:
        return None
    sample = features.values[table.rows[:PROBES]]
    distinct = distinct_values(sample)
    distinct[list(features.names)] = 0
    columns = np.flatnonzero(3 * distinct > len(sample))[:MOST_COLUMNS]
    if len(columns) < FEWEST_COLUMNS:
        return None
    values = features.values[:, columns][table.rows]
    values = np.where(np.isfinite(values), values, np.nan)
    low, middle, high = np.nanpercentile(values, [10, 50, 90], axis=0)
    return np.nan_to_num((values - middle) / np.where(high > low, high - low, np.inf))
