"""Train/test splits by a plain shuffle: stratifying would break the i.i.d. assumption."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Split:
    """Row numbers into a table, in shuffled order."""

    train: NDArray[np.int64]
    test: NDArray[np.int64]
    # The number of the split that it repeats, in another list. It then gets that one's seed.
    repeats: int | None = None


def random_splits(
    n_rows: int, n_splits: int, seed: int, max_rows: int | None = None, share: float = 0.5
) -> list[Split]:
    """Shuffle `n_splits` times, and train on a share of the rows: rounded down, and at least one.

    With `max_rows`, each split divides its own uniform draw of that many rows.
    """
    kept = n_rows if max_rows is None else min(n_rows, max_rows)
    if kept < 2:
        raise ValueError(f"A split needs at least 2 rows, got {n_rows=} and {max_rows=}.")
    if n_splits < 1:
        raise ValueError(f"n_splits must be at least 1, got {n_splits}.")
    # As a decimal, since 0.29 * 100 is below 29 in floating point.
    cut = max(1, int(Fraction(str(share)) * kept))
    # A stream per split, so that asking for more splits leaves the earlier ones unchanged.
    streams = np.random.SeedSequence(seed).spawn(n_splits)
    orders = (np.random.default_rng(stream).permutation(n_rows) for stream in streams)
    return [Split(order[:cut], order[cut:kept]) for order in orders]


def write_splits(path: str | Path, splits: Iterable[Split]) -> None:
    """Write a JSON list with a split on each line."""
    lines = [json.dumps(vars(split), default=np.ndarray.tolist) for split in splits]
    Path(path).write_text("[\n" + ",\n".join(lines) + "\n]\n", encoding="utf-8", newline="\n")


def read_splits(path: str | Path) -> list[Split]:
    """Read a file that `write_splits` made."""
    return [
        Split(
            np.array(entry["train"], np.int64), np.array(entry["test"], np.int64), entry["repeats"]
        )
        for entry in json.loads(Path(path).read_text(encoding="utf-8"))
    ]
