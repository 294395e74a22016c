"""Means and standard deviations over splits, and the tables that show them."""

import math
from typing import NamedTuple

import pandas as pd

from scbounds.bounds.registry import marked
from scbounds.learners.registry import RECIPES

MEASURES = ("lower", "upper", "test_risk", "empirical_error", "mean_size", "kl")
BLOCK_WIDTH = 5


class Block(NamedTuple):
    """A captioned table of text, whose first `labels` columns are not figures."""

    caption: str
    cells: pd.DataFrame
    labels: int


def summarise(results: pd.DataFrame, by: tuple[str, ...] = ()) -> pd.DataFrame:
    """One row per data set, learner and bound, over the splits that were not refused."""
    keys = ["dataset", "learner", *by, "bound", "target"]
    columns = {f"{name}_{stat}": (name, stat) for name in MEASURES for stat in ("mean", "std")}
    groups = results.assign(refused=results.status != "ok").groupby(keys, sort=False)
    counts = {"splits": ("upper", "count"), "refused": ("refused", "sum")}
    return groups.agg(**counts, **columns).reset_index()


def headline(summary: pd.DataFrame, target: str) -> pd.DataFrame:
    """Each learner's first bound on this target: fixed by its kind, not the least of several."""
    return summary[summary.target == target].drop_duplicates(["dataset", "learner"])


def overview_blocks(summary: pd.DataFrame, delta: float) -> list[Block]:
    """Learners against data sets: the certificate of predict above its test error."""
    rows: dict[tuple[str, str], dict[str, str]] = {}
    for _, row in headline(summary, "predict").iterrows():
        for name, measure in [("certificate", "upper"), ("test error", "test_risk")]:
            cells = rows.setdefault((RECIPES[row.learner].label, name), {})
            cells[row.dataset] = _cell(row, measure)
    wide = pd.DataFrame(rows).T.fillna("not run").rename_axis(["Learner", "Measure"])
    caption = (
        f"Certificates of predict at δ = {delta:g}, and test errors; "
        "mean ± standard deviation over splits"
    )
    datasets = list(summary.dataset.unique())
    return [
        Block(
            caption,
            wide[datasets[first : first + BLOCK_WIDTH]].reset_index(allow_duplicates=True),
            labels=2,
        )
        for first in range(0, len(datasets), BLOCK_WIDTH)
    ]


def summary_blocks(summary: pd.DataFrame, delta: float) -> list[Block]:
    """Every bound of every learner, a table per data set."""
    blocks = []
    for dataset, rows in summary.groupby("dataset", sort=False):
        cells = [
            {
                "Learner": RECIPES[row.learner].label,
                "Bound": marked(row.bound),
                "Target": row.target,
                "Splits": str(row.splits),
                "Lower": _cell(row, "lower"),
                "Test risk": _cell(row, "test_risk"),
                "Upper": _cell(row, "upper"),
            }
            for _, row in rows.iterrows()
        ]
        caption = (
            f"{dataset}: each bound at δ = {delta:g} on its own; "
            "mean ± standard deviation over splits"
        )
        blocks.append(Block(caption, pd.DataFrame(cells), labels=3))
    return blocks


def _cell(row: pd.Series, measure: str) -> str:
    mean, spread = row[f"{measure}_mean"], row[f"{measure}_std"]
    if not row.splits:
        return "refused"
    return f"{mean:.3f}" if math.isnan(spread) else f"{mean:.3f} ± {spread:.3f}"
