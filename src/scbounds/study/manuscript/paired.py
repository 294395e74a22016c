"""Compare methods on splits that share rows."""

import math

import pandas as pd
from scipy.special import stdtr

from scbounds.study.claims.verdicts import EXACTLY
from scbounds.study.compared import Method
from scbounds.study.tables.side_by_side import rows_of, side_by_side

MEASURES = ("upper", "test_risk")


def paired_means(results: pd.DataFrame, methods: list[Method], ratio: float) -> pd.DataFrame:
    """One data set's means, and each method's p-value against the least mean for the same risk.

    Only the splits on which all methods gave a certificate count, so that none gains by failing
    on the hard ones. A method that gave none has no row. `ratio` is test rows over training rows.
    """
    rows = rows_of(results, methods)
    shared = rows[rows.groupby("split").label.transform("size") == rows.label.nunique()]
    if shared.empty:
        raise ValueError(
            f"On {results.dataset.iloc[0]}, no split has a certificate from every chosen method. "
            "Leave out that data set, or a method."
        )
    table = side_by_side(results[results.split.isin(shared.split)], methods)
    table = table.drop(columns=["effective_voters", "splits_below"])
    table = table.rename(columns=lambda name: name.replace("test_error", "test_risk"))
    for measure in MEASURES:
        values = shared.pivot(index="split", columns="label", values=measure)
        best = table.group.map(table.set_index("label").groupby("group")[measure].idxmin())
        table[f"{measure}_p"] = [
            corrected_p(values[label] - values[rival], ratio)
            for label, rival in zip(table.label, best, strict=True)
        ]
    return table.rename(columns={"group": "target"})


def corrected_p(differences: pd.Series, ratio: float) -> float:
    """The two-sided p-value of Nadeau and Bengio's corrected resampled t-test.

    Splits share rows, so the variance of the mean of n differences is taken as their variance
    times 1 / n + `ratio`. With one split, or differences that do not vary, there is no test.
    """
    splits, spread = len(differences), differences.std()
    if splits < 2 or spread <= EXACTLY:
        return math.nan
    t = differences.mean() / (spread * math.sqrt(1 / splits + ratio))
    return float(2 * stdtr(splits - 1, -abs(t)))
