"""The paper's thesis in one table: the Gibbs SCM against the single SCM on the same splits."""

import numpy as np
import pandas as pd

from scbounds.study.tables.summary import Block

SIDES = {
    "gibbs_theorem3": ("gibbs_scm", "theorem3"),
    "scm_theorem3": ("scm", "theorem3"),
    "scm_binomial_tail": ("scm", "binomial_tail"),
    "gibbs_catoni": ("gibbs_scm", "catoni"),
}
HEADERS = {
    "dataset": "Data set",
    "gibbs_theorem3": "Gibbs SCM",
    "scm_theorem3": "SCM",
    "ratio_theorem3": "Ratio",
    "splits_below": "Splits below",
    "scm_binomial_tail": "SCM, tail",
    "ratio_binomial_tail": "Ratio to tail",
    "gibbs_catoni": "Gibbs SCM, Catoni",
    "ratio_catoni": "Its ratio to tail",
}


def compare(results: pd.DataFrame) -> pd.DataFrame:
    """Mean certificates over the splits that both learners ran, with their ratios."""
    uppers = results.set_index(["dataset", "split"])
    paired = pd.DataFrame(
        {
            name: uppers.upper[(uppers.learner == learner) & (uppers.bound == bound)]
            for name, (learner, bound) in SIDES.items()
        }
    ).dropna()
    paired["splits"] = 1
    paired["splits_below"] = paired.gibbs_theorem3 < paired.scm_theorem3
    how = dict.fromkeys(SIDES, "mean") | {"splits": "sum", "splits_below": "sum"}
    table = paired.groupby("dataset").agg(how)
    table = table.loc[[name for name in results.dataset.unique() if name in table.index]]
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
    cells = pd.concat([numbers, overall]).rename_axis("dataset").map("{:.3f}".format)
    wins = [f"{won} of {run}" for won, run in zip(table.splits_below, table.splits, strict=True)]
    cells["splits_below"] = [*wins, ""]
    caption = (
        "A distribution over SCMs that is fitted to the bound (the Gibbs SCM), against one SCM: "
        "Theorem 3 for both, the one SCM's binomial tail, and Catoni's bound (an extension), at "
        f"δ = {delta:g}; means over splits"
    )
    return [Block(caption, cells.reset_index()[list(HEADERS)].rename(columns=HEADERS), labels=1)]
