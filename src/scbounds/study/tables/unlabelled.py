"""How the certificate by a surrogate falls with the number of unlabelled rows."""

import math

import pandas as pd

from scbounds.bounds.registry import SURROGATE
from scbounds.bounds.surrogate import sum_of_two_rates
from scbounds.study.tables import names
from scbounds.study.tables.summary import Block, decimals, rounded_up

ROWS = (30, 100, 300, 1000, 10_000)
PROJECTED = [f"upper_at_{rows}" for rows in ROWS]


def compare(results: pd.DataFrame) -> pd.DataFrame:
    """The rows of unlabelled.csv: for each set and learner, means over the splits."""
    fits = results[(results.bound == SURROGATE) & (results.status == "ok")]
    projected = {
        name: [_projected(fit, rows) for _, fit in fits.iterrows()]
        for name, rows in zip(PROJECTED, ROWS, strict=True)
    }
    measures = ["test_error", "empirical_error", "disagreement", "upper", *PROJECTED]
    groups = fits.assign(**projected).groupby(["dataset", "learner"], sort=False)
    return groups[measures].mean().reset_index()


def _projected(fit: pd.Series, rows: int) -> float:
    """The certificate if the kept surrogate disagreed at the same rate on this many rows."""
    tested = round(fit.m - fit.mean_size)
    errors, differences = round(fit.empirical_error * tested), round(fit.disagreement * rows)
    chance = fit.delta * math.exp(-fit.kl)
    return min(1.0, sum_of_two_rates(tested, errors, rows, differences, chance))


def unlabelled_blocks(table: pd.DataFrame, delta: float) -> list[Block]:
    means = table.drop(columns="dataset").groupby("learner", sort=False).mean().reset_index()
    rates = {
        "test_error": "Test error",
        "empirical_error": "Surrogate's error",
        "disagreement": "Disagreement",
    }
    uppers = {"upper": "Certificate"}
    uppers |= {name: f"{rows:,}" for name, rows in zip(PROJECTED, ROWS, strict=True)}
    cells = {"Learner": means.learner.map(names.learner_label)}
    cells |= {title: means[name].map(decimals) for name, title in rates.items()}
    cells |= {title: means[name].map(rounded_up) for name, title in uppers.items()}
    caption = (
        f"Certificates by a surrogate at δ = {delta:g}, with the test rows as the unlabelled ones; "
        "means over the data sets. The last five columns are projections: the certificate for that "
        "many unlabelled rows, if the same surrogate disagreed at the same rate"
    )
    return [Block(caption, pd.DataFrame(cells), labels=1)] if len(means) else []
