"""What a run says about a user's own table."""

from typing import Any

import pandas as pd

from scbounds.learners.registry import RECIPES
from scbounds.report.summary import Block

HEADERS = {
    "upper": "Certificate",
    "test_risk": "Test error",
    "test_miss_rate": "Misses",
    "test_false_alarm_rate": "False alarms",
    "miss_rate": "Misses, certified",
    "false_alarm_rate": "False alarms, certified",
}


def about(results: pd.DataFrame, facts: dict[str, Any]) -> dict[str, Any]:
    """`results` holds that table's rows of bounds.csv, and `facts` how it was read."""
    rows = results[results.bound == results.learner.map(lambda name: RECIPES[name].bounds[0])]
    means = (
        rows.groupby("learner", sort=False)[list(HEADERS)]
        .mean()
        .sort_values("upper", kind="stable")
    )
    cells = means.rename(columns=HEADERS).map(lambda rate: "" if pd.isna(rate) else f"{rate:.1%}")
    cells["Certificate"] = cells["Certificate"].replace("", "refused")
    cells.insert(0, "Learner", labels := [RECIPES[name].label for name in means.index])
    caption = (
        "Means over splits. Misses and false alarms are shares of the test rows of each class. "
        "Only a single classifier has certified ones, which are a separate guarantee"
    )
    guessing = rows.guessing_error.mean()
    return facts | {
        "block": Block(caption, cells, labels=1),
        "guessing": guessing,
        "ran": int(means.upper.count()),
        "useful": int((means.upper < guessing).sum()),
        "best": {"label": labels[0], "upper": means.upper.iloc[0], "test": means.test_risk.iloc[0]},
    }
