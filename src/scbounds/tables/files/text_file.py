"""CSV and TSV files: their encoding, their separator, and their rows."""

import contextlib
import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice, pairwise

import chardet

from scbounds.tables.cells import is_missing, key, number, quoted
from scbounds.tables.files import limits
from scbounds.tables.files.grid import Grid, Row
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


def decode(data: bytes, encoding: str | None, version: int, notes: list[str]) -> str:
    # Models up to version 3 took anything else for Windows-1252.
    otherwise = "utf-8" if version > 3 else "cp1252"
    found = chardet.detect(
        data,
        max_bytes=len(data) + 1,
        include_encodings=(*_UNICODE, otherwise),
        no_match_encoding=otherwise,
        compat_names=False,
    )
    name = encoding or found["encoding"] or "utf-8"
    try:
        text = data.decode(name)
    except (LookupError, UnicodeError):
        raise DataError(
            f"It cannot be read as {quoted(name)} text. Name its encoding, as in --encoding "
            "cp1252 for Western European text from Windows or --encoding cp1251 for Cyrillic, or "
            "save it as 'CSV UTF-8'."
        ) from None
    if not encoding and name == "cp1252" and (word := re.search(r"\w{0,20}[^\0-\x7f]\w*", text)):
        notes.append(
            f"The file is not UTF-8, and was read as Windows-1252. If {quoted(word[0])} looks "
            "wrong, name its encoding, as in --encoding cp1251."
        )
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise DataError(
            f"Line {line} holds a NUL character, so the file is damaged or is not text. Save it "
            "as CSV, TSV, xlsx or Parquet."
        )
    # Some DOS programs end a file with Ctrl-Z.
    return text.lstrip("\ufeff").removesuffix("\x1a")


def split(text: str, separator: str | None, wanted: set[str], version: int) -> Grid:
    """`wanted` holds the keys of column names that the header should have."""
    if hint := re.match(r'"?sep=(.)"?[,;\t]*(?=[\r\n])', text):
        text, separator = text[hint.end() :], separator or hint[1]
    separator = {"tab": "\t", "\\t": "\t", "space": " "}.get(separator or "", separator)
    if separator is None:
        fits = {mark: _fit(text[:2_000_000], mark, wanted) for mark in SEPARATORS + " "}
        separator = max(SEPARATORS, key=fits.__getitem__)
        # R's write.table separates cells by spaces.
        if fits[" "][0] > fits[separator][0] == 0 and separator not in text.partition("\n")[0]:
            separator = " "
    if len(separator) != 1 or separator in '"\r\n':
        raise DataError(f"--separator takes one character or 'tab', got {quoted(separator)}.")
    lines = max(text.count("\n"), text.count("\r"))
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
    if version > 1 and "'" in text:
        rows = _without_single_quotes(rows, text, separator)
    if version > 3 and _ESCAPE.search(text):
        rows = [(line, list(map(unescaped, cells))) for line, cells in rows]
    # Semicolons come from places where 1.234 is more than a thousand.
    usual = "," if text.count(";") >= (len(rows) - 1) / 2 else "." if separator == "," else None
    return Grid(rows[:-1], usual_decimal=usual)


def unescaped(cell: str) -> str:
    """A cell such as +ve, as it was before `predict` wrote it."""
    return cell[1:] if _ESCAPE.match(cell) else cell


def _without_single_quotes(rows: list[Row], text: str, separator: str) -> list[Row]:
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
    return names, max(Counter(map(len, rows)).values(), default=0) or (separator == ",") / 2


def _refuse_swallowed_rows(rows: list[Row], separator: str) -> None:
    """Two stray marks in one column enclose a whole row's separators for each line break."""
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
