"""A prepared data set, and the CSV file that holds it."""

import csv
import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from scbounds.utils.errors import DataError

# The name of the last column, for two classes and for more.
_LABEL, _CLASS = "label", "class"
MOST_CLASSES = 100


@dataclass(frozen=True, eq=False)
class PreparedData:
    """Finite features, and labels −1 and +1 or, if `multiclass`, from 0. Compare by `digest`."""

    X: NDArray[np.float64]
    y: NDArray[np.int8]
    feature_names: tuple[str, ...]
    multiclass: bool = False

    def __post_init__(self) -> None:
        # Adding zero turns -0.0 into 0.0, so that equal tables have equal bytes.
        X = np.ascontiguousarray(self.X, dtype=np.float64) + 0.0
        y = np.asarray(self.y)
        if y.ndim != 1 or X.shape != (len(y), len(self.feature_names)):
            raise ValueError(
                f"X has shape {X.shape}, which does not fit labels of shape {y.shape} "
                f"and {len(self.feature_names)} feature names"
            )
        if not np.isfinite(X).all():
            raise ValueError("features must be finite")
        if not np.isin(y, range(MOST_CLASSES) if self.multiclass else (-1, 1)).all():
            raise ValueError(f"labels must be -1 or +1, and classes from 0 to {MOST_CLASSES - 1}")
        object.__setattr__(self, "X", X)
        object.__setattr__(self, "y", y.astype(np.int8))
        object.__setattr__(self, "feature_names", tuple(self.feature_names))

    def digest(self) -> str:
        """SHA-256 of the names, features and labels, in row order; the same on any machine."""
        names = json.dumps(self.feature_names).encode()
        return hashlib.sha256(names + self.X.astype("<f8").tobytes() + self.y.tobytes()).hexdigest()

    def write(self, path: str | Path) -> None:
        """Write a CSV with a header and the label last, each float in its shortest exact form."""
        with Path(path).open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file, lineterminator="\n")
            writer.writerow([*self.feature_names, _CLASS if self.multiclass else _LABEL])
            for row in np.column_stack([self.X, self.y]):
                writer.writerow([repr(value).removesuffix(".0") for value in row.tolist()])

    @classmethod
    def read(cls, path: str | Path) -> Self:
        """Read a file that `write` made."""
        try:
            lines = Path(path).read_text(encoding="utf-8").splitlines()
            if len(lines) < 2:
                raise ValueError("it has no rows")
            header = next(csv.reader(lines))
            if header[-1:] not in ([_LABEL], [_CLASS]):
                raise ValueError(f"its header does not end in {_LABEL!r} or {_CLASS!r}")
            cells: NDArray[Any] = np.loadtxt(lines[1:], delimiter=",", ndmin=2)
            return cls(cells[:, :-1], cells[:, -1], tuple(header[:-1]), header[-1] == _CLASS)
        except ValueError as error:
            raise DataError(f"{path} is not a prepared table: {error}") from error
