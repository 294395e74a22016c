"""One fit to be done: all that its outcome depends on, apart from the code."""

from dataclasses import dataclass

from scbounds.study.config.additions import Learner
from scbounds.study.datasets.prepared import PreparedData
from scbounds.study.datasets.splits import Split


@dataclass(frozen=True, eq=False)
class Task:
    learner: Learner
    table: PreparedData
    split: Split
    members: int
    seed: int
    # The number of pilot rows for a scaler. With 0, nothing is scaled.
    pilot_size: int

    @property
    def scaling_rows(self) -> int:
        return 0 if self.learner.own_scaling else self.pilot_size
