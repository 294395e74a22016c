"""The one typed table, and its encoding as numbers by constants from some of its rows.

Certificates trust this file: a voter's constants, and whether it takes a column as numbers, come
from its own rows alone.
"""

import math
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from scbounds.tables.cells import MAYBE_MISSING, is_numeral, key, number
from scbounds.tables.column_types import CATEGORICAL, NUMERIC, SAME, ColumnTypes
from scbounds.tables.precision import as_written
from scbounds.utils.arrays import Flags, Floats, Indices

# For each column its kind, with centre, scale and fill, or with categories.
Constants = list[dict[str, Any]]
# The kind of a column that had no value on the rows at hand. Its one feature is always 0.
UNUSED = "unused"
# A voter tells apart this many categories of a column, so that an id cannot fill the memory.
MOST_CATEGORIES = 50


@dataclass(frozen=True, eq=False)
class Table:
    """Rows of numbers and categories.

    A numeric column holds its numbers, with NaN for a gap. A categorical column `c` holds positions
    in `names[c]`, in which "" is a gap.
    """

    values: Floats
    names: dict[int, list[str]]
    column_types: ColumnTypes

    @classmethod
    def of_numbers(cls, values: Floats) -> Self:
        return cls(values, {}, ColumnTypes(values.shape[1]))

    def __len__(self) -> int:
        return len(self.values)

    @property
    def shape(self) -> tuple[int, ...]:
        return self.values.shape

    def take(self, rows: Indices | slice) -> "Table":
        return Table(self.values[rows], self.names, self.column_types)

    def spelled(self, c: int) -> list[str]:
        """Each row's category in a column."""
        return [self.names[c][code] for code in self.values[:, c].astype(int).tolist()]

    def gaps(self) -> Flags:
        gaps = np.isnan(self.values)
        for c, names in self.names.items():
            gaps[:, c] = np.array([not name for name in names])[self.values[:, c].astype(int)]
        return gaps

    def check_finite(self) -> None:
        if np.isinf(self.values).any():
            raise ValueError("X contains infinity. Use a finite number, or NaN for a missing cell.")

    def with_numbers(self, columns: Collection[int]) -> "Table":
        """These columns of categories as numbers, in which any word but true or false is a gap."""
        if not columns:
            return self
        values, names = self.values.copy(), dict(self.names)
        for c in columns:
            parsed = as_numbers(names.pop(c), self.column_types.plain_values)
            values[:, c] = parsed[self.values[:, c].astype(int)]
        return Table(values, names, self.column_types)

    def without_words(self) -> list[int]:
        """The columns of categories that these rows alone would not have shown to be such.

        Their type came from other rows, which a voter may not read. So it takes them as numbers.
        """
        if not self.column_types.voters_type_columns:
            return []
        categorical = self.column_types.categorical
        return [c for c in self.names if all(map(categorical[c].rule.is_number, self.present(c)))]

    def present(self, c: int) -> list[str]:
        """The categories that these rows have in a column, but for those that may be gaps."""
        own = (self.names[c][int(code)] for code in np.unique(self.values[:, c]))
        return [name for name in own if name and key(name) not in MAYBE_MISSING]

    def constants(self, most_categories: int | None = None) -> Constants:
        """Each column's kind, with its scaling or its categories, from these rows alone."""
        self.check_finite()
        own = self.with_numbers(self.without_words())
        constants, empty = _scalings(own.values), np.isnan(own.values).all(axis=0)
        if self.column_types.voters_type_columns:
            for c in np.flatnonzero(empty).tolist():
                constants[c] = {"kind": UNUSED}
        for c in own.names:
            constants[c] = _categories(own.spelled(c), most_categories)
        return constants

    def encode(self, constants: Constants) -> Floats:
        """Scale numbers, fill gaps and expand categories. Each row is encoded on its own."""
        starts = np.cumsum([0, *map(_features_of, constants)])
        numeric = [c for c, column in enumerate(constants) if column["kind"] == NUMERIC]
        centre, scale, fill = (
            np.array([constants[c][name] for c in numeric]) for name in ("centre", "scale", "fill")
        )
        values = self.with_numbers(self.names.keys() & numeric).values
        scaled = values.take(numeric, axis=1).astype(float, copy=False)
        np.copyto(scaled, fill, where=np.isnan(scaled))
        scaled -= centre
        scaled /= scale
        if len(numeric) == len(constants):
            return scaled
        rows = np.zeros((len(self), starts[-1]))
        rows[:, starts[numeric]] = scaled
        for c, names in self.names.items():
            if constants[c]["kind"] != CATEGORICAL:
                continue
            known = {name: at for at, name in enumerate(constants[c]["categories"])}
            known = {SAME[name]: at for name, at in known.items() if name in SAME} | known
            codes = np.array([known.get(name, -1) for name in names])[self.values[:, c].astype(int)]
            rows[codes >= 0, starts[c] + codes[codes >= 0]] = 1
        return rows


def feature_count(constants: Constants) -> int:
    """How many features the encoded rows have."""
    return sum(map(_features_of, constants))


def _features_of(column: dict[str, Any]) -> int:
    return len(column["categories"]) if "categories" in column else 1


def as_numbers(names: list[str], plain_values: bool = True) -> Floats:
    """Categories as the cells of a numeric column, in which a word is a gap."""
    if not plain_values:
        return np.array(list(map(_as_number, names)))
    return as_written(np.array([float(n) if is_numeral(n) else _as_number(n) for n in names]))


def _as_number(name: str) -> float:
    """A category's number, or NaN. True is 1, as it is where other rows hold numbers."""
    found = number(name) or number(SAME.get(name, ""))
    return found.value(".") if found else np.nan


def _categories(spelled: list[str], most: int | None) -> dict[str, Any]:
    common = Counter(sorted(spelled)).most_common(most)
    return {"kind": CATEGORICAL, "categories": sorted(name for name, _ in common)}


def _scalings(values: Floats) -> Constants:
    """Each column's constants as numbers. One that has none counts as a single 0."""
    ranked = np.sort(values.T if len(values) else np.zeros((values.shape[1], 1)), axis=1)
    gaps = np.isnan(ranked)
    seen, counts = np.where(gaps, 0.0, ranked), np.maximum((~gaps).sum(axis=1), 1)

    def means(terms: Floats) -> Floats:
        # Exact sums give the same constants on every machine, which `verify` relies on.
        return np.array([math.fsum(column.tolist()) for column in terms]) / counts

    def ranking(positions: Indices) -> Floats:
        return seen[np.arange(len(seen)), positions]

    centres = means(seen)
    with np.errstate(over="ignore"):
        spreads = np.sqrt(means(np.where(gaps, 0.0, (seen - centres[:, None]) ** 2)))
    is_flat = (seen[:, 0] == ranking(counts - 1)) | (spreads < 1e-50)
    scales = np.where(is_flat, np.maximum(np.abs(centres), 1.0), spreads)
    medians = (ranking((counts - 1) // 2) + ranking(counts // 2)) / 2
    return [
        {"kind": NUMERIC, "centre": centre, "scale": scale, "fill": median}
        for centre, scale, median in zip(
            centres.tolist(), scales.tolist(), medians.tolist(), strict=True
        )
    ]
