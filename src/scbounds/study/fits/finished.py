"""`load_run`: a run of the workflow, opened from Python."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import chdir
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from scbounds.study.fits.dataset_fits import Fits
from scbounds.study.fits.outcome import AnyEvidence, Outcome
from scbounds.study.fits.task import Task
from scbounds.study.manuscript.choices import check_not_refuted
from scbounds.study.manuscript.comparison import Comparison
from scbounds.study.results import read_results
from scbounds.study.runner.started_run import RECORD, StartedRun


class StoredFit:
    """One learner on one split of a finished run.

    Attributes
    ----------
    X, y, X_test, y_test : ndarray
        The prepared rows that it was fitted and tested on. Two classes are −1 and +1.
    evidence : Evidence
        What `evidence_of` gives for it, read from the store.
    """

    def __init__(self, task: Task, outcome: Outcome, home: Path) -> None:
        table, split = task.table, task.split
        self.X, self.y = table.X[split.train], table.y[split.train]
        self.X_test, self.y_test = table.X[split.test], table.y[split.test]
        self.evidence, self._task, self._outcome = outcome.evidence, task, outcome
        # The config's relative paths count from here.
        self._home = home

    def evidence_for(self, bound: str) -> AnyEvidence:
        """What a named bound takes on this fit, and what a bound that is like it gets.

        Parameters
        ----------
        bound : str
            Its name. "tandem" takes evidence on pairs, and "theorem9" evidence with no errors.

        Returns
        -------
        Evidence or PairEvidence
        """
        names = dict.fromkeys([*self._outcome.stages[0].evidence, *self._outcome.applicable])
        return self._outcome.evidence_for(_one_of(names, bound, "bound on this fit"))

    @cached_property
    def model(self) -> Any:
        """The fitted estimator. It is fitted again on first use, and held to the stored fit."""
        from scbounds.study.fits.training import fitted_again

        with chdir(self._home):
            return fitted_again(self._task, self._outcome)


class FinishedRun:
    """What `load_run` returns.

    Attributes
    ----------
    config : dict
        The whole config, with its defaults filled in.
    tables : dict of DataFrame
        The CSV tables by name, such as "bounds" and "summary".
    finished : bool
        False if the run stopped early. It then has only the tables and fits that it got to.
    """

    def __init__(self, folder: Path) -> None:
        self.config, files, self.finished = _contents(folder)
        self._coverage = folder / "studies/own_coverage.csv"
        self.tables: dict[str, pd.DataFrame] = {
            path.stem: read_results(path) for path in files if path.match("tables/*.csv")
        }
        lists = [Fits.read(path) for path in files if path.match("fits/*.json")]
        listed = {fits.dataset: fits for fits in lists}
        self._names = [*self.config["datasets"], *self.config["tables"]]
        self._sets = {name: listed[name] for name in self._names if name in listed}
        self._home = folder.parent

    def fit(self, dataset: str, split: int, learner: str) -> StoredFit:
        """The fit behind some rows of ``tables["bounds"]``.

        Parameters
        ----------
        dataset, split, learner : str, int, str
            As in that table's first three columns.

        Returns
        -------
        StoredFit

        Raises
        ------
        ValueError
            If the run has no such fit, or the learner gave no model there.
        """
        if _one_of(self._names, dataset, "data set") not in self._sets:
            raise ValueError(f"The run stopped before it had fitted {dataset}. Run it again.")
        fits = self._sets[dataset]
        _one_of(fits.keys, learner, f"learner on {dataset}")
        _one_of(range(len(fits.splits)), split, f"split of {dataset}")
        with chdir(self._home):
            outcome = fits.outcome(learner, split)
        if outcome.status != "ok":
            raise ValueError(f"This fit's status is {outcome.status}. {outcome.reason}")
        return StoredFit(fits.task(learner, split), outcome, self._home)

    def compare(
        self,
        methods: Mapping[str, Sequence[str]],
        datasets: Mapping[str, str] | Iterable[str] | None = None,
    ) -> Comparison:
        """Choose what a manuscript's table and figure show, and in which order.

        Parameters
        ----------
        methods : dict
            For each label, a learner and a bound, as in ``{"SCM": ("scm", "binomial_tail")}``.
        datasets : list or dict, default=None
            Names of data sets, or a name for each label. By default, all of them.

        Returns
        -------
        Comparison

        Raises
        ------
        ValueError
            If the run lacks a choice, or its coverage study showed that one is no guarantee.
        """
        if "bounds" not in self.tables:
            raise ValueError("The run stopped before it had made its tables. Run it again.")
        comparison = Comparison(self.tables["bounds"], self._sets, methods, datasets)
        if self._coverage.exists():
            check_not_refuted(read_results(self._coverage), methods.values())
        return comparison


def load_run(folder: str | Path) -> FinishedRun:
    """Open a run of the workflow, even one that stopped before its report.

    Parameters
    ----------
    folder : str or Path
        The folder ``results``, or the one that holds it.

    Returns
    -------
    FinishedRun

    Raises
    ------
    FileNotFoundError
        If no run has started there.
    """
    for results in (Path(folder), Path(folder, "results")):
        if (results / "manifest.json").exists() or (results / RECORD).exists():
            return FinishedRun(results.resolve())
    raise FileNotFoundError(f"No run of the workflow has started in {folder}.")


def _contents(results: Path) -> tuple[dict[str, Any], list[Path], bool]:
    """A run's config, its files, and whether it finished. Two configs' files are never mixed."""
    manifest = results / "manifest.json"
    files = sorted([*results.glob("tables/*.csv"), *results.glob("fits/*.json")])
    started = StartedRun.read(results) if (results / RECORD).exists() else None
    if manifest.exists():
        config = json.loads(manifest.read_text("utf-8"))["config"]
        # Dates are asked only after a change of config, since copying a folder may lose them.
        if started is None or started.config == config:
            return config, files, True
        # A run with another config, such as one of `ensembles`, may have replaced none of these.
        read = [*files, *results.glob("data/*"), *results.glob("splits/*")]
        if all(file.stat().st_mtime_ns <= manifest.stat().st_mtime_ns for file in read):
            return config, files, True
    assert started is not None
    return started.config, sorted({*files} & {*started.done(results)}), False


def _one_of(choices: Collection[Any], given: Any, what: str) -> Any:
    if given not in choices:
        listed = ", ".join(map(str, choices))
        raise ValueError(f"This run has no {given!r} as a {what}. Choose from: {listed}.")
    return given
