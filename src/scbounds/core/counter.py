"""Counting each voter's errors, unweighted, on all counted rows outside its own (Definition 4)."""

import copy
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

import numpy as np

from scbounds.bounds.by_row import RowTables
from scbounds.core.counts import Counts, Mistakes, Pool
from scbounds.core.own_rows import TrainingSet, handed_over
from scbounds.core.scheme import ABSTAIN, RandomScheme, Voter
from scbounds.core.vote import Vote, check_labels, label_blocks
from scbounds.utils.arrays import Flags, Floats, Indices, read_only


class ThresholdRow(NamedTuple):
    """The tested row, of the class `label`, at whose score a threshold lies."""

    label: int
    # That row's position among the tested rows, and how many of those there are.
    row: int
    candidates: int
    # How many rows of its class were ranked before it.
    rank: int


class Choice(NamedTuple):
    """What was chosen on the rows that test one voter. Every bound on its metrics pays for it.

    The default is that of a model which never saw the tested rows.
    """

    # ln P of the voter, without any threshold.
    log_prior: float = 0.0
    threshold: ThresholdRow | None = None
    # For a voter that abstains: how many thresholds on its confidence were tried, and whether the
    # one that was kept answers every case.
    cuts: int = 1
    answers_all: bool = False


@dataclass(frozen=True, eq=False)
class Counter:
    """The voters that the kernel built from a training set, with all that it needs to count.

    Its arrays cannot be written to, since learners can reach it through their fitted model.
    """

    vote: Vote
    voters: tuple[Voter, ...]
    log_priors: Floats
    # The positions in the training set of the m rows that the bound counts, one for each subject.
    counted: Indices
    # Each voter's labels on the whole training set, where they are known already.
    labels: Indices | None = None
    pool: Pool | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        for name in ("log_priors", "counted", "labels"):
            if getattr(self, name) is not None:
                object.__setattr__(self, name, read_only(getattr(self, name)))

    def counts(self, data: TrainingSet) -> Counts:
        """Count block by block, since a table of all voters by all rows may not fit in memory."""
        owners, own = self._own_rows()
        errors, abstentions = np.zeros((2, len(self.voters)))
        y = data.y[self.counted]
        for voters, rows, labels in self._label_blocks(data):
            # A voter's own rows are given their true labels, which takes them out of both counts.
            here = slice(*np.searchsorted(owners, [voters.start, voters.stop]))
            j, t = owners[here] - voters.start, own[here] - rows.start
            inside = (t >= 0) & (t < labels.shape[1])
            labels[j[inside], t[inside]] = y[rows][t[inside]]
            silent = np.count_nonzero(labels == ABSTAIN, axis=1)
            abstentions[voters] += silent
            errors[voters] += np.count_nonzero(labels != y[rows], axis=1) - silent
        sizes = np.bincount(owners, minlength=len(self.voters))
        by_row = RowTables(lambda: self.mistakes(data).tables())
        return Counts(len(y), sizes, self.log_priors, errors, abstentions, by_row=by_row)

    def mistakes(self, data: TrainingSet) -> Mistakes:
        """Which voter errs on which counted row."""
        outside, wrong = np.ones((2, len(self.voters), len(self.counted)), bool)
        outside[self._own_rows()] = False
        silent = np.zeros_like(wrong) if self.vote.abstains else None
        y = data.y[self.counted]
        for voters, rows, labels in self._label_blocks(data):
            wrong[voters, rows] = labels != y[rows]
            if silent is not None:
                silent[voters, rows] = labels == ABSTAIN
        return Mistakes(outside, wrong, self.log_priors.copy(), silent, copy.copy(self.pool))

    def class_counts(self, data: TrainingSet, label: int) -> Counts:
        """The counts on the rows of one class."""
        return self.mistakes(data).counts(data.y[self.counted] == label)

    def choice(self, data: TrainingSet) -> tuple[Flags, Choice]:
        """Which counted rows test the one voter, and what was chosen on them."""
        return ~np.isin(self.counted, self.voters[0].rows), Choice(float(self.log_priors[0]))

    def _own_rows(self) -> tuple[Indices, Indices]:
        """All compression sets end to end: whose each row is, and its place among the counted."""
        sizes = [len(voter.rows) for voter in self.voters]
        owners = np.repeat(np.arange(len(sizes)), sizes)
        rows = np.fromiter(chain.from_iterable(voter.rows for voter in self.voters), np.int64)
        places = np.full(max(rows.max(initial=0), self.counted.max()) + 1, -1)
        places[self.counted] = np.arange(len(self.counted))
        is_counted = places[rows] >= 0
        return owners[is_counted], places[rows][is_counted]

    def _label_blocks(self, data: TrainingSet) -> Iterator[tuple[slice, slice, Indices]]:
        """The voters' labels on the counted rows, in arrays that may be written to."""
        if self.labels is not None:
            for j, labels in enumerate(self.labels):
                yield slice(j, j + 1), slice(0, None), labels[None, self.counted].astype(np.int64)
            return
        X, _ = self._counted_rows(data)
        for voters, rows, labels in label_blocks(self.vote.classifiers, X):
            check_labels(labels, self.vote.classes, self.vote.abstains)
            yield voters, rows, labels

    def _counted_rows(self, data: TrainingSet) -> tuple[Floats, Indices]:
        if len(self.counted) == len(data.y):
            return data.X, data.y
        return data.X[self.counted], data.y[self.counted]


@dataclass(frozen=True, eq=False, kw_only=True)
class ExpectationCounter(Counter):
    """For random voters, whose scheme works out their expected errors."""

    scheme: RandomScheme
    # The voters as the scheme knows them, with positions among the counted rows.
    proposed: tuple[Voter, ...]

    def counts(self, data: TrainingSet) -> Counts:
        X, y = self._counted_rows(data)
        return self.scheme.count(self.proposed, self.vote.classifiers, handed_over(X), y.copy())

    def mistakes(self, data: TrainingSet) -> Mistakes:
        raise ValueError("The errors of a random voter are expectations.")
