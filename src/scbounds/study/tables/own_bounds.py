"""A user's bounds beside those that they are like, and what the coverage study made of them."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from scbounds.study.tables import names
from scbounds.study.tables.summary import Block, decimals, rounded_up


class Coverage(NamedTuple):
    caught: bool
    sentence: str


def compare(results: pd.DataFrame) -> pd.DataFrame:
    """Means over the splits on which both bounds have a value."""
    paired = names.of_own_bounds(results[results.status == "ok"]).astype({"like": str})
    paired["below_test_risk"] = paired.upper < paired.test_risk
    table = paired.groupby(["bound", "like", "learner", "dataset"], sort=False).agg(
        splits=("upper", "size"),
        upper=("upper", "mean"),
        like_upper=("like_upper", "mean"),
        test_risk=("test_risk", "mean"),
        below_test_risk=("below_test_risk", "sum"),
    )
    return table.reset_index().assign(unproved=True)


def overall(table: pd.DataFrame) -> pd.DataFrame:
    how = dict.fromkeys(["upper", "like_upper", "test_risk"], "mean")
    how |= dict.fromkeys(["splits", "below_test_risk"], "sum")
    return table.groupby(["bound", "like", "learner"], sort=False).agg(how).reset_index()


def own_bound_blocks(table: pd.DataFrame, delta: float) -> list[Block]:
    blocks = []
    for bound, rows in overall(table).groupby("bound", sort=False):
        below = zip(rows.below_test_risk, rows.splits, strict=True)
        cells = {
            "Learner": rows.learner.map(names.learner_label),
            "Yours, unproved": rows.upper.map(rounded_up),
            "Ours": rows.like_upper.map(rounded_up),
            "Test risk": rows.test_risk.map(decimals),
            "Yours below the test risk": [f"{count} of {splits} splits" for count, splits in below],
        }
        caption = (
            f"The bound {names.bound_label(str(bound))} beside the one that it is like "
            f"({names.bound_title(rows.like.iloc[0])}), at δ = {delta:g}; means over the data sets"
        )
        blocks.append(Block(caption, pd.DataFrame(cells), labels=1))
    return blocks


def by_subject(study: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """The cases of each of the user's bounds, and of each of the user's learners under ours."""
    subjects = [
        f"learner {names.learner_label(row.learner)}"
        if names.is_proved(row.bound)
        else f"bound {names.bound_label(row.bound)}"
        for _, row in study.astype({"bound": str, "learner": str}).iterrows()
    ]
    return {str(name): rows for name, rows in study.groupby(np.array(subjects), sort=False)}


def coverage_verdicts(study: pd.DataFrame | None) -> list[Coverage]:
    """Judge each subject. It is caught where the 95% interval of its failure rate lies above δ."""
    if study is None:
        return []
    verdicts = []
    for label, rows in by_subject(study).items():
        cases = rows[rows.samples > 0]
        caught = cases[cases.low > cases.delta]
        if cases.empty:
            sentence = f"The {label} was left out of the coverage study. {rows.reason.iloc[0]}"
        elif caught.empty:
            sentence = (
                f"The {label} fails no more often than it may, in {len(cases)} simulated "
                f"cases of {cases.samples.iloc[0]:,} samples each. That is no proof."
            )
        else:
            worst = caught.iloc[(caught.rate - caught.delta).argmax()]
            sentence = (
                f"The {label} FAILS the coverage study in {len(caught)} of {len(cases)} "
                f"cases. At δ = {worst.delta:g} it is false on {worst.rate:.0%} of "
                f"{worst.samples:,} samples ({worst.case}). Its figures are no guarantees."
            )
        verdicts.append(Coverage(not caught.empty, sentence))
    return verdicts
