"""Which voter errs on which row. The tables can be large, so they are made on first use."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Table = NDArray[np.bool_]
# The attributes under which evidence keeps the tables that were read.
TABLES = ("wrong", "outside")


class RowTables:
    """The tables `wrong` and `outside` of some voters, which all their weightings share.

    `make` returns both, and is called at most once. Each table is then kept at a bit an entry.
    """

    def __init__(self, make: Callable[[], tuple[Table, Table]]) -> None:
        self.make: Callable[[], tuple[Table, Table]] | None = make
        self._bits: NDArray[np.uint8] | None = None

    def bits(self) -> NDArray[np.uint8]:
        if self._bits is None:
            if self.make is None:
                raise ValueError(
                    "This evidence was pickled before its tables by row were made. Read its "
                    "`wrong` first, or call evidence_of again."
                )
            wrong, outside = self.make()
            self._bits = np.stack([np.packbits(t, axis=1) for t in (wrong & outside, outside)])
        return self._bits

    def __deepcopy__(self, memo: Any) -> Self:
        # Readers get copies, so a copy of evidence can share these and need not make them again.
        return self

    def __getstate__(self) -> dict[str, Any]:
        # `make` holds the model and its training rows.
        return vars(self) | {"make": None}


@dataclass(frozen=True, eq=False)
class ByRow:
    """The lines of those tables that belong to the voters of one piece of evidence."""

    tables: RowTables
    voters: NDArray[np.int64]
    # Whether each voter's errors have been moved into its compression set.
    lossy: bool = False

    def among(self, used: Table) -> Self:
        return replace(self, voters=self.voters[used])

    def wrong(self, m: int, errors: NDArray[Any]) -> Table:
        wrong, _ = self.tables.bits()[:, self.voters]
        return _unpacked(np.zeros_like(wrong) if self.lossy else wrong, m, errors)

    def outside(self, m: int, sizes: NDArray[Any]) -> Table:
        wrong, outside = self.tables.bits()[:, self.voters]
        return _unpacked(outside & ~wrong if self.lossy else outside, m, m - sizes)


def _unpacked(bits: NDArray[np.uint8], m: int, counts: NDArray[Any]) -> Table:
    table = np.unpackbits(bits, axis=1, count=m).view(bool)
    if not np.array_equal(table.sum(axis=1), counts):
        raise ValueError(
            "The errors by row do not add up to the counts of this evidence, so the training rows "
            "or the model have been changed since it was made."
        )
    return table
