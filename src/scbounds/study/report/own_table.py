"""What a run says about a user's own table."""

from typing import Any

import pandas as pd

from scbounds.study.tables import names
from scbounds.study.tables.summary import Block, rounded_up

HEADERS = {
    "upper": "Certificate",
    "test_risk": "Test error",
    "test_miss_rate": "Misses",
    "test_false_alarm_rate": "False alarms",
    "miss_rate": "Misses, certified",
    "false_alarm_rate": "False alarms, certified",
}


def about(results: pd.DataFrame, facts: dict[str, Any]) -> dict[str, Any]:
    """What the report says of a table, from its rows of bounds.csv and how it was read."""
    rows = names.of_certificates(results)
    groups = rows.groupby(["learner", "bound"], sort=False)
    means = groups[list(HEADERS)].mean().assign(status=groups.status.first()).reset_index()
    means = means.sort_values("upper", kind="stable")
    means["label"] = list(map(names.certificate_label, means.learner, means.bound))
    rates = means[[name for name in HEADERS if name == "upper" or means[name].count()]]
    cells = rates.apply(_percentages).rename(columns=HEADERS)
    cells["Certificate"] = cells["Certificate"].where(means.upper.notna(), means.status)
    cells.insert(0, "Learner", means.label)
    caption = f"Each learner's certificate and test error on {results.dataset.iloc[0]}"
    caption += "; means over splits"
    if means.test_miss_rate.count():
        caption += (
            ". Misses and false alarms are shares of the test rows of each class. Only a single "
            "classifier has certified ones, which are a separate guarantee"
        )
    guessing, proved = rows.guessing_error.mean(), names.of_proved_bounds(means)
    return facts | {
        "block": Block(caption, cells, labels=1),
        "guessing": guessing,
        "ran": int(proved.upper.count()),
        "useful": int((proved.upper < guessing).sum()),
        "best": cells.loc[proved.index[0]],
    }


def _percentages(rates: pd.Series) -> pd.Series:
    """A column as text. Every rate that is not measured on the test rows is a certificate."""
    if str(rates.name).startswith("test_"):
        text = rates.map("{:.1%}".format)
    else:
        text = rates.map(lambda rate: f"{rounded_up(100 * rate, 1)}%")
    return text.where(rates.notna(), "")
