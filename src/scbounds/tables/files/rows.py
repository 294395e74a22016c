"""Rows of any lengths, whose cells are kept in one array so that whole columns can be taken."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from scbounds.tables.cells import key
from scbounds.utils.arrays import Flags, Indices

# A row's line in its file, counted from 1, and its cells.
Row = tuple[int, list[str]]


@dataclass(frozen=True, eq=False)
class Rows:
    """Row r is on line `lines[r]`, and has `widths[r]` cells, from `cells[starts[r]]` on."""

    lines: Indices
    starts: Indices
    widths: Indices
    cells: Any

    @classmethod
    def of(cls, rows: Iterable[Row]) -> Self:
        lines, bounds, cells = [], [0], []
        for line, own in rows:
            cells += own
            lines.append(line)
            bounds.append(len(cells))
        starts = np.array(bounds)
        return cls(np.array(lines, int), starts[:-1], np.diff(starts), np.array(cells, object))

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, row: int) -> Row:
        return int(self.lines[row]), self.view(row).tolist()

    def __iter__(self) -> Iterator[Row]:
        return map(self.__getitem__, range(len(self)))

    def view(self, row: int) -> Any:
        """A row's part of `cells`."""
        return self.cells[self.starts[row] : self.starts[row] + self.widths[row]]

    def take(self, rows: Indices | Flags | slice) -> Self:
        return type(self)(self.lines[rows], self.starts[rows], self.widths[rows], self.cells)

    def column(self, c: int) -> Sequence[str]:
        """Each row's cell in a column, or "" if the row ends before it."""
        cells, reaches = np.full(len(self), "", object), self.widths > c
        cells[reaches] = self.cells.take(self.starts[reaches] + c)
        return list(cells)

    def holds(self, c: int, name: str) -> Flags:
        """Which rows have a cell with this key in a column."""
        found, rows = np.zeros(len(self), bool), np.flatnonzero(self.widths > c)
        cells = self.cells.take(self.starts[rows] + c).tolist()
        found[rows] = [key(cell) == name for cell in cells]
        return found

    def without_apostrophes(self, remove: Callable[[str], str]) -> Self:
        """The rows with `remove` applied to their cells. It may change only those that have a '."""
        return replace(self, cells=np.array(list(map(remove, self.cells)), object))
