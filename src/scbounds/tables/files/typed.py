"""A file's columns as cells: by what the file shows at `fit`, and by that record afterwards."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from scbounds.tables.cells import (
    EXACT,
    GUESSED,
    SPELLING_RULES,
    USUAL,
    category,
    is_missing,
    number,
    pasteable,
    quoted,
)
from scbounds.tables.encoding import Cells
from scbounds.tables.files import times
from scbounds.tables.files.columns import TEXT, stored_numbers
from scbounds.tables.files.guesses import doubt_about_text, guess_kind, ticked_boxes
from scbounds.tables.files.numbers import NumberColumn, marks_of, value_of
from scbounds.tables.files.sheet import Sheet
from scbounds.tables.hazards.ids import looks_like_id
from scbounds.tables.labels import numbered
from scbounds.tables.reading import (
    CATEGORICAL,
    MAX_CATEGORIES,
    NUMERIC,
    Categories,
    Notation,
    Reading,
)
from scbounds.utils.arrays import Floats
from scbounds.utils.errors import DataError

MOST_PROBLEMS = 8
_FLAGS = {"True": "1", "TRUE": "1", "true": "1", "False": "0", "FALSE": "0", "false": "0"}
KEEP, KEEP_SPELLING = "keep", "keep-spelling"
_SPELLING_RULE = {KEEP_SPELLING: EXACT, CATEGORICAL: USUAL, NUMERIC: None}
_STATED_UNITS = {times.HOURS: "a number of hours", times.DAYS: "days since 1970-01-01"}


def left_out(sheet: Sheet, name: str) -> str:
    """A sentence on why a column is not used unless --keep names it, or "" if it is used."""
    called = f"Column {quoted(name)}"
    if sheet.version < 4:
        return ""
    if name in sheet.hidden:
        return f"{called} is hidden in the workbook, and was left out."
    if _holds_dates(sheet, name):
        return f"{called} holds dates, and was left out, since new cases come from a later time."
    # A remark beside one row would otherwise add a column to all.
    if name in sheet.blank_header and name not in sheet.unnamed:
        return f"{called} has no name in the file, and was left out."
    return ""


def learn_cells(sheet: Sheet, names: list[str], roles: Mapping[str, str]) -> Cells:
    """Work out how to read these columns. One error lists all that are wrong."""
    problems: list[str] = []
    categorical, numeric, notations, values = {}, {}, {}, {}
    for c, name in enumerate(names):
        role = roles.get(name)
        with _collecting(problems):
            if role in (None, KEEP, NUMERIC) and _holds_dates(sheet, name):
                if role == NUMERIC:  # Which would take every one of them for a gap.
                    keep = pasteable("--keep", name)
                    raise DataError(f"Column {quoted(name)} holds dates. Pass only {keep} for it.")
                numeric[c] = NumberColumn(sheet, name, False, "", dates=True)
            elif rule := _SPELLING_RULE[role] if role in _SPELLING_RULE else _rule(sheet, name):
                categorical[c] = _categories(sheet, name, rule)
            else:
                # An empty column shows no type, so new rows may hold words in it.
                lenient = role == NUMERIC or all(map(is_missing, sheet.columns[name]))
                advice = (
                    f"Mend the cell, or pass {pasteable('--numeric', name)} to count text as "
                    f"missing, or {pasteable('--categorical', name)}."
                )
                numeric[c] = NumberColumn(sheet, name, lenient, advice)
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
                f"these are codes, pass {pasteable('--categorical', column.name)}."
            )
        if column.unit in _STATED_UNITS:
            sheet.notes.append(
                f"Column {quoted(column.name)} was read as {_STATED_UNITS[column.unit]}."
            )
    if (more := len(problems) - MOST_PROBLEMS) > 0:
        problems[MOST_PROBLEMS:] = [f"{more:,} more columns are like these."]
    if problems:
        raise DataError(" ".join(problems))
    reading = Reading(len(names), names, categorical, notations)
    sheet.notes.extend(
        f"{note} To keep them apart, pass {pasteable('--keep-spelling', names[c])}."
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
            names = [name for name in names if not left_out(sheet, name)]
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
        c: NumberColumn(
            sheet, name, notations[c].text_is_missing, advice, notations[c].unit == times.DAYS
        )
        for c, name in enumerate(names)
        if c not in reading.categorical
    }
    marks, values = marks_of(numeric.values()), {}
    for c, column in numeric.items():
        column.check_unit(notations[c].unit)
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


def _holds_dates(sheet: Sheet, name: str) -> bool:
    cells = sheet.columns[name]
    is_declared = sheet.declared.get(name, TEXT).dates
    return is_declared or (stored_numbers(cells) is None and times.holds_dates(cells))


def _rule(sheet: Sheet, name: str) -> str | None:
    """The rule of spelling for a column that no flag names. None if it holds numbers.

    All rows take part in this choice, so it must not change what a voter gets from its own cells.
    Where it would, the column is refused.
    """
    if stored_numbers(sheet.columns[name]) is not None:
        return None
    counts, declared = Counter(sheet.columns[name]), sheet.declared.get(name)
    words = [cell for cell in counts if not (number(cell) or is_missing(cell))]
    if words and all(times.hours(cell) is not None for cell in words):
        return None
    kind, doubt = guess_kind(counts)
    # In a format with types, a few numbers beside a word are grades, such as 1, 2 and "3 or more".
    if declared and words and not doubt_about_text(counts, ""):
        kind = CATEGORICAL
    if kind == CATEGORICAL:
        doubt = _unlike_a_word(sheet, name, counts) or doubt
    elif boxes := ticked_boxes(counts):
        doubt = f"seems to list ticked boxes, as in {quoted(boxes)}. Give each box its own column"
        if not words:
            doubt += f", or pass {pasteable('--numeric', name)} if these are decimal numbers"
    if doubt := (declared and declared.refusal) or doubt:
        flags = f"{pasteable('--drop', name)} or {pasteable('--categorical', name)}"
        _refuse(sheet, name, f"{doubt}, or pass {flags}.")
    return None if kind == NUMERIC else GUESSED


def _unlike_a_word(sheet: Sheet, name: str, cells: Iterable[str]) -> str:
    """What is wrong with a cell that would be read otherwise if no row had a word, or ""."""
    for cell in cells:
        if found := number(cell):
            as_category = number(category(cell))
            if not as_category or as_category.value(".") != value_of(cell, found, sheet.decimal):
                return f"mixes numbers such as {quoted(cell)} with text. Keep only the numbers"
        elif times.is_date(cell) or times.hours(cell) is not None:
            other = next((c for c in cells if not (is_missing(c) or _is_like(c, cell))), cell)
            line = sheet.lines[sheet.columns[name].index(other)]
            return (
                f"has dates or times, such as {quoted(cell)}, but line {line} has {quoted(other)}. "
                "Mend such cells or empty them"
            )
    return ""


def _is_like(cell: str, time: str) -> bool:
    return times.is_date(cell) if times.is_date(time) else times.hours(cell) is not None


def _categories(sheet: Sheet, name: str, rule: str) -> Categories:
    counts = Counter(sheet.columns[name])
    if (count := len(set(map(SPELLING_RULES[rule], counts)))) > MAX_CATEGORIES:
        advice = f"Merge them, or pass {pasteable('--drop', name)}."
        _refuse(
            sheet, name, f"has {count:,} categories, and the limit is {MAX_CATEGORIES:,}. {advice}"
        )
    return Categories.of(rule, counts)


def _refuse(sheet: Sheet, name: str, why: str) -> None:
    if looks_like_id(name, sheet.columns[name]):
        drop = pasteable("--drop", name)
        why = f"looks like an id, which says nothing about a new case. Pass {drop}."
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
