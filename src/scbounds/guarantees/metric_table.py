"""Extension: bounds on the usual metrics, all together. docs/proofs.md has the proofs."""

import math
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from scbounds.bounds.bracket import round_down, round_up
from scbounds.core.counter import Choice
from scbounds.guarantees.auc import Auc
from scbounds.guarantees.delta import level_on_all_rows, levels_in_subgroups
from scbounds.guarantees.guarantee import TABLE, Guarantee
from scbounds.guarantees.metrics import Metric, for_classes
from scbounds.guarantees.predictions import Predictions
from scbounds.guarantees.tails import log_prior_of_choice, tails_of
from scbounds.tables.cells import ALL
from scbounds.tables.subgroups import Subgroups, subgroup_name
from scbounds.utils.arrays import Indices
from scbounds.utils.records import Record

COLUMNS, INTERVAL = ("metric", "subgroup", "rows", "estimate", "bound"), ("low", "high")
MOST_STATEMENTS = 25_000


class _Row(NamedTuple):
    rows: int
    estimate: float
    bound: float
    low: float = math.nan
    high: float = math.nan


def check_size(names: list[str], classes: int, subgroups: Subgroups) -> None:
    statements = len(for_classes(names, list(range(classes)), 1)) * (1 + len(subgroups))
    if statements > MOST_STATEMENTS:
        raise ValueError(
            f"The table of metrics would have {statements:,} rows, and the limit is "
            f"{MOST_STATEMENTS:,}. Name fewer metrics, or fewer subgroups."
        )


def metric_table(
    predictions: Predictions,
    names: list[str],
    subgroups: Subgroups,
    delta: float,
    *,
    intervals: bool = False,
) -> pd.DataFrame:
    """Bound the named metrics on all rows and in each subgroup, so that all hold together.

    Each interval has δ to itself.
    """
    check_size(names, len(predictions.classes), subgroups)
    metrics = for_classes(names, predictions.classes, predictions.positive)
    level = level_on_all_rows(delta, len(metrics), subgroups)
    return table_at_level(predictions, names, subgroups, delta, level, intervals=intervals)


def table_at_level(
    predictions: Predictions,
    names: list[str],
    subgroups: Subgroups,
    delta: float,
    level_on_all: float,
    *,
    intervals: bool,
) -> pd.DataFrame:
    """Make that table, given the level of each metric on all rows."""
    metrics = for_classes(names, predictions.classes, predictions.positive)
    parts: list[tuple[str, Indices | None, float]] = [(ALL, None, level_on_all)]
    levels = levels_in_subgroups(delta, len(metrics), subgroups)
    for (column, value), members in subgroups.items():
        parts.append((subgroup_name(column, value), np.flatnonzero(members), levels[column]))
    records, interval_delta = [], delta if intervals else None
    for subgroup, rows, level in parts:
        own = predictions if rows is None else predictions.take(rows)
        for metric in metrics:
            if metric.kind == "auc":
                row = _auc_row(own, level, interval_delta)
            else:
                row = _rate_row(own, metric, rows, level, interval_delta)
            records.append((metric.name, subgroup, *row))
    table = pd.DataFrame(records, columns=[*COLUMNS, *INTERVAL])
    if not intervals:
        table = table.drop(columns=list(INTERVAL))
    table.attrs = {"delta": float(delta), "positive": predictions.positive_class, "metrics": names}
    if predictions.abstains is not None:
        table.attrs["answered_only"] = True
    if predictions.choice != Choice():
        table.attrs["optimistic"] = True
    return table


def _auc_row(predictions: Predictions, level: float, interval_delta: float | None) -> _Row:
    auc, rows = Auc.of(predictions), int(predictions.answered.sum())
    bound = auc.least(math.log(level) + log_prior_of_choice(predictions))
    if interval_delta is None:
        return _Row(rows, auc.estimate, bound)
    return _Row(rows, auc.estimate, bound, *auc.delong(interval_delta))


def _rate_row(
    predictions: Predictions,
    metric: Metric,
    subgroup: Indices | None,
    level: float,
    interval_delta: float | None,
) -> _Row:
    """Bound the share of bad rows. A metric with a lower bound is 1 less that share."""
    among, bad = predictions.trials(metric)
    rows, tails = int(among.sum()), tails_of(predictions, metric, subgroup)
    share = int(bad.sum()) / rows if rows else math.nan
    most = tails.most(math.log(level))
    row = (
        _Row(rows, share, most) if metric.is_upper else _Row(rows, 1 - share, round_down(1 - most))
    )
    if interval_delta is None:
        return row
    low, high = tails.interval(interval_delta)
    if metric.is_upper:
        return row._replace(low=low, high=high)
    return row._replace(low=round_down(1 - high), high=round_up(1 - low))


def has_intervals(table: pd.DataFrame) -> bool:
    return INTERVAL[0] in table


def metrics_record(table: pd.DataFrame) -> Record:
    """Turn a table into plain values, as JSON and model files hold it."""
    columns = [*COLUMNS, *INTERVAL] if has_intervals(table) else list(COLUMNS)
    rows = zip(*(table[column].tolist() for column in columns), strict=True)
    cells = [dict(zip(columns, map(_gap_as_none, row), strict=True)) for row in rows]
    record = {name: table.attrs[name] for name in ("delta", "positive", "metrics")}
    if table.attrs.get("answered_only"):
        record["answered_only"] = True
    return record | {"table": cells}


def _gap_as_none(cell: Any) -> Any:
    return None if pd.isna(cell) else cell


def metric_guarantees(table: pd.DataFrame) -> list[Guarantee]:
    return [
        Guarantee(
            measure=metric,
            bound=bound,
            statement=TABLE,
            delta=table.attrs["delta"],
            field=f"metrics.table[{row}].bound",
            label=table.attrs["positive"],
            subgroup=subgroup,
            answered_only=table.attrs.get("answered_only", False),
        )
        for row, (metric, subgroup, bound) in enumerate(
            zip(table.metric, table.subgroup, table.bound, strict=True)
        )
    ]
