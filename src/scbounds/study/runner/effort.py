"""Rough processor seconds for the long jobs. They decide a job's cores and turn, and no result."""

from collections.abc import Sequence

from scbounds.study.datasets.catalogue import CATALOGUE
from scbounds.study.runner.jobs import Jobs

# A job asks for a core for each this many seconds. Each process spends about 2 on its imports.
SECONDS_PER_CORE = 15
# A user's table has not been read yet when the jobs are planned.
ASSUMED_ROWS = 2000


def cores_for(seconds: float) -> int:
    return max(1, round(seconds / SECONDS_PER_CORE))


def training(jobs: Jobs, dataset: str) -> float:
    return _fitting(jobs, dataset, jobs.learners(dataset), [_training_rows(jobs, dataset)])


def training_sizes(jobs: Jobs, dataset: str) -> float:
    sizes = [size for size in jobs.sample_sizes(dataset) if size < _training_rows(jobs, dataset)]
    return _fitting(jobs, dataset, jobs.compared_learners(dataset), sizes)


def simulating(jobs: Jobs) -> float:
    return 0.4 * jobs.config["coverage_samples"]


def _training_rows(jobs: Jobs, dataset: str) -> float:
    rows = CATALOGUE[dataset].rows if dataset in CATALOGUE else ASSUMED_ROWS
    return jobs.train_share(dataset) * min(rows, jobs.max_rows(dataset) or rows)


def _fitting(jobs: Jobs, dataset: str, learners: list[str], sizes: Sequence[float]) -> float:
    # Most learners look at all pairs of rows, up to the number that their memory allows.
    one_fit = (0.025 + rows / 10_000 + min(rows, 5000) ** 2 / 4e6 for rows in sizes)
    return jobs.splits(dataset) * len(learners) * sum(one_fit)
