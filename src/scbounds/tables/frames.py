"""Data frames and arrays as cells."""

from collections import Counter
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_any_real_numeric_dtype

from scbounds.tables.cells import (
    EXACT,
    FORMERLY_GUESSED,
    GUESSED,
    NUMERAL,
    SPELLING_RULES,
    USUAL,
    declared_rule,
)
from scbounds.tables.encoding import Cells, as_numbers
from scbounds.tables.reading import Categories, Reading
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
    table = pa.table(X)
    # Not every version of Arrow converts polars' own types for text and categories.
    columns = [
        column.to_pandas()
        if pa.types.is_primitive(column.type)
        else pd.Series(
            column.to_pylist(), dtype="category" if pa.types.is_dictionary(column.type) else object
        )
        for column in table.columns
    ]
    return pd.concat(columns, axis=1, keys=table.column_names) if columns else pd.DataFrame()


def _with_plain_columns(table: pd.DataFrame) -> pd.DataFrame:
    """pandas may lose what sparse columns leave out, unless that is 0 in every column."""
    kinds = set(table.dtypes)
    sparse = [kind for kind in kinds if isinstance(kind, pd.SparseDtype)]
    if not sparse or sum(kind.fill_value == 0 for kind in sparse) == len(kinds):
        return table
    return table.apply(lambda c: c.sparse.to_dense() if isinstance(c.dtype, pd.SparseDtype) else c)


def column_names(table: pd.DataFrame) -> list[str] | None:
    """Labels such as 1 and 2 are names too, unless they only count the columns from 0."""
    labels = list(table.columns)
    return None if labels == list(range(len(labels))) else list(map(str, labels))


def reading_of(table: pd.DataFrame, strict: bool = True) -> Reading:
    """No dtype counts as declared. A voter takes as numbers any column that shows it no word.

    Without `strict` the table is only described, for an estimator that reads it by its own rules.
    """
    reading = Reading(table.shape[1], column_names(table))
    for c, dtype in enumerate(table.dtypes):
        if is_any_real_numeric_dtype(dtype) or (strict and _holds_numbers(table.iloc[:, c])):
            continue
        codes, spellings = _spellings(table.iloc[:, c])
        rule = GUESSED if reading.plain_values else _rule_of_version_3(table.iloc[:, c])
        rule = rule if strict else EXACT
        if (
            rule == GUESSED
            and any(spellings)
            and all(map(NUMERAL.fullmatch, filter(None, spellings)))
        ):
            continue
        counts: Counter[str] = Counter()
        for spelling, count in zip(
            spellings, np.bincount(codes, minlength=len(spellings)), strict=True
        ):
            counts[spelling] += int(count)
        reading.categorical[c] = Categories.of(rule, +counts)
    return reading


def cells_of(table: pd.DataFrame, reading: Reading) -> Cells:
    """A word in a numeric column is a gap, as it would be to a voter if a counted row had it."""
    kinds = [dtype.kind for dtype in table.dtypes]
    numeric = [c for c in range(reading.width) if c not in reading.categorical]
    objects = [c for c in numeric if reading.plain_values and kinds[c] in "OSU"]
    as_text = {c for c in objects if not _are_numbers(table.iloc[:, c])}
    numeric = [c for c in numeric if c not in as_text]
    values, names = np.empty(table.shape), {}
    values[:, numeric] = _numbers(table.iloc[:, numeric] if len(numeric) < len(kinds) else table)
    for c in as_text:
        codes, spellings = _spellings(table.iloc[:, c])
        values[:, c] = as_numbers(list(map(SPELLING_RULES[GUESSED], spellings)))[codes]
    for c in sorted(reading.categorical):
        values[:, c], spellings = _spellings(table.iloc[:, c])
        names[c] = list(map(SPELLING_RULES[reading.categorical[c].rule], spellings))
    return Cells(values, names, reading)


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


def _rule_of_version_3(column: pd.Series) -> str:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return declared_rule(list(map(str, column.dtype.categories)))
    mixed = column.dtype == object and any(map(_is_number_type, set(map(type, column.dropna()))))
    return FORMERLY_GUESSED if mixed else USUAL


def _is_number_type(kind: type) -> bool:
    return issubclass(kind, Real | Decimal) and kind is not bool


def _are_numbers(column: pd.Series) -> bool:
    return all(map(_is_number_type, set(map(type, column.dropna()))))


def _holds_numbers(column: pd.Series) -> bool:
    """Objects must be all numbers, or all something else."""
    if column.dtype.kind in "mM":
        raise ValueError(
            f"Column {column.name!r} holds dates or durations. Turn them into numbers."
        )
    if column.dtype != object:
        return False
    types = set(map(type, column.dropna()))
    numbers = set(filter(_is_number_type, types))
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


def _numbers(table: pd.DataFrame) -> Floats:
    if any(dtype.kind == "O" for dtype in table.dtypes):
        table = table.astype(object).where(table.notna(), np.nan)
    try:
        return table.to_numpy(float, na_value=np.nan)
    except (TypeError, ValueError) as error:
        if table.shape[1] == 1:
            raise ValueError(f"Column {table.columns[0]!r} must be numeric: {error}") from error
    return np.hstack([_numbers(table.iloc[:, [c]]) for c in range(table.shape[1])])
