"""The rows of a text file or a worksheet, in which the header and the table have to be found."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Self

import numpy as np

from scbounds.tables.cells import MANY, is_missing, key, number, quoted, tidy
from scbounds.tables.files import limits
from scbounds.tables.files.columns import Column, RawColumns
from scbounds.tables.files.rows import Rows
from scbounds.utils.arrays import Flags
from scbounds.utils.errors import DataError

NO_HEADER = "If it has no header, pass --header 0 and name columns by their number, from 1."
TRANSPOSE = "Transpose the table, so that each case is a row."


@dataclass(frozen=True)
class TextRows:
    """Every row of a text file or a worksheet, with any titles and remarks."""

    rows: Rows
    usual_decimal: str | None = None
    # Cells merged down a column: the first line, the last line, and the column from 0.
    merged: list[tuple[int, int, int]] = field(default_factory=list)
    # Hidden columns, from 0, and hidden lines.
    hidden: set[int] = field(default_factory=set)
    hidden_lines: set[int] = field(default_factory=set)

    @classmethod
    def of(cls, raw: RawColumns) -> Self:
        """The rows of a format that has columns, with their names on the first."""
        rows = zip(*([column.name, *column.cells] for column in raw.columns), strict=True)
        return cls(Rows.of(enumerate(map(list, rows), start=1)))

    def columns(self, line: int | None, wanted: set[str], notes: list[str]) -> RawColumns:
        """The columns below the header, which is on this `line` or where the `wanted` names are."""
        rows = self.rows.take(~_are_blank(self.rows))
        if not rows:
            raise DataError("It is empty.")
        header, body = _split_header(rows, line, wanted, notes)
        limits.check_shape(len(body), len(header))
        if _lacks_name_for_rows(header, body):
            header = ["", *header]
        body = _even_rows(header, body, notes)
        columns = [
            Column(name, body.column(c), hidden=c in self.hidden) for c, name in enumerate(header)
        ]
        lines = body.lines.tolist()
        _fill_merged(columns, lines, self.merged)
        return RawColumns(columns, lines, self.usual_decimal)

    def refuse_hidden_rows(self, found: RawColumns) -> None:
        """Refuse hidden rows. They may have been ruled out, or a filter may have been left on."""
        if unseen := self.hidden_lines.intersection(found.lines or ()):
            raise DataError(
                f"{len(unseen):,} row(s) are hidden or filtered out, the first on line "
                f"{min(unseen)}. Show them if they belong to the table, and else delete them."
            )


def refuse_more_header(found: RawColumns, wanted: set[str]) -> None:
    """Refuse first rows whose words are on no other row, such as the questions of a survey."""
    columns, lines = found.columns, found.lines or []
    needed = [column.cells for column in columns if key(column.name) in wanted or not wanted]

    def is_header(row: int) -> bool:
        filled = (column.cells for column in columns if not is_missing(column.cells[row]))
        return not any(is_missing(cells[row]) for cells in needed) and all(
            not number(cells[row]) and cells.count(cells[row]) == 1 for cells in filled
        )

    extra = [lines[row] for row in takewhile(is_header, range(min(5, len(lines) - 3)))]
    below = (column.cells[len(extra) : len(extra) + MANY] for column in columns)
    # In a short table of categories, a true row may have only such words.
    is_large = len(lines) > MANY and len(columns) > 2
    if extra and (is_large or any(all(map(number, cells)) for cells in below)):
        named = " and ".join(map(str, extra))
        subject = f"Lines {named} look" if len(extra) > 1 else f"Line {named} looks"
        raise DataError(f"{subject} like more header. Keep one line of names, and delete the rest.")


def keys_of(cells: list[str]) -> list[str]:
    """The `key` of each cell. One call for a whole row is several times quicker."""
    return list(map(str.strip, key("\0".join(cells)).split("\0")))


def _are_blank(rows: Rows) -> Flags:
    blank = rows.holds(0, "") | (rows.widths == 0)
    blank[blank] = [not tidy("".join(cells)) for _, cells in rows.take(blank)]
    return blank


def _lacks_name_for_rows(header: list[str], body: Rows) -> bool:
    """Whether each row starts with a name that has no header, as R's write.table writes them."""
    if (
        not header[-1]
        or (body.widths != len(header) + 1).any()
        or body.holds(len(header), "").all()
    ):
        return False
    names = list(map(tidy, body.column(0)))
    if len(set(names)) < len(names):
        return False
    # An unquoted decimal comma adds a cell as well, so numbers must look like those of rows.
    numbers = [int(name) for name in names if name.isdecimal() and len(name) < 19]
    return not numbers or numbers[0] == 1 or len(numbers) >= MANY


def _fill_merged(
    columns: list[Column], lines: list[int], merged: list[tuple[int, int, int]]
) -> None:
    """Copy each merged cell down its rows, and count how many there were in each column."""
    filled: dict[int, int] = {}
    for first, last, c in sorted(merged):
        top, end = bisect_left(lines, first), bisect_right(lines, last)
        starts_on_a_free_row = end > top and top >= filled.get(c, 0) and lines[top] == first
        if starts_on_a_free_row and c < len(columns) and (cells := columns[c].cells)[top]:
            assert isinstance(cells, list)
            cells[top:end] = [cells[top]] * (end - top)
            columns[c], filled[c] = columns[c]._replace(merged=columns[c].merged + 1), end


def _split_header(
    rows: Rows, line: int | None, wanted: set[str], notes: list[str]
) -> tuple[list[str], Rows]:
    if line == 0:
        return [str(c + 1) for c in range(rows.widths[:100].max())], rows
    if line is None:
        at = _find_header(rows.take(slice(100)), wanted)
    elif rows.lines[at := int((rows.lines == line).argmax())] != line:
        raise DataError(f"--header {line} names a line that is empty or not there.")
    if at:
        notes.append(f"The header is on line {rows.lines[at]}; the lines above it were skipped.")
    return list(map(tidy, rows[at][1])), rows.take(slice(at + 1, None))


def _find_header(rows: Rows, wanted: set[str]) -> int:
    """The position of the row with the most wanted names, or else of the first wide row."""
    keys = [keys_of(cells) for _, cells in rows]
    widths = [len(cells) - cells.count("") for cells in keys]
    found = [len(wanted.intersection(cells)) for cells in keys]
    if not any(found):
        return next(r for r, width in enumerate(widths) if width > max(widths) / 2)
    at = max(range(len(rows)), key=lambda r: (found[r], widths[r]))
    line, header = rows.lines[at], keys[at]
    # Names do not repeat, as a row of labels does. And they stand side by side, not in a column.
    others = list(filter(None, header[1:]))
    down = wanted.intersection(cells[0] for cells in keys)
    if header[0] in wanted and (2 * len(set(others)) < len(others) or len(down) > found[at]):
        raise DataError(f"Line {line} is a row with the name {quoted(header[0])}. {TRANSPOSE}")
    # A name that is a number, or that comes back in its column, may be a cell of the data.
    below = [cells for cells in keys[at:] if cells != header]
    if all(
        number(name) or any(cells[c : c + 1] == [name] for cells in below)
        for c, name in enumerate(header)
        if name in wanted
    ):
        raise DataError(
            f"Line {line} may be data. If it is the header, pass --header {line}. {NO_HEADER}"
        )
    if widths[at] > 2 and any(width >= widths[at] for width in widths[:at]):
        raise DataError(
            f"The header seems to be on line {line}, below what look like rows. Pass "
            f"--header {line} to skip them."
        )
    return at


def _even_rows(header: list[str], body: Rows, notes: list[str]) -> Rows:
    """Skip remarks, and refuse a row with a cell too many or too few, whose values are shifted."""
    needed = max(c + 1 for c, name in enumerate(header) if name)
    names, skipped = list(map(key, header)), []
    # Nearly every row is as long as the header, or has one more separator at its end.
    fits = (body.widths >= needed) & (body.widths <= len(header))
    fits |= (body.widths == len(header) + 1) & body.holds(len(header), "")
    alike = body.holds(0, names[0])
    alike[alike] = body.take(alike).holds(needed - 1, names[needed - 1])
    for line, cells in body.take(~fits | alike):
        is_comment = cells[0].startswith("#") and len(cells) < needed
        is_note = needed > 2 and len(cells) == 1 and not any(m in cells[0] for m in ",;\t")
        repeats = list(map(key, cells)) == names
        if is_comment or repeats or (is_note and line >= body.lines[-5:][0]):
            skipped.append(line)
        elif len(cells) < needed or any(map(tidy, cells[len(header) :])):
            raise DataError(
                f"Line {line} has {len(cells)} cell(s), and the header has {needed}. Mend the "
                "line and put quotes around cells that hold the separator, or pass --separator."
            )
    if skipped:
        notes.append(
            f"{len(skipped)} line(s) with a remark or the header again were skipped, the first "
            f"being line {skipped[0]}."
        )
    return body.take(~np.isin(body.lines, skipped))
