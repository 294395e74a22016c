"""What a study may read of a finished run."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.preprocessing import StandardScaler

from scbounds.bounds.evidence import Evidence
from scbounds.core.own_rows import TrainingSet
from scbounds.core.pilot import Pilot, Preprocessor
from scbounds.core.scheme import Voter
from scbounds.core.training import Training
from scbounds.model_file.schema import typed
from scbounds.model_file.voters import read_posterior
from scbounds.study.fits.dataset_fits import Fits
from scbounds.study.fits.outcome import Outcome
from scbounds.study.fits.task import Task
from scbounds.study.results import read_results
from scbounds.study.scheme_vote import SchemeVote
from scbounds.tables.classes import two_classes
from scbounds.utils.arrays import Floats, Signs


class Fit(NamedTuple):
    """The stored posteriors of one split, with the rows that they were fitted and tested on."""

    dataset: str
    split: int
    posteriors: dict[str, Any]
    X: Floats
    y: Signs
    X_test: Floats
    y_test: Signs

    @property
    def data(self) -> TrainingSet:
        return TrainingSet(self.X, (self.y > 0).astype(np.int64))


@dataclass
class Outputs:
    seed: int
    # How many samples a simulation draws.
    samples: int = 0
    # Each data set's rows of bounds.csv.
    bounds_files: list[Path] = field(default_factory=list)
    # Each data set's fits, by its name.
    sets: dict[str, Fits] = field(default_factory=dict)
    # The one split that `fits` gives, or None for all.
    only: tuple[str, int] | None = None

    @cached_property
    def bounds(self) -> pd.DataFrame:
        assert self.bounds_files, "This study does not declare that it reads the bounds."
        bounds = pd.concat(map(read_results, self.bounds_files), ignore_index=True)
        return bounds[bounds.dataset.isin(self._two_class_sets)]

    @property
    def delta(self) -> float:
        return float(self.bounds.delta.iloc[0])

    def rows(self, learner: str, bound: str) -> pd.DataFrame:
        """The splits on which the learner was fitted, indexed by data set and split."""
        return self._fitted.iloc[self._places.get((learner, bound), [])]

    @cached_property
    def _fitted(self) -> pd.DataFrame:
        return self.bounds[self.bounds.status == "ok"].set_index(["dataset", "split"])

    @cached_property
    def _places(self) -> dict[Any, Any]:
        return self._fitted.groupby(["learner", "bound"]).indices

    def evidence(self, learner: str) -> dict[tuple[str, int], Evidence]:
        """By data set and split, wherever the learner was fitted. No voter is rebuilt for it."""
        return {
            (dataset, number): evidence
            for dataset, fits in self._two_class_sets.items()
            for number in range(len(fits.keys.get(learner, [])))
            if (evidence := fits.outcome(learner, number).evidence) is not None
        }

    def splits(self) -> list[tuple[str, int]]:
        """The data set and the number of every split."""
        sets = self._two_class_sets
        return [(name, number) for name in sets for number in range(len(sets[name].splits))]

    def fits(self, *learners: str) -> Iterator[Fit]:
        """Each split on which all of these learners were fitted."""
        for dataset, number in [self.only] if self.only else self.splits():
            fits = self.sets[dataset]
            if not fits.keys.keys() >= {*learners}:
                continue
            outcomes = {name: fits.outcome(name, number) for name in learners}
            if all(outcome.status == "ok" for outcome in outcomes.values()):
                X, y, X_test = _counted_rows(fits.task(learners[0], number))
                posteriors = {
                    name: _posterior(fits.task(name, number), outcome)
                    for name, outcome in outcomes.items()
                }
                y_test = fits.table.y[fits.splits[number].test]
                yield Fit(dataset, number, posteriors, X, y, X_test, y_test)

    @property
    def _two_class_sets(self) -> dict[str, Fits]:
        """The sets of two classes, which the paper's claims are about."""
        return {name: fits for name, fits in self.sets.items() if not fits.table.multiclass}


def _counted_rows(task: Task) -> tuple[Floats, Signs, Floats]:
    """The m rows that the bound counts, their labels, and the test rows, all as voters see them."""
    table, split = task.table, task.split
    X, y, X_test = table.X[split.train], table.y[split.train], table.X[split.test]
    if not task.scaling_rows:
        return X, y, X_test
    draw = Pilot(StandardScaler(), task.scaling_rows, task.seed)
    scaler, X, y = Preprocessor.fit(draw, Training.read(draw.read, two_classes, X, y))
    return X, y, scaler.transform(scaler.table(X_test))


def _posterior(task: Task, outcome: Outcome) -> SchemeVote:
    method = task.learner.build(task.members, task.seed).make_method()
    posterior = read_posterior(json.loads(outcome.posterior), method, np.array([-1, 1]))
    scheme = typed(posterior.constants, method.scheme_type)
    voters = tuple(Voter(tuple(rows), message) for (rows, message), _ in method.proposal(posterior))
    return SchemeVote(scheme, voters, posterior.weights, posterior.pilot)
