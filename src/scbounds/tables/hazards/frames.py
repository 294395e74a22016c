"""Data frames and arrays, as the hazards look at them."""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from scbounds.tables.frames import column_types_of, table_of, texts_of, with_names
from scbounds.tables.hazards.checklist import HazardError
from scbounds.tables.hazards.inspected import Inspected
from scbounds.tables.table import Table
from scbounds.utils.arrays import Indices

# Of a larger table, evenly spaced columns are looked at. A frame's may each be a hazard by itself.
FRAME_CELLS, ARRAY_CELLS, FEWEST_COLUMNS = 20_000_000, 2_000_000, 50


def inspected(X: Any, y: Indices, groups: Indices | None) -> Inspected:
    X, index = with_names(X), {}
    if isinstance(X, pd.DataFrame):
        for level, name in enumerate(X.index.names):
            if not (values := X.index.get_level_values(level)).is_unique:
                default = "id" if X.index.nlevels > 1 else "index"
                index[str(name or default)] = texts_of(pd.Series(values))
    return Inspected(y, groups, _features(X), index)


def check_same_order(**arguments: Any) -> None:
    """Refuse arguments that have one index in different orders, since rows pair by position."""
    indexes = {
        name: value.index
        for name, value in arguments.items()
        if isinstance(value, pd.DataFrame | pd.Series)
    }
    first = next(iter(indexes), "")
    for name, index in indexes.items():
        if not index.equals(indexes[first]) and Counter(index) == Counter(indexes[first]):
            raise HazardError(
                f"{first} and {name} have the same index in different orders. To pair their rows "
                f"by index, pass {name}.loc[{first}.index]. To pair them by position, pass "
                f"{name}.to_numpy()."
            )


def _features(X: Any) -> Table | None:
    if isinstance(X, pd.DataFrame):
        frame = X.iloc[:, :: _step(X.shape, FRAME_CELLS)].copy(deep=False)
        for c in np.flatnonzero([dtype.kind == "M" for dtype in frame.dtypes]).tolist():
            # Only the order of dates matters here.
            frame.isetitem(c, frame.iloc[:, c].rank(method="dense").to_numpy())
    elif sparse.issparse(X):
        X = sparse.csc_array(X)
        # Rows would look alike in columns that are nearly empty, so the fullest are taken.
        fullest = np.argsort(-np.diff(X.indptr))[: -(-X.shape[1] // _step(X.shape, ARRAY_CELLS))]
        frame = pd.DataFrame(X[:, np.sort(fullest)].toarray())
    else:
        array = X if isinstance(X, np.ndarray) else np.array(X, object)
        if array.ndim != 2:
            return None
        frame = pd.DataFrame(array[:, :: _step(array.shape, ARRAY_CELLS)]).infer_objects()
    return table_of(frame, column_types_of(frame, strict=False))


def _step(shape: tuple[int, ...], cells: int) -> int:
    return -(-shape[1] // max(FEWEST_COLUMNS, cells // shape[0]))
