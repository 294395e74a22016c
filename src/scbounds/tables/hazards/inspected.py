"""A table as the hazards look at it, and what they find in it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from scbounds.tables.cells import exact_number
from scbounds.tables.table import Table
from scbounds.utils.arrays import Floats, Indices


class Sign(NamedTuple):
    """What a hazard found, as a sentence, and in which column."""

    finding: str
    column: str = ""


@dataclass(frozen=True, eq=False)
class Inspected:
    # Each row's class and subject, as numbers from 0.
    y: Indices
    groups: Indices | None
    # The columns that the model gets, if there is a model, and any others by their names.
    features: Table | None
    others: Mapping[str, Sequence[str]] = field(default_factory=dict)
    # Those of the others that are ids whatever they hold, such as row names.
    row_names: Sequence[str] = ()

    @cached_property
    def rows(self) -> Indices:
        """The rows that are taken for independent, shuffled: one of each known subject."""
        if self.groups is None:
            rows = np.arange(len(self.y))
        else:
            rows = np.unique(self.groups, return_index=True)[1]
        return np.random.default_rng(0).permutation(rows)

    @cached_property
    def unlike(self) -> float:
        """The chance that two of those rows have different labels."""
        shares = np.bincount(self.y[self.rows]) / len(self.rows)
        return float(1 - np.sum(shares**2))

    @property
    def feature_names(self) -> list[str]:
        """The names of the model's columns. Those of a bare array have none."""
        return [] if self.features is None else self.features.column_types.names or []

    def feature_as_text(self, c: int) -> list[str]:
        assert self.features is not None
        if c in self.features.names:
            return self.features.spelled(c)
        values = self.features.values[:, c].tolist()
        return [exact_number(value) if value == value else "" for value in values]


def distinct_values(values: Floats) -> Indices:
    """How many different numbers each column holds."""
    ranked = np.sort(values, axis=0)
    return (ranked[1:] > ranked[:-1]).sum(axis=0) + 1
