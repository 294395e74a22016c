"""The rows of a text file or a worksheet, in which the header and the table have to be found."""

from bisect import bisect_left, bisect_right
from collections import Counter
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Self

from scbounds.tables.cells import MANY, is_missing, key, number, quoted, tidy
from scbounds.tables.files import limits
from scbounds.tables.files.columns import Column, RawColumns
from scbounds.utils.errors import DataError

NO_HEADER = "If it has no header, pass --header 0 and name columns by their number, from 1."
TRANSPOSE = "Transpose the table, so that each case is a row."

# A row's line in its file, counted from 1, and its cells.
Row = tuple[int, list[str]]


@dataclass(frozen=True)
class TextRows:
    """Every row of a text file or a worksheet, with any titles and remarks."""

    rows: list[Row]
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
        return cls(list(enumerate(map(list, rows), start=1)))

    def columns(self, line: int | None, wanted: set[str], notes: list[str]) -> RawColumns:
        """The columns below the header, which is on this `line` or where the `wanted` names are."""
        rows = [row for row in self.rows if any(map(tidy, row[1]))]
        if not rows:
            raise DataError("It is empty.")
        header, body = _split_header(rows, line, wanted, notes)
        limits.check_shape(len(body), len(header))
        if _lacks_name_for_rows(header, body):
            header = ["", *header]
        body = _even_rows(header, body, notes)
        merged, lines = _fill_merged(body, self.merged), [line for line, _ in body]
        columns = [
            Column(name, [row[c] for _, row in body], merged=merged[c], hidden=c in self.hidden)
            for c, name in enumerate(header)
        ]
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


def _lacks_name_for_rows(header: list[str], body: list[Row]) -> bool:
    """Whether each row starts with a name that has no header, as R's write.table writes them."""
    if not (header[-1] and {len(cells) for _, cells in body} == {len(header) + 1}):
        return False
    names = [tidy(cells[0]) for _, cells in body]
    if len(set(names)) < len(names) or not any(tidy(cells[-1]) for _, cells in body):
        return False
    # An unquoted decimal comma adds a cell as well, so numbers must look like those of rows.
    numbers = [int(name) for name in names if name.isdecimal() and len(name) < 19]
    return not numbers or numbers[0] == 1 or len(numbers) >= MANY


def _fill_merged(body: list[Row], merged: list[tuple[int, int, int]]) -> Counter[int]:
    """Copy each merged cell down its rows. Returns how many there were in each column."""
    lines, found, filled = [line for line, _ in body], Counter[int](), dict[int, int]()
    for first, last, c in sorted(merged):
        top, end = bisect_left(lines, first), bisect_right(lines, last)
        starts_on_a_free_row = end > top and top >= filled.get(c, 0) and lines[top] == first
        if starts_on_a_free_row and any(body[top][1][c : c + 1]):
            found[c], filled[c] = found[c] + 1, end
            for _, cells in body[top + 1 : end]:
                cells[c] = body[top][1][c]
    return found


def _filled(cells: list[str]) -> int:
    return sum(1 for cell in cells if tidy(cell))


def _split_header(
    rows: list[Row], line: int | None, wanted: set[str], notes: list[str]
) -> tuple[list[str], list[Row]]:
    if line == 0:
        return [str(c + 1) for c in range(max(len(cells) for _, cells in rows[:100]))], rows
    if line is None:
        at = _find_header(rows[:100], wanted)
    elif (at := next((r for r, row in enumerate(rows) if row[0] == line), -1)) < 0:
        raise DataError(f"--header {line} names a line that is empty or not there.")
    if at:
        notes.append(f"The header is on line {rows[at][0]}; the lines above it were skipped.")
    return list(map(tidy, rows[at][1])), rows[at + 1 :]


def _find_header(rows: list[Row], wanted: set[str]) -> int:
    """The position of the row with the most wanted names, or else of the first wide row."""
    widths = [_filled(cells) for _, cells in rows]
    keys = [list(map(key, cells)) for _, cells in rows]
    found = [len(wanted.intersection(cells)) for cells in keys]
    if not any(found):
        return next(r for r, width in enumerate(widths) if width > max(widths) / 2)
    at = max(range(len(rows)), key=lambda r: (found[r], widths[r]))
    line, header = rows[at][0], keys[at]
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


def _even_rows(header: list[str], body: list[Row], notes: list[str]) -> list[Row]:
    """Skip remarks, and refuse a row with a cell too many or too few, whose values are shifted."""
    needed = max(c + 1 for c, name in enumerate(header) if name)
    names, kept, skipped = list(map(key, header)), [], []
    for row in body:
        line, cells = row
        if len(cells) == len(header) and key(cells[0]) != names[0]:  # Nearly every row: kept quick.
            kept.append(row)
            continue
        is_comment = cells[0].startswith("#") and len(cells) < needed
        is_note = needed > 2 and len(cells) == 1 and not any(m in cells[0] for m in ",;\t")
        repeats = key(cells[0]) == names[0] and list(map(key, cells)) == names
        if is_comment or repeats or (is_note and line >= body[-min(5, len(body))][0]):
            skipped.append(line)
        elif len(cells) < needed or _filled(cells[len(header) :]):
            raise DataError(
                f"Line {line} has {len(cells)} cell(s), and the header has {needed}. Mend the "
                "line and put quotes around cells that hold the separator, or pass --separator."
            )
        else:
            cells += [""] * (len(header) - len(cells))
            kept.append(row)
    if skipped:
        notes.append(
            f"{len(skipped)} line(s) with a remark or the header again were skipped, the first "
            f"being line {skipped[0]}."
        )
    return kept
