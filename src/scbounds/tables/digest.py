"""The digest of a training set, by which `certify` refuses any other rows.

Certificates trust this file: rows that a voter could tell apart have different digests.
"""

import hashlib
import zlib
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from scbounds.tables.column_types import ColumnTypes
from scbounds.tables.packed import Packed
from scbounds.tables.table import Table
from scbounds.utils.arrays import Floats, Indices
from scbounds.utils.errors import OtherRowsError


class Digest(NamedTuple):
    """A SHA-256 of the rows and their labels, and of their subjects if it is `grouped`."""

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
        """Refuse the digest of other rows, and say how they differ."""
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


def digest_of(rows: Any, y: Indices) -> Digest:
    """The digest of rows as voters take them. Sparse and packed rows are never made dense."""
    if isinstance(rows, Packed):
        if rows.names and rows.table is not None:
            return _of_table(rows.table, y)
        unordered = None if rows.table is None else _of_table(rows.table, y).unordered
        arrays = rows.bits, rows.others, rows.values
        return Digest(_sha(_shape_and_labels(rows, y), *arrays), unordered)
    if sparse.issparse(rows):
        X = sparse.csr_array(rows, dtype=float, copy=True)
        X.sum_duplicates()
        X.eliminate_zeros()
        places = X.indptr.astype(np.int64), X.indices.astype(np.int64)
        return Digest(_sha(_shape_and_labels(X, y), *places, X.data))
    return _of_table(rows if isinstance(rows, Table) else _as_spelled(rows), y)


def _of_table(table: Table, y: Indices) -> Digest:
    numbers = np.delete(table.values, list(table.names), axis=1) if table.names else table.values
    # Give zero and NaN one spelling each.
    numbers = numbers.astype(float, copy=False) + 0.0
    numbers[np.isnan(numbers)] = np.nan
    texts = [ascii(table.spelled(c)).encode() for c in table.names]
    rows = _sha(_shape_and_labels(table, y), numbers, *texts)
    marks = []
    for c, names in table.names.items():
        checksums = np.array([zlib.crc32(ascii(name).encode()) for name in names])
        marks.append(checksums[table.values[:, c].astype(int)])
    every_column = np.column_stack([numbers, *marks]) if marks else numbers
    return Digest(rows, unordered_digest(every_column, y))


def _as_spelled(X: Any) -> Table:
    """An array or a frame as a table that keeps all spellings apart, as an estimator may."""
    if isinstance(X, np.ndarray) and X.dtype.kind in "fiub":
        return Table.of_numbers(X.astype(float, copy=False))
    frame, names = pd.DataFrame(X), {}
    values = np.zeros(frame.shape)
    for c, dtype in enumerate(frame.dtypes):
        if pd.api.types.is_any_real_numeric_dtype(dtype):
            values[:, c] = frame.iloc[:, c].to_numpy(float, na_value=np.nan)
        else:
            values[:, c], names[c] = np.arange(len(frame)), list(map(repr, frame.iloc[:, c]))
    return Table(values, names, ColumnTypes(frame.shape[1]))


def unordered_digest(X: Floats, y: Indices) -> str:
    """A sum over the rows of a number that mixes each row's bits."""
    bits = np.ascontiguousarray(X, "<f8").view("<u8")
    odd = 2 * np.arange(X.shape[1], dtype=np.uint64) + np.uint64(1)
    factors = odd * np.uint64(0x9E3779B97F4A7C15)
    mixed = (bits ^ (bits >> np.uint64(31))) @ factors + y.astype(np.uint64)
    return f"{int((mixed * (mixed >> np.uint64(29) | np.uint64(1))).sum()):016x}"


def _shape_and_labels(rows: Any, y: Indices) -> bytes:
    return repr(rows.shape).encode() + y.astype("<i8").tobytes()


def _sha(*parts: bytes | NDArray[Any]) -> str:
    """The SHA-256 of these parts. An array goes row by row, with the low byte first."""
    digest = hashlib.sha256()
    for part in parts:
        if isinstance(part, bytes):
            digest.update(part)
        else:
            digest.update(np.ascontiguousarray(part, part.dtype.newbyteorder("<")).ravel().data)
    return digest.hexdigest()
