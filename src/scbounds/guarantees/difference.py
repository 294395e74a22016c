"""Extension: exact intervals for the difference between two models on the same rows."""

import math

import pandas as pd

from scbounds.bounds.bracket import MARGIN
from scbounds.guarantees.delta import deltas_of_a_difference
from scbounds.guarantees.metrics import for_classes
from scbounds.guarantees.predictions import Predictions
from scbounds.guarantees.tails import Binomial
from scbounds.utils.arrays import Indices

COLUMNS = ("metric", "rows", "only_model", "only_other", "estimate", "low", "high")
# Both models have the same rows for each of these.
COMPARED = ("error", "sensitivity", "specificity")


def difference_interval(rows: int, first: int, second: int, delta: float) -> tuple[float, float]:
    """Bound the first model's error less the second's, from the rows on which each alone errs.

    That is d (2θ − 1), where just one errs on a share d of the cases, and the first on θ of those.
    """
    delta_of_d, delta_of_theta = deltas_of_a_difference(delta)
    ends_of_d = Binomial(rows, first + second).interval(delta_of_d)
    ends_of_theta = Binomial(first + second, first).interval(delta_of_theta)
    corners = [d * (2 * theta - 1) for d in ends_of_d for theta in ends_of_theta]
    return max(-1.0, min(corners) - MARGIN), min(1.0, max(corners) + MARGIN)


def difference_table(predictions: Predictions, other: Indices, delta: float) -> pd.DataFrame:
    """Bound the model's metrics less those of the model that predicted `other`."""
    other_errs, records = predictions.y != other, []
    for metric in for_classes(COMPARED, predictions.classes, predictions.positive):
        among, errs = predictions.trials(metric)
        rows = int(among.sum())
        own = int((errs & ~other_errs).sum())
        others = int((among & other_errs & ~errs).sum())
        # More errors raise the error, and lower the other two.
        up, down = (own, others) if metric.is_upper else (others, own)
        estimate = (up - down) / rows if rows else math.nan
        interval = difference_interval(rows, up, down, delta)
        records.append((metric.name, rows, own, others, estimate, *interval))
    table = pd.DataFrame(records, columns=list(COLUMNS))
    table.attrs = {"delta": float(delta), "positive": predictions.positive_class}
    if predictions.abstains is not None:
        table.attrs["answered_only"] = True
    return table
