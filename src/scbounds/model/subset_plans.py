"""Extension: plans whose voters are fitted on seeded subsets. A search only weighs them."""

import operator
from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from scbounds.bounds.checks import is_number
from scbounds.compression.estimator_family import (
    EstimatorFamily,
    FrozenFamily,
    as_given,
    check_estimator,
    types_rule,
)
from scbounds.compression.family import Family, SubsetVoter
from scbounds.compression.menu.family import MenuFamily
from scbounds.compression.mistakes import Mistakes
from scbounds.compression.posterior import Posterior, TrainingSet, merged_weights, summing_to_one
from scbounds.compression.subsets import SubsetPosterior, SubsetVote
from scbounds.compression.table_family import TableFamily
from scbounds.model.plan import Plan, Search, require_trusted
from scbounds.model.training import Labels
from scbounds.tables.classes import several_classes
from scbounds.tables.labels import MAX_CLASSES, positive_position
from scbounds.tables.reading import Reading
from scbounds.utils.arrays import Indices
from scbounds.utils.errors import UnsuitableSampleError
from scbounds.utils.records import Fields


class Candidates(NamedTuple):
    """What a search among a family's voters is given. It proposes their numbers, with weights."""

    # It fits every voter, so a proposal that is known already need not call it.
    mistakes: Callable[[], Mistakes]
    # The classes of the counted rows, and what an error on each class costs.
    y: Indices
    costs: tuple[float, ...]


@dataclass(frozen=True, kw_only=True)
class SubsetPlan(Plan):
    n_jobs: int | None = None

    @abstractmethod
    def family(self, m: int, classes: Labels, reading: Reading) -> Family: ...

    @property
    def takes_groups(self) -> bool:
        return True

    def classes(self, labels: Labels) -> Labels:
        classes = several_classes(labels)
        if self.miss_cost != 1 and len(classes) > 2:
            raise ValueError(f"miss_cost is for two classes, and y holds {len(classes)}.")
        if self.positive is not None:
            positive_position(classes, self.positive)
        if self.bound == "c_bound" and len(classes) > 2:
            raise ValueError(f"c_bound is for two classes, not {len(classes)}. Use tandem.")
        return classes

    def costs(self, classes: Labels) -> tuple[float, ...]:
        costs = [1.0] * len(classes)
        if self.miss_cost != 1:
            costs[positive_position(classes, self.positive)] = self.miss_cost
        return tuple(costs)

    def rebuild(
        self, data: TrainingSet, classes: Labels, reading: Reading, search: Search
    ) -> tuple[SubsetPosterior, SubsetVote]:
        family = self.family(data.subjects, classes, reading)
        every, fitted = np.arange(len(family.draws)), list[SubsetVoter]()

        def mistakes() -> Mistakes:
            fitted[:] = family.voters(every, data, self.n_jobs)
            return family.mistakes(every, fitted, data)

        y = data.y[family.counted_rows(data)]
        proposal = search(Candidates(mistakes, y, self.costs(classes)))
        chosen = merged_weights((operator.index(number), weight) for number, weight in proposal)
        if not chosen.keys() <= set(every.tolist()):
            raise ValueError("The search proposed a voter that the prior has not paid for.")
        numbers, weights = np.array(list(chosen), np.int64), summing_to_one(chosen.values())
        voters = tuple(fitted[j] for j in chosen) if fitted else family.voters(numbers, data)
        family.probe(voters, numbers, data.X)
        posterior = SubsetPosterior(family, numbers, weights, tuple(v.rows for v in voters))
        return posterior, SubsetVote(family, voters, np.array(weights))

    def read_posterior(self, fields: Fields, classes: Labels, reading: Reading) -> Posterior:
        return self.read_subsets(fields, classes, reading, {})

    def read_subsets(
        self, fields: Fields, classes: Labels, reading: Reading, more_constants: dict[str, Any]
    ) -> SubsetPosterior:
        constants = fields.part("constants")
        family = self.family(constants.whole("rows"), classes, reading)
        constants.repeat(family.constants() | more_constants, "is not what the options give")
        return SubsetPosterior.read(fields, family)


@dataclass(frozen=True, kw_only=True)
class TablePlan(SubsetPlan):
    """The voters are this package's own models: the menu's, or small trees."""

    voters: type[TableFamily]
    # The family's own fields, such as the most rules.
    settings: tuple[Any, ...] = ()

    @property
    def has_shares(self) -> bool:
        return True

    def family(self, m: int, classes: Labels, reading: Reading) -> Family:
        if len(classes) > MAX_CLASSES:
            raise UnsuitableSampleError(
                f"y holds {len(classes):,} classes, and the menu takes {MAX_CLASSES}."
            )
        require_trusted(voters := self.voters)
        if voters is MenuFamily and reading.version == 1:
            from scbounds.compression.menu.edition_1 import FirstMenu

            voters = FirstMenu
        terms = (m, self.seed, len(classes), reading.kinds, self.costs(classes))
        return voters(*terms, *self.settings)


@dataclass(frozen=True, kw_only=True)
class EstimatorPlan(SubsetPlan):
    """The voters are clones of any scikit-learn classifiers."""

    estimators: tuple[Any, ...]
    # Fractions of the rows, or numbers of them.
    sizes: tuple[Any, ...]
    count: int

    def family(self, m: int, classes: Labels, reading: Reading) -> Family:
        for estimator in self.estimators:
            check_estimator(estimator)
        sizes = tuple(_rows_in_subset(size, m) for size in self.sizes)
        terms = (self.estimators, sizes, self.count, classes, types_rule(reading))
        return EstimatorFamily(m, self.seed, len(classes), *terms)


@dataclass(frozen=True, kw_only=True)
class FrozenPlan(SubsetPlan):
    """The one voter was fitted on other data."""

    estimator: Any

    def family(self, m: int, classes: Labels, reading: Reading) -> Family:
        # It gets frames as it was trained on them, since it has no rows here to type them by.
        terms = ((self.estimator,), (0,), 1, classes, as_given)
        return FrozenFamily(m, self.seed, len(classes), *terms)


def _rows_in_subset(size: Any, m: int) -> int:
    if is_number(size) and 0 < size < 1:
        return max(1, int(size * m))
    if not (is_number(size) and isinstance(size, Integral) and int(size) > 0):
        raise ValueError(f"sizes must be fractions in (0, 1) or numbers of rows, got {size!r}.")
    if int(size) >= m:
        raise UnsuitableSampleError(f"A subset of {size} rows leaves none of the {m} to test on.")
    return int(size)
