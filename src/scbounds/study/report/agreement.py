"""Did this run agree with a committed one?"""

from pathlib import Path
from typing import Any

import pandas as pd

from scbounds.study.report.reference import comparable, read_json, read_table
from scbounds.study.results import read_results
from scbounds.study.tables import names

# Equal code and versions give equal bytes. This leaves room for another processor's exp.
TOLERANCE = 1e-3
# For each table, the columns that name a row and those that are compared.
COMPARED = {
    "bounds": (["dataset", "split", "learner", "bound"], ["lower", "upper", "test_risk", "status"]),
    "claims": (["claim"], ["value", "verdict"]),
    "published": (["source", "dataset", "learner", "selection"], ["our_errors"]),
}
SHOWN = 5


def nearest(config: dict[str, Any], reference: Path) -> tuple[Path, list[str]] | None:
    """Of the default and the full reference, the one whose config differs in fewest keys."""
    ours, found = comparable(config), []
    for folder in (reference, reference / "full"):
        if (folder / "config.json").exists():
            theirs = read_json(folder / "config.json")
            found.append((folder, [key for key in ours if ours[key] != theirs.get(key)]))
    return min(found, key=lambda each: len(each[1]), default=None)


def agreement(tables: dict[str, Path], config: dict[str, Any], reference: Path) -> dict[str, Any]:
    """A status, a sentence, and the first rows that differ."""
    if not (found := nearest(config, reference)):
        return _result("not compared", "There are no saved results to compare this run with.")
    folder, keys = found
    place = "results/reference/" if folder == reference else "results/reference/full/"
    committed = f"the saved results in {place}"
    if keys:
        sentence = (
            f"This run was not compared with {committed}, since its config differs in "
            f"{', '.join(keys)}."
        )
        return _result("not compared", sentence)
    rows, differing = 0, []
    for name, path in tables.items():
        fresh = without_additions(name, read_results(path))
        rows += len(fresh)
        differing += differences(name, fresh, read_table(folder, name))
    if differing:
        sentence = (
            f"This run does NOT agree with {committed}: {len(differing):,} of its rows differ by "
            f"more than {TOLERANCE:g}. In a clone, `make compare` lists them."
        )
        return _result("disagrees", sentence, differing[:SHOWN])
    sentence = f"This run agrees with {committed}, to within {TOLERANCE:g} on all {rows:,} rows."
    return _result("agrees", sentence)


def without_additions(name: str, table: pd.DataFrame) -> pd.DataFrame:
    """A user's learners and bounds change none of our rows, so those can still be compared."""
    if name != "bounds":
        return table
    return names.of_proved_bounds(table.drop(names.of_own_learners(table).index))


def differences(
    name: str, fresh: pd.DataFrame, reference: pd.DataFrame, shared_only: bool = False
) -> list[str]:
    """A line for each row that differs, or that only one of the tables has."""
    keys, columns = COMPARED[name]
    both = fresh[keys + columns].merge(
        reference[keys + columns],
        "inner" if shared_only else "outer",
        keys,
        suffixes=("", "_"),
        indicator="side",
    )
    differs = pd.DataFrame({column: ~_same(both[column], both[f"{column}_"]) for column in columns})
    lines = []
    for at, row in both[differs.any(axis=1)].iterrows():
        changed = differs.columns[differs.loc[[at]].iloc[0]]
        cells = "; ".join(f"{each} is {row[each]}, not {row[f'{each}_']}" for each in changed)
        alone = {"left_only": "only in this run", "right_only": "missing from this run"}
        place = ", ".join(str(row[key]) for key in keys)
        lines.append(f"{name}.csv ({place}): {alone.get(row.side, cells)}")
    return lines


def _same(ours: pd.Series, theirs: pd.Series) -> pd.Series:
    numeric = pd.api.types.is_numeric_dtype(ours) and pd.api.types.is_numeric_dtype(theirs)
    equal = (ours - theirs).abs() <= TOLERANCE if numeric else ours == theirs
    return equal | (ours.isna() & theirs.isna())


def _result(status: str, sentence: str, examples: list[str] | None = None) -> dict[str, Any]:
    return {"status": status, "sentence": sentence, "examples": examples or []}
