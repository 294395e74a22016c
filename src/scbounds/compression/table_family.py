"""What the families of this package's own models share: any table, and draws that never change."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

from scbounds.compression.family import Family
from scbounds.tables.encoding import Cells
from scbounds.utils.arrays import Indices
from scbounds.utils.randomness import lasting_key, lasting_shuffle
from scbounds.utils.records import Record


@dataclass(frozen=True, eq=False)
class TableFamily(Family):
    """`verify` holds model files to a family, so each change needs a new edition."""

    edition: ClassVar[int]
    kinds: list[str]
    # What an error on each class costs.
    costs: tuple[float, ...]

    def shuffled(self, number: int) -> Indices:
        return lasting_shuffle(self.seed, f"subset {number}", self.m)

    def key(self, number: int) -> int:
        """The seed of one voter's model."""
        return lasting_key(self.seed, f"voter {number}")

    def take(self, X: Cells, rows: Indices) -> Cells:
        return X.take(rows)

    def cut_margin(self, score: float) -> float:
        return 1e-6

    def identity(self, record: Callable[[], Record]) -> Any:
        return [self.seed, self.costs]

    def constants(self) -> Record:
        return {"edition": self.edition, "rows": self.m, "kinds": self.kinds}
