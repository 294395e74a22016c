"""Do newly labelled rows contradict a model's guarantees? docs/proofs.md has the proofs."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from scbounds.bounds.bracket import round_down
from scbounds.bounds.kl import kl_lower
from scbounds.bounds.monitor import first_alarm
from scbounds.guarantees.auc import Auc
from scbounds.guarantees.delta import alarm_chance as alarm_chance
from scbounds.guarantees.delta import levels_of_tests
from scbounds.guarantees.guarantee import Guarantee
from scbounds.guarantees.metrics import METRICS, Metric, for_classes
from scbounds.guarantees.predictions import Predictions
from scbounds.guarantees.tails import Binomial
from scbounds.tables.cells import ALL
from scbounds.utils.arrays import Flags, Floats, Indices


class Finding(NamedTuple):
    """What new rows show of a guarantee's loss: its share of bad cases, or 1 less the AUC."""

    guarantee: Guarantee
    # False if the rows lack what the test takes: the subgroups, the scores or the voters' shares.
    testable: bool = False
    rows: int = 0
    # The mean loss on those rows, and what a single look shows it to be at least.
    seen: float = math.nan
    least: float | None = None
    contradicted: bool = False
    # When monitoring: the position of the row at which the contradiction became clear.
    clear_at: int | None = None


@dataclass(frozen=True, eq=False)
class NewRows:
    """Newly labelled rows, in the order in which they came."""

    predictions: Predictions
    # The rows of each subgroup, by its name in the guarantees. None if they are not known.
    subgroups: Mapping[str, Flags] | None = None
    # For each row, the weight of the voters that answer each class.
    votes: Floats | None = None


def put_to_the_test(
    guarantees: list[Guarantee], new: NewRows, delta: float, monitor: bool = False
) -> list[Finding]:
    """Test the guarantees. If all are true, the chance that any is contradicted is at most δ.

    With `monitor`, that is the chance over all looks at a table that grows at its end.
    """
    levels, counted = levels_of_tests(delta, guarantees), _counted_rows(guarantees, new)
    return [
        Finding(guarantee) if rows is None else _finding(guarantee, rows, level, monitor)
        for guarantee, rows, level in zip(guarantees, counted, levels, strict=True)
    ]


class _Counted(NamedTuple):
    """The rows of a guarantee's subgroup, their positions among all, and its metric on them."""

    predictions: Predictions
    positions: Indices
    metric: Metric
    votes: Floats | None


def _counted_rows(guarantees: list[Guarantee], new: NewRows) -> Iterator[_Counted | None]:
    """Find the rows that test each guarantee. None where they cannot be told."""
    classes = new.predictions.classes

    @cache
    def table_metrics(positive: int | None) -> dict[str, Metric]:
        return {metric.name: metric for metric in for_classes(list(METRICS), classes, positive)}

    @lru_cache(maxsize=1)  # The guarantees of one subgroup come together.
    def in_subgroup(subgroup: str) -> tuple[Predictions, Indices]:
        positions = _rows_of(subgroup, new)
        return new.predictions.take(positions), positions

    for guarantee in guarantees:
        lacks_subgroups = guarantee.subgroup != ALL and new.subgroups is None
        lacks_abstentions = guarantee.answered_only and new.predictions.abstains is None
        if lacks_subgroups or lacks_abstentions:
            yield None
            continue
        predictions, positions = in_subgroup(guarantee.subgroup)
        if not guarantee.answered_only:
            predictions = replace(predictions, abstains=None)
        label = None if guarantee.label is None else classes.index(guarantee.label)
        if not guarantee.in_table:
            metric = replace(guarantee.metric, label=label)
        elif guarantee.measure in table_metrics(label):
            metric = table_metrics(label)[guarantee.measure]
        else:  # It is about a class that none of the new rows has, so no row counts.
            metric, predictions = guarantee.metric, predictions.take(positions[:0])
        yield _Counted(predictions, positions, metric, new.votes)


def _rows_of(subgroup: str, new: NewRows) -> Indices:
    if subgroup == ALL or new.subgroups is None:
        return np.arange(len(new.predictions.y))
    return np.flatnonzero(new.subgroups.get(subgroup, []))


def _finding(guarantee: Guarantee, counted: _Counted, level: float, monitor: bool) -> Finding:
    found = _losses(guarantee, counted)
    if found is None:
        return Finding(guarantee)
    at, losses = found
    if not len(losses):
        return Finding(guarantee, True, least=None if monitor else 0.0)
    rows, seen = len(losses), float(losses.mean())
    auc = Auc.of(counted.predictions) if counted.metric.kind == "auc" else None
    if auc:
        rows, seen = int(counted.predictions.answered.sum()), 1 - auc.estimate
    if monitor:
        alarm = first_alarm(losses, guarantee.limit, level)
        clear_at = None if alarm is None else int(counted.positions[at[alarm]])
        return Finding(guarantee, True, rows, seen, None, alarm is not None, clear_at)
    if auc:
        least = round_down(1 - auc.most(math.log(level)))
    elif losses.dtype == bool:
        least = Binomial(rows, int(losses.sum())).least(math.log(level))
    else:
        least = kl_lower(min(1.0, seen), -math.log(level) / rows)
    return Finding(guarantee, True, rows, seen, least, least > guarantee.limit)


def _losses(guarantee: Guarantee, counted: _Counted) -> tuple[Indices, Flags | Floats] | None:
    """Find independent losses, and the row that completes each. None if they cannot be known."""
    predictions = counted.predictions
    if counted.metric.kind == "gibbs":
        if counted.votes is None:
            return None
        rows, cast = np.arange(len(predictions.y)), counted.votes.sum(axis=1)
        losses = (
            cast - counted.votes[rows, predictions.y] + (guarantee.abstain_cost or 0) * (1 - cast)
        )
        return rows, losses.clip(0, 1)
    if counted.metric.kind == "auc":
        return None if predictions.scores is None else _pairs(predictions, predictions.scores)
    among, bad = predictions.trials(counted.metric)
    return np.flatnonzero(among), bad[among]


def _pairs(predictions: Predictions, scores: Floats) -> tuple[Indices, Floats]:
    """Pair the first positive with the first negative, and so on, so that no row is used twice."""
    positives, negatives = map(np.flatnonzero, predictions.sides())
    positives, negatives = positives[: len(negatives)], negatives[: len(positives)]
    ahead, behind = scores[positives], scores[negatives]
    return np.maximum(positives, negatives), (ahead < behind) + (ahead == behind) / 2
