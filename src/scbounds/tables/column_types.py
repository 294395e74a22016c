"""The names and types of a model's columns, as `fit` found them.

Certificates trust this file: new rows are read by this record, and never by their neighbours.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np

from scbounds.tables.cells import SpellingRule, quoted, tidy
from scbounds.tables.rules import ParsingRules, rules_of_fits
from scbounds.utils.arrays import Floats

NUMERIC, CATEGORICAL = "numeric", "categorical"
MAX_CATEGORIES = 1_000
# An array of numbers turns True into 1, which must not make it an unseen category.
SAME = {"true": "1", "false": "0", "1": "true", "0": "false"}


class NumberFormat(NamedTuple):
    """How a file wrote a column of numbers."""

    # None if no cell showed it.
    decimal: str | None = None
    unit: str = ""
    text_is_missing: bool = False


class Categories(NamedTuple):
    """The rule that gives a cell its category, and each category's spellings, commonest first."""

    rule: SpellingRule
    spellings: dict[str, list[str]]

    @classmethod
    def of(cls, rule: SpellingRule, counts: Mapping[str, int]) -> Self:
        spellings: dict[str, dict[str, None]] = {}
        for cell, _ in Counter(counts).most_common():
            spellings.setdefault(rule.category(cell), {})[tidy(cell)] = None
        return cls(rule, {name: list(spellings[name]) for name in list(spellings)[:MAX_CATEGORIES]})

    def shown(self, category: str) -> str:
        return self.spellings.get(category, [category])[0]

    def quoted(self, category: str) -> str:
        """A category as a rule names it. A rule cannot tell True from 1, or False from 0."""
        same = [name for name in (category, SAME.get(category)) if name in self.spellings]
        return " or ".join(repr(self.shown(name)) for name in filter(None, same or [category]))

    @property
    def merged(self) -> list[list[str]]:
        return [spellings for spellings in self.spellings.values() if len(spellings) > 1]


class Profile(NamedTuple):
    """For each column its least and largest value, median size, and share of missing cells."""

    rows: int
    low: Floats
    high: Floats
    typical: Floats
    gaps: Floats


@dataclass(frozen=True, eq=False)
class ColumnTypes:
    """How to read each column. Columns go by position, and are numeric unless they are listed."""

    width: int
    names: list[str] | None = None
    categorical: dict[int, Categories] = field(default_factory=dict)
    number_formats: dict[int, NumberFormat] = field(default_factory=dict)
    profile: Profile | None = None
    rules: ParsingRules = field(default_factory=rules_of_fits)
    # The columns that a stored model's flags named as categories. Its origin records them.
    declared: frozenset[int] = frozenset()

    @property
    def voters_type_columns(self) -> bool:
        """Whether a voter's own rows settle how it takes a column."""
        return self.rules.voters_type_columns

    @property
    def plain_values(self) -> bool:
        """Whether a cell means the same in a column of any type."""
        return self.rules.plain_values

    def only_of(self, read: Collection[int]) -> Self:
        """The same without any value of the other columns. What it takes to read them stays."""
        categorical = {
            c: each if c in read else Categories(each.rule, {})
            for c, each in self.categorical.items()
        }
        profile, kept = self.profile, np.isin(np.arange(self.width), list(read))
        if profile:
            profile = Profile(profile.rows, *(np.where(kept, each, 0.0) for each in profile[1:]))
        return replace(self, categorical=categorical, profile=profile)

    @property
    def kinds(self) -> list[str]:
        return [CATEGORICAL if c in self.categorical else NUMERIC for c in range(self.width)]

    def name(self, column: int) -> str:
        return self.names[column] if self.names else f"x{column}"

    def called(self, columns: Iterable[int], most: int = 5) -> str:
        """The subject of a sentence about these columns."""
        every = list(columns)
        more = f" and {len(every) - most:,} more" if len(every) > most else ""
        names = ", ".join(quoted(self.name(c)) for c in every[:most])
        return f"Columns {names}{more}" if len(every) > 1 else f"Column {names}"
