"""Did this run agree with the committed one?"""

import json
from pathlib import Path
from typing import Any

import pandas as pd

from scbounds.experiments.results import read_results

# Equal code and versions give equal bytes. This leaves room for another processor's exp.
TOLERANCE = 1e-3
# For each table, the columns that name a row and those that are compared.
COMPARED = {
    "bounds": (["dataset", "split", "learner", "bound"], ["lower", "upper", "test_risk", "status"]),
    "claims": (["claim"], ["value", "verdict"]),
    "published": (["source", "dataset", "learner", "selection"], ["our_errors"]),
}
SHOWN = 5


def comparable(config: dict[str, Any]) -> dict[str, Any]:
    """The settings that change results. Every source gives the same tables, in any order."""
    ignored = {"source", "mirror", *(["pilot_size"] if config["scaling"] == "none" else [])}
    return {
        key: sorted(value) if isinstance(value, list) else value
        for key, value in sorted(config.items())
        if key not in ignored
    }


def agreement(tables: dict[str, Path], config: dict[str, Any], reference: Path) -> dict[str, Any]:
    """A status, a sentence, and the first rows that differ."""
    if not (reference / "config.json").exists():
        return _result("not compared", "There are no reference results to compare with.")
    ours, theirs = comparable(config), json.loads((reference / "config.json").read_text("utf-8"))
    if keys := [key for key in ours if ours[key] != theirs.get(key)]:
        sentence = f"The config differs from the reference run's in {', '.join(keys)}."
        return _result("not compared", f"{sentence} The tables were not compared.")
    rows, differing = 0, []
    for name, path in tables.items():
        fresh = read_results(path)
        rows += len(fresh)
        differing += differences(name, fresh, read_results(reference / f"{name}.csv"))
    within = f"the reference tables to within {TOLERANCE:g}"
    if differing:
        sentence = f"This run does NOT agree with {within}: {len(differing):,} cells differ."
        return _result("disagrees", sentence, differing[:SHOWN])
    return _result("agrees", f"This run agrees with {within}, on all {rows:,} rows.")


def differences(name: str, fresh: pd.DataFrame, reference: pd.DataFrame) -> list[str]:
    """A line for each cell that differs, or that only one of the tables has."""
    keys, columns = COMPARED[name]
    both = fresh[keys + columns].merge(reference[keys + columns], "outer", keys, suffixes=("", "_"))
    lines = []
    for column in columns:
        ours, theirs = both[column], both[f"{column}_"]
        numeric = pd.api.types.is_numeric_dtype(ours) and pd.api.types.is_numeric_dtype(theirs)
        same = (ours - theirs).abs() <= TOLERANCE if numeric else ours == theirs
        for _, row in both[~(same | (ours.isna() & theirs.isna()))].iterrows():
            place = ", ".join(str(row[key]) for key in keys)
            lines.append(
                f"{name}.csv ({place}): {column} is {row[column]}, not {row[column + '_']}"
            )
    return lines


def _result(status: str, sentence: str, examples: list[str] | None = None) -> dict[str, Any]:
    return {"status": status, "sentence": sentence, "examples": examples or []}
