"""Rough processor seconds for the long jobs. They decide a job's cores and turn, and no result."""

from collections.abc import Iterable

from scbounds.study.datasets.catalogue import CATALOGUE
from scbounds.study.runner.jobs import Jobs

# Each core of a job gets at least this much work. Wider jobs pack badly, and repeat imports.
LEAST_SECONDS = 40
# The slowest learner takes about this many times as long as the mean one.
SLOWEST = 9
# A user's table has not been read yet when the jobs are planned.
ASSUMED_ROWS = 2000


def cores_for(jobs: Jobs, seconds: float) -> int:
    """No run ends before its longest fit, so no job needs more cores than it takes to keep up."""
    largest = max((_training_rows(jobs, name) for name in jobs.datasets), default=0)
    return max(1, round(seconds / max(LEAST_SECONDS, SLOWEST * _one_fit(largest))))


def cores_at_the_end(jobs: Jobs) -> int:
    """For the studies and the drawing, which follow the training and find the cores free."""
    return max(4, round(sum(training(jobs, name) for name in jobs.datasets) / 200))


def training(jobs: Jobs, dataset: str) -> float:
    return _fitting(jobs, dataset, jobs.learners(dataset), [_training_rows(jobs, dataset)])


def training_sizes(jobs: Jobs, dataset: str) -> float:
    sizes = [size for size in jobs.sample_sizes(dataset) if size < _training_rows(jobs, dataset)]
    return _fitting(jobs, dataset, jobs.compared_learners(dataset), sizes)


def simulating(jobs: Jobs) -> float:
    return 0.6 * jobs.config["coverage_samples"]


def _training_rows(jobs: Jobs, dataset: str) -> float:
    rows = CATALOGUE[dataset].rows if dataset in CATALOGUE else ASSUMED_ROWS
    return jobs.train_share(dataset) * min(rows, jobs.max_rows(dataset) or rows)


def _fitting(jobs: Jobs, dataset: str, learners: list[str], sizes: Iterable[float]) -> float:
    return jobs.splits(dataset) * len(learners) * sum(map(_one_fit, sizes))


def _one_fit(rows: float) -> float:
    """The mean over learners. Those that look at all pairs of rows refuse a large table."""
    return 0.01 + rows / 2400 + (rows**2 / 6e6 if rows < 5000 else 0)
