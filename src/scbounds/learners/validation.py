"""From a user's X and y to the sample that learners and certificates work on."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import column_or_1d

from scbounds.support.arrays import Floats, Indices
from scbounds.support.errors import UnsuitableSampleError
from scbounds.tables.frames import with_names
from scbounds.tables.labels import PAIRS, label_key
from scbounds.tables.subjects import numbered

# Arguments of scikit-learn's validation that give the rows every compiled loop expects.
ROWS: dict[str, Any] = {"dtype": np.float64, "order": "C"}


def as_labels(y: Any) -> NDArray[Any]:
    if y is None:
        raise ValueError("This classifier requires y to be passed, but the target y is None.")
    # Before the conversion below, which would turn a NaN among strings into the text "nan".
    cells = np.asarray(y, dtype=object)
    if pd.isna(cells).any():
        raise ValueError("y contains NaN or None. Drop the rows that have no label.")
    if ((cells == np.inf) | (cells == -np.inf)).any():
        raise ValueError("y contains infinity, which is not a label.")
    if len({isinstance(cell, str) for cell in cells.flat}) > 1:
        raise ValueError("y mixes text and numbers. Give all labels one type.")
    # scikit-learn would turn the nullable integers and booleans of pandas into floats.
    return column_or_1d(np.asarray(y), warn=True)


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


def in_double_precision(X: Any) -> Any:
    """In single precision the same number would give other bits, and could cross a border."""
    if isinstance(X, pd.DataFrame):
        # Only where needed: this splits a frame into columns, which makes a wide one slow.
        other = [name for name, kind in X.dtypes.items() if kind.kind == "f" and kind != "f8"]
        return X.astype(dict.fromkeys(other, float)) if other else X
    return X.astype(float) if X.dtype.kind == "f" else X


def check_scale(X: Floats) -> None:
    """Squared distances must neither overflow nor all vanish, or every row would tie."""
    largest = np.abs(X).max()
    if largest > 1e150 or 0 < largest < 1e-150:
        raise UnsuitableSampleError(
            f"The largest feature value is {largest:.3g} in size, too extreme to square. "
            "Multiply X by a constant that brings it between 1e-150 and 1e150."
        )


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
        check_classification_targets(labels)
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


def check_rows(m: int, limit: int) -> None:
    """Refuse before work that grows with the number of pairs of rows."""
    if m > limit:
        raise UnsuitableSampleError(
            f"This learner works on all pairs of rows, and takes at most {limit:,} rows; "
            f"got {m:,}. Fit and certify on a random subset, or use the SCM or the "
            "decision list, which have no such limit."
        )


def positive_position(classes: NDArray[Any], positive: Any) -> int:
    """Which of two classes is the positive one. By default it is the second."""
    names = classes.tolist()
    if len(names) != 2:
        raise ValueError(f"A positive class is for two classes, and there are {len(names)}.")
    if positive is not None and positive not in names:
        raise ValueError(
            f"positive={positive!r} is not one of the classes, {names[0]!r} and {names[1]!r}."
        )
    return 1 if positive is None else names.index(positive)


def unnamed_positive(classes: list[Any]) -> list[str]:
    """A warning, unless the labels themselves show which class is positive."""
    first, last = classes[0], classes[-1]
    if not isinstance(last, str | bytes) or {label_key(first), label_key(last)} in PAIRS:
        return []
    return [
        f"A miss here is a row of {last!r} that is taken for {first!r}, since {last!r} sorts "
        f"last. Say which class is meant, as in positive={first!r}."
    ]
