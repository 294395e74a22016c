"""A column of text as numbers or as categories."""

import re
from collections import Counter
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from scbounds.support.errors import DataError
from scbounds.tables.cells import Number, category, is_missing, number, quoted, tidy
from scbounds.tables.limits import MAX_CATEGORIES
from scbounds.tables.sheet import Sheet

NUMERIC, CATEGORICAL = "numeric", "categorical"
_DATE = re.compile(
    r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/. ](\d\d?|[A-Za-z]{3,9})[-/. ]\d{2,4})([ T].*)?"
)
_MEASURE = re.compile(r"[<>~≤≥(]? ?-?[\d.,]+ ?[^\d]{0,8}")


def infer_kind(sheet: Sheet, name: str) -> str:
    """Words must outnumber numbers, so that a stray one is an error and no category."""
    counts, words = Counter(sheet.columns[name]), {}
    for cell in [cell for cell in counts if number(cell) is None]:
        if is_missing(cell):
            del counts[cell]
        else:
            words[cell] = counts[cell]
    if 2 * sum(words.values()) <= counts.total() or 2 * len(words) < len(counts):
        return NUMERIC
    example, flag = quoted(next(iter(words))), f"--categorical {quoted(name)}"
    if 2 * sum(n for cell, n in words.items() if _DATE.fullmatch(tidy(cell))) > counts.total():
        raise DataError(
            f"Column {quoted(name)} holds dates, such as {example}. Turn them into numbers, such "
            f"as an age in days, or pass --drop {quoted(name)} or {flag}."
        )
    if sum(1 for cell in counts if _MEASURE.fullmatch(tidy(cell))) > max(20, len(counts) / 2):
        raise DataError(
            f"Column {quoted(name)} mixes numbers with text, such as {example}. Keep only the "
            f"numbers, or pass --drop {quoted(name)} or {flag}."
        )
    return CATEGORICAL


def categories(sheet: Sheet, name: str) -> list[str]:
    spelled = {cell: category(cell) for cell in set(sheet.columns[name])}
    return [spelled[cell] for cell in sheet.columns[name]]


def check_categories(name: str, values: Iterable[str]) -> None:
    if (count := len(set(values))) > MAX_CATEGORIES:
        raise DataError(
            f"Column {quoted(name)} has {count:,} categories, and the limit is "
            f"{MAX_CATEGORIES:,}. Merge them, or pass --drop {quoted(name)}."
        )


def numeric_columns(
    sheet: Sheet, names: Iterable[str], lenient: set[str], advice: str
) -> dict[str, NDArray[np.float64]]:
    """NaN is missing. So are words in `lenient` columns; elsewhere they are an error."""
    parsed = {name: _parse(sheet, name, name in lenient, advice) for name in names}
    marks = {name: _marks(numbers.values()) for name, numbers in parsed.items()}
    anywhere = set().union(*marks.values())
    columns = {}
    for name, numbers in parsed.items():
        decimal = sheet.decimal or _decimal(sheet, name, numbers, marks[name] or anywhere)
        values = {cell: found.value(decimal) for cell, found in numbers.items()}
        # Adding zero turns -0.0 into 0.0.
        columns[name] = np.array([values.get(cell, np.nan) for cell in sheet.columns[name]]) + 0.0
    return columns


def _parse(sheet: Sheet, name: str, lenient: bool, advice: str) -> dict[str, Number]:
    numbers, words = {}, []
    for cell in dict.fromkeys(sheet.columns[name]):
        if found := number(cell):
            numbers[cell] = found
        elif not is_missing(cell):
            words.append(cell)
    if words and not lenient:
        raise DataError(
            f"Column {quoted(name)} is numeric, but {_where(sheet, name, words[0])}. "
            + advice.format(column=quoted(name))
        )
    if words:
        sheet.notes.append(
            f"Text in column {quoted(name)} counts as missing: {_where(sheet, name, words[0])}."
        )
    units = {found.unit: cell for cell, found in reversed(numbers.items())}
    if len(units) > 1:
        first, second = (_where(sheet, name, cell) for cell in list(units.values())[:2])
        raise DataError(f"Column {quoted(name)} mixes units: {first}, and {second}. Use one.")
    return numbers


def _marks(numbers: Iterable[Number]) -> set[str]:
    """The decimal marks that some cell needs."""
    return {"," if n.point is None else "." for n in numbers if n.point is None or n.comma is None}


def _decimal(sheet: Sheet, name: str, numbers: dict[str, Number], marks: set[str]) -> str:
    if len(marks) == 1:
        return next(iter(marks))
    unclear = [cell for cell, found in numbers.items() if found.ambiguous]
    if unclear and (marks or not sheet.usual_decimal or any("," in cell for cell in unclear)):
        both = numbers[unclear[0]]
        raise DataError(
            f"In column {quoted(name)}, {_where(sheet, name, unclear[0])}. Pass --decimal . if "
            f"that is {both.point:g}, or --decimal , if it is {both.comma:g}."
        )
    return "."


def _where(sheet: Sheet, name: str, cell: str) -> str:
    return f"line {sheet.lines[sheet.columns[name].index(cell)]} has {quoted(cell)}"
