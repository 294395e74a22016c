"""The rules by which tables are parsed, where they have changed between releases.

A model reads every table by the rules of its own fit. The defaults are today's. Earlier rules, and
all code that only they need, are in `scbounds.model_file.migrations`.

Certificates trust this file: a new model gets today's rules.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from scbounds.tables.cells import GUESSED, SpellingRule, category

if TYPE_CHECKING:
    import pandas as pd

    from scbounds.tables.digest import Digest
    from scbounds.tables.files.columns import RawColumns
    from scbounds.tables.files.numbers import NumberColumn
    from scbounds.tables.files.parsed_file import Layout
    from scbounds.tables.inputs import Reader
    from scbounds.utils.arrays import Indices


@dataclass(frozen=True, kw_only=True)
class ParsingRules:
    """The points on which the rules of releases differ."""

    # It tells one set of rules from another in a model's fingerprint.
    name: str = "current"
    # Whether a voter's own rows settle how it takes a column.
    voters_type_columns: bool = True
    # Whether a cell means the same in a column of any type.
    plain_values: bool = True
    # Whether a file's hidden columns, nameless columns and dates are left out by default.
    leaves_out_columns: bool = True
    # The class that a label stands for, or "" for a gap.
    class_of: Callable[[str], str] = category

    # Each of these is None today. Earlier rules put a function of their own in place of one here.
    # In place of `files.labels.none_is_a_class`.
    none_is_a_class: Callable[[set[str]], bool] | None = None
    # In place of `files.parsed_file.read_columns`.
    read_columns: "Callable[[bytes, Layout, set[str], list[str]], RawColumns] | None" = None
    # In place of `files.numbers.NumberColumn`.
    number_column: "type[NumberColumn] | None" = None
    # In place of `cells.GUESSED`, for a data frame's column of text.
    choose_spelling: "Callable[[pd.Series], SpellingRule] | None" = None
    # In place of `digest.digest_of`. It also gets the function of `inputs` that read the rows.
    digest_of: "Callable[[Any, Indices, Reader], Digest] | None" = None

    def spelling_of(self, column: "pd.Series") -> SpellingRule:
        """The rule that gives each cell of a data frame's column of text its category."""
        return self.choose_spelling(column) if self.choose_spelling else GUESSED


TODAY = ParsingRules()
_RULES_OF_FITS = ContextVar("rules of fits", default=TODAY)


def rules_of_fits() -> ParsingRules:
    """The rules that a model gets if it is fitted now."""
    return _RULES_OF_FITS.get()


@contextmanager
def fitting_inside(rules: ParsingRules) -> Iterator[None]:
    """Pass a model's rules on to any steps of this package in the user's pipeline that it fits."""
    # Such steps have always been rebuilt with voters that type their own columns.
    token = _RULES_OF_FITS.set(replace(rules, voters_type_columns=True))
    try:
        yield
    finally:
        _RULES_OF_FITS.reset(token)
