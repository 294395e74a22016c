"""Voters share training rows, so a model file stores each row once and names it by position."""

import numpy as np

from scbounds.utils.arrays import Floats, Indices
from scbounds.utils.errors import ModelFileError
from scbounds.utils.records import Fields

# A file could name one wide row so often that the copies fill the memory. The copies may hold
# this many cells, and this many more for each cell of the pool.
FREE_CELLS, COPIES = 5_000_000, 200


class RowPool:
    def __init__(self, rows: Floats | None = None) -> None:
        """Give the stored rows to read from the pool, and none to write to it."""
        self.rows = np.empty((0, 0)) if rows is None else rows
        self._added: dict[tuple[float, ...], int] = {}
        self._cells_left = FREE_CELLS + COPIES * self.rows.size

    def add(self, rows: Floats) -> list[int]:
        return [self._added.setdefault(tuple(row), len(self._added)) for row in rows.tolist()]

    def record(self) -> list[list[float]]:
        return list(map(list, self._added))

    def positions(self, fields: Fields, name: str) -> Indices:
        return fields.wholes(name, below=len(self.rows))

    def copies(self, fields: Fields, name: str) -> Floats:
        """The rows that a field names."""
        positions = self.positions(fields, name)
        self.reserve(len(positions), fields.path(name))
        return self.rows[positions]

    def reserve(self, rows: int, where: str) -> None:
        self._cells_left -= rows * self.rows.shape[1]
        if self._cells_left < 0:
            raise ModelFileError(f"{where} names the same rows too often to be a fitted model.")
