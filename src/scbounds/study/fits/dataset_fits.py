"""The fits of one data set: their keys, and their outcomes from the store or from a fit."""

import hashlib
import json
import os
from contextlib import chdir
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple, Self

from scbounds.study.config import user_code
from scbounds.study.config.additions import Additions, Learner, OwnLearner
from scbounds.study.datasets.prepared import PreparedData
from scbounds.study.datasets.splits import Split, read_splits
from scbounds.study.fits.outcome import Outcome
from scbounds.study.fits.store import Store
from scbounds.study.fits.task import Task
from scbounds.study.keys import Code
from scbounds.study.runner.spread import spread
from scbounds.utils.arrays import Flags
from scbounds.utils.errors import DataError
from scbounds.utils.randomness import split_seed
from scbounds.utils.sharing import sharing_voters

AGAIN = "Run the workflow again. Finished fits are kept."
# From this many training rows on, one split is too long a piece of work for one core.
LARGE = 2000


class Part(NamedTuple):
    split: int
    learners: list[str]


@dataclass
class Fits:
    """The fits of one data set. Its file lists their keys, and what is needed to redo one."""

    dataset: str
    table_file: Path
    splits_file: Path
    members: int
    seed: int
    pilot_size: int
    own_learners: dict[str, Any]
    # For each learner, the key of its fit on each split.
    keys: dict[str, list[str]] = field(default_factory=dict)
    # Why a fit of a user's learner failed. The cause may pass, so the store does not keep it.
    failures: dict[str, str] = field(default_factory=dict)

    @classmethod
    def read(cls, path: Path) -> Self:
        record = json.loads(path.read_text("utf-8"))
        files = {
            name: (path.parent / record[name]).resolve() for name in ("table_file", "splits_file")
        }
        return cls(**record | files)

    def write(self, path: Path) -> None:
        def relative(file: Path) -> str:
            return os.path.relpath(file, path.parent)

        path.write_text(json.dumps(asdict(self), indent=1, default=relative), encoding="utf-8")

    @cached_property
    def table(self) -> PreparedData:
        return PreparedData.read(self.table_file)

    @cached_property
    def splits(self) -> list[Split]:
        return read_splits(self.splits_file)

    @cached_property
    def additions(self) -> Additions:
        return Additions.of({"own_learners": self.own_learners})

    @property
    def store(self) -> Store:
        return Store(self.table_file.parents[1] / "store")

    def complete(self, learners: list[str]) -> int:
        """Do the fits that the store lacks, and those of a user's code. Returns their number."""
        self.keys = {name: self._current_keys(name) for name in learners}
        parts = [
            Part(number, group)
            for number in range(len(self.splits))
            for group in self._groups(number, self._missing(number))
        ]
        # The largest splits start first. On a large set, a learner's parts take about equally long.
        parts.sort(key=lambda p: (-len(self.splits[p.split].train), learners.index(p.learners[0])))
        for failures in spread(self._fit_part, parts):
            self.failures |= failures
        return sum(len(part.learners) for part in parts)

    def outcome(self, learner: str, number: int) -> Outcome:
        key = self.keys[learner][number]
        if key in self.failures:
            return Outcome("failed", self.failures[key])
        if stored := self.store.get(key):
            if stored.by_row:
                stored.by_row.make = partial(self._tables, learner, number, stored, Path.cwd())
            return stored
        if not self._reusable(learner) or self._current_keys(learner)[number] != key:
            raise DataError(
                f"A fit of {learner} is lost, and its code or rows may have changed. {AGAIN}"
            )
        return self._fit(learner, number)

    def learner(self, name: str) -> Learner:
        """A learner, with the bounds that its fits were measured for."""
        learner = self.additions.learners[name]
        if isinstance(learner, OwnLearner) and not learner.like:
            for number in range(len(self.splits)):
                if stages := self.outcome(name, number).stages:
                    return replace(learner, bounds=list(stages[0].evidence))
        return learner

    def task(self, learner: str, number: int) -> Task:
        entry, split = self.additions.learners[learner], self.splits[number]
        seed = split_seed(self.seed, number if split.repeats is None else split.repeats)
        return Task(entry, self.table, split, self.members, seed, self.pilot_size)

    @cached_property
    def _code(self) -> Code:
        return Code()

    @cached_property
    def _rows(self) -> list[Any]:
        """For each split, what tells its training and test rows from all others."""
        table = [self.table.digest(), self.table.multiclass]
        return [
            [table, *(hashlib.sha256(rows.tobytes()).hexdigest() for rows in (s.train, s.test))]
            for s in self.splits
        ]

    def _missing(self, number: int) -> list[str]:
        names = list(self.keys)
        if self.splits[number].repeats is not None:
            # Another job does these fits. But if a user's learner fails, only the job that
            # tried it knows.
            names = [name for name in names if name in self.additions.own_learners]
        stored = {name for name in names if self.store.has(self.keys[name][number])}
        return [name for name in names if not (name in stored and self._reusable(name))]

    def _groups(self, number: int, learners: list[str]) -> list[list[str]]:
        """The learners that are fitted in one process, where they can share voters."""
        is_large = len(self.splits[number].train) >= LARGE
        groups: dict[str, list[str]] = {}
        for name in learners:
            group = self.additions.learners[name].shares or name
            groups.setdefault(group if is_large else "all", []).append(name)
        return list(groups.values())

    def _fit_part(self, part: Part) -> dict[str, str]:
        """Do these fits, and return why those that failed did."""
        own = self.additions.own_learners
        with sharing_voters():
            for name in (name for name in part.learners if name not in own):
                self._fit(name, part.split)
        # Sharing needs a hash of the estimator, and a user's may hold a lambda.
        for name in (name for name in part.learners if name in own):
            self._fit(name, part.split)
        keys = (self.keys[name][part.split] for name in part.learners)
        return {key: self.failures[key] for key in keys if key in self.failures}

    def _tables(self, name: str, number: int, stored: Outcome, home: Path) -> tuple[Flags, Flags]:
        """Fit again, for a bound that reads errors by row which the store does not hold."""
        from scbounds.study.fits.training import tables_again

        # The config's relative paths count from there.
        with chdir(home):
            return tables_again(self.task(name, number), stored)

    def _references(self, name: str) -> list[str]:
        own = self.additions.own_learners
        return own[name].references if name in own else []

    def _reusable(self, name: str) -> bool:
        return all(map(user_code.is_known, self._references(name)))

    def _current_keys(self, name: str) -> list[str]:
        learner = self.additions.learners[name]
        named = user_code.modules_of(self._references(name))
        modules = ["scbounds.study.fits.training", *learner.modules, *named]
        settings = learner.settings(self.members)
        tasks = (self.task(name, number) for number in range(len(self.splits)))
        return [
            self._code.key(modules, [rows, settings, task.seed, task.scaling_rows])
            for rows, task in zip(self._rows, tasks, strict=True)
        ]

    def _fit(self, learner: str, number: int) -> Outcome:
        # Scikit-learn takes seconds to import, so only a job that fits something does.
        from scbounds.study.fits.training import train, train_own

        key, task = self.keys[learner][number], self.task(learner, number)
        outcome = train_own(task) if learner in self.additions.own_learners else train(task)
        if outcome.status == "failed":
            self.failures[key] = outcome.reason
            return outcome
        if edited := self._code.edited():
            raise DataError(f"{edited[0]} was edited during the run. {AGAIN}")
        self.store.put(key, outcome)
        return outcome
