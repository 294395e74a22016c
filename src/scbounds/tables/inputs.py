"""Check a user's X, and read it as a learner's voters take it.

Each `read_*` function takes X and the column types of a fitted model, or None in `fit`. It gives
the rows and their column types.

Certificates trust this file: new rows are read by the types that `fit` recorded, each on its own.

scikit-learn is imported where X needs its checks. A typed table from the command line does not.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from scbounds.tables.column_types import ColumnTypes
from scbounds.tables.digest import Digest, digest_of
from scbounds.tables.frames import column_names, column_types_of, table_of, with_names
from scbounds.tables.packed import Packed
from scbounds.tables.precision import as_written
from scbounds.tables.table import Table
from scbounds.utils.arrays import Floats, Indices
from scbounds.utils.errors import UnsuitableSampleError

# What a model's voters take: an array, a `Table`, a `Packed` one, or a user's own data frame.
Rows = Any
# Arguments of scikit-learn's validation that give the rows every compiled loop expects.
ROWS: dict[str, Any] = {"dtype": np.float64, "order": "C"}
# On a larger table of markers, the guards would take far longer than the fit.
GUARDED_CELLS = 2_000_000
# Any of the `read_*` functions below.
Reader = Callable[[Any, ColumnTypes | None], tuple[Rows, ColumnTypes]]


def read_numbers(X: Any, known: ColumnTypes | None) -> tuple[Floats, ColumnTypes]:
    """Finite numbers, for voters that measure distances."""
    if isinstance(X, Table):
        from sklearn.utils import check_array

        rows, column_types = check_array(X.values, input_name="X", **ROWS), known or X.column_types
    else:
        rows, column_types = _validated(with_names(X), known, **ROWS)
    if known is None:
        _check_scale(rows)
    return _as_written(rows, column_types), column_types


def read_typed(X: Any, known: ColumnTypes | None) -> tuple[Table, ColumnTypes]:
    """Numbers, text and gaps. The command line passes a table that it has read from a file."""
    if not isinstance(X, Table):
        frame = pd.DataFrame(_with_checked_shape(X, known)[0])
        X = table_of(frame, known or column_types_of(frame))
    X.check_finite()
    column_types = known or X.column_types
    return replace(X, values=_as_written(X.values, column_types)), column_types


def read_packed(X: Any, known: ColumnTypes | None) -> tuple[Packed, ColumnTypes]:
    """A table by columns. One of numbers alone is never copied whole, since it may be huge."""
    X = with_names(X)
    kinds = _dtype_kinds(X)
    if not kinds <= set("biuf") or (known and known.categorical):
        table, column_types = read_typed(X, known)
        return Packed.of(table), column_types
    if isinstance(X, pd.DataFrame):
        X, column_types = _with_checked_shape(X, known)
        X = X.to_numpy(float if "b" in kinds and len(kinds) > 1 else None)
    else:
        options = {"dtype": None, "ensure_all_finite": False, "accept_sparse": ("csr", "csc")}
        X, column_types = _validated(X, known, **options)
    if X.shape[0] * X.shape[1] > GUARDED_CELLS:
        packed = Packed.of(X)
        values = _as_written(packed.values, column_types)
        values.flags.writeable = False
        return replace(packed, values=values), column_types
    values = np.asarray(X.toarray() if sparse.issparse(X) else X, float)
    return Packed.of(Table(_as_written(values, column_types), {}, column_types)), column_types


def read_for_menu(X: Any, known: ColumnTypes | None) -> tuple[Table, ColumnTypes]:
    """A typed table whose numbers can be squared, for this package's models on subsets."""
    table, column_types = read_typed(X, known)
    if known is None:
        _check_scale(np.nan_to_num(table.values))
    return table, column_types


def read_for_estimator(X: Any, known: ColumnTypes | None) -> tuple[Any, ColumnTypes]:
    """Whatever a user's estimator may take, also a sparse matrix or a list of texts."""
    if _is_one_column_of_objects(X):
        return np.fromiter(X, object), known or ColumnTypes(1)
    rows, column_types = _with_checked_shape(X, known, accept_sparse="csr")
    return rows, known or _described(rows, column_types)


def read_for_scorer(X: Any, known: ColumnTypes | None) -> tuple[Any, ColumnTypes]:
    """What a user's estimator may take, in double precision, since its scores are compared."""
    rows, column_types = read_for_estimator(X, known)
    return _in_double_precision(rows), column_types


def read_for_transformer(X: Any, known: ColumnTypes | None) -> tuple[Any, ColumnTypes]:
    """What a user's transformer may take. Text and gaps are its own business."""
    if isinstance(X, Table):
        return X.values, known or X.column_types
    rows, column_types = _with_checked_shape(X, known)
    return _in_double_precision(rows), known or _described(rows, column_types)


# The readers that a learner may name. Each is shown all rows, so a plug-in cannot bring its own.
READERS = (read_numbers, read_packed, read_for_menu, read_for_estimator, read_for_scorer)


def training_digest(read: Reader, rows: Rows, y: Indices, column_types: ColumnTypes) -> Digest:
    """The digest of rows that `read` gave, by the rules of the model that they belong to."""
    if column_types.rules.digest_of:
        return column_types.rules.digest_of(rows, y, read)
    return digest_of(rows, y)


def as_table(rows: Rows, column_types: ColumnTypes) -> Table | None:
    """Any reader's rows as a `Table`, or None if they are not a table of the training kind."""
    if isinstance(rows, Table):
        return rows
    if isinstance(rows, Packed):
        return rows.table
    if sparse.issparse(rows) or rows.ndim != 2:
        return None
    if isinstance(rows, np.ndarray) and rows.dtype == float and not column_types.categorical:
        return Table(rows, {}, column_types)
    try:
        return table_of(pd.DataFrame(rows), column_types)
    except (TypeError, ValueError):
        return None


def show_columns(estimator: Any, column_types: ColumnTypes) -> None:
    """Set what scikit-learn expects a fitted estimator to say of its columns."""
    estimator.n_features_in_ = column_types.width
    vars(estimator).pop("feature_names_in_", None)
    if column_types.names:
        estimator.feature_names_in_ = np.array(column_types.names, object)


def _as_written(values: Floats, column_types: ColumnTypes) -> Floats:
    return as_written(values) if column_types.plain_values else values


def _validated(X: Any, known: ColumnTypes | None, **options: Any) -> tuple[Any, ColumnTypes]:
    from sklearn.utils.validation import validate_data

    from scbounds.tables.stand_in import Model

    model, named = Model(), _named_in_text(X, known)
    if known:
        show_columns(model, known)
    checked = validate_data(model, named, reset=not known, **options)
    # A user's estimator gets the labels that the frame had.
    X = X if checked is named else checked
    if known:
        return X, known
    names = list(getattr(model, "feature_names_in_", ())) or None
    return X, ColumnTypes(model.n_features_in_, names)


def _named_in_text(X: Any, known: ColumnTypes | None) -> Any:
    """X with its column labels as text, since scikit-learn compares no others."""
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


def _with_checked_shape(
    X: Any, known: ColumnTypes | None, **options: Any
) -> tuple[Any, ColumnTypes]:
    """Check the shape and the names only, and leave text and missing cells as they are."""
    from sklearn.utils import check_array

    X = with_names(X)
    if not isinstance(X, pd.DataFrame):
        if isinstance(X, list) and np.asarray(X).dtype.kind == "U":
            X = np.array(X, object)  # Numbers beside text stay numbers.
        X = check_array(X, dtype=None, ensure_all_finite=False, **options)
    elif not X.size:
        raise ValueError(f"X needs a row and a column, and has shape {X.shape}.")
    return _validated(X, known, skip_check_array=True)


def _described(rows: Any, of_numbers: ColumnTypes) -> ColumnTypes:
    """The column types of a table that a user's estimator reads by its own rules."""
    if isinstance(rows, pd.DataFrame) or rows.dtype.kind in "OSU":
        return column_types_of(pd.DataFrame(rows), strict=False)
    return of_numbers


def _dtype_kinds(X: Any) -> set[str]:
    if isinstance(X, pd.DataFrame):
        # A column that may have gaps has a dtype of pandas' own.
        return {dtype.kind if isinstance(dtype, np.dtype) else "O" for dtype in set(X.dtypes)}
    if isinstance(X, Table):
        return {"O"}
    return {"f" if sparse.issparse(X) else np.asarray(X).dtype.kind}


def _is_one_column_of_objects(X: Any) -> bool:
    if not isinstance(X, list | tuple | pd.Series | np.ndarray) or getattr(X, "ndim", 1) != 1:
        return False
    return len(X) > 0 and all(isinstance(cell, str | bytes | dict) for cell in X)


def _in_double_precision(X: Any) -> Any:
    """X with all floats as float64. In single precision, a number could cross a border."""
    if isinstance(X, pd.DataFrame):
        # Only where needed: this splits a frame into columns, which makes a wide one slow.
        other = [name for name, kind in X.dtypes.items() if kind.kind == "f" and kind != "f8"]
        return X.astype(dict.fromkeys(other, float)) if other else X
    return X.astype(float) if X.dtype.kind == "f" else X


def _check_scale(X: Floats) -> None:
    """Refuse numbers whose squares overflow or all vanish, since every row would then tie."""
    largest = np.abs(X).max()
    if largest > 1e150 or 0 < largest < 1e-150:
        raise UnsuitableSampleError(
            f"The largest feature value is {largest:.3g} in size, too extreme to square. "
            "Multiply X by a constant that brings it between 1e-150 and 1e150."
        )
