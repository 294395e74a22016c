"""Excel workbooks and Parquet files, as rows of text."""

import datetime
import io
import math
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from scbounds.support.errors import DataError
from scbounds.tables import limits
from scbounds.tables.cells import Exact, key, listed, quoted
from scbounds.tables.text_file import Row


def read_workbook(data: bytes, sheet: str | None, wanted: set[str]) -> list[Row]:
    import openpyxl

    with _readable("an xlsx workbook"), warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # About styles, which are not read.
        limits.check_bytes(
            sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).filelist)
        )
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        page = _choose_sheet(book.worksheets, sheet, wanted)
        rows = _sheet_rows(page)
        if any("" in cells for _, cells in rows):
            formulas = openpyxl.load_workbook(io.BytesIO(data), read_only=True)[page.title]
            _refuse_uncomputed(rows, _sheet_rows(formulas))
    return rows


def read_parquet(data: bytes) -> list[Row]:
    import pyarrow as pa
    from pyarrow import parquet

    with _readable("a Parquet file"):
        file = parquet.ParquetFile(pa.BufferReader(data))
        limits.check_shape(file.metadata.num_rows, file.metadata.num_columns)
        groups = map(file.metadata.row_group, range(file.metadata.num_row_groups))
        limits.check_bytes(sum(group.total_byte_size for group in groups))
        table = file.read(use_threads=False)
        columns = []
        for name, column in zip(table.column_names, table.columns, strict=True):
            if name.startswith("__index_level_"):
                continue  # The unnamed index of pandas.
            if pa.types.is_float32(column.type) or pa.types.is_decimal(column.type):
                # By way of text, so that a single-precision 0.1 is 0.1.
                column = column.cast(pa.string()).cast(pa.float64())
            columns.append([name, *map(_text, column.to_pylist())])
    return list(enumerate(map(list, zip(*columns, strict=True)), start=1))


@contextmanager
def _readable(kind: str) -> Iterator[None]:
    try:
        yield
    except (DataError, MemoryError):
        raise
    except Exception as error:  # The readers have no one error for a damaged file.
        raise DataError(
            f"It cannot be read as {kind} ({quoted(error)}). Save it again, or as CSV."
        ) from error


def _choose_sheet(pages: list[Any], name: str | None, wanted: set[str]) -> Any:
    def names_found(page: Any) -> int:
        page.reset_dimensions()
        tops = [
            set(map(key, map(_text, row))) for row in page.iter_rows(max_row=100, values_only=True)
        ]
        return max((len(wanted & cells) for cells in tops if cells - {""}), default=-1)

    if name is not None:
        found = [page for page in pages if key(page.title) == key(name)]
    else:
        scores = [names_found(page) for page in pages]
        found = [page for page, score in zip(pages, scores, strict=True) if score == max(scores)]
    if len(found) != 1:
        titles = listed(page.title for page in pages)
        raise DataError(f"Choose one of its sheets with --sheet: {titles}.")
    return found[0]


def _sheet_rows(page: Any) -> list[Row]:
    page.reset_dimensions()  # Some writers record a wrong size, which would cut the table.
    rows: list[Row] = []
    width = 0
    for line, values in enumerate(page.iter_rows(values_only=True), start=1):
        cells = list(map(_text, values))
        width = max([width, *(c + 1 for c in range(width, len(cells)) if cells[c])])
        if any(cells):
            rows.append((line, cells[:width]))
            limits.check_shape(len(rows) - 1, width)
    return [(line, cells + [""] * (width - len(cells))) for line, cells in rows]


def _refuse_uncomputed(rows: list[Row], formulas: list[Row]) -> None:
    """A workbook that a program wrote may hold formulas without their results."""
    values, results = dict(rows), []
    for line, cells in formulas:
        shown = values.get(line, [])
        results += [shown[c : c + 1] for c, cell in enumerate(cells) if cell.startswith("=")]
    if results and not any(map(any, results)):
        raise DataError(
            "Its formulas have no stored results. Open it in a spreadsheet and save it."
        )


def _text(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, float) and math.isfinite(value):
        return Exact(repr(value).removesuffix(".0"))
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)
