"""Extension: Pick-to-Learn (Paccagnan, Campi and Garatti 2023), around any model.

Its bound holds only because the loop is preferent: a row that is never picked, and is right in the
end, has no effect on anything. So whether a row is picked depends only on how it ranks among the
wrong rows, and its rank only on the present voter and on its own contents.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np

from scbounds.bounds.combinatorics import log_subset_prior
from scbounds.bounds.registry import Assumption
from scbounds.core.counter import Counter
from scbounds.core.method import Search
from scbounds.core.own_rows import Rows, TrainingSet, handed_over, take
from scbounds.core.posterior import Posterior, Proposal
from scbounds.core.row_order import content_key
from scbounds.core.scheme import Voter
from scbounds.core.scores import check_scores
from scbounds.core.subsets import Builder, Fitted, OnSubset, Subsets, one_thread
from scbounds.core.vote import Vote
from scbounds.tables.column_types import ColumnTypes
from scbounds.utils import progress
from scbounds.utils.arrays import Floats, Indices, Labels

# A library may round a row's score by its place in a batch. That must not break a tie.
DECIMALS = 9


@dataclass(frozen=True, kw_only=True)
class Picking(Subsets):
    """The scheme's one subset is the start set, which is left out of m. No search has a say."""

    # From the number of rows alone: how many rows each round may pick.
    batches: Callable[[int], list[int]]

    @property
    def takes_groups(self) -> bool:
        return False

    @property
    def has_shares(self) -> bool:
        return False

    def build(
        self, data: TrainingSet, classes: Labels, column_types: ColumnTypes, search: Search
    ) -> tuple[Posterior, Counter]:
        if not column_types.voters_type_columns:
            raise ValueError("Pick-to-Learn needs a table whose columns each voter types itself.")
        builder, batches = Builder.of(self, data, classes, column_types), self.batches(len(data.y))
        start = builder.rows(0)
        with one_thread():
            for done, fitted in enumerate(voters_in_turn(builder, start, batches), 1):
                progress.report(done / (1 + len(batches)))
                vote = Vote((fitted.classifier,), (1.0,), len(classes))
            self.scheme.check_voter(fitted.classifier, handed_over(data.X))
            check_scores(vote, data.X)
        voters, counted = (Voter(fitted.voter.rows),), np.delete(np.arange(len(data.y)), start)
        # Campi and Garatti need no prior, but a caller's own bound may. The loop, run on the picks
        # alone, finds them in the same order, so Equation 2 pays for this voter in full.
        log_prior = log_subset_prior(len(counted), len(fitted.voter.rows) - len(start))
        counter = Counter(vote, voters, np.array([log_prior]), counted, fitted.labels[None])
        return Posterior("picks", builder.constants, tuple(start.tolist()), voters, (1.0,)), counter

    def proposal(self, posterior: Posterior) -> Proposal:
        return []

    def assumptions(self, posterior: Posterior, classes: int) -> set[Assumption]:
        # The rows outside the picks were left there for being right, so no rate is read off them.
        return {Assumption.PREFERENT}


def voters_in_turn(builder: Builder, start: Indices, batches: list[int]) -> Iterator[Fitted]:
    """The voter of the start set, and then that of each round, with its rows in their order."""
    data, fitted = builder.data, builder.fit_on(0, start)
    contents = cache(partial(content_key, data.X, plain_values=builder.column_types.plain_values))
    yield fitted
    for batch in batches:
        wrong = np.setdiff1d(np.flatnonzero(fitted.labels != data.y), fitted.voter.rows)
        if not len(wrong):
            return
        margins = _margins(fitted.classifier, take(data.X, wrong), data.y[wrong])
        picks = _worst(wrong, margins, batch, lambda row: (contents(row), data.y[row]))
        fitted = builder.fit_on(0, np.append(fitted.voter.rows, picks))
        yield fitted


def _margins(voter: OnSubset, X: Rows, y: Indices) -> Floats:
    """How far each row's own class is from the best score. A class never seen is furthest."""
    margins, known = np.full(len(y), -np.inf), np.isin(y, voter.seen)
    if voter.model is not None:
        scores = voter.model.scores(voter.typed(handed_over(X)))[known]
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
