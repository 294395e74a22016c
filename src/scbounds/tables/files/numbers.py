"""A file's columns of numbers: their decimal marks, their units, and text among them.

Certificates trust this file: other rows may cause a refusal, but change no cell's value.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from scbounds.tables.cells import Exact, Number, is_missing, number, quoted, tidy
from scbounds.tables.column_types import NumberFormat
from scbounds.tables.files import times
from scbounds.tables.files.columns import examples_of, stored_numbers
from scbounds.tables.files.parsed_file import ParsedFile
from scbounds.utils.arrays import Floats
from scbounds.utils.errors import DataError

_UNITS = {"": "plain numbers", times.HOURS: "times such as 14:30:00", times.DAYS: "dates"}


def value_of(cell: str, found: Number, decimal: str | None) -> float:
    """A cell's value. Unless a mark is given, the one separator in 1,234 is the decimal mark."""
    return found.value(decimal or ("," if "," in cell else "."))


class NumberColumn:
    """The distinct cells of one column. Text is an error, unless it is to count as missing."""

    def __init__(
        self, file: ParsedFile, name: str, text_is_missing: bool, advice: str, dates: bool = False
    ) -> None:
        self.file, self.name, self.text_is_missing = file, name, text_is_missing
        self.dates = dates
        self.numbers: dict[str, Number] = {}
        self.stored, words = stored_numbers(file.columns[name]), []
        for cell in examples_of(file.columns[name]):
            if found := self.number_in(cell):
                self.numbers[cell] = found
            elif not is_missing(cell):
                words.append(cell)
        if words and dates:
            raise DataError(
                f"In column {quoted(name)}, {self._where(words[0])}, which is not a date with "
                "exactly one reading. Write dates with the year first, as in 2024-03-31."
            )
        if words and not text_is_missing:
            raise DataError(
                f"Column {quoted(name)} is numeric, but {self._where(words[0])}. {advice}"
            )
        if words:
            file.notes.append(
                f"Text in column {quoted(name)} counts as missing: {self._where(words[0])}."
            )
        units = {found.unit: cell for cell, found in reversed(self.numbers.items())}
        if len(units) > 1:
            first, second = map(self._where, list(units.values())[:2])
            raise DataError(f"Column {quoted(name)} mixes units: {first}, and {second}. Use one.")
        self.unit = next(iter(units), "")
        if self.unit == times.HOURS:
            self._check_clocks()
        # The cells that have two meanings, such as 1.234, and the marks that the others need.
        self.unclear = [cell for cell, found in self.numbers.items() if found.ambiguous]
        self.marks = {"," for found in self.numbers.values() if found.point is None}
        self.marks |= {"." for found in self.numbers.values() if found.comma is None}

    def values(self, decimal: str | None) -> Floats:
        """Each row's number, or NaN. Only the unclear cells depend on the decimal mark."""
        values = self.stored
        # Text that was converted beforehand took the one separator in 1,234 for the decimal mark.
        if values is None or (decimal and any(decimal not in cell for cell in self.unclear)):
            # The type counts, since a workbook may hold 1.234 both as a number and as text.
            @lru_cache(maxsize=None, typed=True)
            def read(cell: str) -> float:
                found = number(cell) if decimal == "," or self.stored is not None else None
                found = found or self.numbers.get(cell)
                return value_of(cell, found, decimal) if found else np.nan

            values = np.fromiter(map(read, self.file.columns[self.name]), float)
        # Adding zero turns -0.0 into 0.0.
        return values + 0.0

    def guess_decimal(self, marks_elsewhere: set[str]) -> str | None:
        """The user's decimal mark, or None. Other cells may cause a refusal, and nothing else."""
        if self.file.decimal:
            return self.file.decimal
        mark = self.shown_decimal(marks_elsewhere)
        if others := [cell for cell in self.unclear if not (mark and mark in cell)]:
            raise self.ambiguity(others[0])
        return None

    def shown_decimal(self, marks_elsewhere: set[str]) -> str | None:
        """The mark that this column shows, or else that the others do. None if there is none."""
        marks = self.marks or marks_elsewhere
        if len(marks) == 1:
            return next(iter(marks))
        if not self.unclear:
            return None
        if marks or self.file.usual_decimal == "," or any("," in cell for cell in self.unclear):
            raise self.ambiguity()
        if self.has_large_whole_numbers():
            raise self.ambiguity()
        return "."

    def recorded_decimal(
        self, number_format: NumberFormat, marks_elsewhere: set[str]
    ) -> str | None:
        """The training table's mark. Other cells may cause a refusal, but never another mark."""
        if self.file.decimal or not self.unclear:
            return self.file.decimal
        if number_format.decimal is None:
            return self.guess_decimal(marks_elsewhere)
        shown = self.marks or marks_elsewhere
        if shown - {number_format.decimal} and number_format.decimal not in self.marks:
            raise self.ambiguity()
        if not shown and self.file.usual_decimal not in (None, number_format.decimal):
            self.unlike_training(self.ambiguity())
        return number_format.decimal

    def unlike_training(self, error: DataError) -> None:
        """Stop, since the column seems to be written otherwise than in the training table."""
        raise error

    def check_unit(self, recorded: str) -> None:
        """Refuse another unit than in training, but for a $ or a % that a spreadsheet dropped."""
        units = {self.unit, recorded}
        has_values = self.numbers or (self.stored is not None and not np.isnan(self.stored).all())
        if has_values and len(units) > 1 and (all(units) or units & {times.HOURS, times.DAYS}):
            now, before = (_UNITS.get(unit, f"amounts in {unit}") for unit in (self.unit, recorded))
            problem = (
                f"Column {quoted(self.name)} holds {now}, and held {before} in training. Convert "
                "it to match."
            )
            self.unlike_training(DataError(problem))

    def padded_code(self) -> str | None:
        """A cell such as 007, which is likelier a code than a measurement."""
        return next((cell for cell in self.numbers if re.fullmatch(r"0[0-9]+", tidy(cell))), None)

    def number_in(self, cell: str) -> Number | None:
        """The number, date or time that a cell holds, or None."""
        if self.dates and (days := times.days(cell)) is not None:
            return Number(days, days, times.DAYS)
        # Among dates, a number such as 02012020 is no count of days.
        if not self.dates and (found := number(cell)):
            return found
        hours = times.hours(cell)
        return None if hours is None else Number(hours, hours, times.HOURS)

    def _check_clocks(self) -> None:
        """Refuse 59:30 beside 1:02:10, where it may well be minutes and seconds."""
        by_colons = {cell.count(":"): cell for cell in reversed(self.numbers)}
        if by_colons.keys() >= {1, 2}:
            raise DataError(
                f"In column {quoted(self.name)}, {self._where(by_colons[1])}, and "
                f"{self._where(by_colons[2])}. Write all with hours, minutes and seconds."
            )

    def has_large_whole_numbers(self) -> bool:
        """Whether a number such as 730 stands beside 2.834, whose point may then mark thousands."""
        whole = [
            n.value(".")
            for c, n in self.numbers.items()
            if not (n.ambiguous or isinstance(c, Exact))
        ]
        least = min(abs(self.numbers[cell].value(".")) for cell in self.unclear)
        return any(abs(value) >= 100 or abs(value) > 10 * least for value in whole)

    def ambiguity(self, cell: str | None = None) -> DataError:
        cell = cell or self.unclear[0]
        both = self.numbers[cell]
        return DataError(
            f"In column {quoted(self.name)}, {self._where(cell)}. Pass --decimal . if "
            f"that is {both.point:g}, or --decimal , if it is {both.comma:g}."
        )

    def _where(self, cell: str) -> str:
        return (
            f"line {self.file.lines[self.file.columns[self.name].index(cell)]} has {quoted(cell)}"
        )


def marks_of(columns: Iterable[NumberColumn]) -> set[str]:
    return set().union(*(column.marks for column in columns))
