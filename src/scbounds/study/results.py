"""Read and write the workflow's CSV tables."""

from pathlib import Path

import pandas as pd

TEXT = ("dataset", "learner", "bound", "like", "method", "claim", "section", "reason", "note")


def read_results(path: Path) -> pd.DataFrame:
    """Read a table of results. A data set called NA or 2024 stays a name."""
    return pd.read_csv(
        path,
        dtype=dict.fromkeys(TEXT, str),
        keep_default_na=False,
        na_values=[""],
    )


def as_csv(table: pd.DataFrame) -> bytes:
    """A table as CSV, with six significant digits."""
    return table.to_csv(index=False, float_format="%.6g", lineterminator="\n").encode()


def write_results(table: pd.DataFrame, path: Path) -> None:
    path.write_bytes(as_csv(table))
