"""A table by columns, for very wide ones. A column of zeros and ones takes one bit for each row.

Certificates trust this file: how a column is held never changes its values.
"""

from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from scbounds.tables.table import Table
from scbounds.utils.arrays import Flags, Floats, Indices
from scbounds.utils.compiled import compiled
from scbounds.utils.errors import UnsuitableSampleError

Words = NDArray[np.uint64]
# Of the other columns. They and their sorted order take about 2.2 GB at this limit.
MOST_CELLS = 200_000_000
# Columns are copied in blocks of about this many cells.
BLOCK = 2**18


@dataclass(frozen=True, eq=False)
class Packed:
    """Columns of zeros and ones as bits, and all other columns as floats."""

    total: int
    # Bit t % 64 of bits[t // 64, c] says whether row t has a 1 in column c.
    bits: Words
    # The columns that hold anything else, and their values, one column after another.
    others: Indices
    values: Floats
    # The categories whose positions a column of text holds.
    names: dict[int, list[str]] = field(default_factory=dict)
    # The same table as the guards read it, unless it is too large for them.
    table: Table | None = None
    # The rows that this object shows, if not all.
    rows: Indices | None = None

    @classmethod
    def of(cls, X: Any) -> Self:
        """From a typed table, a sparse matrix, or an array of any type of number."""
        if isinstance(X, Table):
            return replace(cls._dense(X.values, list(X.names)), names=X.names, table=X)
        return cls._sparse(sparse.csc_array(X)) if sparse.issparse(X) else cls._dense(X, [])

    @classmethod
    def _dense(cls, X: NDArray[Any], text: list[int]) -> Self:
        bits, other = _empty(X.shape)
        if X.dtype.itemsize == 1:  # One compiled loop then serves booleans and bytes.
            _pack(X.view(np.uint8), bits, other)
        else:
            is_compiled_for = X.dtype.kind in "iu" or X.dtype in ("f4", "f8")
            _pack(X if is_compiled_for else X.astype(float), bits, other)
        other[text] = True
        return cls._with_others(X, bits, other, lambda block: X[:, block].T)

    @classmethod
    def _sparse(cls, X: Any) -> Self:
        if not X.has_canonical_format:
            X = X.copy()
            X.sum_duplicates()
        bits, other = _empty(X.shape)
        _pack_sparse(X.indptr, X.indices, X.data == 1, X.data != 0, bits, other)
        return cls._with_others(X, bits, other, lambda block: X[:, block].T.toarray())

    @classmethod
    def _with_others(cls, X: Any, bits: Words, other: Flags, take: Any) -> Self:
        others, m = np.flatnonzero(other), X.shape[0]
        if len(others) * m > MOST_CELLS:
            raise UnsuitableSampleError(
                f"{len(others):,} columns hold more than zeros and ones, and their cells may "
                f"number {MOST_CELLS:,} at most. Recode them as 0 and 1, with no gaps."
            )
        bits[:, others] = 0
        values, step = np.empty((len(others), m)), 1 + BLOCK // m
        for first in range(0, len(others), step):
            block = others[first : first + step]
            whole = block[-1] - block[0] == len(block) - 1
            values[first : first + step] = take(slice(block[0], block[-1] + 1) if whole else block)
        if _tidy(values.reshape(-1)):
            raise ValueError("X contains infinity. Use a finite number, or NaN for a missing cell.")
        for array in (bits, others, values):
            array.flags.writeable = False
        return cls(m, bits, others, values)

    def __len__(self) -> int:
        return self.total if self.rows is None else len(self.rows)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), self.bits.shape[1]

    def __getitem__(self, rows: Indices | slice) -> Self:
        shown = np.arange(self.total) if self.rows is None else self.rows
        return replace(self, rows=shown[rows], table=None)

    def copy(self) -> Self:
        """A copy for a search. It shares the arrays, which are read-only and too large to copy."""
        arrays: Any = {name: getattr(self, name).view() for name in ("bits", "others", "values")}
        names = {c: list(each) for c, each in self.names.items()}
        return replace(self, **arrays, names=names, table=None)

    def column(self, c: int) -> Floats:
        rows = np.arange(self.total) if self.rows is None else self.rows
        at = int(np.searchsorted(self.others, c))
        if at < len(self.others) and self.others[at] == c:
            return self.values[at, rows]
        shifted = self.bits[rows // 64, c] >> (rows % 64).astype(np.uint64)
        return (shifted & np.uint64(1)).astype(float)


def _empty(shape: tuple[int, ...]) -> tuple[Words, Flags]:
    return np.zeros((-(-shape[0] // 64), shape[1]), np.uint64), np.zeros(shape[1], bool)


@compiled
def _pack(X: NDArray[Any], bits: Words, other: Flags) -> None:
    # In tiles, so that the cache serves a table that is stored by rows or by columns.
    for first in range(0, X.shape[1], 512):
        odd = other[first : first + 512]
        for t in range(len(X)):
            row = X[t, first : first + 512]
            words = bits[t // 64, first : first + 512]
            shift = np.uint64(t % 64)
            for c in range(len(row)):
                words[c] |= np.uint64(row[c] == 1) << shift
                odd[c] |= (row[c] != 0) & (row[c] != 1)
            if t % 64 == 3 and odd.all():
                break


@compiled
def _pack_sparse(
    starts: Indices, rows: Indices, one: Flags, nonzero: Flags, bits: Words, other: Flags
) -> None:
    for c in range(len(other)):
        for at in range(starts[c], starts[c + 1]):
            bits[rows[at] // 64, c] |= np.uint64(one[at]) << np.uint64(rows[at] % 64)
            other[c] |= nonzero[at] and not one[at]


@compiled
def _tidy(values: Floats) -> bool:
    """Give zero and NaN one spelling each, for the digest. Returns whether a value is infinite."""
    infinite = False
    for at in range(len(values)):
        value = values[at]
        values[at] = value + 0.0 if value == value else np.nan
        infinite |= abs(value) == np.inf
    return infinite
