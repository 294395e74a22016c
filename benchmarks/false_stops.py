"""How often do the hazards stop a sound table, or the check for drift a sound prediction?

Usage: python benchmarks/false_stops.py [TABLE ...]

Each table has its classes in the column `label`. The bundled sets are always included.
"""

import sys
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

import numpy as np
import pandas as pd

from scbounds.tables.files.labelled_rows import read_table
from scbounds.tables.frames import column_types_of, table_of
from scbounds.tables.hazards.checklist import check_hazards
from scbounds.tables.hazards.drift import drift_signs
from scbounds.tables.hazards.frames import inspected
from scbounds.tables.hazards.profile import profile_of
from scbounds.tables.hazards.statements import Statements
from scbounds.utils.errors import DataError

# Random halves of each table: for the hazards, and for predicting the other half.
HALVES, PREDICTIONS = 10, 100


def stop_of_file(path: Path) -> str:
    try:
        read_table(path, label="label", seed=0)
    except DataError as error:
        return str(error)
    return ""


def stops_frame(X: pd.DataFrame, y: np.ndarray) -> bool:
    try:
        check_hazards(inspected(X, y, None), Statements(), with_flags=False)
    except DataError:
        return True
    return False


def stops_prediction(training: pd.DataFrame, new: pd.DataFrame) -> bool:
    """As for a model that reads every column."""
    column_types = column_types_of(training)
    column_types = replace(column_types, profile=profile_of(table_of(training, column_types)))
    return bool(drift_signs(table_of(new, column_types), column_types, None))


def main() -> None:
    bundled = (files("scbounds.study.datasets") / "bundled").iterdir()
    paths = sorted(Path(str(path)) for path in bundled if path.name.endswith(".csv"))
    paths += map(Path, sys.argv[1:])
    rng, totals = np.random.default_rng(0), np.zeros(3, int)
    for path in paths:
        X = pd.read_csv(path)
        y = np.unique(X.pop("label"), return_inverse=True)[1]
        halves = [np.array_split(rng.permutation(len(y)), 2) for _ in range(PREDICTIONS)]
        stop = stop_of_file(path)
        of_halves = sum(stops_frame(X.iloc[rows], y[rows]) for rows, _ in halves[:HALVES])
        of_predictions = sum(stops_prediction(X.iloc[old], X.iloc[new]) for old, new in halves)
        totals += [bool(stop), of_halves, of_predictions]
        print(f"{path.name:24} {of_halves:3} halves {of_predictions:3} predictions {stop[:240]}")
    print(f"Stopped: {totals[0]} of {len(paths)} tables,", end=" ")
    print(f"{totals[1]} of {HALVES * len(paths)} halves,", end=" ")
    print(f"{totals[2]} of {PREDICTIONS * len(paths)} predictions.")


if __name__ == "__main__":
    main()
