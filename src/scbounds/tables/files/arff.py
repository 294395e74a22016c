"""Weka's ARFF files. Neither SciPy nor liac-arff reads all of this small grammar."""

import re
from collections.abc import Iterator
from itertools import islice

import numpy as np

from scbounds.tables.cells import LARGEST, Exact, quoted
from scbounds.tables.files import limits
from scbounds.tables.files.columns import (
    DATES,
    TEXT,
    Column,
    RawColumns,
    as_text,
    number_column,
)
from scbounds.utils.errors import DataError

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
# Commas and tabs part values. One without quotes may hold spaces, and % starts a comment.
_VALUE = re.compile(rf"(?:{_QUOTED}|[^,\t%])++|%.*")
_SPACED_VALUE = re.compile(rf"{_QUOTED}|\S+")
# A line that is neither blank nor a comment, from its first visible character.
_RECORD = re.compile(r"(?m)^[^\S\n]*+([^\s%].*)")
_BEFORE_COMMENT = re.compile(rf"(?:{_QUOTED}|[^%])*+")
_ATTRIBUTE = re.compile(
    rf"(?i)@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\{{|numeric|real|integer|string|date)(.*)"
)


def read_arff(text: str) -> RawColumns:
    head, *body = re.split(r"(?im)^[ \t]*@data\b.*", text, maxsplit=1)
    found = re.finditer(r"(?im)^[ \t]*(@attribute.*)", head)
    declared = [each[1] for each in islice(found, limits.MAX_ROWS + 1)]
    limits.check_shape(0, len(declared))
    attributes = list(map(_attribute, declared))
    if not (attributes and body):
        raise DataError("It starts as an ARFF file, and lacks @attribute lines or @data.")
    records = dict(islice(_records(body[0], head.count("\n") + 1), limits.MAX_ROWS + 1))
    limits.check_shape(len(records), len(attributes))
    # A sparse row leaves out each 0, and each first category.
    zeros = [next(iter(_values(rest)), "?") if kind == "{" else "0" for _, kind, rest in attributes]
    rows = [_row(line, record, zeros) for line, record in records.items()]
    lines = list(records)
    columns = [
        _column(*attribute, [row[c] for row in rows], lines)
        for c, attribute in enumerate(attributes)
    ]
    return RawColumns(columns, lines)


def _records(body: str, line: int) -> Iterator[tuple[int, str]]:
    """Each row's line and text. The body starts on this `line`."""
    start = 0
    for found in _RECORD.finditer(body):
        line += body.count("\n", start, found.start())
        start = found.start()
        yield line, found[1].strip()


def _attribute(line: str) -> tuple[str, str, str]:
    """Its name, its type, and what follows that."""
    if not (found := _ATTRIBUTE.match(line)):
        raise DataError(f"{quoted(line)} is not numeric, nominal, a string or a date.")
    return (
        _unquoted(found[1]),
        found[2].lower(),
        _without_comment(found[3]).rsplit("}", 1)[0].strip(),
    )


def _without_comment(text: str) -> str:
    return _BEFORE_COMMENT.findall(text)[0]


def _values(text: str) -> list[str]:
    return [bare for value in _parts(_VALUE, text) if (bare := value.strip()) and bare[0] != "%"]


def _parts(pattern: re.Pattern[str], text: str) -> list[str]:
    """The values on one line. A declaration may list a category for every row, and no more."""
    if len(text) > limits.MAX_ROWS and any(islice(pattern.finditer(text), limits.MAX_ROWS, None)):
        raise DataError(f"A line has more than the limit of {limits.MAX_ROWS:,} values.")
    return pattern.findall(text)


def _unquoted(value: str) -> str:
    if not re.fullmatch(_QUOTED, value):
        return value
    return re.sub(
        r"\\(.)", lambda m: {"n": "\n", "r": "\r", "t": "\t"}.get(m[1], m[1]), value[1:-1]
    )


def _row(line: int, record: str, zeros: list[str]) -> list[str]:
    if sparse := record[0] == "{" and re.fullmatch(r"\{(.*)\}\s*", _without_comment(record)):
        cells = list(zeros)
        for pair in _values(sparse[1]):
            found = re.fullmatch(r"(\d{1,9})\s+(.+)", pair)
            if not found or int(found[1]) >= len(cells):
                raise DataError(f"Line {line} has {quoted(pair)}, which fits no attribute.")
            cells[int(found[1])] = found[2]
        return cells
    cells = _values(record)
    if len(cells) == 1 and len(zeros) > 1:  # Spaces alone may part values too.
        cells = _parts(_SPACED_VALUE, cells[0])
    if len(cells) != len(zeros):
        raise DataError(
            f"Line {line} has {len(cells)} value(s), and there are {len(zeros)} attributes. Mend "
            "the line. Rows may not have weights."
        )
    return cells


def _column(name: str, kind: str, rest: str, cells: list[str], lines: list[int]) -> Column:
    texts = {cell: _unquoted(cell) for cell in dict.fromkeys(cells) if cell != "?"}
    spelled = [texts.get(cell, "") for cell in cells]
    if kind in ("string", "date"):
        return Column(name, spelled, TEXT if kind == "string" else DATES)
    categories, numbers = list(map(_unquoted, _values(rest))), dict[str, float]()
    for cell, text in texts.items():
        try:
            numbers[cell] = categories.index(text) if kind == "{" else float(text)
        except ValueError:
            raise DataError(
                f"Line {lines[cells.index(cell)]} has {quoted(text)}, which the declaration of "
                f"{quoted(name)} does not allow."
            ) from None
    if kind == "{":
        return Column(name, spelled, TEXT)
    # A long id would lose digits as a float.
    long = {cell: Exact(texts[cell]) for cell, x in numbers.items() if 2**53 <= abs(x) <= LARGEST}
    if long:
        return Column(name, [long.get(cell) or as_text(numbers.get(cell)) for cell in cells])
    return number_column(name, np.array([numbers.get(cell, np.nan) for cell in cells]))
