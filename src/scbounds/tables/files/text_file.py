"""CSV and TSV files: their encoding, their separator, and their rows."""

import contextlib
import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, count, islice

import numpy as np

from scbounds.tables.cells import is_missing, number, quoted
from scbounds.tables.files import limits
from scbounds.tables.files.rows import Row, Rows
from scbounds.tables.files.text_rows import TextRows, keys_of
from scbounds.utils.errors import DataError

# In order of preference: a comma is the likeliest to be part of a cell.
SEPARATORS = "\t;|,"
# Code pages cannot be told apart on a few words, so the user names them.
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# `predict` puts an apostrophe before a cell that a spreadsheet would run as a formula.
_ESCAPE = re.compile(r"'(?=\s*[-=+@＝＋－＠])")
# StringIO would part the lines as well, but in a copy of four bytes for each character.
_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]+")
# Arrow takes as long to start on a column as Python takes to read about this many of its cells.
FEW_LINES = 30
_END = "\ufdd0"  # A noncharacter, which no text holds.


def detect_encoding(data: bytes, otherwise: str = "utf-8") -> str:
    """The encoding of Unicode that the bytes are in, or `otherwise` if they are in none."""
    import chardet  # Slow to load, and UTF-8 does not need it.

    found = chardet.detect(
        data,
        # The start tells Unicode's encodings apart, but any byte may be that of a code page.
        max_bytes=200_000 if otherwise in _UNICODE else len(data) + 1,
        include_encodings=(*_UNICODE, otherwise),
        no_match_encoding=otherwise,
        compat_names=False,
    )
    return "utf-8" if found["encoding"] in (None, "ascii") else str(found["encoding"])


def decode(data: bytes, encoding: str | None) -> str:
    """The file's text, in the encoding that the user named or else in the one that it shows."""
    # UTF-16 and UTF-32 write each line's end with a zero byte, so a table without one is neither.
    name = encoding or (detect_encoding(data) if b"\0" in data else "utf-8")
    try:
        text = data.decode(name)
    except (LookupError, UnicodeError):
        raise DataError(
            f"It cannot be read as {quoted(name)} text. Name its encoding, as in --encoding "
            "cp1252 for Western European text from Windows or --encoding cp1251 for Cyrillic, or "
            "save it as 'CSV UTF-8'."
        ) from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise DataError(
            f"Line {line} holds a NUL character, so the file is damaged or is not text. Save it "
            "as CSV, TSV, xlsx or Parquet."
        )
    # Some DOS programs end a file with Ctrl-Z.
    return text.lstrip("\ufeff").removesuffix("\x1a")


def without_quoting(rows: Rows, text: str, separator: str) -> Rows:
    """Take off single quotes around cells, and the apostrophes that `predict` puts before some."""
    rows = without_single_quotes(rows, text, separator)
    return rows.without_apostrophes(unescaped) if "'" in text and _ESCAPE.search(text) else rows


def split(
    text: str,
    separator: str | None,
    wanted: set[str],
    clean: Callable[[Rows, str, str], Rows] = without_quoting,
) -> TextRows:
    """Split text into rows of cells. `wanted` holds the keys of names that the header has."""
    if hint := re.match(r'"?sep=(.)"?[,;\t]*(?=[\r\n])', text):
        text, separator = text[hint.end() :], separator or hint[1]
    separator = {"tab": "\t", "\\t": "\t", "space": " "}.get(separator or "", separator)
    if separator is None:
        separator = _likeliest_separator(text, wanted)
    if len(separator) != 1 or separator in '"\r\n':
        raise DataError(f"--separator takes one character or 'tab', got {quoted(separator)}.")
    _check_size(text, separator)
    rows = _all_rows(text, separator, '"')
    limits.check_shape(0, int(rows.widths[:10].max(initial=0)))
    if rows and '"' in text:
        _refuse_swallowed_rows(rows, separator)
    rows = clean(rows, text, separator)
    # Semicolons come from places where 1.234 is more than a thousand.
    if _count(text, ";") >= len(rows) / 2:
        return TextRows(rows, usual_decimal=",")
    return TextRows(rows, usual_decimal="." if separator == "," else None)


def _count(text: str, mark: str) -> int:
    # Finding that there is none is many times quicker than counting.
    return text.count(mark) if mark in text else 0


def _check_size(text: str, separator: str) -> None:
    """Refuse too many rows or cells before they are parted. The header's do not count."""
    lines = max(_count(text, "\n"), _count(text, "\r"), 1)
    limits.check_shape(lines - 1, 0)
    separators, allowed = text.count(separator), limits.MAX_CELLS + limits.MAX_COLUMNS
    each_parts_cells = '"' not in text and separator != " "
    cells = rf"(?:{_cell(separator)}(?:{re.escape(separator)}|[\r\n]++)){{{allowed + 1}}}+"
    if separators > allowed and (each_parts_cells or re.match(cells, text)):
        _check_width(text, separator)
        limits.check_cells(allowed)
    width = max(map(len, _first_rows(text, separator, 10)), default=0)
    # Blank lines and a wide title must not count as full rows.
    limits.check_cells((lines - 1) * min(width, 1 + separators // lines))


def _check_width(text: str, separator: str) -> None:
    """Refuse too wide a row before `csv` makes an object of each of its cells."""
    cell, most = _cell(separator), limits.MAX_ROWS - 1
    row = rf"(?:{cell}{re.escape(separator)}){{0,{most}}}+{cell}(?:[\r\n]|\Z)"
    # The first form is only quicker: a line that short cannot hold too many cells.
    short = r'[^"\r\n]' if '"' in text or "\r" in text else r"[^\n]"
    if not re.fullmatch(rf"(?:{short}{{0,{most}}}+(?:[\r\n]|\Z)|{row})*+", text):
        limits.check_shape(0, limits.MAX_ROWS + 1)


def _cell(separator: str) -> str:
    return rf' *+(?:"(?:[^"]++|"")*+"?+)?+[^{re.escape(separator)}\r\n]*+'


def _likeliest_separator(text: str, wanted: set[str]) -> str:
    fits = {mark: _fit(text, mark, wanted) for mark in SEPARATORS + " "}
    best = max(SEPARATORS, key=fits.__getitem__)
    # R's write.table separates cells by spaces.
    only_spaces_find_names = fits[" "][0] > 0 and fits[best][0] == 0
    return " " if only_spaces_find_names and best not in text.partition("\n")[0] else best


def unescaped(cell: str) -> str:
    """A cell such as +ve, as it was before `predict` wrote it."""
    return cell[1:] if _ESCAPE.match(cell) else cell


def without_single_quotes(rows: Rows, text: str, separator: str) -> Rows:
    """The rows with 'a' read as a. The text is split again if such quotes make the rows even."""
    if "'" not in text:
        return rows

    def widths(found: Rows) -> int:
        return len(set(found.widths.tolist()) - {0})

    if widths(rows) > 1 and '"' not in text:  # They may enclose a separator.
        with contextlib.suppress(DataError):
            if widths(other := _all_rows(text, separator, "'")) == 1:
                return other
    return rows.without_apostrophes(_unquoted)


def _unquoted(cell: str) -> str:
    bare = cell.strip()
    return bare[1:-1].replace("''", "'") if len(bare) > 1 and bare[0] == bare[-1] == "'" else cell


def _all_rows(text: str, separator: str, quote: str) -> Rows:
    """Arrow parts the plain lines of a long text, and `csv` all others."""
    if not any(islice(re.finditer("\n" if "\n" in text else "\r", text), FEW_LINES, None)):
        _check_width(text, separator)
        return _rows_on(count(1), text, separator, quote)[0]
    from scbounds.tables.files.arrow_rows import ArrowRows

    plain, lines = ArrowRows.of_plain_lines(text, separator, quote)
    if not len(lines):
        return plain
    if text.count(separator) - (plain.widths - 1).clip(0).sum() >= limits.MAX_ROWS:
        _check_width(text, separator)
    others, enclosed = _rows_on(lines.tolist(), text, separator, quote)
    return plain.take(~np.isin(plain.lines, enclosed)).joined(others)


def _rows_on(
    starts: Iterable[int], text: str, separator: str, quote: str
) -> tuple[Rows, list[int]]:
    """The rows that start on these lines, and the further lines that their quotes enclose."""
    enclosed: list[int] = []
    rows = Rows.of(_parsed(text, separator, quote, starts, enclosed))
    if len(rows.cells) and rows.cells[-1].endswith(_END):
        raise DataError(f"A quotation mark on line {rows.lines[-1]} is never closed.")
    return rows, enclosed


def _parsed(
    text: str, separator: str, quote: str, starts: Iterable[int], enclosed: list[int]
) -> Iterator[Row]:
    # The last line comes back on its own unless an open quotation swallows it.
    lines = chain((found[0] for found in _LINE.finditer(text)), [_END])
    reader, skipped = (
        csv.reader(lines, delimiter=separator, quotechar=quote, skipinitialspace=True),
        0,
    )
    for line in starts:
        if (between := line - 1 - skipped - reader.line_num) < 0:  # It is within the last row.
            continue
        if between:
            skipped += sum(1 for _ in islice(lines, between))
        try:
            cells = next(reader, [_END])
        except csv.Error:
            raise DataError(
                f"A cell from line {line} on has more than {csv.field_size_limit():,} characters. "
                "Look for an open quotation mark."
            ) from None
        if cells == [_END]:
            return
        enclosed += range(line + 1, skipped + reader.line_num + 1)
        yield line, cells


def _first_rows(text: str, separator: str, most: int) -> list[list[str]]:
    return [
        cells for _, cells in islice(_parsed(text[:2_000_000], separator, '"', count(1), []), most)
    ]


def _fit(text: str, separator: str, wanted: set[str]) -> tuple[int, float]:
    """How many wanted names this separator finds, and how even it makes the rows."""
    try:
        rows = [cells for cells in _first_rows(text, separator, 100) if len(cells) > 1]
    except DataError:
        return 0, 0
    names = max((len(wanted.intersection(keys_of(cells))) for cells in rows), default=0)
    if not rows:  # A single column, which is split by commas if nothing else fits.
        return 0, 0.5 if separator == "," else 0
    return names, max(Counter(map(len, rows)).values())


def _refuse_swallowed_rows(rows: Rows, separator: str) -> None:
    """Refuse a quoted cell that holds whole rows, as two stray marks in one column make.

    Such a cell has a whole row's separators for each of its line breaks.
    """
    last = len(_LINE.findall(separator.join(rows[-1][1]) + _END))
    spans = np.append(np.diff(rows.lines), last)
    plain = list(rows.take(np.flatnonzero(spans == 1)[1:100])) if spans.max() > 1 else []
    for row in np.flatnonzero(spans > 1).tolist():
        (line, cells), breaks = rows[row], spans[row] - 1
        enclosed = (len(cells) - 1) * breaks
        if enclosed < 2 or not any(cell.count(separator) == enclosed for cell in cells):
            continue
        others = [other for _, other in plain if len(other) == len(cells)]
        numeric = [all(map(_may_be_number, column)) for column in zip(*others, strict=True)]
        lines = [part.split(separator) for part in separator.join(cells).splitlines()]
        # Prose has a space after its commas, and has no numbers where the other rows do.
        if not any(f"{separator} " in cell for cell in cells) and all(
            _may_be_number(cell.strip('"'))
            for parts in lines
            for cell, is_numeric in zip(parts, numeric, strict=False)
            if is_numeric
        ):
            raise DataError(
                f"A quotation mark on line {line} runs on to line {line + breaks}, over what look "
                "like rows. Close it or remove it."
            )


def _may_be_number(cell: str) -> bool:
    return bool(number(cell)) or is_missing(cell)
