"""Parquet files, and the typed columns of Arrow, through which other binary formats pass too."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray
from pyarrow import parquet, types

from scbounds.tables.cells import Exact
from scbounds.tables.files import limits
from scbounds.tables.files.columns import TEXT, Column, Metadata, RawColumns, as_text, number_column
from scbounds.tables.files.formats import readable

_LISTS = Metadata(refusal="holds lists or records. Give each of their items a column of its own")


# pandas stores an index that has no name under a name that starts so.
UNNAMED_INDEX = "__index_level_"


def read_parquet(data: bytes) -> RawColumns:
    return with_index_first(parquet_columns(data, arrow_column))


def parquet_columns(data: bytes, convert: Callable[[str, Any, str], Column]) -> list[Column]:
    """The file's columns. `convert` takes each one's name, its array, and its dtype in pandas."""
    with readable("a Parquet file"):
        about = parquet.read_metadata(pa.BufferReader(data))
        limits.check_shape(about.num_rows, about.num_columns)
        groups = [about.row_group(g) for g in range(about.num_row_groups)]
        limits.check_bytes(sum(group.total_byte_size for group in groups))
        # Each item of a list counts as a cell.
        chunks = (group.column(c) for group in groups for c in range(about.num_columns))
        limits.check_cells(sum(chunk.num_values for chunk in chunks))
        schema = about.schema.to_arrow_schema()
        # Text that many rows share is unpacked once.
        flat = [each.name for each in schema if not types.is_nested(each.type)]
        file = parquet.ParquetFile(pa.BufferReader(data), read_dictionary=flat)
        table = file.read(use_threads=False)
        # A period is stored as a count, and only what pandas adds to the file says of what.
        described = (schema.pandas_metadata or {}).get("columns", ())
        dtypes = {each["field_name"]: str(each["numpy_type"]) for each in described}
        return [
            convert(name, chunked.combine_chunks(), dtypes.get(name, ""))
            for name, chunked in zip(schema.names, table.columns, strict=True)
        ]


def with_index_first(columns: list[Column]) -> RawColumns:
    """Put the unnamed index of pandas where a CSV file has it: first, and without a name."""
    index = [each._replace(name="") for each in columns if each.name.startswith(UNNAMED_INDEX)]
    others = [each for each in columns if not each.name.startswith(UNNAMED_INDEX)]
    return RawColumns(index + others)


def arrow_column(name: str, cells: Any, pandas_dtype: str = "") -> Column:
    """A column from an Arrow array of any type."""
    if pandas_dtype.startswith("period["):
        cells = _period_starts(cells, pandas_dtype)
    if types.is_timestamp(cells.type) or types.is_date(cells.type):
        return Column(name, _dates(cells.to_numpy(zero_copy_only=False)))
    if types.is_decimal(cells.type):
        # A long id would lose digits as a float.
        return Column(name, ["" if x is None else _digits(f"{x:f}") for x in cells.to_pylist()])
    return numbers_or_text(name, cells)


def numbers_or_text(name: str, cells: Any) -> Column:
    """A column of numbers if the Arrow array holds floats or integers, and else one of text."""
    kind = cells.type
    if types.is_float32(kind):
        # By way of text, so that a single-precision 0.1 is 0.1.
        cells = cells.cast(pa.string()).cast(pa.float64())
    if types.is_integer(cells.type) and cells.null_count:
        # Long ids would lose digits if a gap turned them into floats.
        return number_column(name, np.array(cells.to_pylist(), object))
    if types.is_integer(cells.type) or types.is_floating(cells.type):
        return number_column(name, cells.to_numpy(zero_copy_only=False))
    if types.is_dictionary(kind):
        names = [*map(as_text, cells.dictionary.to_pylist()), ""]
        texts = np.array(names, object)[cells.indices.cast(pa.int64()).fill_null(-1)].tolist()
    else:
        texts = list(map(as_text, cells.to_pylist()))
    return Column(name, texts, _LISTS if types.is_nested(kind) else TEXT)


def _digits(decimal: str) -> Exact:
    return Exact(decimal.rstrip("0").removesuffix(".") if "." in decimal else decimal)


def _dates(values: NDArray[np.datetime64]) -> list[str]:
    """Dates as text, in UTC if they have a zone. NumPy spells years that Python cannot hold."""
    texts = np.datetime_as_string(values).tolist()
    return [re.sub(r"NaT|(T00:00:00)?(\.0+)?$", "", text).replace("T", " ") for text in texts]


def _period_starts(cells: Any, dtype: str) -> Any:
    counts = getattr(cells, "storage", cells).fill_null(pd.NaT.value).to_numpy()
    periods: Any = pd.PeriodIndex.from_ordinals(counts, freq=dtype[len("period[") : -1])
    return pa.array(periods.asfreq("s", "start").asi8.view("datetime64[s]"))
