"""Extension: bounds on the usual metrics, all together. docs/proofs.md has the proofs."""

import math
from collections import Counter
from collections.abc import Iterator

import numpy as np
import pandas as pd

from scbounds.bounds.bracket import round_down, round_up
from scbounds.compression.choice import Choice
from scbounds.guarantees.auc import Auc
from scbounds.guarantees.guarantee import METRICS, Guarantee
from scbounds.guarantees.tails import log_prior_with_cut, tails_of
from scbounds.guarantees.tested import Metric, Tested, each_metric
from scbounds.tables.cells import ALL
from scbounds.tables.subgroups import Subgroups, subgroup_name
from scbounds.utils.arrays import Indices
from scbounds.utils.records import Record

COLUMNS, INTERVAL = ("metric", "subgroup", "rows", "estimate", "bound"), ("low", "high")
MOST_STATEMENTS = 25_000


def check_size(names: list[str], classes: int, subgroups: Subgroups) -> None:
    statements = len(each_metric(names, list(range(classes)), 1)) * (1 + len(subgroups))
    if statements > MOST_STATEMENTS:
        raise ValueError(
            f"The table of metrics would have {statements:,} rows, and the limit is "
            f"{MOST_STATEMENTS:,}. Name fewer metrics, or fewer subgroups."
        )


def metric_table(
    tested: Tested,
    names: list[str],
    subgroups: Subgroups,
    delta: float,
    *,
    intervals: bool = False,
    as_version_2: bool = False,
) -> pd.DataFrame:
    """The bounds share δ, so that all hold together. Each interval has δ to itself."""
    if not as_version_2:
        check_size(names, len(tested.classes), subgroups)
    metrics, records = each_metric(names, tested.classes, tested.positive), []
    for subgroup, rows, shares in _parts(subgroups, as_version_2):
        own = tested if rows is None else tested.take(rows)
        log_level = math.log(delta / len(metrics) / shares)
        for metric in metrics:
            figures = _figures(own, metric, rows, log_level, delta if intervals else None)
            records.append((metric.name, subgroup, *figures))
    table = pd.DataFrame(records, columns=[*COLUMNS, *INTERVAL] if intervals else list(COLUMNS))
    positive = None if tested.positive is None else tested.classes[tested.positive]
    table.attrs = {"delta": float(delta), "positive": positive, "metrics": names}
    if tested.abstains is not None:
        table.attrs["answered_only"] = True
    if tested.choice != Choice():
        table.attrs["optimistic"] = True
    return table


def _parts(subgroups: Subgroups, as_version_2: bool) -> Iterator[tuple[str, Indices | None, int]]:
    """Each subgroup's name and rows, and what its δ is divided by.

    All rows together keep one half. The columns share the other, each among the values it has.
    """
    found = Counter[str]()
    for (column, _), rows in subgroups.items():
        found[column] += bool(rows.any())
    # In files of version 2, all rows got no more than the smallest subgroup could.
    yield ALL, None, max(1, 2 * found.total()) if as_version_2 else 2 if subgroups else 1
    for (column, value), rows in subgroups.items():
        shares = max(1, 2 * len(found) * found[column])
        yield subgroup_name(column, value), np.flatnonzero(rows), shares


def _figures(
    tested: Tested,
    metric: Metric,
    subgroup: Indices | None,
    log_level: float,
    interval_delta: float | None,
) -> tuple[float, ...]:
    """The rows counted, the estimate, the bound and, if it is given a δ, the interval."""
    if metric.kind == "auc":
        auc = Auc.of(tested)
        bound = auc.least(log_level + log_prior_with_cut(tested))
        interval = () if interval_delta is None else auc.delong(interval_delta)
        return int(tested.answered.sum()), auc.estimate, bound, *interval
    (among, wrong), tails = tested.trials(metric), tails_of(tested, metric, subgroup)
    rows = int(among.sum())
    seen = int((among & wrong).sum()) / rows if rows else math.nan
    most = tails.most(log_level)
    figures = (seen, most) if metric.kind == "error" else (1 - seen, round_down(1 - most))
    if interval_delta is None:
        return rows, *figures
    log_half = math.log(interval_delta / 2)
    low, high = tails.least(log_half), tails.most(log_half)
    ends = (low, high) if metric.kind == "error" else (round_down(1 - high), round_up(1 - low))
    return rows, *figures, *ends


def has_intervals(table: pd.DataFrame) -> bool:
    return INTERVAL[0] in table


def metrics_record(table: pd.DataFrame) -> Record:
    columns = [*COLUMNS, *INTERVAL] if has_intervals(table) else list(COLUMNS)
    cells = table[columns].astype(object).where(table.notna(), None)
    asked = {name: table.attrs[name] for name in ("delta", "positive", "metrics")}
    if table.attrs.get("answered_only"):
        asked["answered_only"] = True
    return asked | {"table": cells.to_dict("records")}


def metric_guarantees(table: pd.DataFrame) -> list[Guarantee]:
    return [
        Guarantee(
            measure=metric,
            bound=bound,
            statement=METRICS,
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
