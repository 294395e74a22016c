"""Do newly labelled rows contradict a model's guarantees? docs/proofs.md has the proofs."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache
from typing import NamedTuple

import numpy as np

from scbounds.bounds.bracket import round_down
from scbounds.bounds.kl import kl_lower
from scbounds.bounds.monitor import first_alarm
from scbounds.guarantees.auc import Auc
from scbounds.guarantees.guarantee import Guarantee, joint_delta
from scbounds.guarantees.tails import Binomial
from scbounds.guarantees.tested import BINARY, PER_CLASS, Metric, Tested, each_metric
from scbounds.tables.cells import ALL
from scbounds.utils.arrays import Flags, Floats, Indices


class Finding(NamedTuple):
    """Each guarantee limits a loss: the share of errors, or 1 less a measure such as the AUC."""

    guarantee: Guarantee
    # False if the rows lack what the test takes: the subgroups, the scores or the voters' shares.
    tested: bool = False
    rows: int = 0
    # The mean loss on those rows, and what a single look shows it to be at least.
    seen: float = math.nan
    least: float | None = None
    contradicted: bool = False
    # When monitoring: the position of the row at which the contradiction became clear.
    clear_at: int | None = None


@dataclass(frozen=True, eq=False)
class NewRows:
    """In the order in which they came."""

    tested: Tested
    # The rows of each subgroup, by its name in the guarantees. None if they are not known.
    subgroups: Mapping[str, Flags] | None = None
    # For each row, the weight of the voters that answer each class.
    votes: Floats | None = None


def limit_of(guarantee: Guarantee) -> float:
    return guarantee.bound if guarantee.is_upper else min(1.0, 1 - guarantee.bound)


def alarm_chance(guarantees: list[Guarantee], delta: float) -> float:
    """Of a contradiction on rows like the training rows. A guarantee may itself have failed."""
    return min(1.0, float(Decimal(repr(delta)) + Decimal(repr(joint_delta(guarantees)))))


def put_to_the_test(
    guarantees: list[Guarantee], new: NewRows, delta: float, monitor: bool = False
) -> list[Finding]:
    """If all the guarantees are true, the chance that any is contradicted is at most δ.

    With `monitor`, that is the chance over all looks at a table that grows at its end.
    """
    # Those about all cases keep half of δ, however many subgroups there are.
    sizes = Counter(each.subgroup == ALL for each in guarantees)
    return [
        _finding(each, view, delta / len(sizes) / sizes[each.subgroup == ALL], monitor)
        for each, view in zip(guarantees, _views(guarantees, new), strict=True)
    ]


class _View(NamedTuple):
    """The rows of a guarantee's subgroup, their positions among all, and its metric on them."""

    tested: Tested
    positions: Indices
    metric: Metric
    votes: Floats | None


def _views(guarantees: list[Guarantee], new: NewRows) -> Iterator[_View | None]:
    classes, subgroup, rows, own = new.tested.classes, None, np.arange(0), new.tested

    @cache
    def by_name(positive: int | None) -> dict[str, Metric]:
        return {m.name: m for m in each_metric([*BINARY, *PER_CLASS], classes, positive)}

    for each in guarantees:
        if each.subgroup != ALL and new.subgroups is None:
            yield None
            continue
        if each.subgroup != subgroup:
            subgroup, rows = each.subgroup, _rows_of(each.subgroup, new)
            own = new.tested.take(rows)
        label = None if each.label is None else classes.index(each.label)
        metric = by_name(label)[each.measure] if each.in_table else _rate(each, label)
        if each.answered_only and own.abstains is None:
            yield None
        else:
            tested = own if each.answered_only else replace(own, abstains=None)
            yield _View(tested, rows, metric, new.votes)


def _rows_of(subgroup: str, new: NewRows) -> Indices:
    if subgroup == ALL or new.subgroups is None:
        return np.arange(len(new.tested.y))
    return np.flatnonzero(new.subgroups.get(subgroup, []))


def _rate(guarantee: Guarantee, label: int | None) -> Metric:
    """For a guarantee that is a sentence, and not a row of the table."""
    if guarantee.measure in ("miss_rate", "false_alarm_rate"):
        return Metric(guarantee.measure, "recall", label)
    return Metric(guarantee.measure, guarantee.measure.removesuffix("_rate"))


def _finding(guarantee: Guarantee, view: _View | None, level: float, monitor: bool) -> Finding:
    if view is None or (found := _losses(guarantee, view)) is None:
        return Finding(guarantee)
    (at, losses), limit = found, limit_of(guarantee)
    if not len(losses):
        return Finding(guarantee, True, least=None if monitor else 0.0)
    rows, seen = len(losses), float(losses.mean())
    auc = Auc.of(view.tested) if view.metric.kind == "auc" else None
    if auc:
        rows, seen = int(view.tested.answered.sum()), 1 - auc.estimate
    if monitor:
        alarm = first_alarm(losses, limit, level)
        clear_at = None if alarm is None else int(view.positions[at[alarm]])
        return Finding(guarantee, True, rows, seen, None, alarm is not None, clear_at)
    if auc:
        least = round_down(1 - auc.most(math.log(level)))
    elif losses.dtype == bool:
        least = Binomial(rows, int(losses.sum())).least(math.log(level))
    else:
        least = kl_lower(min(1.0, seen), -math.log(level) / rows)
    return Finding(guarantee, True, rows, seen, least, least > limit)


def _losses(guarantee: Guarantee, view: _View) -> tuple[Indices, Flags | Floats] | None:
    """Independent losses, each with the row that completes it. None if they cannot be known."""
    tested = view.tested
    if view.metric.kind == "gibbs_error":
        if view.votes is None:
            return None
        rows, cast = np.arange(len(tested.y)), view.votes.sum(axis=1)
        losses = cast - view.votes[rows, tested.y] + (guarantee.abstain_cost or 0) * (1 - cast)
        return rows, losses.clip(0, 1)
    if view.metric.kind == "auc":
        return None if tested.scores is None else _pairs(tested, tested.scores)
    among, wrong = tested.trials(view.metric)
    return np.flatnonzero(among), wrong[among]


def _pairs(tested: Tested, scores: Floats) -> tuple[Indices, Floats]:
    """The first positive with the first negative, and so on, so that no row is in two pairs."""
    positives, negatives = map(np.flatnonzero, tested.sides())
    positives, negatives = positives[: len(negatives)], negatives[: len(positives)]
    ahead, behind = scores[positives], scores[negatives]
    return np.maximum(positives, negatives), (ahead < behind) + (ahead == behind) / 2
