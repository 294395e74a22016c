"""The extensions beside the paper's bounds and the hold-out baselines, on the same splits."""

import numpy as np
import pandas as pd

from scbounds.learners.registry import LEARNERS
from scbounds.study.compared import METHODS, TUNED_ON, Method
from scbounds.study.contents import OWN_FIGURE, figure_of
from scbounds.study.tables import names
from scbounds.study.tables.side_by_side import in_order, learners_and_bounds, rows_of, side_by_side
from scbounds.study.tables.summary import Block, decimals, in_parts, rounded_up

OURS = "CertifiedClassifier"
BASELINES = {
    "forest": "Hold-out forest",
    "kernel": "Hold-out kernel model",
    "menu": "Hold-out best model",
}
# What the files of results call these columns.
COLUMNS = {"label": "contender", "splits_below": "splits_below_certified"}


def methods(results: pd.DataFrame) -> list[Method]:
    """The listed methods, and after them whatever else in these results belongs with them."""
    listed, found = {method.learner for method in METHODS}, list(METHODS)
    for learner, bound in learners_and_bounds(names.of_certificates(results)):
        group = {"comparison": "single", OWN_FIGURE: "own"}.get(figure_of(learner))
        if group == "single" and LEARNERS[learner].members:
            group = "vote"
        label = names.certificate_label(learner, bound)
        if not names.is_proved(bound) and (group or learner in listed):
            found.append(Method(label, learner, bound, "unproved"))
        elif group and learner not in listed:
            found.append(Method(label.removesuffix(" (extension)"), learner, bound, group))
    return found


def compare(results: pd.DataFrame) -> pd.DataFrame:
    """The rows of comparison.csv: each method beside CertifiedClassifier and the hold-outs."""
    table = side_by_side(results, methods(results), rival=OURS).rename(columns=COLUMNS)
    for name, label in BASELINES.items():
        baseline = table[table.contender == label].set_index("dataset").upper
        table[f"ratio_holdout_{name}"] = table.upper / table.dataset.map(baseline)
    return table


def by_group(table: pd.DataFrame) -> pd.DataFrame:
    """Rows of a comparison with the methods of each group together."""
    return in_order(table, group=[method.group for method in METHODS])


def by_size(nested: pd.DataFrame) -> pd.DataFrame:
    """Means over splits at each number of training rows."""
    rows = rows_of(nested, methods(nested)).rename(columns=COLUMNS)
    groups = rows.groupby(["dataset", "training_rows", "contender"])
    return groups[["upper", "test_risk"]].mean().reset_index()


def overall(table: pd.DataFrame) -> pd.DataFrame:
    """Over data sets: geometric means of ratios, and plain means of the rest."""
    logs = table.assign(**{name: np.log(table[f"ratio_holdout_{name}"]) for name in BASELINES})
    means = logs.groupby("contender", sort=False).agg(
        group=("group", "first"),
        sets=("upper", "count"),
        **{name: (name, "mean") for name in (*BASELINES, "test_error", "effective_voters")},
    )
    return means.assign(**{name: np.exp(means[name]) for name in BASELINES})


def comparison_blocks(table: pd.DataFrame, delta: float) -> list[Block]:
    return [*headline_blocks(table, delta), *set_blocks(table, delta)]


def headline_blocks(table: pd.DataFrame, delta: float) -> list[Block]:
    if not table.contender.isin(BASELINES.values()).any():
        return []
    order, table = table.dataset, by_group(table)
    settled = table.dataset.isin(TUNED_ON)
    parts = {
        "the data sets that were not used for tuning": table[~settled],
        "the data sets on which our models were tuned, which may flatter them": table[settled],
    }
    return [
        *(_overall_block(part, name, delta) for name, part in parts.items() if len(part)),
        *([_holdout_block(in_order(table, dataset=order))] if OURS in set(table.contender) else []),
    ]


def marked(label: str, group: str) -> str:
    return f"{label} (extension)" if group in ("vote", "single") else label


def _overall_block(table: pd.DataFrame, sets: str, delta: float) -> Block:
    means = overall(table)
    labels = list(map(marked, means.index, means.group))
    cells = {"Certificate": labels, "Sets": means.sets.astype(str)}
    for name, label in BASELINES.items():
        if means[name].count():
            cells[f"÷ {label.lower()}"] = means[name].map(decimals)
    cells["Test error"] = means.test_error.map(decimals)
    caption = (
        f"Each certificate at δ = {delta:g} divided by that of each hold-out, in geometric mean "
        f"over {sets}. Below 1 it beats the hold-out"
    )
    return Block(caption, pd.DataFrame(cells), labels=1)


def _holdout_block(table: pd.DataFrame) -> Block:
    rows = []
    rivals = table[(table.contender == OURS) | (table.group == "hold-out")]
    for dataset, part in rivals.groupby("dataset", sort=False):
        row = {"Data set": dataset, "Smallest": part.contender.iloc[part.upper.argmin()]}
        for _, r in part.iterrows():
            won = "" if r.contender == OURS else f" ({r.splits_below_certified} of {r.splits})"
            row[r.contender] = rounded_up(r.upper) + won
        rows.append(row)
    caption = (
        "Mean certificates of CertifiedClassifier (an extension) and of the hold-outs. In brackets "
        "are the splits on which a hold-out has the smaller one"
    )
    return Block(caption, pd.DataFrame(rows).fillna("not run"), labels=2)


def set_blocks(table: pd.DataFrame, delta: float) -> list[Block]:
    cells: dict[str, dict[str, str]] = {}
    for _, row in in_order(by_group(table), dataset=table.dataset).iterrows():
        text = f"{rounded_up(row.upper)} ({row.test_error:.3f})"
        cells.setdefault(row.dataset, {})[marked(row.contender, row.group)] = text
    wide = pd.DataFrame(cells).fillna("not run").rename_axis("Certificate")
    caption = (
        f"The comparison by data set: mean certificates at δ = {delta:g}, each on its own, with "
        "test errors in brackets"
    )
    return in_parts(wide, caption)
