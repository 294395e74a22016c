"""A file's columns as its reader gives them: their cells, and what the format says of them."""

import datetime
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from numpy.typing import NDArray

from scbounds.tables.cells import LARGEST, Exact
from scbounds.utils.arrays import Floats


class Metadata(NamedTuple):
    """What a format says of a column that does not hold plain numbers.

    Some program may have inferred that from all rows, so it never settles how a cell is read.
    """

    # Why the column needs a flag. It ends a sentence about the column.
    refusal: str = ""
    # The label of each code, in a file of Stata or SPSS.
    labels: Mapping[Any, str] = {}
    dates: bool = False


class Column(NamedTuple):
    """One column of a file, with each cell as text."""

    name: str
    cells: Sequence[str]
    metadata: Metadata | None = None
    # In a workbook: in how many places its cells are merged, and whether it is hidden.
    merged: int = 0
    hidden: bool = False


class RawColumns(NamedTuple):
    """What the reader of one format gives. Names may still be blank, or repeat."""

    columns: list[Column]
    # Each row's line in the file, if the format has lines.
    lines: list[int] | None = None
    # The decimal mark that goes with the file's separator, if one does.
    usual_decimal: str | None = None


TEXT, DATES = Metadata(), Metadata(dates=True)


@dataclass(frozen=True, eq=False)
class StoredNumbers(Sequence[str]):
    """Numbers that a file stores as such. They become text only where text is asked for."""

    values: NDArray[Any]
    # If the file has them as text: in its order, enough cells to show how all are written.
    examples: Sequence[str] = ()

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, row: Any) -> Any:
        return as_text(self.values.item(row))

    def __iter__(self) -> Iterator[str]:
        return map(as_text, map(self.values.item, range(len(self))))

    def take(self, rows: list[int]) -> Sequence[str]:
        return StoredNumbers(self.values[rows])


def number_column(name: str, values: NDArray[Any]) -> Column:
    """A column of stored numbers. One past the limit makes it text, so that an error names it."""
    cells = StoredNumbers(values)
    return Column(name, list(cells) if (abs(values.astype(float)) > LARGEST).any() else cells)


def stored_numbers(cells: Sequence[str]) -> Floats | None:
    return cells.values.astype(float, copy=False) if isinstance(cells, StoredNumbers) else None


def examples_of(cells: Sequence[str]) -> Iterable[str]:
    """Cells that show every way in which a column is written, in the order of their first rows."""
    return cells.examples if isinstance(cells, StoredNumbers) else dict.fromkeys(cells)


def take(cells: Sequence[str], rows: list[int]) -> Sequence[str]:
    return cells.take(rows) if isinstance(cells, StoredNumbers) else [cells[row] for row in rows]


def as_text(value: Any) -> str:
    if value is None or value != value:
        return ""
    if isinstance(value, float) and math.isfinite(value):
        return Exact(repr(value).removesuffix(".0"))
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)
