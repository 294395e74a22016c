"""The rows of a long text file in Arrow's arrays, which part and convert many cells at once."""

import csv
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scbounds.tables.files.arrow_cells import cells_of, flags_of
from scbounds.tables.files.rows import Rows
from scbounds.utils.arrays import Flags, Indices


class ArrowRows(Rows):
    """Rows whose `cells` are an Arrow array of text."""

    @classmethod
    def of_plain_lines(cls, text: str, separator: str, quote: str) -> tuple[Self, Indices]:
        """The rows on plain lines, and the numbers of all other lines.

        A plain line has no more to it than separators, and quotes around whole cells.
        `pyarrow.csv` would not do: it takes rows of one length only, does not give their lines,
        and misses a quotation mark that follows a space.
        """
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        lines = pc.split_pattern(pa.array([text]), "\n").values
        lines = lines[:-1] if text.endswith("\n") else lines
        lengths = pc.binary_length(lines).to_numpy()
        is_plain = lengths <= csv.field_size_limit()
        if quote in text or separator == " ":
            is_plain &= flags_of(lines, _plain_line(separator, quote))
        lines = lines if is_plain.all() else lines.filter(is_plain)
        lines = pc.replace_substring(lines, quote, "") if quote in text else lines
        rows = pc.split_pattern(lines, separator)
        cells = pc.ascii_ltrim(rows.values, " ") if " " in text else rows.values
        bounds, numbers = rows.offsets.to_numpy(), np.arange(len(is_plain)) + 1
        widths = np.where(lengths[is_plain] > 0, np.diff(bounds), 0)
        return cls(numbers[is_plain], bounds[:-1], widths, cells), numbers[~is_plain]

    def joined(self, others: Rows) -> Self:
        """These rows and the others, in the order of their lines."""
        both = type(self)(
            np.append(self.lines, others.lines),
            np.append(self.starts, others.starts + len(self.cells)),
            np.append(self.widths, others.widths),
            pa.concat_arrays([self.cells, pa.array(others.cells, pa.string())]),
        )
        return both.take(np.argsort(both.lines, kind="stable"))

    def column(self, c: int) -> Sequence[str]:
        if (self.widths <= c).any():
            return super().column(c)
        return cells_of(self.cells.take(self.starts + c))

    def holds(self, c: int, name: str) -> Flags:
        found, rows = np.zeros(len(self), bool), np.flatnonzero(self.widths > c)
        cells = self.cells.take(self.starts[rows] + c)
        # The key of tidy text in ASCII is that text in lower case.
        may = pc.equal(pc.ascii_lower(cells), name).to_numpy(zero_copy_only=False)
        rows = rows[may | ~flags_of(cells, "^[!-~]+( [!-~]+)*$")]
        found[rows] = Rows.holds(self.take(rows), c, name)
        return found

    def without_apostrophes(self, remove: Callable[[str], str]) -> Self:
        has_one = pc.match_substring(self.cells, "'")
        changed = pa.array(map(remove, self.cells.filter(has_one).tolist()), pa.string())
        return replace(self, cells=pc.replace_with_mask(self.cells, has_one, changed))


def _plain_line(separator: str, quote: str) -> str:
    mark = rf"\x{{{ord(separator):x}}}"
    # Several spaces count as one separator. And spaces within quotes are not to be trimmed.
    bare = f"[^{quote}{mark}]{'+' if separator == ' ' else '*'}"
    cell = f"(?:{bare}|{quote}(?:[^{quote}{mark} ][^{quote}{mark}]*)?{quote})"
    return f"^{cell}(?:{mark}{cell})*$"
