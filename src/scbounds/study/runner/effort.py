"""Rough processor seconds for the long jobs. They decide a job's cores and turn, and no result."""

from collections.abc import Sequence
from typing import NamedTuple

from scbounds.study.datasets.catalogue import CATALOGUE
from scbounds.study.runner.jobs import Jobs

# A job asks for a core for each this many seconds. Each process spends about 2 on its imports.
SECONDS_PER_CORE = 15
# A user's table has not been read yet when the jobs are planned.
ASSUMED_ROWS = 2000


class Effort(NamedTuple):
    seconds: float
    longest_part: float = 0

    @property
    def cores(self) -> int:
        """A job keeps its cores until its longest part ends, so any more would stand idle."""
        return max(1, round(self.seconds / max(SECONDS_PER_CORE, self.longest_part)))


def training(jobs: Jobs, dataset: str) -> Effort:
    return _fitting(jobs, dataset, jobs.learners(dataset), [_training_rows(jobs, dataset)])


def training_sizes(jobs: Jobs, dataset: str) -> Effort:
    sizes = [size for size in jobs.sample_sizes(dataset) if size < _training_rows(jobs, dataset)]
    return _fitting(jobs, dataset, jobs.compared_learners(dataset), sizes)


def simulating(jobs: Jobs) -> Effort:
    return Effort(0.6 * jobs.config["coverage_samples"], 0.02 * jobs.config["coverage_samples"])


def _training_rows(jobs: Jobs, dataset: str) -> float:
    rows = CATALOGUE[dataset].rows if dataset in CATALOGUE else ASSUMED_ROWS
    return jobs.train_share(dataset) * min(rows, jobs.max_rows(dataset) or rows)


def _fitting(jobs: Jobs, dataset: str, learners: list[str], sizes: Sequence[float]) -> Effort:
    # Most learners look at all pairs of rows, up to the number that their memory allows.
    one_fit = [0.025 + rows / 10_000 + min(rows, 5000) ** 2 / 4e6 for rows in sizes]
    seconds = jobs.splits(dataset) * len(learners) * sum(one_fit)
    # The slowest learner takes about eight times as long as the mean one.
    return Effort(seconds, 8 * max(one_fit, default=0))
