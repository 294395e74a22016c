"""A file's columns as cells: by what the file shows at `fit`, and by that record afterwards."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from scbounds.files import subjects
from scbounds.files.columns import DATES, stored_numbers
from scbounds.files.guesses import guess_kind, holds_dates, ticked_boxes
from scbounds.files.numbers import NumberColumn, marks_of
from scbounds.files.sheet import Sheet
from scbounds.support.arrays import Floats
from scbounds.support.errors import DataError
from scbounds.tables.cells import (
    EXACT,
    GUESSED,
    SPELLING_RULES,
    USUAL,
    is_missing,
    number,
    quoted,
)
from scbounds.tables.encoding import Cells
from scbounds.tables.labels import numbered
from scbounds.tables.reading import (
    CATEGORICAL,
    MAX_CATEGORIES,
    NUMERIC,
    Categories,
    Notation,
    Reading,
)

MOST_PROBLEMS = 8
_FLAGS = {"True": "1", "TRUE": "1", "true": "1", "False": "0", "FALSE": "0", "false": "0"}
KEEP, KEEP_SPELLING = "keep", "keep-spelling"
_SPELLING_RULE = {KEEP_SPELLING: EXACT, CATEGORICAL: USUAL, NUMERIC: None}
AS_IT_IS = "As it is, each value is a category of its own."
_STRAY_WORD = (
    "Mend the cell, or pass --numeric {column} to count text as missing, or --categorical {column}."
)


def left_out(sheet: Sheet, name: str) -> str:
    """A sentence on why a column is not used unless --keep names it, or "" if it is used."""
    if name in sheet.hidden:
        return f"Column {quoted(name)} is hidden in the workbook, and was left out."
    if sheet.declared.get(name) == DATES or holds_dates(sheet.columns[name]):
        return (
            f"Column {quoted(name)} holds dates, and was left out, since new cases come from a "
            "later time."
        )
    return ""


def learn_cells(sheet: Sheet, names: list[str], roles: Mapping[str, str]) -> Cells:
    """Work out how to read these columns. One error lists all that are wrong."""
    problems: list[str] = []
    categorical, numeric, notations, values = {}, {}, {}, {}
    for c, name in enumerate(names):
        role = roles.get(name)
        with _collecting(problems):
            if (
                rule := _SPELLING_RULE[role]
                if role in _SPELLING_RULE
                else _spelling_rule(sheet, name)
            ):
                categorical[c] = _categories(sheet, name, rule)
            else:
                # An empty column shows no type, so new rows may hold words in it.
                lenient = role == NUMERIC or all(map(is_missing, sheet.columns[name]))
                numeric[c] = NumberColumn(sheet, name, lenient, _STRAY_WORD)
    marks = marks_of(numeric.values())
    for c, column in numeric.items():
        with _collecting(problems):
            notations[c] = Notation(
                column.guess_decimal(marks), column.unit, column.text_is_missing
            )
            values[c] = column.values(notations[c].decimal)
        if not column.text_is_missing and (code := column.padded_code()):
            sheet.notes.append(
                f"Column {quoted(column.name)} has {quoted(code)}, and was read as numbers. If "
                f"these are codes, pass --categorical {quoted(column.name)}."
            )
    if (more := len(problems) - MOST_PROBLEMS) > 0:
        problems[MOST_PROBLEMS:] = [f"{more:,} more columns are like these."]
    if problems:
        raise DataError(" ".join(problems))
    reading = Reading(len(names), names, categorical, notations)
    sheet.notes.extend(
        f"{note} To keep them apart, pass --keep-spelling {quoted(names[c])}."
        for c, note in merge_notes(reading)
    )
    return _cells(sheet, names, reading, values)


def file_columns(sheet: Sheet, reading: Reading, others: Iterable[str] = ()) -> list[str]:
    """The file's name for each of a model's columns. `others` are known to be none of them."""
    names = [sheet.find(name, "the model needs it") for name in reading.names or ()]
    if not names:
        taken = {sheet.find(name, "its labels or groups") for name in others}
        names = [name for name in sheet.columns if name not in taken]
        if len(names) > reading.width:
            names = [name for name in names if name not in sheet.unnamed]
    if len(set(names)) != reading.width:
        raise DataError(
            f"It has {len(set(names))} columns to predict from, and the model takes "
            f"{reading.width}. The model has no column names, so give just those, in order."
        )
    return names


def recorded_cells(sheet: Sheet, names: list[str], reading: Reading, advice: str) -> Cells:
    """Read the columns with these names in the file as the model's own were read."""
    notations = {c: reading.notations.get(c, Notation()) for c in range(len(names))}
    # A model from Python took booleans for 0 and 1, and a file spells them out.
    unrecorded = (names[c] for c in notations.keys() - {*reading.notations, *reading.categorical})
    from_python = (name for name in unrecorded if stored_numbers(sheet.columns[name]) is None)
    flags = {n: [_FLAGS.get(cell, cell) for cell in sheet.columns[n]] for n in from_python}
    sheet = replace(sheet, columns=sheet.columns | flags)
    numeric = {
        c: NumberColumn(sheet, name, notations[c].text_is_missing, advice)
        for c, name in enumerate(names)
        if c not in reading.categorical
    }
    marks, values = marks_of(numeric.values()), {}
    for c, column in numeric.items():
        if reading.version > 1:
            values[c] = column.values(column.recorded_decimal(notations[c], marks))
        else:
            values[c] = column.values(_unrecorded_decimal(column, marks))
    return _cells(sheet, names, reading, values)


def merge_notes(reading: Reading) -> Iterator[tuple[int, str]]:
    """Each column in which spellings were merged, with a sentence on it."""
    for c, categories in reading.categorical.items():
        if merged := categories.merged:
            yield (
                c,
                f"{reading.called([c])} has spellings that were read as one: "
                f"{merged_text(merged)}.",
            )


def merged_text(merged: list[list[str]]) -> str:
    more = f"; and {len(merged) - 3:,} more" if len(merged) > 3 else ""
    return "; ".join(" and ".join(map(quoted, spellings[:4])) for spellings in merged[:3]) + more


def _unrecorded_decimal(column: NumberColumn, marks: set[str]) -> str | None:
    """A model file of version 1 has no record, so the file at hand decides, as it did then."""
    mark = column.guess_decimal(marks)
    if column.unclear and not (column.sheet.decimal or column.marks):
        column.sheet.notes.append(
            f"This model file is too old to say how column {quoted(column.name)} was written, and "
            f"{quoted(column.unclear[0])} has two readings. If the decimal mark is not {mark!r}, "
            "pass --decimal."
        )
    return mark


def _spelling_rule(sheet: Sheet, name: str) -> str | None:
    """For a column that no flag names. None if it holds numbers."""
    flags = f"pass --drop {quoted(name)} or --categorical {quoted(name)}."
    if stored_numbers(sheet.columns[name]) is not None:
        return None
    if declared := sheet.declared.get(name):
        if declared.refusal:
            _refuse(sheet, name, f"{declared.refusal}, or {flags}")
        if declared.warning:
            sheet.notes.append(f"Column {quoted(name)} {declared.warning}, or {flags} {AS_IT_IS}")
        return declared.rule
    counts = Counter(sheet.columns[name])
    kind, doubt = guess_kind(counts)
    if doubt:
        _refuse(sheet, name, f"{doubt}, or {flags}")
    if kind == NUMERIC and (boxes := ticked_boxes(counts)):
        ticked = f"seems to list ticked boxes, as in {quoted(boxes)}. Give each box its own column"
        if not all(number(cell) or is_missing(cell) for cell in counts):
            _refuse(sheet, name, f"{ticked}, or {flags}")
        sheet.notes.append(
            f"Column {quoted(name)} {ticked}, or {flags} As it is, it was read as decimal numbers, "
            f"which --numeric {quoted(name)} confirms."
        )
    return None if kind == NUMERIC else GUESSED


def _categories(sheet: Sheet, name: str, rule: str) -> Categories:
    counts = Counter(sheet.columns[name])
    if (count := len(set(map(SPELLING_RULES[rule], counts)))) > MAX_CATEGORIES:
        advice = f"Merge them, or pass --drop {quoted(name)}, or --numeric if they are numbers."
        _refuse(
            sheet, name, f"has {count:,} categories, and the limit is {MAX_CATEGORIES:,}. {advice}"
        )
    return Categories.of(rule, counts)


def _refuse(sheet: Sheet, name: str, why: str) -> None:
    if subjects.looks_like_id(name, sheet.columns[name]):
        why = f"looks like an id, which says nothing about a new case. Pass --drop {quoted(name)}."
    raise DataError(f"Column {quoted(name)} {why}")


def _cells(
    sheet: Sheet, names: list[str], reading: Reading, numbers: Mapping[int, Floats]
) -> Cells:
    values, categories = np.empty((len(sheet.lines), len(names))), {}
    for c, name in enumerate(names):
        if c in reading.categorical:
            values[:, c] = numbered(sheet.columns[name])
            rule = SPELLING_RULES[reading.categorical[c].rule]
            categories[c] = [*map(rule, dict.fromkeys(sheet.columns[name])), ""]
        else:
            values[:, c] = numbers[c]
    return Cells(values, categories, reading)


@contextmanager
def _collecting(problems: list[str]) -> Iterator[None]:
    try:
        yield
    except DataError as error:
        problems.append(str(error))
