"""The loop of Pick-to-Learn. It is trusted: the bound holds only because it is preferent.

A row that is never picked, and is right in the end, must have no effect on anything. So whether a
row is picked depends only on how it ranks among the wrong rows, and its rank only on the present
voter and on its own contents.
"""

from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np

from scbounds.compression.family import Family, SubsetVoter
from scbounds.compression.picking.contents import content_key
from scbounds.compression.posterior import TrainingSet
from scbounds.utils.arrays import Floats, Indices

# A library may round a row's score by its place in a batch. That must not break a tie.
DECIMALS = 9


class Schedule(NamedTuple):
    """How many rows each round may pick. It is fixed before any row is read."""

    batch: int
    max_picks: int

    @property
    def batches(self) -> list[int]:
        whole, rest = divmod(self.max_picks, self.batch)
        return [self.batch] * whole + ([rest] if rest else [])


def voters_in_turn(
    family: Family, data: TrainingSet, start: Indices, schedule: Schedule, plain_values: bool = True
) -> Iterator[SubsetVoter]:
    """The voter of the start set, and then that of each round. Its `rows` are in order."""
    voter = family.fitted_on(0, start, data)
    contents = cache(partial(content_key, data.X, plain_values=plain_values))
    yield voter
    for batch in schedule.batches:
        wrong = np.setdiff1d(np.flatnonzero(voter.on_training_set != data.y), voter.rows)
        if not len(wrong):
            return
        margins = _margins(voter, family.take(data.X, wrong), data.y[wrong])
        picks = _worst(wrong, margins, batch, lambda row: (contents(row), data.y[row]))
        voter = family.fitted_on(0, np.append(voter.rows, picks), data)
        yield voter


def _margins(voter: SubsetVoter, X: Any, y: Indices) -> Floats:
    """How far each row's own class is from the best score. A class never seen is furthest."""
    margins, known = np.full(len(y), -np.inf), np.isin(y, voter.seen)
    if voter.model is not None:
        scores = voter.model.scores(X)[known]
        own = scores[np.arange(len(scores)), np.searchsorted(voter.seen, y[known])]
        margins[known] = own - scores.max(axis=1)
    return np.where(np.isnan(margins), -np.inf, margins.round(DECIMALS))


def _worst(rows: Indices, margins: Floats, count: int, tie_break: Callable[[int], Any]) -> Indices:
    # Contents take time to read, and matter only for rows that could be picked.
    near = margins <= np.sort(margins)[:count][-1]
    ranked = sorted(
        zip(margins[near].tolist(), rows[near].tolist(), strict=True),
        key=lambda pair: (pair[0], tie_break(pair[1])),
    )
    return np.array([row for _, row in ranked[:count]])
