"""How a model's table was read. New rows are read by this record, and never by their neighbours."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np

from scbounds.tables.cells import SPELLING_RULES, quoted, tidy
from scbounds.utils.arrays import Floats

NUMERIC, CATEGORICAL = "numeric", "categorical"
MAX_CATEGORIES = 1_000
# The version of the rules by which tables are read today. A model keeps that of its own fit.
READING_VERSION = 4
# An array of numbers turns True into 1, which must not make it an unseen category.
SAME = {"true": "1", "false": "0", "1": "true", "0": "false"}


_VERSION_OF_FITS = ContextVar("version of fits", default=READING_VERSION)


@contextmanager
def as_in_version_3() -> Iterator[None]:
    """For a stored model around a user's pipeline, which may have steps of this package."""
    token = _VERSION_OF_FITS.set(3)
    try:
        yield
    finally:
        _VERSION_OF_FITS.reset(token)


class Notation(NamedTuple):
    """How a file wrote a column of numbers."""

    # None if no cell showed it.
    decimal: str | None = None
    unit: str = ""
    text_is_missing: bool = False


class Categories(NamedTuple):
    """The rule that gives a cell its category, and each category's spellings, commonest first."""

    rule: str
    spellings: dict[str, list[str]]

    @classmethod
    def of(cls, rule: str, counts: Mapping[str, int]) -> Self:
        spellings: dict[str, dict[str, None]] = {}
        for cell, _ in Counter(counts).most_common():
            spellings.setdefault(SPELLING_RULES[rule](cell), {})[tidy(cell)] = None
        return cls(rule, {name: list(spellings[name]) for name in list(spellings)[:MAX_CATEGORIES]})

    def shown(self, category: str) -> str:
        return self.spellings.get(category, [category])[0]

    def quoted(self, category: str) -> str:
        """For a rule, which cannot tell True from 1, or False from 0."""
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
class Reading:
    """Columns go by position, and are numeric unless they are listed as categorical."""

    width: int
    names: list[str] | None = None
    categorical: dict[int, Categories] = field(default_factory=dict)
    notations: dict[int, Notation] = field(default_factory=dict)
    profile: Profile | None = None
    # Version 1 recorded the kinds alone, and has rules of its own for reading a file.
    version: int = field(default_factory=_VERSION_OF_FITS.get)
    # The columns that a stored model's flags named as categories. Its origin records them.
    declared: frozenset[int] = frozenset()

    @property
    def voters_type_columns(self) -> bool:
        """Whether a voter's own rows settle how it takes a column. Up to version 2, all did."""
        return self.version >= 3

    @property
    def plain_values(self) -> bool:
        """Whether a cell means the same in a column of any type. Up to version 3, it did not."""
        return self.version >= 4

    def only_of(self, read: Collection[int]) -> Self:
        """Without the values of other columns. Their names and notations stay, to read a table."""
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
