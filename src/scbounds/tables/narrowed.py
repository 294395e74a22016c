"""New rows that lack some of a model's columns, none of which the model reads.

Certificates trust this file: such rows get the labels that the certified model gives them.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from scbounds.tables.column_types import ColumnTypes, Profile
from scbounds.tables.table import Table


@dataclass(frozen=True, eq=False)
class Narrowed:
    whole: ColumnTypes
    # The positions of the columns that the rows have.
    kept: list[int]

    @cached_property
    def column_types(self) -> ColumnTypes:
        """How those columns are read."""
        whole, profile = self.whole, self.whole.profile
        return replace(
            whole,
            width=len(self.kept),
            names=list(map(whole.name, self.kept)),
            categorical=self._renumbered(whole.categorical),
            number_formats=self._renumbered(whole.number_formats),
            profile=profile and Profile(profile.rows, *(each[self.kept] for each in profile[1:])),
        )

    def widened(self, table: Table) -> Table:
        """The rows with all of the model's columns, and with gaps in those that they lack."""
        values = np.full((len(table), self.whole.width), np.nan)
        values[:, list(self.whole.categorical)] = 0
        values[:, self.kept] = table.values
        names = {c: [""] for c in self.whole.categorical}
        return Table(values, names | {self.kept[c]: n for c, n in table.names.items()}, self.whole)

    def _renumbered(self, by_column: dict[int, Any]) -> dict[int, Any]:
        return {new: by_column[old] for new, old in enumerate(self.kept) if old in by_column}
