"""Files of Stata, SPSS and SAS, whose codes may have labels."""

import datetime
import io
import warnings
from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd
import pyarrow as pa

from scbounds.tables.cells import is_missing, pasteable, quoted
from scbounds.tables.column_types import NUMERIC
from scbounds.tables.files import limits
from scbounds.tables.files.binary_file import arrow_column
from scbounds.tables.files.columns import Column, Metadata, RawColumns, as_text
from scbounds.tables.files.formats import readable
from scbounds.tables.files.guesses import guess_kind
from scbounds.utils.errors import DataError

# The formats that pyreadstat reads, each by the function of that name.
BY_PYREADSTAT = {
    "sav": "an SPSS file",
    "por": "an SPSS portable file",
    "sas7bdat": "a SAS file",
    "xport": "a SAS transport file",
}
# It takes a column's name, its cells, the labels of its codes, and the notes for the user.
Convert = Callable[[str, Any, Mapping[Any, str], list[str]], Column]


def labelled_column(name: str, cells: Any, labels: Mapping[Any, str], notes: list[str]) -> Column:
    """A column from a pandas series whose codes may have labels."""
    plain = arrow_column(name, pa.array(cells))
    return with_labels(plain, cells, labels, notes) if labels else plain


def read_stata(data: bytes, notes: list[str], convert: Convert = labelled_column) -> RawColumns:
    with readable("a Stata file"), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # About the encoding of old files.
        reader: Any = pd.read_stata(io.BytesIO(data), iterator=True)
        with reader:
            width = len(reader.variable_labels())
            # pandas has no public way to the number of rows, or to each column's set of labels.
            rows, sets = reader._nobs, reader._lbllist  # noqa: SLF001
            limits.check_shape(rows, width)
            table, labels = reader.read(convert_categoricals=False), reader.value_labels()
        columns = [
            convert(str(name), cells, labels.get(chosen, {}), notes)
            for (name, cells), chosen in zip(table.items(), sets, strict=True)
        ]
    return RawColumns(columns)


def read_spss_or_sas(
    data: bytes,
    kind: str,
    encoding: str | None,
    notes: list[str],
    convert: Convert = labelled_column,
) -> RawColumns:
    try:
        import pyreadstat
    except ImportError:
        raise DataError(
            f"It is {BY_PYREADSTAT[kind]}, and reading it needs the extra 'stats' of scbounds. "
            "Install what that adds with: pip install pyreadstat"
        ) from None

    def read(**options: Any) -> Any:
        given = {"encoding": encoding} if encoding and kind != "por" else {}
        return getattr(pyreadstat, f"read_{kind}")(io.BytesIO(data), **given, **options)

    with readable(BY_PYREADSTAT[kind]):
        width = read(metadataonly=True)[1].number_columns
        limits.check_shape(0, width)
        # Not every format records its number of rows.
        most = min(limits.MAX_ROWS, limits.MAX_CELLS // max(width, 1)) + 1
        table, about = read(row_limit=most)
        limits.check_shape(len(table), width)
        # pyreadstat takes a duration for a time of day, which would lose its whole days.
        if timed := [name for name, cells in table.items() if _holds_times(cells)]:
            seconds, _ = read(usecols=timed, disable_datetime_conversion=True)
            table[timed] = seconds[timed].apply(pd.to_timedelta, unit="s")
        labels = about.variable_value_labels
        return RawColumns(
            [convert(n, cells, labels.get(n, {}), notes) for n, cells in table.items()]
        )


def _holds_times(cells: Any) -> bool:
    return cells.dtype == object and any(isinstance(cell, datetime.time) for cell in cells)


def with_labels(plain: Column, cells: Any, labels: Mapping[Any, str], notes: list[str]) -> Column:
    """Replace each code that has a label by that label. Other cells stay as in `plain`."""
    name, codes = plain.name, cells.tolist()
    texts = [labels.get(code, text) for code, text in zip(codes, plain.cells, strict=True)]
    used = {code: labels[code] for code in dict.fromkeys(codes) if code in labels}
    words = {code: label for code, label in used.items() if not is_missing(label)}
    if shared := [label for label, count in Counter(words.values()).items() if count > 1]:
        notes.append(
            f"In column {quoted(name)}, several codes have the label {quoted(shared[0])}, and were "
            "read as one."
        )
    # Only its cells can tell a column with a code left unlabelled from one of measurements.
    if not words or len(used) == cells.nunique() or guess_kind(Counter(texts))[0] != NUMERIC:
        return Column(name, texts, Metadata(labels=used))
    refusal = (
        f"holds numbers, of which {as_text(max(words))} is labelled {quoted(words[max(words)])}. "
        f"To count that as a gap, pass {pasteable('--numeric', name)}. To count it as a number, "
        "save the column without its labels"
    )
    return Column(name, texts, Metadata(refusal=refusal))
