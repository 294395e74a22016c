"""Extension: any model as a voter, on an index set drawn from the seed alone.

A *family* is a numbered list of such voters. It is fixed before the data, so the prior pays for a
voter's number and nothing for its rows.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, fields, replace
from functools import cache
from typing import Any, ClassVar, NamedTuple, Protocol

import joblib
import numpy as np
from sklearn.utils.parallel import Parallel, delayed
from threadpoolctl import ThreadpoolController

from scbounds.compression.mistakes import Mistakes
from scbounds.compression.posterior import Rows, TrainingSet
from scbounds.tables.encoding import Constants
from scbounds.utils import progress
from scbounds.utils.arrays import Floats, Indices
from scbounds.utils.randomness import one_row_each, stream
from scbounds.utils.records import Fields, Record
from scbounds.utils.sharing import shared
from scbounds.utils.warning import quiet


class Draw(NamedTuple):
    """Which of the family's models a voter is, how many rows it gets, and ln P of its number."""

    model: int
    size: int
    log_prior: float


class Model(Protocol):
    def predict(self, X: Rows) -> Indices:
        """For each row, a position among the classes that it was fitted on."""

    def scores(self, X: Rows) -> Floats:
        """For each row and class. Of two classes, only the difference between them counts."""

    def shares(self, X: Rows) -> Floats:
        """For each row, shares of the classes that sum to 1."""

    def record(self) -> Record: ...


@dataclass(frozen=True, eq=False)
class SubsetVoter:
    """`seen` lists the classes of its `rows`. With only one, the voter is that constant."""

    rows: Indices
    seen: Indices
    model: Model | None
    # Its outputs on the training set. A voter that was read from a file has none.
    on_training_set: Indices | None = None

    def outputs(self, X: Rows) -> Indices:
        if self.model is None:
            return np.full(X.shape[0], self.seen[0])
        return self.seen[self.model.predict(X)]

    def shares(self, X: Rows, classes: int) -> Floats:
        shares = np.zeros((X.shape[0], classes))
        shares[:, self.seen] = 1 if self.model is None else self.model.shares(X)
        return shares

    def scores(self, X: Rows, classes: int) -> Floats:
        """For two classes, one score that is larger where the second is likelier."""
        own = np.ones((X.shape[0], 1)) if self.model is None else self.model.scores(X)
        # A class that the voter never saw comes last.
        scores = np.repeat(own.min(axis=1, keepdims=True) - 1, classes, axis=1)
        scores[:, self.seen] = own
        return scores[:, 1] - scores[:, 0] if classes == 2 else scores


@dataclass(frozen=True, eq=False)
class Family(ABC):
    """The numbered voters for m subjects, with a prior that reads no row.

    A voter is fitted on all rows of its own subjects, and tested on one random row of each other.
    Without groups, each row is a subject.
    """

    name: ClassVar[str]
    m: int
    seed: int
    classes: int

    @property
    @abstractmethod
    def draws(self) -> list[Draw]: ...

    @abstractmethod
    def take(self, X: Rows, rows: Indices) -> Rows: ...

    @abstractmethod
    def fit(self, number: int, own: TrainingSet, seen: Indices) -> Model:
        """`own.y` holds positions in `seen`, so it does not tell which classes other rows have."""

    @abstractmethod
    def constants(self) -> Record:
        """What a model file records of the family, besides the learner's options."""

    @abstractmethod
    def read_model(self, fields: Fields, classes: int) -> Model:
        """The inverse of a model's `record`."""

    def model_name(self, number: int) -> str:
        return "a model"

    def columns_read(self, models: Sequence[Any]) -> set[int] | None:
        """The columns that these models of its own read. None if they may read any."""
        return None

    def column_constants(self, model: Any) -> Constants | None:
        """How a model of its own scales and encodes each column, if it does."""
        return None

    def probe(self, voters: Sequence[SubsetVoter], numbers: Indices, X: Rows) -> None:
        """Refuse fitted voters that would void the bound. This package's own models never do."""
        return

    def probe_scores(self, scores: Callable[[Rows], Floats], X: Rows) -> None:
        """The same for the scores of one voter."""
        return

    @abstractmethod
    def cut_margin(self, score: float) -> float:
        """A cut keeps this far from its row, so that rounding cannot move the rows tied with it."""

    @abstractmethod
    def identity(self, record: Callable[[], Record]) -> Any:
        """What settles its voters, besides their rows and constants. `record` gives the vote's."""

    def shuffled(self, number: int) -> Indices:
        return stream(self.seed, f"subset {number}").permutation(self.m)

    def subset(self, number: int) -> Indices:
        return np.sort(self.shuffled(number)[: self.draws[number].size])

    def counted_rows(self, data: TrainingSet) -> Indices:
        return np.arange(self.m) if data.groups is None else one_row_each(data.groups, self.seed)

    def rebuild(self, number: int, data: TrainingSet) -> SubsetVoter:
        """Fit one voter, handing the model its rows and nothing else."""
        rows, groups = self.subset(number), None
        if data.groups is not None:
            rows = np.flatnonzero(np.isin(data.groups, rows))
            groups = np.unique(data.groups[rows], return_inverse=True)[1]
        return self.fitted_on(number, rows, data, groups)

    def fitted_on(
        self, number: int, rows: Indices, data: TrainingSet, groups: Indices | None = None
    ) -> SubsetVoter:
        """The model of this number on these rows, in this order. `groups` are theirs."""
        model = None
        seen, y = np.unique(data.y[rows].astype(np.int64), return_inverse=True)
        if len(seen) > 1:
            model = self.fit(number, TrainingSet(self.take(data.X, rows), y, groups=groups), seen)
        voter = SubsetVoter(rows, seen, model)
        outputs = voter.outputs(data.X).astype(np.min_scalar_type(self.classes))
        return replace(voter, on_training_set=outputs)

    def voters(
        self, numbers: Indices, data: TrainingSet, n_jobs: int | None = None
    ) -> tuple[SubsetVoter, ...]:
        """Rebuild these voters. They do not depend on n_jobs."""
        inputs = [type(self), data.digest, *(getattr(self, f.name) for f in fields(self))]
        known: dict[int, SubsetVoter] = shared(inputs, dict) if data.digest else {}
        missing = [number for number in numbers.tolist() if number not in known]
        jobs = max(1, min(joblib.effective_n_jobs(n_jobs), len(missing)))
        parts = (delayed(self._rebuild_some)(missing[job::jobs], data) for job in range(jobs))
        for part in Parallel(jobs)(parts):
            known.update(part)
        return tuple(known[number] for number in numbers.tolist())

    def mistakes(
        self, numbers: Indices, voters: Sequence[SubsetVoter], data: TrainingSet
    ) -> Mistakes:
        outside, wrong = np.ones((2, len(numbers), len(data.y)), bool)
        for j, voter in enumerate(voters):
            known = voter.on_training_set
            wrong[j] = (voter.outputs(data.X) if known is None else known) != data.y
            outside[j, voter.rows] = False
        if data.groups is not None:
            counted = self.counted_rows(data)
            outside, wrong = outside[:, counted], wrong[:, counted]
        return Mistakes(outside, wrong, np.array([self.draws[j].log_prior for j in numbers]))

    def _rebuild_some(self, numbers: list[int], data: TrainingSet) -> dict[int, SubsetVoter]:
        with one_thread():
            voters, done, total = {}, 0, sum(self.draws[number].size for number in numbers)
            for number in numbers:
                progress.report(done / max(1, total))
                voters[number], done = self.rebuild(number, data), done + self.draws[number].size
            return voters


@contextmanager
def one_thread() -> Iterator[None]:
    """For fitting voters, quietly. Linear algebra rounds differently on more threads."""
    with _thread_pools().limit(limits=1), quiet():
        yield


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()
