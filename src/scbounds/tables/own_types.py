"""The table that a user's estimator or transformer gets, typed by its own rows alone.

pandas infers a column's dtype, and its list of categories, from all rows. Either could tell a
voter about the rows that test it. So the voter gets a fresh table of plain values.

Certificates trust this file: no dtype that other rows gave reaches a voter.
"""

import math
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from numbers import Real
from typing import Any, Protocol, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from scbounds.tables.cells import FLAGS, NUMERAL, exact_number
from scbounds.tables.precision import as_written

NUMBER, OBJECT = np.dtype(float), np.dtype(object)
# The dtype that this version of pandas gives to text.
TEXT = pd.Series([""]).dtype
# In a column of numbers these are gaps. Any other object is an error.
_NO_NUMBERS = (str, pd.Timestamp, pd.Timedelta)
_NOT_FINITE = ("inf", "infinity", "nan")


class Types(Protocol):
    def table(self, rows: Any) -> Any:
        """Any rows as one voter takes them. It is a copy, since some transformers work in place."""


@dataclass(frozen=True)
class OwnTypes:
    """The dtype of each column in which a voter's own rows hold more than numbers and gaps."""

    others: dict[int, Any]

    @classmethod
    def of(cls, own: Any) -> Self:
        if sparse.issparse(own) or own.ndim != 2:
            return cls({})
        columns = _columns_of_objects(own, {})
        dtypes = {c: _dtype(cells) for c, cells in columns.items()}
        return cls({c: dtype for c, dtype in dtypes.items() if dtype is not NUMBER})

    def table(self, rows: Any) -> Any:
        if sparse.issparse(rows):
            rows = rows.astype(float)
            rows.data = as_written(rows.data)
            return rows
        if rows.ndim != 2:  # One text or other object for each row, with no type to infer.
            return rows.copy()
        columns, is_frame = _columns_of_objects(rows, self.others), isinstance(rows, pd.DataFrame)
        if not columns and is_frame and set(map(type, rows.dtypes)) == {pd.SparseDtype}:
            return rows.astype(pd.SparseDtype(float, 0.0)).reset_index(drop=True)
        if not columns and not is_frame:
            return as_written(np.array(rows, float, order="C"))
        values, plain = np.zeros(rows.shape), [c for c in range(rows.shape[1]) if c not in columns]
        if plain:
            values[:, plain] = pd.DataFrame(rows).iloc[:, plain].to_numpy(float, na_value=np.nan)
        for c in columns.keys() - self.others.keys():
            values[:, c] = [
                np.nan if isinstance(cell, _NO_NUMBERS) else float(cell) for cell in columns[c]
            ]
        table = pd.DataFrame(as_written(values))
        if self.others:
            typed = {c: _column(columns[c], dtype) for c, dtype in self.others.items()}
            table = pd.DataFrame(dict(enumerate(table.to_numpy().T)) | typed)
        if is_frame:
            return table.set_axis(rows.columns, axis=1)
        return table.to_numpy(object if self.others else float, copy=True)


@dataclass(frozen=True)
class GivenTypes:
    """The table as it came, for a model that read no row, or was stored by an older release."""

    # The columns of a data frame that were empty on the voter's own rows.
    ignored: tuple[int, ...] = ()

    @classmethod
    def ignoring_empty_columns(cls, own: Any) -> Self:
        if not isinstance(own, pd.DataFrame):
            return cls()
        return cls(tuple(np.flatnonzero(own.isna().all()).tolist()))

    def table(self, rows: Any) -> Any:
        rows = rows.copy()
        if isinstance(rows, pd.DataFrame):
            for c in self.ignored:
                rows.isetitem(c, np.full(len(rows), np.nan))
        elif self.ignored:
            rows = rows.astype(float if rows.dtype.kind in "biuf" else object)
            rows[:, list(self.ignored)] = np.nan
        return rows


def plain_value(cell: Any) -> Any:
    """A float for a number or for true or false, also in text, and NaN for a gap."""
    if isinstance(cell, str):
        return _plain_text(cell)
    if isinstance(cell, float | int | np.bool_ | Decimal | Real):
        return float(cell)
    return math.nan if pd.isna(cell) is True else cell


@lru_cache(maxsize=2**16)
def _plain_text(text: str) -> float | str:
    """The number in a text, if any. One word makes `read_csv` leave a whole column as text."""
    bare = text.strip().lower()
    if NUMERAL.fullmatch(bare) or (bare.lstrip("+-") in _NOT_FINITE and bare[1:2] not in "+-"):
        return float(bare)
    return FLAGS.get(bare, str(text))


def _columns_of_objects(rows: Any, also: dict[int, Any]) -> dict[int, list[Any]]:
    """The plain values of each column whose dtype is not one of numbers, and of these too."""
    is_frame = isinstance(rows, pd.DataFrame)
    if not (is_frame or also) and rows.dtype.kind in "biuf":
        return {}
    dtypes = rows.dtypes if is_frame else [rows.dtype] * rows.shape[1]
    wanted = [c for c, dtype in enumerate(dtypes) if dtype.kind not in "biuf" or c in also]
    cells: NDArray[Any] = pd.DataFrame(rows).iloc[:, wanted].astype(object).to_numpy()
    return {c: list(map(plain_value, own)) for c, own in zip(wanted, cells.T, strict=True)}


def _dtype(cells: list[Any]) -> Any:
    present = [cell for cell in cells if not (isinstance(cell, float) and math.isnan(cell))]
    kinds = set(map(type, present))
    if kinds <= {float, str}:
        return TEXT if str in kinds else NUMBER
    if kinds in ({pd.Timestamp}, {pd.Timedelta}):
        # pandas takes the unit of time from all rows too.
        return pd.Series([cell.as_unit("us") for cell in present]).dtype
    return OBJECT


def _column(cells: list[Any], dtype: Any) -> pd.Series:
    if dtype.kind in "mM":
        times = (cell if isinstance(cell, pd.Timestamp | pd.Timedelta) else None for cell in cells)
        return pd.Series(list(times), dtype=dtype)
    spelled = [
        exact_number(cell + 0.0) if isinstance(cell, float) and not math.isnan(cell) else cell
        for cell in cells
    ]
    return pd.Series(spelled, dtype=dtype)
