"""Extension: any model as a voter, on a subset of the rows that is drawn from the seed alone.

The list of such voters is fixed before the data, so the prior pays for a voter's number and nothing
for its rows. A voter is fitted on all rows of its own subjects, and tested on one random row of
each other. Without groups, each row is a subject.
"""

import copy
import hashlib
import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, ClassVar, NamedTuple

import joblib
import numpy as np
from threadpoolctl import ThreadpoolController

from scbounds.bounds.registry import Assumption
from scbounds.core.check import check_row_by_row, is_ours
from scbounds.core.counter import Counter
from scbounds.core.counts import Mistakes, Pool
from scbounds.core.method import Method, Search, assumptions_of_exact_voters
from scbounds.core.own_rows import Rows, TrainingSet, handed_over, own_table
from scbounds.core.posterior import Posterior, Proposal, merged_weights, summing_to_one
from scbounds.core.scheme import Voter
from scbounds.core.vote import Vote, check_labels, columns_read, labels_of
from scbounds.tables.classes import few_classes, several_classes
from scbounds.tables.column_types import ColumnTypes
from scbounds.tables.labels import positive_position
from scbounds.tables.own_types import Types
from scbounds.tables.rules import fitting_inside
from scbounds.utils import progress
from scbounds.utils.arrays import Floats, Indices, Labels, read_only
from scbounds.utils.randomness import lasting_key, lasting_shuffle, one_row_each, stream
from scbounds.utils.sharing import shared
from scbounds.utils.warning import quiet


class Subset(NamedTuple):
    """Which of a scheme's models a voter is, how many subjects it gets, and ln P of its number."""

    model: int
    size: int
    log_prior: float


class Job(NamedTuple):
    """What a scheme is told about the voter that it is to fit."""

    number: int
    model: int
    seed: int
    # The classes that the voter's own rows have, and what an error on each costs.
    labels: Labels
    costs: Floats
    # False for a stored model whose voters got the table with the types that all rows gave it.
    has_plain_values: bool = True

    @property
    def key(self) -> int:
        """A seed for this voter's model, which no version of NumPy changes."""
        return lasting_key(self.seed, f"voter {self.number}")


class SubsetScheme(ABC):
    """A numbered list of models, each of which the kernel fits on a random subset.

    Such a model is trusted for one thing: it labels each row on its own, and always alike. It has
    `predict`, which gives positions among the classes that it was fitted on, and `scores` and
    `shares`, which give a column for each of those.
    """

    name: ClassVar[str]
    # The `Stored` class of its models. Without one, they are fitted again when a file is loaded.
    stored_as: ClassVar[Any] = None
    # Whether subsets come from this package's own generator, which no version of NumPy changes.
    lasting_subsets: ClassVar[bool] = True

    @abstractmethod
    def subsets(self, m: int) -> list[Subset]:
        """The voters for m subjects. The kernel checks that their priors sum to at most 1."""

    @abstractmethod
    def fit(self, job: Job, own: TrainingSet) -> Any:
        """Fit one voter's model. `own.y` holds positions in `job.labels`."""

    def pool_size(self, m: int) -> int | None:
        """How many of the m subjects form one pool that all subsets are drawn from, if any."""
        return None

    def constants(self) -> dict[str, Any]:
        """What a model file records of the scheme, besides the learner's options."""
        return {}

    def model_name(self, model: int) -> str:
        """What a description calls this model."""
        return "a model"

    def check_voter(self, voter: "OnSubset", X: Rows) -> None:
        """Refuse a fitted voter that does not label each row on its own."""
        if voter.model is not None and not is_ours(type(voter.model)):
            check_row_by_row(type(voter.model).__name__, voter, X)


@dataclass(frozen=True, eq=False)
class OnSubset:
    """The classifier of a voter on a subset. If its rows had one class, it is that constant."""

    seen: tuple[int, ...]
    model: Any
    classes: int
    # How it takes a frame or an array. None for cells.
    types: Types | None = None
    # For a model that no file can hold: a digest of its labels on the training rows.
    digest: str | None = None

    def predict(self, X: Rows) -> Indices:
        if self.model is None:
            return np.full(X.shape[0], self.seen[0])
        labels = labels_of(self.model, self.typed(X))
        check_labels(labels, len(self.seen), abstains=False)
        return np.array(self.seen)[labels]

    def shares(self, X: Rows) -> Floats:
        shares = np.zeros((X.shape[0], self.classes))
        shares[:, self.seen] = 1 if self.model is None else self.model.shares(self.typed(X))
        return shares

    def decision_function(self, X: Rows) -> Floats:
        """For two classes, one score that is larger where the second is likelier."""
        own = np.ones((X.shape[0], 1)) if self.model is None else self.model.scores(self.typed(X))
        # A class that the voter never saw comes last.
        scores = np.repeat(own.min(axis=1, keepdims=True) - 1, self.classes, axis=1)
        scores[:, self.seen] = own
        return scores[:, 1] - scores[:, 0] if self.classes == 2 else scores

    def columns_read(self) -> set[int] | None:
        return set() if self.model is None else columns_read(self.model)

    def typed(self, X: Rows) -> Rows:
        return X if self.types is None else self.types.table(X)


class Fitted(NamedTuple):
    """One voter as the kernel built it, with its labels on the whole training set."""

    voter: Voter
    classifier: OnSubset
    labels: Indices


class Candidates(NamedTuple):
    """What a search among voters on subsets is given. It proposes their numbers, with weights."""

    # It fits every voter, so a proposal that is known already need not call it.
    mistakes: Callable[[], Mistakes]
    # The classes of the counted rows, and what an error on each class costs.
    y: Indices
    costs: tuple[float, ...]


@dataclass(frozen=True, kw_only=True)
class Subsets(Method):
    """Voters are a scheme's models, each fitted on a random subset."""

    scheme: SubsetScheme
    n_jobs: int | None = None

    @property
    def takes_groups(self) -> bool:
        return True

    @property
    def has_shares(self) -> bool:
        return self.kind != "single" or self.scheme.stored_as is not None

    def classes(self, labels: Labels) -> Labels:
        classes = few_classes(labels) if self.scheme.stored_as else several_classes(labels)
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

    def build(
        self, data: TrainingSet, classes: Labels, column_types: ColumnTypes, search: Search
    ) -> tuple[Posterior, Counter]:
        builder = Builder.of(self, data, classes, column_types)
        every, fitted = range(len(builder.subsets)), dict[int, Fitted]()

        def mistakes() -> Mistakes:
            fitted.update(builder.fit(every, self.n_jobs))
            return builder.counter(fitted, (1.0,) * len(every)).mistakes(data)

        proposal = search(Candidates(mistakes, data.y[builder.counted], self.costs(classes)))
        chosen = merged_weights((operator.index(number), weight) for number, weight in proposal)
        if not chosen.keys() <= set(every):
            raise ValueError("The search proposed a voter that the prior has not paid for.")
        if self.kind == "single" and len(chosen) > 1:
            raise ValueError(f"The search must propose one voter, and proposed {len(chosen)}.")
        fitted = fitted or builder.fit(list(chosen))
        kept, q = {number: fitted[number] for number in chosen}, summing_to_one(chosen.values())
        for each in {builder.subsets[n].model: each for n, each in kept.items()}.values():
            self.scheme.check_voter(each.classifier, handed_over(data.X))
        counter = builder.counter(kept, q)
        return Posterior(self.scheme.name, builder.constants, (), counter.voters, q), counter

    def proposal(self, posterior: Posterior) -> Proposal:
        numbers = (number for _, (number,) in posterior.voters)
        return list(zip(numbers, posterior.weights, strict=True))

    def assumptions(self, posterior: Posterior, classes: int) -> set[Assumption]:
        assumptions = assumptions_of_exact_voters(len(posterior.voters), classes)
        if self.scheme.pool_size(posterior.constants["rows"]) is not None:
            assumptions.add(Assumption.ONE_POOL)
        return assumptions

    def identity(self, classes: Labels, vote: Vote) -> Any:
        if self.scheme.stored_as:
            return self.seed, self.costs(classes)
        return [getattr(each, "scorer", each).digest for each in vote.classifiers]


@dataclass(frozen=True, eq=False)
class Builder:
    """It draws the subsets of one training set, and fits a scheme's models on them."""

    scheme: SubsetScheme
    subsets: tuple[Subset, ...]
    seed: int
    data: TrainingSet
    classes: Labels
    costs: tuple[float, ...]
    column_types: ColumnTypes
    pool: Pool | None = None

    @classmethod
    def of(
        cls, method: Subsets, data: TrainingSet, classes: Labels, column_types: ColumnTypes
    ) -> "Builder":
        subsets = tuple(Subset(*each) for each in method.scheme.subsets(data.subjects))
        if not np.logaddexp.reduce([each.log_prior for each in subsets]) <= 1e-9:
            raise ValueError("The priors of the voters on subsets sum to more than 1.")
        costs, size, pool = method.costs(classes), method.scheme.pool_size(data.subjects), None
        if size is not None:
            if (largest := max(each.size for each in subsets)) > size:
                raise ValueError(
                    f"A subset of {largest} rows does not fit in a pool of {size}. Pass smaller "
                    "sizes, or a larger pool."
                )
            inside = np.zeros(data.subjects, bool)
            inside[lasting_shuffle(method.seed, "pool", data.subjects)[:size]] = True
            pool = Pool(read_only(inside), len(subsets))
        return cls(method.scheme, subsets, method.seed, data, classes, costs, column_types, pool)

    @property
    def constants(self) -> dict[str, Any]:
        return {"rows": self.data.subjects} | self.scheme.constants()

    @property
    def counted(self) -> Indices:
        groups = self.data.groups
        return np.arange(len(self.data.y)) if groups is None else one_row_each(groups, self.seed)

    def rows(self, number: int) -> Indices:
        """Draw a voter's subjects, without a look at any row, and give all of their rows."""
        among = np.flatnonzero(self.pool.inside) if self.pool else np.arange(self.data.subjects)
        m, purpose = len(among), f"subset {number}"
        if self.scheme.lasting_subsets:
            shuffled = lasting_shuffle(self.seed, purpose, m)
        else:
            shuffled = stream(self.seed, purpose).permutation(m)
        subjects, groups = np.sort(among[shuffled[: self.subsets[number].size]]), self.data.groups
        return subjects if groups is None else np.flatnonzero(np.isin(groups, subjects))

    def fit_on(self, number: int, rows: Indices) -> Fitted:
        """Fit a voter's model, handing it a copy of these rows in this order, and nothing else."""
        data, model, types = self.data, None, None
        # The model's classes are numbered afresh, so they do not tell which others there are.
        seen, y = np.unique(data.y[rows], return_inverse=True)
        if not len(rows):
            seen = np.arange(len(self.classes))
        if len(seen) > 1:
            X, types = own_table(data.X, rows, self.column_types) if len(rows) else (None, None)
            groups = data.groups
            if groups is not None:
                groups = np.unique(groups[rows], return_inverse=True)[1]
            labels, costs = self.classes[seen], np.array(self.costs)[seen]
            is_new = self.column_types.plain_values
            job = Job(number, self.subsets[number].model, self.seed, labels, costs, is_new)
            # A user's scheme might keep one model, and fit it again for each voter.
            scheme = self.scheme if is_ours(type(self.scheme)) else copy.deepcopy(self.scheme)
            with fitting_inside(self.column_types.rules):
                model = scheme.fit(job, TrainingSet(X, y, groups))
        classifier = OnSubset(tuple(seen.tolist()), model, len(self.classes), types)
        labels = classifier.predict(data.X)
        if model is not None and self.scheme.stored_as is None:
            digest = hashlib.sha256(labels.astype("<i8").tobytes()).hexdigest()
            classifier = replace(classifier, digest=digest)
        small = read_only(labels.astype(np.min_scalar_type(len(self.classes))))
        return Fitted(Voter(tuple(rows.tolist()), (number,)), classifier, small)

    def fit(self, numbers: Sequence[int], n_jobs: int | None = None) -> dict[int, Fitted]:
        """Fit these voters on their subsets. They do not depend on n_jobs."""
        from sklearn.utils.parallel import Parallel, delayed

        inputs = [self.scheme, self.seed, self.data.digest, self.classes, self.costs]
        inputs.append(self.column_types.kinds)
        known: dict[int, Fitted] = shared(inputs, dict) if self.data.digest else {}
        missing = [number for number in numbers if number not in known]
        jobs = max(1, min(joblib.effective_n_jobs(n_jobs), len(missing)))
        # Our own models are fitted outside the interpreter's lock, and a process is slow to start.
        prefer = "threads" if self.scheme.stored_as and is_ours(type(self.scheme)) else None
        parts = (delayed(self._fit_some)(missing[j::jobs]) for j in range(jobs))
        # Threads share the limit on linear algebra, so the first to finish must not lift it.
        with one_thread():
            for part in Parallel(jobs, prefer=prefer)(parts):
                known.update(part)
        return {number: known[number] for number in numbers}

    def counter(self, fitted: dict[int, Fitted], weights: tuple[float, ...]) -> Counter:
        voters, classifiers, labels = zip(*fitted.values(), strict=True)
        log_priors = np.array([self.subsets[number].log_prior for number in fitted])
        vote = Vote(classifiers, weights, len(self.classes))
        return Counter(vote, voters, log_priors, self.counted, np.array(labels), pool=self.pool)

    def _fit_some(self, numbers: list[int]) -> dict[int, Fitted]:
        fitted, done, total = {}, 0, sum(self.subsets[number].size for number in numbers)
        with one_thread():
            for number in numbers:
                progress.report(done / max(1, total))
                fitted[number] = self.fit_on(number, self.rows(number))
                done += self.subsets[number].size
        return fitted


@contextmanager
def one_thread() -> Iterator[None]:
    """Fit voters quietly, on one thread. Linear algebra rounds differently on more."""
    with _thread_pools().limit(limits=1), quiet():
        yield


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()
