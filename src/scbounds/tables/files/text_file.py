"""CSV and TSV files: their encoding, their separator, and their rows."""

import contextlib
import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain, islice, pairwise

import chardet

from scbounds.tables.cells import is_missing, key, number, quoted
from scbounds.tables.files import limits
from scbounds.tables.files.text_rows import Row, TextRows
from scbounds.utils.errors import DataError

# In order of preference: a comma is the likeliest to be part of a cell.
SEPARATORS = "\t;|,"
# Code pages cannot be told apart on a few words, so the user names them.
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# `predict` puts an apostrophe before a cell that a spreadsheet would run as a formula.
_ESCAPE = re.compile(r"'(?=\s*[-=+@＝＋－＠])")
# StringIO would part the lines as well, but in a copy of four bytes for each character.
_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]+")
_END = "\ufdd0"  # A noncharacter, which no text holds.


def detect_encoding(data: bytes, otherwise: str = "utf-8") -> str:
    """The encoding of Unicode that the bytes are in, or `otherwise` if they are in none."""
    found = chardet.detect(
        data,
        max_bytes=len(data) + 1,
        include_encodings=(*_UNICODE, otherwise),
        no_match_encoding=otherwise,
        compat_names=False,
    )
    return found["encoding"] or "utf-8"


def decode(data: bytes, encoding: str | None) -> str:
    """The file's text, in the encoding that the user named or else in the one that it shows."""
    name = encoding or detect_encoding(data)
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


def without_quoting(rows: list[Row], text: str, separator: str) -> list[Row]:
    """Take off single quotes around cells, and the apostrophes that `predict` puts before some."""
    rows = without_single_quotes(rows, text, separator)
    if _ESCAPE.search(text):
        return [(line, list(map(unescaped, cells))) for line, cells in rows]
    return rows


def split(
    text: str,
    separator: str | None,
    wanted: set[str],
    clean: Callable[[list[Row], str, str], list[Row]] = without_quoting,
) -> TextRows:
    """Split text into rows of cells. `wanted` holds the keys of names that the header has."""
    if hint := re.match(r'"?sep=(.)"?[,;\t]*(?=[\r\n])', text):
        text, separator = text[hint.end() :], separator or hint[1]
    separator = {"tab": "\t", "\\t": "\t", "space": " "}.get(separator or "", separator)
    if separator is None:
        separator = _likeliest_separator(text, wanted)
    if len(separator) != 1 or separator in '"\r\n':
        raise DataError(f"--separator takes one character or 'tab', got {quoted(separator)}.")
    lines = max(text.count("\n"), text.count("\r"))
    limits.check_shape(lines - 1, 0)
    _check_cells(text, separator)
    rows: list[Row] = []
    try:
        reader = _rows(text, separator)
        rows.extend(islice(reader, 10))
        width = max(len(cells) for _, cells in rows)
        limits.check_shape(0, width)
        # Blank lines and a wide title must not count as full rows.
        limits.check_shape(lines - 1, min(width, 1 + text.count(separator) // max(lines, 1)))
        rows.extend(reader)
    except csv.Error:
        raise DataError(
            f"A cell from line {rows[-1][0] + 1 if rows else 1} on has more than "
            f"{csv.field_size_limit():,} characters. Look for an open quotation mark."
        ) from None
    if rows[-1][1] != [_END]:
        raise DataError(f"A quotation mark on line {rows[-1][0]} is never closed.")
    if '"' in text:
        _refuse_swallowed_rows(rows, separator)
    rows = clean(rows, text, separator)[:-1]
    # Semicolons come from places where 1.234 is more than a thousand.
    if text.count(";") >= len(rows) / 2:
        return TextRows(rows, usual_decimal=",")
    return TextRows(rows, usual_decimal="." if separator == "," else None)


def _check_cells(text: str, separator: str) -> None:
    """Refuse too wide a row or too many cells before `csv` makes an object of each cell."""
    mark = re.escape(separator)
    cell = rf' *+(?:"(?:[^"]++|"")*+"?+)?+[^{mark}\r\n]*+'
    most = limits.MAX_ROWS - 1
    # The first form is only quicker: a line that short cannot hold too many cells.
    row = rf'[^"\r\n]{{0,{most}}}+(?:[\r\n]|\Z)|(?:{cell}{mark}){{0,{most}}}+{cell}(?:[\r\n]|\Z)'
    if not re.fullmatch(rf"(?:{row})*+", text):
        limits.check_shape(0, limits.MAX_ROWS + 1)
    # The header's cells do not count, and neither do separators within quotation marks.
    allowed = limits.MAX_CELLS + limits.MAX_COLUMNS
    if text.count(separator) <= allowed:
        return
    each_parts_cells = '"' not in text and separator != " "
    if each_parts_cells or re.match(rf"(?:{cell}(?:{mark}|[\r\n]++)){{{allowed + 1}}}+", text):
        limits.check_cells(allowed)


def _likeliest_separator(text: str, wanted: set[str]) -> str:
    fits = {mark: _fit(text[:2_000_000], mark, wanted) for mark in SEPARATORS + " "}
    best = max(SEPARATORS, key=fits.__getitem__)
    # R's write.table separates cells by spaces.
    only_spaces_find_names = fits[" "][0] > 0 and fits[best][0] == 0
    return " " if only_spaces_find_names and best not in text.partition("\n")[0] else best


def unescaped(cell: str) -> str:
    """A cell such as +ve, as it was before `predict` wrote it."""
    return cell[1:] if _ESCAPE.match(cell) else cell


def without_single_quotes(rows: list[Row], text: str, separator: str) -> list[Row]:
    """The rows with 'a' read as a. The text is split again if such quotes make the rows even."""
    if "'" not in text:
        return rows

    def widths(found: list[Row]) -> int:
        return len({len(cells) for _, cells in found[:-1] if cells})

    if widths(rows) > 1 and '"' not in text:  # They may enclose a separator.
        with contextlib.suppress(csv.Error):
            if widths(other := list(_rows(text, separator, "'"))) == 1 and other[-1][1] == [_END]:
                return other
    return [(line, [_unquoted(cell) for cell in cells]) for line, cells in rows]


def _unquoted(cell: str) -> str:
    bare = cell.strip()
    return bare[1:-1].replace("''", "'") if len(bare) > 1 and bare[0] == bare[-1] == "'" else cell


def _rows(text: str, separator: str, quote: str = '"') -> Iterator[Row]:
    # The last line comes back on its own unless an open quotation swallows it.
    lines = chain((found[0] for found in _LINE.finditer(text)), [_END])
    reader, line = csv.reader(lines, delimiter=separator, quotechar=quote, skipinitialspace=True), 1
    for cells in reader:
        yield line, cells
        line = reader.line_num + 1


def _fit(text: str, separator: str, wanted: set[str]) -> tuple[int, float]:
    """How many wanted names this separator finds, and how even it makes the rows."""
    try:
        rows = [cells for _, cells in islice(_rows(text, separator), 100) if len(cells) > 1]
    except csv.Error:
        return 0, 0
    names = max((len(wanted.intersection(map(key, cells))) for cells in rows), default=0)
    if not rows:  # A single column, which is split by commas if nothing else fits.
        return 0, 0.5 if separator == "," else 0
    return names, max(Counter(map(len, rows)).values())


def _refuse_swallowed_rows(rows: list[Row], separator: str) -> None:
    """Refuse a quoted cell that holds whole rows, as two stray marks in one column make.

    Such a cell has a whole row's separators for each of its line breaks.
    """
    plain = [cells for (line, cells), (following, _) in pairwise(rows) if following == line + 1]
    for (line, cells), (following, _) in pairwise(rows):
        enclosed = (len(cells) - 1) * (following - line - 1)
        if enclosed < 2 or not any(cell.count(separator) == enclosed for cell in cells):
            continue
        others = [row for row in plain[1:100] if len(row) == len(cells)]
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
                f"A quotation mark on line {line} runs on to line {following - 1}, over what look "
                "like rows. Close it or remove it."
            )


def _may_be_number(cell: str) -> bool:
    return bool(number(cell)) or is_missing(cell)
