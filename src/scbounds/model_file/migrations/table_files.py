"""How releases that wrote model files of versions 1 to 3 read a user's file.

Their models know columns and categories by those spellings, and must go on reading what they read.
"""

import csv
import io
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from scbounds.tables.cells import quoted
from scbounds.tables.files import arff, binary_file, formats, stats_file, text_file
from scbounds.tables.files.columns import Column, RawColumns, as_text, number_column
from scbounds.tables.files.parsed_file import Layout
from scbounds.tables.files.text_rows import TextRows, refuse_more_header
from scbounds.tables.files.workbook import Workbook
from scbounds.utils.errors import DataError


@dataclass(frozen=True)
class ColumnReader:
    """What stands in for `read_columns` under one earlier version."""

    version: int

    def __call__(
        self, data: bytes, layout: Layout, wanted: set[str], notes: list[str]
    ) -> RawColumns:
        found = self._read_format(data, layout, wanted, notes)
        if isinstance(found, RawColumns):
            # Up to version 2, every format was guessed at like text.
            if self.version == 3 and layout.header in (None, 1):
                return found
            found = TextRows.of(found)
        raw = found.columns(layout.header, wanted, notes)
        with _only_warning(notes):
            found.refuse_hidden_rows(raw)
        if self.version == 3:
            refuse_more_header(raw, wanted)
        return raw

    def _read_format(
        self, data: bytes, layout: Layout, wanted: set[str], notes: list[str]
    ) -> TextRows | RawColumns:
        kind = formats.format_of(data)
        if kind == "xlsx":
            return _Workbook(data, self.version, notes).read(layout.sheet, wanted)
        if kind == "parquet":
            columns = binary_file.parquet_columns(data, _arrow_column)
            if self.version == 1:
                columns = [c for c in columns if not c.name.startswith(binary_file.UNNAMED_INDEX)]
            return binary_file.with_index_first(columns)
        if kind == "stata":
            return stats_file.read_stata(data, notes, _labelled_column)
        if kind in stats_file.BY_PYREADSTAT:
            return stats_file.read_spss_or_sas(data, kind, layout.encoding, notes, _labelled_column)
        text = _decode(data, layout.encoding, notes)
        if kind == "arff":
            return _read_arff(text) if self.version == 3 else _read_arff_by_scipy(text)
        if self.version == 1:
            return text_file.split(text, layout.separator, wanted, lambda rows, *_: rows)
        return text_file.split(text, layout.separator, wanted, text_file.without_single_quotes)


@contextmanager
def _only_warning(notes: list[str]) -> Iterator[None]:
    """Turn what stops a run today into the warning that it was."""
    try:
        yield
    except DataError as error:
        notes.append(str(error))


def _decode(data: bytes, encoding: str | None, notes: list[str]) -> str:
    """The file's text. Any that is not Unicode is taken for Windows-1252."""
    name = encoding or text_file.detect_encoding(data, otherwise="cp1252")
    text = text_file.decode(data, name)
    if not encoding and name == "cp1252" and (word := re.search(r"\w{0,20}[^\0-\x7f]\w*", text)):
        notes.append(
            f"The file is not UTF-8, and was read as Windows-1252. If {quoted(word[0])} looks "
            "wrong, name its encoding, as in --encoding cp1251."
        )
    return text


class _Workbook(Workbook):
    """A workbook whose hidden sheets count, and whose long ids are rounded."""

    def __init__(self, data: bytes, version: int, notes: list[str]) -> None:
        super().__init__(data)
        self.version, self.notes = version, notes

    def visible_titles(self) -> list[str]:
        return list(self.parts)

    def rows(self, page: Any) -> list[list[str]]:
        rows, archive = super().rows(page), self.archive
        # Up to version 2, models know a carriage return by the way that Excel escapes it.
        if self.version < 3 and any(b"_x000D_" in archive.read(part) for part in archive.filelist):
            return [[c.replace("\r", "_x000D_") if "\r" in c else c for c in row] for row in rows]
        return rows

    def add_layout(self, page: Any, text_rows: TextRows) -> None:
        if self.version > 1:
            super().add_layout(page, text_rows)

    def stored_text(self, kind: str, value: str) -> str | None:
        return value if kind == "e" else None

    def refuse_only_zeros(self, results: dict[str, set[str | None]]) -> None:
        with _only_warning(self.notes):
            super().refuse_only_zeros(results)


def _arrow_column(name: str, cells: Any, pandas_dtype: str = "") -> Column:
    """A column in which decimals are floats, periods are counts, and Python spells the dates."""
    if pa.types.is_decimal(cells.type):
        cells = cells.cast(pa.string()).cast(pa.float64())
    return binary_file.numbers_or_text(name, cells)


def _labelled_column(name: str, cells: Any, labels: Mapping[Any, str], notes: list[str]) -> Column:
    """A column of Stata, SPSS or SAS, in which the code 1 does not mark the positive class."""
    if not labels:
        return _arrow_column(name, pa.array(cells))
    plain = Column(name, list(map(as_text, cells.tolist())))
    column = stats_file.with_labels(plain, cells, labels, notes)
    assert column.metadata is not None
    return column._replace(metadata=column.metadata._replace(labels={}))


def _read_arff(text: str) -> RawColumns:
    """An ARFF file whose long ids are floats."""
    raw = arff.read_arff(text)
    for c, column in enumerate(raw.columns):
        if column.metadata is None and isinstance(column.cells, list):
            numbers = np.array([float(cell or "nan") for cell in column.cells])
            raw.columns[c] = number_column(column.name, numbers)
    return raw


def _read_arff_by_scipy(text: str) -> RawColumns:
    """An ARFF file in SciPy's spelling of names and categories, which keeps some quotes."""
    from scipy.io.arff import loadarff

    # SciPy takes categories in ASCII only, so other letters pass through it as escapes.
    escaped = re.sub(r"[^\0-\x7f]|~", lambda found: f"~{ord(found[0]):x}~", text)
    # It also lifts the limit on a CSV cell's length, for the whole process.
    longest = csv.field_size_limit()
    with formats.readable("an ARFF file with numeric and nominal attributes, and no sparse rows"):
        try:
            records, about = loadarff(io.StringIO(escaped))
        finally:
            csv.field_size_limit(longest)
    columns = ([name, *pd.Series(records[name].tolist())] for name in about.names())
    spelled = ([_unescaped(as_text(cell)) for cell in column] for column in columns)
    return RawColumns([Column(name, cells) for name, *cells in spelled])


def _unescaped(cell: str) -> str:
    return re.sub(r"~(\w+)~", lambda found: chr(int(found[1], 16)), cell) if "~" in cell else cell
