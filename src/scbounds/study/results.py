"""Reading the workflow's CSV tables back."""

from pathlib import Path

import pandas as pd

TEXT = ("dataset", "learner", "bound", "like", "method", "claim", "section", "reason", "note")


def read_results(path: Path) -> pd.DataFrame:
    """A data set called NA or 2024 stays a name."""
    return pd.read_csv(
        path,
        dtype=dict.fromkeys(TEXT, str),
        keep_default_na=False,
        na_values=[""],
    )
