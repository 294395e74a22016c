"""Data frames and arrays as typed tables.

Certificates trust this file: a column's dtype, which all rows gave it, changes no cell's meaning.
"""

from collections import Counter
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_any_real_numeric_dtype

from scbounds.tables.cells import EXACT, GUESSED, NUMERAL
from scbounds.tables.column_types import Categories, ColumnTypes
from scbounds.tables.table import Table, as_numbers
from scbounds.utils.arrays import Floats, Indices


def with_names(X: Any) -> Any:
    """A polars or Arrow table as a pandas one, so that its columns keep their names.

    The masked cells of an array become gaps.
    """
    if isinstance(X, np.ma.MaskedArray):
        if not np.ma.is_masked(X):
            return X.data
        return np.where(X.mask, np.nan, X.data.astype(float if X.dtype.kind in "biuf" else object))
    if isinstance(X, pd.DataFrame):
        return _with_plain_columns(X)
    if isinstance(X, pd.Series) or not hasattr(X, "__arrow_c_stream__"):
        return X
    import pyarrow as pa

    if len(getattr(X, "shape", ())) != 2:  # One column, such as a list of texts.
        return X
    arrow = pa.table(X)
    # Not every version of Arrow converts polars' own types for text and categories.
    columns = [
        column.to_pandas()
        if pa.types.is_primitive(column.type)
        else pd.Series(
            column.to_pylist(), dtype="category" if pa.types.is_dictionary(column.type) else object
        )
        for column in arrow.columns
    ]
    return pd.concat(columns, axis=1, keys=arrow.column_names) if columns else pd.DataFrame()


def _with_plain_columns(frame: pd.DataFrame) -> pd.DataFrame:
    """Make sparse columns dense, since pandas may lose what they leave out unless that is 0."""
    kinds = set(frame.dtypes)
    sparse = [kind for kind in kinds if isinstance(kind, pd.SparseDtype)]
    if not sparse or sum(kind.fill_value == 0 for kind in sparse) == len(kinds):
        return frame
    return frame.apply(lambda c: c.sparse.to_dense() if isinstance(c.dtype, pd.SparseDtype) else c)


def column_names(frame: pd.DataFrame) -> list[str] | None:
    """The names of the columns as text, or None if their labels only count them from 0."""
    labels = list(frame.columns)
    return None if labels == list(range(len(labels))) else list(map(str, labels))


def column_types_of(frame: pd.DataFrame, strict: bool = True) -> ColumnTypes:
    """Find which columns of a frame hold categories, and how these are spelled.

    No dtype counts as declared, so a voter takes as numbers any column that shows it no word.
    Without `strict` the table is only described, for an estimator that reads it by its own rules.
    """
    column_types = ColumnTypes(frame.shape[1], column_names(frame))
    for c, dtype in enumerate(frame.dtypes):
        if is_any_real_numeric_dtype(dtype) or (strict and _holds_numbers(frame.iloc[:, c])):
            continue
        codes, spellings = _spellings(frame.iloc[:, c])
        rule = column_types.rules.spelling_of(frame.iloc[:, c]) if strict else EXACT
        filled = [spelling for spelling in spellings if spelling]
        if rule == GUESSED and filled and all(map(NUMERAL.fullmatch, filled)):
            continue
        sizes = np.bincount(codes, minlength=len(spellings)).tolist()
        counts: Counter[str] = Counter()
        for spelling, size in zip(spellings, sizes, strict=True):
            counts[spelling] += size
        # The unary plus drops the spellings that no row has.
        column_types.categorical[c] = Categories.of(rule, +counts)
    return column_types


def table_of(frame: pd.DataFrame, column_types: ColumnTypes) -> Table:
    """The frame as a table of these types.

    A word in a numeric column is a gap, as it would be to a voter if a counted row had it.
    """
    kinds = [dtype.kind for dtype in frame.dtypes]
    numeric = [c for c in range(column_types.width) if c not in column_types.categorical]
    objects = [c for c in numeric if column_types.plain_values and kinds[c] in "OSU"]
    as_text = {c for c in objects if not _are_numbers(frame.iloc[:, c])}
    numeric = [c for c in numeric if c not in as_text]
    values, names = np.empty(frame.shape), {}
    values[:, numeric] = _numbers(frame.iloc[:, numeric] if len(numeric) < len(kinds) else frame)
    for c in as_text:
        codes, spellings = _spellings(frame.iloc[:, c])
        values[:, c] = as_numbers(list(map(GUESSED.category, spellings)))[codes]
    for c in sorted(column_types.categorical):
        values[:, c], spellings = _spellings(frame.iloc[:, c])
        names[c] = list(map(column_types.categorical[c].rule.category, spellings))
    return Table(values, names, column_types)


def texts_of(column: pd.Series) -> list[str]:
    codes, spellings = _spellings(column)
    if column.dtype.kind == "f":  # A gap turns whole numbers into floats.
        spellings = [spelling.removesuffix(".0") for spelling in spellings]
    return [spellings[code] for code in codes.tolist()]


def _spellings(column: pd.Series) -> tuple[Indices, list[str]]:
    """Each cell's position among the distinct spellings. The last of them is that of a gap."""
    # By spelling: 1 and True are equal, and the first row to hold one would name both.
    cells = column.map(str, na_action="ignore") if column.dtype == object else column
    codes, seen = pd.factorize(cells)
    return codes % (len(seen) + 1), [*map(str, seen), ""]


def is_number_type(kind: type) -> bool:
    return issubclass(kind, Real | Decimal) and kind is not bool


def _are_numbers(column: pd.Series) -> bool:
    return all(map(is_number_type, set(map(type, column.dropna()))))


def _holds_numbers(column: pd.Series) -> bool:
    """Whether a column of objects holds only numbers. Numbers beside anything else are refused."""
    if column.dtype.kind in "mM":
        raise ValueError(
            f"Column {column.name!r} holds dates or durations. Turn them into numbers."
        )
    if column.dtype != object:
        return False
    types = set(map(type, column.dropna()))
    numbers = set(filter(is_number_type, types))
    # A voter that got the stray word would take each number for a category.
    if numbers and any(issubclass(kind, str) for kind in types):
        word = next(cell for cell in column if isinstance(cell, str))
        raise ValueError(
            f"Column {column.name!r} mixes numbers with text such as {word!r:.40}. Make it "
            "numeric, with NaN for a missing cell, or make it all text."
        )
    if numbers and (others := types - numbers - {bool, np.bool_}):
        raise TypeError(
            f"Each argument must be a string or a number, and column {column.name!r} holds a "
            f"{others.pop().__name__} among its numbers."
        )
    return bool(numbers) and numbers == types


def _numbers(frame: pd.DataFrame) -> Floats:
    if any(dtype.kind == "O" for dtype in frame.dtypes):
        frame = frame.astype(object).where(frame.notna(), np.nan)
    try:
        return frame.to_numpy(float, na_value=np.nan)
    except (TypeError, ValueError) as error:
        if frame.shape[1] == 1:
            raise ValueError(f"Column {frame.columns[0]!r} must be numeric: {error}") from error
    return np.hstack([_numbers(frame.iloc[:, [c]]) for c in range(frame.shape[1])])
