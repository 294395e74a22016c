"""Means and standard deviations over splits, and the tables that show them."""

import math
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from typing import NamedTuple

import numpy as np
import pandas as pd

from scbounds.study.tables import names

MEASURES = ("lower", "upper", "test_risk", "empirical_error", "mean_size", "kl")
BLOCK_WIDTH = 5
SPREAD = "mean ± standard deviation over splits"


class Block(NamedTuple):
    """A captioned table of text, whose first `labels` columns are not figures."""

    caption: str
    cells: pd.DataFrame
    labels: int


def summarise(results: pd.DataFrame, by: tuple[str, ...] = ()) -> pd.DataFrame:
    """One row per data set, learner and bound, over the splits that gave a certificate.

    `status` says why the other splits gave none, and `unproved` marks a user's bound.
    """
    keys = ["dataset", "learner", *by, "bound", "target"]
    columns = {f"{name}_{stat}": (name, stat) for name in MEASURES for stat in ("mean", "std")}
    problem = results.status.where(results.status != "ok")
    groups = results.assign(problem=problem).groupby(keys, sort=False)
    counts = {"splits": ("upper", "count"), "refused": ("problem", "count")}
    summary = groups.agg(**counts, **columns, status=("problem", "first")).reset_index()
    unproved = summary.index.isin(names.of_own_bounds(summary).index)
    return summary.assign(status=summary.status.fillna("ok"), unproved=unproved)


def overview(results: pd.DataFrame) -> pd.DataFrame:
    return names.of_certificates(summarise(results))


def overview_blocks(summary: pd.DataFrame, delta: float) -> list[Block]:
    """Learners against data sets: the certificate for the predictions above its test error."""
    rows: dict[tuple[str, str], dict[str, str]] = {}
    for _, row in names.of_certificates(summary).iterrows():
        label = names.certificate_label(row.learner, row.bound)
        for name, measure in [("certificate", "upper"), ("test error", "test_risk")]:
            rows.setdefault((label, name), {})[row.dataset] = _cell(row, measure)
    if not rows:
        return []
    wide = pd.DataFrame(rows).T.fillna("not run").rename_axis(["Learner", "Measure"])
    caption = (
        f"Each learner's certificate on the error of its predictions at δ = {delta:g}, and its "
        f"test error, by data set; {SPREAD}"
    )
    return in_parts(wide[[name for name in summary.dataset.unique() if name in wide]], caption)


def in_parts(wide: pd.DataFrame, caption: str) -> list[Block]:
    """Split a wide table into blocks that fit a page. Its index labels the rows of each."""
    return [
        Block(
            caption,
            wide.iloc[:, first : first + BLOCK_WIDTH].reset_index(allow_duplicates=True),
            labels=wide.index.nlevels,
        )
        for first in range(0, wide.shape[1], BLOCK_WIDTH)
    ]


def summary_blocks(summary: pd.DataFrame, delta: float) -> list[Block]:
    """Every bound of every learner, a table per data set."""
    blocks = []
    for dataset, rows in summary.groupby("dataset", sort=False):
        cells = [
            {
                "Learner": names.learner_label(row.learner),
                "Bound": names.bound_label(row.bound),
                "Risk of": names.TARGETS[row.target],
                "Certificate": _cell(row, "upper"),
                "Test risk": _cell(row, "test_risk"),
                "Lower bound": _cell(row, "lower"),
                "Splits": str(row.splits),
            }
            for _, row in rows.iterrows()
        ]
        caption = (
            f"Every bound of every learner on {dataset}, each at δ = {delta:g} on its own, with "
            f"the test risk of what it bounds: the model's own predictions, or its Gibbs "
            f"classifier, which asks one random member; {SPREAD}"
        )
        blocks.append(Block(caption, pd.DataFrame(cells), labels=3))
    return blocks


def decimals(value: float, otherwise: str = "not run") -> str:
    return otherwise if math.isnan(value) else f"{value:.3f}"


def rounded_up(certificate: float, digits: int = 3) -> str:
    """A certificate as text. Rounding to the nearest would promise more than was proved."""
    return _rounded(certificate, digits, ROUND_CEILING)


def _rounded(value: float, digits: int, rounding: str) -> str:
    if math.isnan(value):
        return "not run"
    # Twelve decimals drop the noise of averaging, by which the mean of 0.2 and 0.4 exceeds 0.3.
    return f"{Decimal(f'{value:.12f}').quantize(Decimal(10) ** -digits, rounding):f}"


def _cell(row: pd.Series, measure: str) -> str:
    mean, spread = row[f"{measure}_mean"], row[f"{measure}_std"]
    if not row.splits:
        return row.status
    outward = {"upper": ROUND_CEILING, "lower": ROUND_FLOOR}
    text = _rounded(mean, 3, outward[measure]) if measure in outward else f"{mean:.3f}"
    return text if math.isnan(spread) else f"{text} ± {spread:.3f}"


def gmean(values: pd.Series) -> float:
    """The geometric mean. SciPy's takes longer to import than most tables take to write."""
    return float(np.exp(np.log(values.to_numpy(float)).mean()))
