"""The rules by which the models of each format version read tables."""

import hashlib
from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from scbounds.model_file.migrations.table_files import ColumnReader
from scbounds.tables.cells import (
    EXACT,
    GUESSED,
    USUAL,
    Number,
    SpellingRule,
    category,
    folded_category,
    number,
    quoted,
)
from scbounds.tables.column_types import NumberFormat
from scbounds.tables.digest import Digest, digest_of, unordered_digest
from scbounds.tables.files.numbers import NumberColumn
from scbounds.tables.frames import is_number_type
from scbounds.tables.inputs import Reader, read_numbers
from scbounds.tables.rules import TODAY, ParsingRules
from scbounds.utils.arrays import Indices
from scbounds.utils.errors import DataError


def _is_written_as_a_number(name: str) -> bool:
    return number(name) is not None


# Version 3 had this rule for a column that no user declared.
FORMERLY_GUESSED = SpellingRule("guessed", category, _is_written_as_a_number)
# Version 1 had this rule for every column.
FOLDED = SpellingRule("folded", folded_category)
# Every rule that a model file may name.
SPELLING_RULES = {rule.name: rule for rule in (USUAL, GUESSED, FORMERLY_GUESSED, EXACT, FOLDED)}


def declared_rule(categories: Collection[str]) -> SpellingRule:
    """The rule that keeps declared categories apart, even if the usual one would merge them."""
    return EXACT if len(set(map(category, categories))) < len(set(categories)) else USUAL


def _spelling_by_dtype(column: pd.Series) -> SpellingRule:
    """The rule for a data frame's column, whose dtype counted as a declaration."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return declared_rule(list(map(str, column.dtype.categories)))
    mixed = column.dtype == object and any(map(is_number_type, set(map(type, column.dropna()))))
    return FORMERLY_GUESSED if mixed else USUAL


def _digest_of(rows: Any, y: Indices, read: Reader) -> Digest:
    """The digest of rows. Those of a learner that takes only numbers had one of their own."""
    if read is not read_numbers:
        return digest_of(rows, y)
    signs = np.where(y < 0, 0, 2 * y - 1).astype(np.int8)
    X = rows + 0.0  # This turns −0.0 into 0.0, the same number in other bits.
    content = repr(X.shape).encode() + X.tobytes() + signs.tobytes()
    return Digest(hashlib.sha256(content).hexdigest(), unordered_digest(X, y))


def _none_is_the_second_class(others: set[str]) -> bool:
    """Whether None or - is a class, which it was only if there were not two others."""
    return len(others) < 2


class _NumbersOfVersion3(NumberColumn):
    """A column in which other cells settle the decimal mark, and times are not numbers."""

    def number_in(self, cell: str) -> Number | None:
        return super().number_in(cell) if self.dates else number(cell)

    def guess_decimal(self, marks_elsewhere: set[str]) -> str | None:
        return self.file.decimal or self.shown_decimal(marks_elsewhere)

    def recorded_decimal(
        self, number_format: NumberFormat, marks_elsewhere: set[str]
    ) -> str | None:
        mark = super().recorded_decimal(number_format, marks_elsewhere)
        is_guessed = self.unclear and not (self.file.decimal or number_format.decimal)
        if is_guessed and (mark != "." or any("," in cell for cell in self.unclear)):
            raise self.ambiguity()
        return mark

    def unlike_training(self, error: DataError) -> None:
        self.file.notes.append(str(error))


class _NumbersOfVersion1(_NumbersOfVersion3):
    """A column whose decimal mark was not recorded, so that the file at hand decides."""

    def has_large_whole_numbers(self) -> bool:
        return False

    def recorded_decimal(
        self, number_format: NumberFormat, marks_elsewhere: set[str]
    ) -> str | None:
        mark = self.guess_decimal(marks_elsewhere)
        if self.unclear and not (self.file.decimal or self.marks):
            self.file.notes.append(
                f"This model file is too old to say how column {quoted(self.name)} was written, "
                f"and {quoted(self.unclear[0])} has two readings. If the decimal mark is not "
                f"{mark!r}, pass --decimal."
            )
        return mark


_VERSION_3 = ParsingRules(
    name="version 3",
    plain_values=False,
    leaves_out_columns=False,
    read_columns=ColumnReader(3),
    number_column=_NumbersOfVersion3,
    choose_spelling=_spelling_by_dtype,
    digest_of=_digest_of,
)
_VERSION_2 = replace(
    _VERSION_3, name="version 2", voters_type_columns=False, read_columns=ColumnReader(2)
)
_VERSION_1 = replace(
    _VERSION_2,
    name="version 1",
    class_of=folded_category,
    none_is_a_class=_none_is_the_second_class,
    read_columns=ColumnReader(1),
    number_column=_NumbersOfVersion1,
)
RULES = {1: _VERSION_1, 2: _VERSION_2, 3: _VERSION_3, 4: TODAY}


def version_of(rules: ParsingRules) -> int:
    """The format version whose rules these are."""
    return next(version for version, known in RULES.items() if known.name == rules.name)


def has_unnamed_features(rules: ParsingRules) -> bool:
    """Whether a column without a name, such as that of row names, was read as a feature."""
    return version_of(rules) == 1
