"""The forms in which voters take X. Each is read in `fit`, and by that record ever after."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.utils import check_array
from sklearn.utils.validation import validate_data

from scbounds.tables import digest
from scbounds.tables.digest import Digest
from scbounds.tables.encoding import Cells
from scbounds.tables.frames import cells_of, column_names, reading_of, with_names
from scbounds.tables.packed import Packed
from scbounds.tables.precision import as_written
from scbounds.tables.reading import Reading
from scbounds.utils.arrays import Floats, Indices
from scbounds.utils.errors import UnsuitableSampleError

# A table in the form that a model's voters take.
Rows = Any
# Arguments of scikit-learn's validation that give the rows every compiled loop expects.
ROWS: dict[str, Any] = {"dtype": np.float64, "order": "C"}
# On a larger table of markers, the guards would take far longer than the fit.
GUARDED_CELLS = 2_000_000


class Form(NamedTuple):
    # It takes X and the model's reading, or None in `fit`, and gives the rows and the reading.
    read: Callable[[Any, Reading | None], tuple[Rows, Reading]]
    digest: Callable[[Rows, Indices], Digest]


def read_numbers(X: Any, known: Reading | None) -> tuple[Floats, Reading]:
    """Finite numbers, for voters that measure distances."""
    if isinstance(X, Cells):
        rows, reading = check_array(X.values, input_name="X", **ROWS), known or X.reading
    else:
        rows, reading = _validated(with_names(X), known, **ROWS)
    if known is None:
        _check_scale(rows)
    return _as_written(rows, reading), reading


def read_cells(X: Any, known: Reading | None) -> tuple[Cells, Reading]:
    """Numbers, text and gaps. The command line passes cells that it has read from a file."""
    if not isinstance(X, Cells):
        table = pd.DataFrame(_table(X, known)[0])
        X = cells_of(table, known or reading_of(table))
    X.check_finite()
    return replace(X, values=_as_written(X.values, known or X.reading)), known or X.reading


def read_columns(X: Any, known: Reading | None) -> tuple[Packed, Reading]:
    """A table by columns. One of numbers alone is never copied whole, since it may be huge."""
    X = with_names(X)
    kinds = _dtype_kinds(X)
    if kinds - set("biuf") or (known and known.categorical):
        cells, reading = read_cells(X, known)
        return Packed.of(cells), reading
    if isinstance(X, pd.DataFrame):
        X, reading = _table(X, known)
        X = X.to_numpy(float if "b" in kinds and len(kinds) > 1 else None)
    else:
        options = {"dtype": None, "ensure_all_finite": False, "accept_sparse": ("csr", "csc")}
        X, reading = _validated(X, known, **options)
    if X.shape[0] * X.shape[1] > GUARDED_CELLS:
        packed = Packed.of(X)
        values = _as_written(packed.values, reading)
        values.flags.writeable = False
        return replace(packed, values=values), reading
    values = np.asarray(X.toarray() if sparse.issparse(X) else X, float)
    return Packed.of(Cells(_as_written(values, reading), {}, reading)), reading


def read_for_menu(X: Any, known: Reading | None) -> tuple[Cells, Reading]:
    cells, reading = read_cells(X, known)
    if known is None:
        _check_scale(np.nan_to_num(cells.values))
    return cells, reading


def read_for_estimator(X: Any, known: Reading | None) -> tuple[Any, Reading]:
    """Whatever a user's estimator may take, also a sparse matrix or a list of texts."""
    if _is_one_column_of_objects(X):
        return np.fromiter(X, object), known or Reading(1)
    table, reading = _table(X, known, accept_sparse="csr")
    return table, known or _described(table, reading)


def read_for_scorer(X: Any, known: Reading | None) -> tuple[Any, Reading]:
    table, reading = read_for_estimator(X, known)
    return _in_double_precision(table), reading


def read_for_transformer(X: Any, known: Reading | None) -> tuple[Any, Reading]:
    """Only the shape is checked, since text and gaps are the transformer's business."""
    if isinstance(X, Cells):
        return X.values, known or X.reading
    table, reading = _table(X, known)
    return _in_double_precision(table), known or _described(table, reading)


NUMBERS = Form(read_numbers, digest.of_numbers)
COLUMNS = Form(read_columns, digest.of_packed)
FOR_MENU = Form(read_for_menu, digest.of_cells)
FOR_ESTIMATOR = Form(read_for_estimator, digest.of_anything)
FOR_SCORER = Form(read_for_scorer, digest.of_anything)


def as_cells(rows: Rows, reading: Reading) -> Cells | None:
    """Rows of any form as cells, or None if they are not a table of the training kind."""
    if isinstance(rows, Cells):
        return rows
    if isinstance(rows, Packed):
        return rows.cells
    if sparse.issparse(rows) or rows.ndim != 2:
        return None
    if isinstance(rows, np.ndarray) and rows.dtype == float and not reading.categorical:
        return Cells(rows, {}, reading)
    try:
        return cells_of(pd.DataFrame(rows), reading)
    except (TypeError, ValueError):
        return None


def show_columns(estimator: Any, reading: Reading) -> None:
    """Set what scikit-learn expects a fitted estimator to say of its columns."""
    estimator.n_features_in_ = reading.width
    vars(estimator).pop("feature_names_in_", None)
    if reading.names:
        estimator.feature_names_in_ = np.array(reading.names, object)


class Model(BaseEstimator):
    """scikit-learn checks columns against an estimator, and names its class in messages."""


def _as_written(values: Floats, reading: Reading) -> Floats:
    return as_written(values) if reading.plain_values else values


def _validated(X: Any, known: Reading | None, **options: Any) -> tuple[Any, Reading]:
    model, named = Model(), _named_in_text(X, known)
    if known:
        show_columns(model, known)
    checked = validate_data(model, named, reset=not known, **options)
    # A user's estimator gets the labels that the frame had.
    X = X if checked is named else checked
    if known:
        return X, known
    names = list(getattr(model, "feature_names_in_", ())) or None
    return X, Reading(model.n_features_in_, names)


def _named_in_text(X: Any, known: Reading | None) -> Any:
    """scikit-learn compares the names of columns only if they are text."""
    if not isinstance(X, pd.DataFrame) or all(isinstance(name, str) for name in X.columns):
        return X
    names, labels = column_names(X), list(map(str, X.columns))
    if known is None:
        return X.set_axis(names, axis=1) if names else X
    if known.names:
        return X.set_axis(labels, axis=1) if names or {*labels} == {*known.names} else X
    if known.plain_values and names and {*names} == {*map(str, range(known.width))}:
        raise ValueError(
            "The columns of X are numbered from 0, and are in another order than in fit. Pass "
            "X.sort_index(axis=1), or X.to_numpy() if their present order is that of fit."
        )
    return X


def _table(X: Any, known: Reading | None, **options: Any) -> tuple[Any, Reading]:
    """Check the shape and the names only, and leave text and missing cells as they are."""
    X = with_names(X)
    if not isinstance(X, pd.DataFrame):
        if isinstance(X, list) and np.asarray(X).dtype.kind == "U":
            X = np.array(X, object)  # Numbers beside text stay numbers.
        X = check_array(X, dtype=None, ensure_all_finite=False, **options)
    elif not X.size:
        raise ValueError(f"X needs a row and a column, and has shape {X.shape}.")
    return _validated(X, known, skip_check_array=True)


def _described(table: Any, of_numbers: Reading) -> Reading:
    """For a table that a user's estimator reads by its own rules."""
    if isinstance(table, pd.DataFrame) or table.dtype.kind in "OSU":
        return reading_of(pd.DataFrame(table), strict=False)
    return of_numbers


def _dtype_kinds(X: Any) -> set[str]:
    if isinstance(X, pd.DataFrame):
        # A column that may have gaps has a dtype of pandas' own.
        return {dtype.kind if isinstance(dtype, np.dtype) else "O" for dtype in set(X.dtypes)}
    if isinstance(X, Cells):
        return {"O"}
    return {"f" if sparse.issparse(X) else np.asarray(X).dtype.kind}


def _is_one_column_of_objects(X: Any) -> bool:
    if not isinstance(X, list | tuple | pd.Series | np.ndarray) or getattr(X, "ndim", 1) != 1:
        return False
    return len(X) > 0 and all(isinstance(cell, str | bytes | dict) for cell in X)


def _in_double_precision(X: Any) -> Any:
    """In single precision the same number would give other bits, and could cross a border."""
    if isinstance(X, pd.DataFrame):
        # Only where needed: this splits a frame into columns, which makes a wide one slow.
        other = [name for name, kind in X.dtypes.items() if kind.kind == "f" and kind != "f8"]
        return X.astype(dict.fromkeys(other, float)) if other else X
    return X.astype(float) if X.dtype.kind == "f" else X


def _check_scale(X: Floats) -> None:
    """Squared distances must neither overflow nor all vanish, or every row would tie."""
    largest = np.abs(X).max()
    if largest > 1e150 or 0 < largest < 1e-150:
        raise UnsuitableSampleError(
            f"The largest feature value is {largest:.3g} in size, too extreme to square. "
            "Multiply X by a constant that brings it between 1e-150 and 1e150."
        )
