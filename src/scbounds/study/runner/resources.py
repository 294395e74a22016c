"""The memory and run time that a job asks a cluster for. A local run ignores both."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from scbounds.study.datasets.catalogue import CATALOGUE
from scbounds.study.runner.jobs import Plan

# A guess for a user's table, which is not read before the jobs start.
BYTES_PER_ROW, ROWS_OF_A_DOWNLOAD = 40, 4000
# Beyond this many training rows, a learner works in blocks or refuses.
ROWS_IN_MEMORY = 8000
MOST_MINUTES = 480


@dataclass(frozen=True)
class Cost:
    """A fixed part, and a part for each million pairs of training rows.

    The methods are Snakemake's resource functions. A job is sized for the data set in its
    wildcards, or else for the whole run, and each retry doubles the request.
    """

    plan: Plan
    megabytes: int
    minutes: int
    megabytes_per_million_pairs: float = 0
    minutes_per_million_pairs: float = 0

    def mem_mb(self, wildcards: Any, attempt: int) -> int:
        rows = min(max(map(self._training_rows, self._datasets(wildcards))), ROWS_IN_MEMORY)
        needed = self.megabytes + self.megabytes_per_million_pairs * rows**2 / 1e6
        return math.ceil(needed) * 2 ** (attempt - 1)

    def runtime(self, wildcards: Any, attempt: int) -> int:
        pairs = sum(
            self.plan.splits(name) * self._training_rows(name) ** 2
            for name in self._datasets(wildcards)
        )
        needed = self.minutes + self.minutes_per_million_pairs * pairs / 1e6
        return min(math.ceil(needed), MOST_MINUTES) * 2 ** (attempt - 1)

    def _datasets(self, wildcards: Any) -> list[str]:
        dataset = wildcards.get("dataset")
        return [dataset] if dataset else self.plan.datasets

    def _training_rows(self, dataset: str) -> int:
        if dataset in CATALOGUE:
            rows = CATALOGUE[dataset].rows
        elif dataset in self.plan.fetched():
            rows = ROWS_OF_A_DOWNLOAD
        else:
            rows = Path(self.plan.own_file(dataset)).stat().st_size // BYTES_PER_ROW
        return int(min(rows, self.plan.max_rows(dataset) or rows) * self.plan.train_share(dataset))


def costs(plan: Plan) -> tuple[Cost, Cost, Cost]:
    """Tables and figures, jobs that fit on one set, and studies of a whole run."""
    return Cost(plan, 1000, 10), Cost(plan, 1000, 20, 100, 5), Cost(plan, 2000, 60, 100, 1)
