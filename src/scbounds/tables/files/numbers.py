"""A file's columns of numbers: their decimal marks, their units, and text among them."""

import re
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from scbounds.tables.cells import Exact, Number, is_missing, number, quoted, tidy
from scbounds.tables.files import times
from scbounds.tables.files.columns import stop_or_warn, stored_numbers
from scbounds.tables.files.sheet import Sheet
from scbounds.tables.reading import Notation
from scbounds.utils.arrays import Floats
from scbounds.utils.errors import DataError

_UNITS = {"": "plain numbers", times.HOURS: "times such as 14:30:00", times.DAYS: "dates"}


def value_of(cell: str, found: Number, decimal: str | None) -> float:
    """Unless a mark is given, the one separator of a cell such as 1,234 is its decimal mark."""
    return found.value(decimal or ("," if "," in cell else "."))


class NumberColumn:
    """The distinct cells of one column. Text is an error, unless it is to count as missing."""

    def __init__(
        self, sheet: Sheet, name: str, text_is_missing: bool, advice: str, dates: bool = False
    ) -> None:
        self.sheet, self.name, self.text_is_missing = sheet, name, text_is_missing
        self.dates = dates
        self.numbers: dict[str, Number] = {}
        self.stored, words = stored_numbers(sheet.columns[name]), []
        for cell in dict.fromkeys(sheet.columns[name] if self.stored is None else ()):
            if found := self._number(cell):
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
            sheet.notes.append(
                f"Text in column {quoted(name)} counts as missing: {self._where(words[0])}."
            )
        units = {found.unit: cell for cell, found in reversed(self.numbers.items())}
        if len(units) > 1:
            first, second = map(self._where, list(units.values())[:2])
            raise DataError(f"Column {quoted(name)} mixes units: {first}, and {second}. Use one.")
        self.unit = next(iter(units), "")
        if self.unit == times.HOURS:
            self._check_clocks()
        # The cells that have two readings, such as 1.234, and the marks that the others need.
        self.unclear = [cell for cell, found in self.numbers.items() if found.ambiguous]
        self.marks = {
            "," if n.point is None else "."
            for n in self.numbers.values()
            if None in (n.point, n.comma)
        }

    def values(self, decimal: str | None) -> Floats:
        """NaN is missing. Only the unclear cells depend on the decimal mark."""
        values = self.stored
        if values is None:
            # The type counts, since a workbook may hold 1.234 both as a number and as text.
            @lru_cache(maxsize=None, typed=True)
            def read(cell: str) -> float:
                found = number(cell) if decimal == "," else None
                found = found or self.numbers.get(cell)
                return value_of(cell, found, decimal) if found else np.nan

            values = np.fromiter(map(read, self.sheet.columns[self.name]), float)
        # Adding zero turns -0.0 into 0.0.
        return values + 0.0

    def guess_decimal(self, marks_elsewhere: set[str]) -> str | None:
        """The user's mark. Without one, other cells may cause a refusal, but change no value."""
        mark = self._shown_decimal(marks_elsewhere)
        # Up to version 3, other cells did settle the mark.
        if self.sheet.decimal or self.sheet.version < 4:
            return mark
        if others := [cell for cell in self.unclear if not (mark and mark in cell)]:
            raise self._ambiguity(others[0])
        return None

    def _shown_decimal(self, marks_elsewhere: set[str]) -> str | None:
        """The mark that this column shows, or else that the others do. None if there is none."""
        marks = self.marks or marks_elsewhere
        if self.sheet.decimal or len(marks) == 1:
            return self.sheet.decimal or next(iter(marks))
        if not self.unclear:
            return None
        if marks or self.sheet.usual_decimal == "," or any("," in cell for cell in self.unclear):
            raise self._ambiguity()
        if self.sheet.version > 1 and self._has_large_whole_numbers():
            raise self._ambiguity()
        return "."

    def recorded_decimal(self, notation: Notation, marks_elsewhere: set[str]) -> str | None:
        """The training table's mark. Other cells may cause a refusal, but never another mark."""
        if self.sheet.decimal or not self.unclear:
            return self.sheet.decimal
        if notation.decimal is None and self.sheet.version > 3:
            return self.guess_decimal(marks_elsewhere)
        if notation.decimal is None:
            if self.guess_decimal(marks_elsewhere) != "." or any(
                "," in cell for cell in self.unclear
            ):
                raise self._ambiguity()
            return "."
        if (self.marks or marks_elsewhere) - {
            notation.decimal
        } and notation.decimal not in self.marks:
            raise self._ambiguity()
        is_shown = self.marks or marks_elsewhere
        if self.sheet.usual_decimal not in (None, notation.decimal) and not is_shown:
            stop_or_warn(str(self._ambiguity()), self.sheet.version, self.sheet.notes)
        return notation.decimal

    def check_unit(self, recorded: str) -> None:
        """A spreadsheet may drop a currency's sign or store 12% as 0.12. Times keep theirs."""
        units = {self.unit, recorded}
        has_values = self.numbers or (self.stored is not None and not np.isnan(self.stored).all())
        if has_values and len(units) > 1 and (all(units) or units & {times.HOURS, times.DAYS}):
            now, before = (_UNITS.get(unit, f"amounts in {unit}") for unit in (self.unit, recorded))
            problem = (
                f"Column {quoted(self.name)} holds {now}, and held {before} in training. Convert "
                "it to match."
            )
            stop_or_warn(problem, self.sheet.version, self.sheet.notes)

    def padded_code(self) -> str | None:
        """A cell such as 007, which is likelier a code than a measurement."""
        return next((cell for cell in self.numbers if re.fullmatch(r"0[0-9]+", tidy(cell))), None)

    def _number(self, cell: str) -> Number | None:
        if self.dates and (days := times.days(cell)) is not None:
            return Number(days, days, times.DAYS)
        # Among dates, a number such as 02012020 is no count of days.
        if not self.dates and ((found := number(cell)) or self.sheet.version < 4):
            return found
        hours = times.hours(cell)
        return None if hours is None else Number(hours, hours, times.HOURS)

    def _check_clocks(self) -> None:
        """Beside 1:02:10, the cell 59:30 may well be minutes and seconds."""
        forms = {cell.count(":"): cell for cell in reversed(self.numbers)}
        if forms.keys() >= {1, 2}:
            raise DataError(
                f"In column {quoted(self.name)}, {self._where(forms[1])}, and "
                f"{self._where(forms[2])}. Write all with hours, minutes and seconds."
            )

    def _has_large_whole_numbers(self) -> bool:
        """As when 730 stands beside 2.834, and no cell has fewer or more than three places."""
        whole = [
            n.value(".")
            for c, n in self.numbers.items()
            if not (n.ambiguous or isinstance(c, Exact))
        ]
        least = min(abs(self.numbers[cell].value(".")) for cell in self.unclear)
        return any(abs(value) >= 100 or abs(value) > 10 * least for value in whole)

    def _ambiguity(self, cell: str | None = None) -> DataError:
        cell = cell or self.unclear[0]
        both = self.numbers[cell]
        return DataError(
            f"In column {quoted(self.name)}, {self._where(cell)}. Pass --decimal . if "
            f"that is {both.point:g}, or --decimal , if it is {both.comma:g}."
        )

    def _where(self, cell: str) -> str:
        return (
            f"line {self.sheet.lines[self.sheet.columns[self.name].index(cell)]} has {quoted(cell)}"
        )


def marks_of(columns: Iterable[NumberColumn]) -> set[str]:
    return set().union(*(column.marks for column in columns))
