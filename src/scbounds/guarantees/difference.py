"""Extension: exact intervals for the difference between two models on the same rows."""

import math

import pandas as pd

from scbounds.bounds.bracket import MARGIN
from scbounds.guarantees.tails import Binomial
from scbounds.guarantees.tested import Tested, each_metric
from scbounds.utils.arrays import Indices

COLUMNS = ("metric", "rows", "only_model", "only_other", "estimate", "low", "high")
# The share of δ for how often just one model errs. The rest is for which of them that is.
FOR_DISCORDANCE = 0.1


def difference_interval(rows: int, first: int, second: int, delta: float) -> tuple[float, float]:
    """For the first model's error less the second's, from the rows on which each alone errs.

    That is d (2θ − 1), where just one errs on a share d of the cases, and the first on θ of those.
    """
    ends = []
    for count, share in (
        (Binomial(rows, first + second), FOR_DISCORDANCE),
        (Binomial(first + second, first), 1 - FOR_DISCORDANCE),
    ):
        log_level = math.log(share * delta / 2)
        ends.append((count.least(log_level), count.most(log_level)))
    corners = [d * (2 * theta - 1) for d in ends[0] for theta in ends[1]]
    return max(-1.0, min(corners) - MARGIN), min(1.0, max(corners) + MARGIN)


def difference_table(tested: Tested, other: Indices, delta: float) -> pd.DataFrame:
    """The model's metrics less the other's, for those that count the same rows for both."""
    names = ["error", "sensitivity", "specificity"]
    other_errs, records = tested.y != other, []
    for metric in each_metric(names, tested.classes, tested.positive):
        among, errs = tested.trials(metric)
        rows = int(among.sum())
        own, others = (
            int((among & errs & ~other_errs).sum()),
            int((among & other_errs & ~errs).sum()),
        )
        # More errors raise the error, and lower the other two.
        up, down = (own, others) if metric.kind == "error" else (others, own)
        estimate = (up - down) / rows if rows else math.nan
        interval = difference_interval(rows, up, down, delta)
        records.append((metric.name, rows, own, others, estimate, *interval))
    table = pd.DataFrame(records, columns=list(COLUMNS))
    positive = None if tested.positive is None else tested.classes[tested.positive]
    table.attrs = {"delta": float(delta), "positive": positive}
    if tested.abstains is not None:
        table.attrs["answered_only"] = True
    return table
