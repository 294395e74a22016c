"""Extension: the plan of Pick-to-Learn. It calls no search, since the loop itself is trusted."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from scbounds.compression.estimator_family import EstimatorFamily, check_estimator, types_rule
from scbounds.compression.family import Family, one_thread
from scbounds.compression.picking.family import OneSVM
from scbounds.compression.picking.loop import Schedule, voters_in_turn
from scbounds.compression.picking.posterior import PickPosterior
from scbounds.compression.posterior import Posterior, TrainingSet
from scbounds.compression.subsets import SubsetVote
from scbounds.model.plan import Plan, Search
from scbounds.model.training import Labels
from scbounds.tables.classes import few_classes, several_classes
from scbounds.tables.reading import Reading
from scbounds.utils import progress
from scbounds.utils.errors import UnsuitableSampleError
from scbounds.utils.records import Fields

# An SVM's time grows with the square of its rows, so its shares are of at most this many.
SVM_ROWS = 10_000


@dataclass(frozen=True, kw_only=True)
class PickPlan(Plan):
    # None is this package's own SVM.
    estimator: Any
    # Each is a share of all rows if it is a float, and else a number of rows.
    start: float
    batch: float
    max_picks: float

    def classes(self, labels: Labels) -> Labels:
        return few_classes(labels) if self.estimator is None else several_classes(labels)

    def family(self, m: int, classes: Labels, reading: Reading) -> Family:
        """It has one voter, whose subset is the start set."""
        if not reading.voters_type_columns:
            raise ValueError("Pick-to-Learn needs a table that was read by version 3 or later.")
        if (size := self._rows(self.start, m)) >= m:
            raise UnsuitableSampleError(f"A start of {size} rows leaves none of the {m} to pick.")
        shared = (m, self.seed, len(classes))
        if self.estimator is None:
            return OneSVM(*shared, reading.kinds, (1.0,) * len(classes), size)
        check_estimator(self.estimator)
        return EstimatorFamily(*shared, (self.estimator,), (size,), 1, classes, types_rule(reading))

    def schedule(self, m: int) -> Schedule:
        return Schedule(self._rows(self.batch, m), min(self._rows(self.max_picks, m), m))

    def rebuild(
        self, data: TrainingSet, classes: Labels, reading: Reading, search: Search
    ) -> tuple[PickPosterior, SubsetVote]:
        family, schedule = self.family(len(data.y), classes, reading), self.schedule(len(data.y))
        start, fits = family.subset(0), 1 + len(schedule.batches)
        with one_thread():
            voters = voters_in_turn(family, data, start, schedule, reading.plain_values)
            for done, voter in enumerate(voters, 1):
                progress.report(done / fits)
                vote = SubsetVote(family, (voter,), np.ones(1))
            family.probe([voter], np.zeros(1, np.int64), data.X)
            vote.probe_scores(data.X)
        return PickPosterior(family, start, voter.rows[len(start) :]), vote

    def read_posterior(self, fields: Fields, classes: Labels, reading: Reading) -> Posterior:
        constants = fields.part("constants")
        family = self.family(constants.whole("rows"), classes, reading)
        constants.repeat(family.constants(), "is not what the options give")
        return PickPosterior.read(fields, family)

    def _rows(self, size: float, m: int) -> int:
        whole = min(m, SVM_ROWS) if self.estimator is None else m
        return max(1, int(size * whole)) if isinstance(size, float) else size
