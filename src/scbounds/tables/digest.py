"""The digest of a training set, by which `certify` refuses any other rows."""

import hashlib
import zlib
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from scipy import sparse

from scbounds.tables.encoding import Cells
from scbounds.tables.packed import Packed
from scbounds.utils.arrays import Floats, Indices
from scbounds.utils.errors import OtherRowsError


class Digest(NamedTuple):
    rows: str
    # It does not depend on the order of the rows, and serves only to say what differs.
    unordered: str | None = None
    grouped: bool = False

    def with_groups(self, groups: Indices | None) -> Self:
        if groups is None:
            return self
        return self._replace(
            rows=_sha(self.rows.encode(), groups.astype("<i8").tobytes()), grouped=True
        )

    def require(self, other: Self) -> None:
        if self.grouped and not other.grouped:
            raise OtherRowsError("The model was fitted with groups. Pass the same groups here.")
        if other.grouped and not self.grouped:
            raise OtherRowsError(
                "The model was fitted without groups, so it took all rows for independent, and its "
                "certificate is false if they are not. Fit it again with the groups. A search such "
                "as GridSearchCV keeps them for its folds, so fit Subsampling(search, "
                "voting='best') with the groups in its place."
            )
        if other.rows == self.rows:
            return
        reordered = self.unordered is not None and other.unordered == self.unordered
        differs = ""
        if reordered:
            differs = "Only their order differs. "
        if reordered and self.grouped:
            differs = "Only their order or their groups differ. "
        raise OtherRowsError(
            f"These are not the rows that the model was fitted on. {differs}A "
            "certificate counts errors on the training sample itself, and compression sets are "
            "positions in it. Pass the same X and y as to fit, in the same order, or fit again.",
            reordered,
        )


def of_numbers(X: Floats, y: Indices) -> Digest:
    signs = np.where(y < 0, 0, 2 * y - 1).astype(np.int8)
    X = X + 0.0  # This turns −0.0 into 0.0, the same number in other bits.
    return Digest(_sha(repr(X.shape).encode(), X.tobytes(), signs.tobytes()), _unordered(X, y))


def of_cells(cells: Cells, y: Indices) -> Digest:
    numbers = np.delete(cells.values, list(cells.names), axis=1)
    # One spelling for NaN, and one for zero.
    numbers = np.where(np.isnan(numbers), np.nan, numbers + 0.0).astype("<f8")
    texts = [ascii(cells.spelled(c)).encode() for c in cells.names]
    rows = _sha(repr(cells.shape).encode(), y.astype("<i8").tobytes(), numbers.tobytes(), *texts)
    marks = [
        np.array([zlib.crc32(ascii(name).encode()) for name in names])[
            cells.values[:, c].astype(int)
        ]
        for c, names in cells.names.items()
    ]
    return Digest(rows, _unordered(np.column_stack([numbers, *marks]), y))


def of_packed(X: Packed, y: Indices) -> Digest:
    """The same for a dense and a sparse X, of any type of number."""
    if X.names and X.cells is not None:
        return of_cells(X.cells, y)
    digest = hashlib.sha256(repr(X.shape).encode())
    for array in (y.astype("<i8"), X.bits, X.others, X.values):
        digest.update(np.ascontiguousarray(array, array.dtype.newbyteorder("<")).ravel().data)
    return Digest(digest.hexdigest(), None if X.cells is None else of_cells(X.cells, y).unordered)


def of_anything(X: Any, y: Indices) -> Digest:
    """For a user's estimator, which may tell apart any two spellings."""
    if sparse.issparse(X):
        X = sparse.csr_array(X, dtype=float, copy=True)
        X.sum_duplicates()
        X.eliminate_zeros()
        arrays = (y.astype("<i8"), X.indptr.astype("<i8"), X.indices.astype("<i8"), X.data)
        return Digest(_sha(repr(X.shape).encode(), *(array.tobytes() for array in arrays)))
    if isinstance(X, np.ndarray) and X.dtype.kind in "fiub":
        return of_cells(Cells.of_numbers(X.astype(float)), y)
    table, names = pd.DataFrame(X), {}
    values = np.zeros(table.shape)
    for c, dtype in enumerate(table.dtypes):
        if pd.api.types.is_any_real_numeric_dtype(dtype):
            values[:, c] = table.iloc[:, c].to_numpy(float, na_value=np.nan)
        else:
            values[:, c], names[c] = np.arange(len(table)), list(map(repr, table.iloc[:, c]))
    return of_cells(Cells(values, names, Cells.of_numbers(values).reading), y)


def _unordered(X: Floats, y: Indices) -> str:
    """A sum over the rows of a number that mixes each row's bits."""
    bits = np.ascontiguousarray(X, "<f8").view("<u8")
    odd = (2 * np.arange(X.shape[1], dtype=np.uint64) + np.uint64(1)) * np.uint64(
        0x9E3779B97F4A7C15
    )
    mixed = (bits ^ (bits >> np.uint64(31))) @ odd + y.astype(np.uint64)
    return f"{int((mixed * (mixed >> np.uint64(29) | np.uint64(1))).sum()):016x}"


def _sha(*parts: bytes) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(part)
    return digest.hexdigest()
