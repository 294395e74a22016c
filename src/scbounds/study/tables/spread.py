"""The paper's thesis in one table: the Gibbs SCM against the single SCM on the same splits."""

import numpy as np
import pandas as pd

from scbounds.study.compared import Method
from scbounds.study.tables.side_by_side import rows_of, side_by_side
from scbounds.study.tables.summary import Block, rounded_up

METHODS = [
    Method("gibbs_theorem3", "gibbs_scm", "theorem3"),
    Method("scm_theorem3", "scm", "theorem3"),
    Method("scm_binomial_tail", "scm", "binomial_tail"),
    Method("gibbs_catoni", "gibbs_scm", "catoni"),
]
HEADERS = {
    "dataset": "Data set",
    "gibbs_theorem3": "Gibbs SCM",
    "scm_theorem3": "SCM",
    "ratio_theorem3": "Ratio",
    "splits_below": "Splits won",
    "scm_binomial_tail": "SCM, tail",
    "ratio_binomial_tail": "Ratio to tail",
    "gibbs_catoni": "Gibbs SCM, Catoni",
    "ratio_catoni": "Its ratio to tail",
}


def compare(results: pd.DataFrame) -> pd.DataFrame:
    """The rows of spread.csv: mean certificates on the splits that both ran, and their ratios."""
    rows = rows_of(results, METHODS)
    shared = rows[rows.groupby(["dataset", "split"]).label.transform("size") == len(METHODS)]
    means = side_by_side(shared[results.columns], METHODS, rival="scm_theorem3")
    uppers = means.pivot(index="dataset", columns="label", values="upper")
    counts = means[means.label == "gibbs_theorem3"].set_index("dataset")
    table = uppers.reindex(index=counts.index, columns=[method.label for method in METHODS])
    table = table.rename_axis(columns=None).join(counts[["splits", "splits_below"]])
    catoni = table.pop("gibbs_catoni")
    return table.assign(
        ratio_theorem3=table.gibbs_theorem3 / table.scm_theorem3,
        ratio_binomial_tail=table.gibbs_theorem3 / table.scm_binomial_tail,
        gibbs_catoni=catoni,
        ratio_catoni=catoni / table.scm_binomial_tail,
    ).reset_index()


def spread_blocks(table: pd.DataFrame, delta: float) -> list[Block]:
    numbers = table.set_index("dataset").drop(columns=["splits", "splits_below"])
    overall = numbers.map(np.log).mean().map(np.exp).to_frame("geometric mean").T
    numbers = pd.concat([numbers, overall]).rename_axis("dataset")
    uppers = [method.label for method in METHODS]
    cells = numbers.map("{:.3f}".format)
    cells[uppers] = numbers[uppers].map(rounded_up)
    wins = [f"{won} of {run}" for won, run in zip(table.splits_below, table.splits, strict=True)]
    cells["splits_below"] = [*wins, ""]
    caption = (
        "A distribution over SCMs that is fitted to the bound (the Gibbs SCM), against one SCM: "
        "Theorem 3 for both, the one SCM's binomial tail, and Catoni's bound (an extension), at "
        f"δ = {delta:g}; means over splits. It wins a split where its Theorem 3 is the smaller"
    )
    return [Block(caption, cells.reset_index()[list(HEADERS)].rename(columns=HEADERS), labels=1)]
