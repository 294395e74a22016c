"""From a user's y and groups to positions among the classes and the subjects.

Certificates trust this file: errors are counted against these positions.
"""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from scbounds.tables.frames import with_names
from scbounds.tables.labels import MAX_CLASSES, numbered
from scbounds.utils.arrays import Indices
from scbounds.utils.errors import UnsuitableSampleError


def as_labels(y: Any) -> NDArray[Any]:
    if y is None:
        raise ValueError("This classifier requires y to be passed, but the target y is None.")
    if isinstance(y, np.ndarray) and y.dtype.kind in "biu":  # Nothing can be wrong with a cell.
        return _one_column(np.asarray(y))
    # Before the conversion below, which would turn a NaN among strings into the text "nan".
    cells = np.asarray(y, dtype=object)
    if pd.isna(cells).any():
        raise ValueError("y contains NaN or None. Drop the rows that have no label.")
    if ((cells == np.inf) | (cells == -np.inf)).any():
        raise ValueError("y contains infinity, which is not a label.")
    if len({isinstance(cell, str) for cell in cells.flat}) > 1:
        raise ValueError("y mixes text and numbers. Give all labels one type.")
    # scikit-learn would turn the nullable integers and booleans of pandas into floats.
    return _one_column(np.asarray(y))


def _one_column(y: NDArray[Any]) -> NDArray[Any]:
    """scikit-learn words the warning or the error for any other shape, and for complex numbers."""
    if y.ndim == 1 and y.dtype.kind != "c":
        return np.ascontiguousarray(y)
    from sklearn.utils.validation import column_or_1d

    return column_or_1d(y, warn=True)


def as_groups(groups: Any, rows: int) -> Indices | None:
    """Each row's subject as a number. Several columns name a subject together."""
    if groups is None:
        return None
    ids = pd.DataFrame(np.asarray(with_names(groups), object))
    if len(ids) != rows or ids.isna().any(axis=None):
        raise ValueError(
            f"groups must name the subject of each of the {rows:,} rows, with none missing."
        )
    return numbered(ids.itertuples(index=False, name=None))


def several_classes(labels: NDArray[Any]) -> NDArray[Any]:
    """The labels, sorted."""
    classes = np.unique(labels)
    if len(labels) < 2:
        raise UnsuitableSampleError(
            f"Got {len(labels)} sample(s), and a classifier needs a row of each of two classes."
        )
    if len(classes) < 2:
        raise UnsuitableSampleError(
            f"y holds one class only ({classes.tolist()}), and a classifier needs rows of two."
        )
    if len(classes) > 2 and labels.dtype.kind == "f":
        from sklearn.utils.multiclass import check_classification_targets

        check_classification_targets(labels)
    return classes


def few_classes(labels: NDArray[Any]) -> NDArray[Any]:
    """The labels, sorted, for a model of this package's own."""
    if len(classes := several_classes(labels)) > MAX_CLASSES:
        raise UnsuitableSampleError(
            f"y holds {len(classes):,} classes, and this learner takes {MAX_CLASSES}."
        )
    return classes


def two_classes(labels: NDArray[Any]) -> NDArray[Any]:
    """The two labels, sorted. The second is the paper's +1."""
    classes = several_classes(labels)
    if len(classes) > 2:
        raise ValueError(
            f"Only binary classification is supported, and y holds {len(classes)} classes. "
            "Merge them into two, by a rule that you fix beforehand, or use CertifiedClassifier."
        )
    return classes


def positions_among(labels: NDArray[Any], classes: NDArray[Any]) -> Indices:
    """Each label's position among the classes, or −1 for any other label."""
    if len(classes) == 2 and labels.dtype == classes.dtype:  # The usual case, kept quick.
        return np.select([labels == classes[0], labels == classes[1]], [0, 1], -1)
    return pd.Index(classes, dtype=object).get_indexer(pd.Index(labels, dtype=object))
