"""An order on rows that reads their contents alone, and never a position or another row."""

import hashlib
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from scbounds.core.own_rows import Rows
from scbounds.tables.cells import MAYBE_MISSING, key, number
from scbounds.tables.own_types import plain_value
from scbounds.tables.table import Table


def content_key(X: Rows, row: int, plain_values: bool = True) -> tuple[bytes, str]:
    """Rows share it only if they have the same cells.

    The hash spreads tied picks over the table, where sorting by cells would take them all from one
    corner. It reads what each cell means, since a column's type may come from other rows.
    """
    cells = _cells(X, row)
    if plain_values:
        cells = list(map(plain_value, cells))
    return hashlib.sha256(ascii(list(map(_meaning, cells))).encode()).digest(), ascii(cells)


def _cells(X: Rows, row: int) -> list[Any]:
    if isinstance(X, Table):
        values = X.values[row].tolist()
        return [X.names[c][int(v)] if c in X.names else v for c, v in enumerate(values)]
    if sparse.issparse(X):
        values = X[[row]].toarray()[0]
        return [*np.flatnonzero(values).tolist(), *values[values != 0].tolist()]
    if isinstance(X, pd.DataFrame):
        return X.iloc[[row]].to_numpy(object)[0].tolist()
    return X[[row]].ravel().tolist()


def _meaning(cell: Any) -> Any:
    """A number, a word, or None for a gap."""
    if isinstance(cell, str):
        if not cell or key(cell) in MAYBE_MISSING:
            return None
        found = number(cell)
        return found.value(".") + 0.0 if found else str(cell)
    if pd.isna(cell) is True:
        return None
    # Adding zero turns −0.0 into 0.0.
    return float(cell) + 0.0 if isinstance(cell, Real | np.bool_) else cell
