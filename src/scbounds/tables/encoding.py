"""A table of numbers and text, parsed once, and its encoding by constants from some of its rows."""

import math
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from scbounds.tables.cells import (
    FLAGS,
    FORMERLY_GUESSED,
    GUESSED,
    MAYBE_MISSING,
    NUMERAL,
    key,
    number,
)
from scbounds.tables.precision import as_written
from scbounds.tables.reading import CATEGORICAL, NUMERIC, SAME, Reading
from scbounds.utils.arrays import Flags, Floats, Indices

# For each column its kind, with centre, scale and fill, or with categories.
Constants = list[dict[str, Any]]
# The kind of a column that had no value on the rows at hand. Its one feature is always 0.
UNUSED = "unused"
# A voter tells apart this many categories of a column, so that an id cannot fill the memory.
MOST_CATEGORIES = 50


@dataclass(frozen=True, eq=False)
class Cells:
    """Numbers with NaN for gaps, and in the other columns positions among their `names`."""

    values: Floats
    names: dict[int, list[str]]
    reading: Reading

    @classmethod
    def of_numbers(cls, values: Floats) -> Self:
        return cls(values, {}, Reading(values.shape[1]))

    def __len__(self) -> int:
        return len(self.values)

    @property
    def shape(self) -> tuple[int, ...]:
        return self.values.shape

    def take(self, rows: Indices | slice) -> "Cells":
        return Cells(self.values[rows], self.names, self.reading)

    def spelled(self, c: int) -> list[str]:
        return [self.names[c][code] for code in self.values[:, c].astype(int).tolist()]

    def gaps(self) -> Flags:
        gaps = np.isnan(self.values)
        for c, names in self.names.items():
            gaps[:, c] = np.array([not name for name in names])[self.values[:, c].astype(int)]
        return gaps

    def check_finite(self) -> None:
        if np.isinf(self.values).any():
            raise ValueError("X contains infinity. Use a finite number, or NaN for a missing cell.")

    def with_numbers(self, columns: Collection[int]) -> "Cells":
        """These columns of categories as numbers, in which any word but true or false is a gap."""
        if not columns:
            return self
        values, names = self.values.copy(), dict(self.names)
        for c in columns:
            parsed = as_numbers(names.pop(c), self.reading.plain_values)
            values[:, c] = parsed[self.values[:, c].astype(int)]
        return Cells(values, names, self.reading)

    def without_words(self) -> list[int]:
        """The columns of categories that these rows alone would not have shown to be such.

        Their type came from other rows, which a voter may not read. So it takes them as numbers.
        """
        if not self.reading.voters_type_columns:
            return []
        found = []
        for c in self.names:
            present, rule = self.present(c), self.reading.categorical[c].rule
            if rule == GUESSED:
                present = [name for name in present if not _is_number(name)]
            if not present or (rule == FORMERLY_GUESSED and all(map(number, present))):
                found.append(c)
        return found

    def present(self, c: int) -> list[str]:
        """The categories that these rows have in a column, but for those that may be gaps."""
        own = (self.names[c][int(code)] for code in np.unique(self.values[:, c]))
        return [name for name in own if name and key(name) not in MAYBE_MISSING]

    def constants(self, most_categories: int | None = None) -> Constants:
        """From these rows alone, which also decide each column's kind and its categories."""
        self.check_finite()
        own = self.with_numbers(self.without_words())
        ranked, present = np.sort(own.values, axis=0), (~np.isnan(own.values)).sum(axis=0)
        constants = []
        for c in range(ranked.shape[1]):
            if c in own.names:
                constants.append(_categories(own.spelled(c), most_categories))
            elif not present[c] and self.reading.voters_type_columns:
                constants.append({"kind": UNUSED})
            else:
                constants.append(_scaling(ranked[: present[c], c]))
        return constants

    def encode(self, constants: Constants) -> Floats:
        """Each row on its own."""
        starts = np.cumsum([0, *(len(c.get("categories", "1")) for c in constants)])
        rows = np.zeros((len(self), starts[-1]))
        numeric = [c for c, column in enumerate(constants) if column["kind"] == NUMERIC]
        centre, scale, fill = (
            np.array([constants[c][name] for c in numeric]) for name in ("centre", "scale", "fill")
        )
        values = self.with_numbers(self.names.keys() & numeric).values[:, numeric]
        rows[:, starts[numeric]] = (np.where(np.isnan(values), fill, values) - centre) / scale
        for c, names in self.names.items():
            if constants[c]["kind"] != CATEGORICAL:
                continue
            known = {name: at for at, name in enumerate(constants[c]["categories"])}
            known = {SAME[name]: at for name, at in known.items() if name in SAME} | known
            codes = np.array([known.get(name, -1) for name in names])[self.values[:, c].astype(int)]
            rows[codes >= 0, starts[c] + codes[codes >= 0]] = 1
        return rows


def feature_count(constants: Constants) -> int:
    return sum(len(column.get("categories", "1")) for column in constants)


def as_numbers(names: list[str], plain_values: bool = True) -> Floats:
    """Categories as the cells of a numeric column, in which a word is a gap."""
    if not plain_values:
        return np.array(list(map(_as_number, names)))
    return as_written(np.array([float(n) if _is_numeral(n) else _as_number(n) for n in names]))


def _is_numeral(name: str) -> bool:
    return bool(NUMERAL.fullmatch(name)) and math.isfinite(float(name))


def _is_number(name: str) -> bool:
    """An array turns True into 1 if any other row holds a number, so True is a number."""
    return name in FLAGS or _is_numeral(name) or number(name) is not None


def _as_number(name: str) -> float:
    """True is 1 in a numeric column. A gap here would let other rows change what a voter sees."""
    found = number(name) or number(SAME.get(name, ""))
    return found.value(".") if found else np.nan


def _categories(spelled: list[str], most: int | None) -> dict[str, Any]:
    common = Counter(sorted(spelled)).most_common(most)
    return {"kind": CATEGORICAL, "categories": sorted(name for name, _ in common)}


def _scaling(ranked: Floats) -> dict[str, Any]:
    seen = ranked if len(ranked) else np.zeros(1)
    # Exact sums give the same constants on every machine, which `verify` relies on.
    centre = math.fsum(seen.tolist()) / len(seen)
    with np.errstate(over="ignore"):
        spread = math.sqrt(math.fsum(((seen - centre) ** 2).tolist()) / len(seen))
    if seen[0] == seen[-1] or spread < 1e-50:
        spread = max(abs(centre), 1.0)
    median = float(seen[(len(seen) - 1) // 2] + seen[len(seen) // 2]) / 2
    return {"kind": NUMERIC, "centre": centre, "scale": spread, "fill": median}
