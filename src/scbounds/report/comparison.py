"""The extensions beside the paper's bounds and the hold-out baselines, on the same splits."""

import numpy as np
import pandas as pd

from scbounds.experiments.comparison import CONTENDERS, TUNED_ON
from scbounds.report.summary import BLOCK_WIDTH, Block

OURS = "CertifiedClassifier"
BASELINES = {
    "forest": "Hold-out forest",
    "kernel": "Hold-out kernel model",
    "menu": "Hold-out menu",
}
GROUPS = {contender.label: contender.group for contender in CONTENDERS}


def contending(results: pd.DataFrame) -> pd.DataFrame:
    """The rows of bounds.csv that the study reads, in its own order."""
    listed = pd.DataFrame(CONTENDERS).rename(columns={"label": "contender"})
    return listed.merge(results[results.status == "ok"], on=["learner", "bound"])


def compare(results: pd.DataFrame) -> pd.DataFrame:
    """Means over splits, and on how many a contender certifies below CertifiedClassifier."""
    rows = contending(results)
    ours = rows[rows.contender == OURS].set_index(["dataset", "split"]).upper.rename("ours")
    rows = rows.join(ours, on=["dataset", "split"])
    rows["below"] = rows.upper < rows.ours
    keys = ["dataset", "contender", "learner", "bound", "group"]
    table = rows.groupby(keys, sort=False).agg(
        splits=("upper", "count"),
        upper=("upper", "mean"),
        upper_std=("upper", "std"),
        test_error=("test_risk", "mean"),
        test_error_std=("test_risk", "std"),
        effective_voters=("effective_voters", "mean"),
        splits_below_certified=("below", "sum"),
    )
    order = {name: number for number, name in enumerate(results.dataset.unique())}
    table = table.reset_index().sort_values("dataset", key=lambda c: c.map(order), kind="stable")
    for name, label in BASELINES.items():
        baseline = table[table.contender == label].set_index("dataset").upper
        table[f"ratio_holdout_{name}"] = table.upper / table.dataset.map(baseline)
    return table


def overall(table: pd.DataFrame) -> pd.DataFrame:
    """Over data sets: geometric means of ratios, and plain means of the rest."""
    logs = table.assign(**{name: np.log(table[f"ratio_holdout_{name}"]) for name in BASELINES})
    means = logs.groupby("contender", sort=False).agg(
        sets=("upper", "count"),
        **{name: (name, "mean") for name in (*BASELINES, "test_error", "effective_voters")},
    )
    return means.assign(**{name: np.exp(means[name]) for name in BASELINES})


def comparison_blocks(table: pd.DataFrame, delta: float) -> list[Block]:
    return [*headline_blocks(table, delta), *set_blocks(table, delta)]


def headline_blocks(table: pd.DataFrame, delta: float) -> list[Block]:
    settled = table.dataset.isin(TUNED_ON)
    parts = {
        "the sets that played no part in the menu's design": table[~settled],
        "the sets on which the menu's kernel model was tuned, which flatter it": table[settled],
    }
    return [
        *(_overall_block(part, name, delta) for name, part in parts.items() if len(part)),
        *([_holdout_block(table)] if OURS in set(table.contender) else []),
    ]


def marked(contender: str) -> str:
    return f"{contender} (extension)" if GROUPS[contender] in ("vote", "single") else contender


def _overall_block(table: pd.DataFrame, sets: str, delta: float) -> Block:
    means = overall(table)
    cells = {"Certificate": means.index.map(marked), "Sets": means.sets.astype(str)}
    cells |= {f"÷ {name}": means[name].map(_text) for name in BASELINES if means[name].count()}
    cells["Test error"] = means.test_error.map(_text)
    caption = (
        f"On {sets}. Each certificate at δ = {delta:g} is divided by that of each hold-out, in "
        "geometric mean"
    )
    return Block(caption, pd.DataFrame(cells), labels=1)


def _holdout_block(table: pd.DataFrame) -> Block:
    rows = []
    for dataset, part in table[table.group.isin(["single", "hold-out"])].groupby(
        "dataset", sort=False
    ):
        row = {"Data set": dataset, "Smallest": part.contender.iloc[part.upper.argmin()]}
        for _, r in part.iterrows():
            won = "" if r.contender == OURS else f" ({r.splits_below_certified} of {r.splits})"
            row[r.contender] = _text(r.upper) + won
        rows.append(row)
    caption = (
        "Where a hold-out still wins: mean certificates, and in brackets the splits on which it "
        "certifies below CertifiedClassifier (an extension)"
    )
    return Block(caption, pd.DataFrame(rows).fillna("not run"), labels=2)


def set_blocks(table: pd.DataFrame, delta: float) -> list[Block]:
    cells: dict[str, dict[str, str]] = {}
    for _, row in table.iterrows():
        text = f"{row.upper:.3f} ({row.test_error:.3f})"
        cells.setdefault(row.dataset, {})[marked(row.contender)] = text
    wide = pd.DataFrame(cells).fillna("not run").rename_axis("Certificate")
    caption = f"Mean certificates at δ = {delta:g}, each on its own, with test errors in brackets"
    return [
        Block(caption, wide.iloc[:, at : at + BLOCK_WIDTH].reset_index(allow_duplicates=True), 1)
        for at in range(0, wide.shape[1], BLOCK_WIDTH)
    ]


def _text(value: float) -> str:
    return "" if np.isnan(value) else f"{value:.3f}"
