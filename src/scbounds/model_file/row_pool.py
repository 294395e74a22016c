"""Voters share training rows, so a model file stores each row once and names it by position."""

from collections.abc import Iterator

import numpy as np

from scbounds.learners.base.stored import check_range, check_shape
from scbounds.model_file.schema import typed
from scbounds.utils.arrays import Floats, Indices
from scbounds.utils.errors import ModelFileError
from scbounds.utils.records import Record

# A file could name one wide row so often that the copies fill the memory. They may hold this many
# cells, and the whole pool once for each voter, or else this many times.
FREE_CELLS, COPIES = 5_000_000, 200


def pool_rows(voters: list[Record]) -> list[tuple[float, ...]]:
    """Put positions in place of the voters' rows, and give the rows that they name."""
    pool: dict[tuple[float, ...], int] = {}
    for part, name in _fields_of_rows(voters):
        part[name] = [pool.setdefault(tuple(row), len(pool)) for row in part[name]]
    return list(pool)


def unpool_rows(voters: list[Record], pool: Floats, width: int) -> None:
    """Put the rows back in place of their positions."""
    pool = pool if pool.size else np.empty((0, width))
    check_shape("rows", pool, None, width)
    cells_left = FREE_CELLS + max(COPIES, len(voters)) * pool.size
    for part, name in _fields_of_rows(voters):
        positions = typed(part[name], Indices)
        check_shape(name, positions, None)
        check_range(name, positions, len(pool))
        if (cells_left := cells_left - len(positions) * width) < 0:
            raise ModelFileError("predictor names the same rows too often to be a fitted model.")
        part[name] = pool[positions]


def _fields_of_rows(parts: list[Record]) -> Iterator[tuple[Record, str]]:
    for part in parts:
        yield from ((part, name) for name in ("rows", "centres") if name in part)
        yield from _fields_of_rows(part.get("rules", ()))
