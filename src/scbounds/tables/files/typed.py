"""Give a file's columns their types: by what the file shows in `fit`, and as recorded after it.

Certificates trust this file: a column's type never changes what a voter gets from its own cells.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from scbounds.tables.cells import (
    EXACT,
    GUESSED,
    USUAL,
    SpellingRule,
    category,
    is_missing,
    number,
    pasteable,
    quoted,
)
from scbounds.tables.column_types import (
    CATEGORICAL,
    MAX_CATEGORIES,
    NUMERIC,
    Categories,
    ColumnTypes,
    NumberFormat,
)
from scbounds.tables.files import times
from scbounds.tables.files.columns import TEXT, examples_of, stored_numbers
from scbounds.tables.files.guesses import doubt_about_text, guess_kind, ticked_boxes
from scbounds.tables.files.numbers import NumberColumn, marks_of, value_of
from scbounds.tables.files.parsed_file import ParsedFile
from scbounds.tables.hazards.ids import looks_like_id
from scbounds.tables.hazards.notes import merge_notes
from scbounds.tables.labels import numbered
from scbounds.tables.table import Table
from scbounds.utils.arrays import Floats
from scbounds.utils.errors import DataError

MOST_PROBLEMS = 8
_FLAGS = {"True": "1", "TRUE": "1", "true": "1", "False": "0", "FALSE": "0", "false": "0"}
KEEP, KEEP_SPELLING = "keep", "keep-spelling"
_STATED_UNITS = {times.HOURS: "a number of hours", times.DAYS: "days since 1970-01-01"}


def left_out(file: ParsedFile, name: str) -> str:
    """A sentence on why a column is not used unless --keep names it, or "" if it is used."""
    called = f"Column {quoted(name)}"
    if not file.rules.leaves_out_columns:
        return ""
    if name in file.hidden:
        return f"{called} is hidden in the workbook, and was left out."
    if _holds_dates(file, name):
        return f"{called} holds dates, and was left out, since new cases come from a later time."
    # A remark beside one row would otherwise add a column to all.
    if name in file.blank_header and name not in file.unnamed:
        return f"{called} has no name in the file, and was left out."
    return ""


def infer_table(file: ParsedFile, names: list[str], roles: Mapping[str, str]) -> Table:
    """Work out how to read these columns. One error lists all that are wrong."""
    problems: list[str] = []
    categorical, numeric, number_formats = {}, {}, {}
    values = np.empty((len(file.lines), len(names)))
    for c, name in enumerate(names):
        role = roles.get(name)
        with _collecting(problems):
            if role in (None, KEEP, NUMERIC) and _holds_dates(file, name):
                if role == NUMERIC:  # Which would take every one of them for a gap.
                    keep = pasteable("--keep", name)
                    raise DataError(f"Column {quoted(name)} holds dates. Pass only {keep} for it.")
                numeric[c] = NumberColumn(file, name, False, "", dates=True)
            elif rule := _spelling_rule(file, name, role):
                categorical[c] = _categories(file, name, rule)
            else:
                # An empty column shows no type, so new rows may hold words in it.
                lenient = role == NUMERIC or all(map(is_missing, file.columns[name]))
                advice = (
                    f"Mend the cell, or pass {pasteable('--numeric', name)} to count text as "
                    f"missing, or {pasteable('--categorical', name)}."
                )
                numeric[c] = NumberColumn(file, name, lenient, advice)
    marks = marks_of(numeric.values())
    for c, column in numeric.items():
        with _collecting(problems):
            number_formats[c] = NumberFormat(
                column.guess_decimal(marks), column.unit, column.text_is_missing
            )
            values[:, c] = column.values(number_formats[c].decimal)
        if not column.text_is_missing and (code := column.padded_code()):
            file.notes.append(
                f"Column {quoted(column.name)} has {quoted(code)}, and was read as numbers. If "
                f"these are codes, pass {pasteable('--categorical', column.name)}."
            )
        if column.unit in _STATED_UNITS:
            file.notes.append(
                f"Column {quoted(column.name)} was read as {_STATED_UNITS[column.unit]}."
            )
    if (more := len(problems) - MOST_PROBLEMS) > 0:
        problems[MOST_PROBLEMS:] = [f"{more:,} more columns are like these."]
    if problems:
        raise DataError(" ".join(problems))
    column_types = ColumnTypes(len(names), names, categorical, number_formats)
    file.notes.extend(
        f"{note} To keep them apart, pass {pasteable('--keep-spelling', names[c])}."
        for c, note in merge_notes(column_types)
    )
    return _table(file, names, column_types, values)


def file_columns(
    file: ParsedFile, column_types: ColumnTypes, others: Iterable[str] = ()
) -> list[str]:
    """The file's name for each of a model's columns. `others` are known to be none of them."""
    names = [file.find(name, "the model needs it") for name in column_types.names or ()]
    if not names:
        taken = {file.find(name, "its labels or groups") for name in others}
        names = [name for name in file.columns if name not in taken]
        if len(names) > column_types.width:
            names = [name for name in names if not left_out(file, name)]
        if len(names) > column_types.width:
            names = [name for name in names if name not in file.unnamed]
    if len(set(names)) != column_types.width:
        raise DataError(
            f"It has {len(set(names))} columns to predict from, and the model takes "
            f"{column_types.width}. The model has no column names, so give just those, in order."
        )
    return names


def table_as_recorded(
    file: ParsedFile, names: list[str], column_types: ColumnTypes, advice: str
) -> Table:
    """Read the columns with these names in the file as the model's own were read."""
    number_formats = {
        c: column_types.number_formats.get(c, NumberFormat()) for c in range(len(names))
    }
    # A model from Python took booleans for 0 and 1, and a file spells them out.
    columns = dict(file.columns)
    for c, name in enumerate(names):
        is_from_python = c not in column_types.number_formats and c not in column_types.categorical
        if is_from_python and stored_numbers(columns[name]) is None:
            columns[name] = [_FLAGS.get(cell, cell) for cell in columns[name]]
    file = replace(file, columns=columns)
    number_column = file.rules.number_column or NumberColumn
    numeric = {
        c: number_column(
            file,
            name,
            number_formats[c].text_is_missing,
            advice,
            number_formats[c].unit == times.DAYS,
        )
        for c, name in enumerate(names)
        if c not in column_types.categorical
    }
    marks, values = marks_of(numeric.values()), np.empty((len(file.lines), len(names)))
    for c, column in numeric.items():
        column.check_unit(number_formats[c].unit)
        values[:, c] = column.values(column.recorded_decimal(number_formats[c], marks))
    return _table(file, names, column_types, values)


def _holds_dates(file: ParsedFile, name: str) -> bool:
    cells = file.columns[name]
    is_declared = file.metadata.get(name, TEXT).dates
    return is_declared or (stored_numbers(cells) is None and times.holds_dates(cells))


def _spelling_rule(file: ParsedFile, name: str, role: str | None) -> SpellingRule | None:
    """The rule of spelling for a column of categories. None if it holds numbers."""
    if role == KEEP_SPELLING:
        return EXACT
    if role == CATEGORICAL:
        return USUAL
    return None if role == NUMERIC else _guess_rule(file, name)


def _guess_rule(file: ParsedFile, name: str) -> SpellingRule | None:
    """The rule of spelling for a column that no flag names. None if it holds numbers.

    All rows take part in this choice, so it must not change what a voter gets from its own cells.
    Where it would, the column is refused.
    """
    cells = file.columns[name]
    if stored_numbers(cells) is not None and not (
        any("," in cell for cell in examples_of(cells)) and ticked_boxes(cells)
    ):
        return None
    counts, metadata = Counter(cells), file.metadata.get(name)
    words = [cell for cell in counts if not (number(cell) or is_missing(cell))]
    if words and all(times.hours(cell) is not None for cell in words):
        return None
    kind, doubt = guess_kind(counts)
    # In a format with types, a few numbers beside a word are grades, such as 1, 2 and "3 or more".
    if metadata and words and not doubt_about_text(counts, ""):
        kind = CATEGORICAL
    if kind == CATEGORICAL:
        doubt = _unlike_a_word(file, name, counts) or doubt
    elif boxes := ticked_boxes(counts):
        doubt = f"seems to list ticked boxes, as in {quoted(boxes)}. Give each box its own column"
        if not words:
            doubt += f", or pass {pasteable('--numeric', name)} if these are decimal numbers"
    if doubt := (metadata and metadata.refusal) or doubt:
        flags = f"{pasteable('--drop', name)} or {pasteable('--categorical', name)}"
        _refuse(file, name, f"{doubt}, or pass {flags}.")
    return None if kind == NUMERIC else GUESSED


def _unlike_a_word(file: ParsedFile, name: str, cells: Iterable[str]) -> str:
    """What is wrong with a cell that would be read otherwise if no row had a word, or ""."""
    for cell in cells:
        if found := number(cell):
            as_category = number(category(cell))
            if not as_category or as_category.value(".") != value_of(cell, found, file.decimal):
                return f"mixes numbers such as {quoted(cell)} with text. Keep only the numbers"
        elif times.is_date(cell) or times.hours(cell) is not None:
            other = next((c for c in cells if not (is_missing(c) or _is_like(c, cell))), cell)
            line = file.lines[file.columns[name].index(other)]
            return (
                f"has dates or times, such as {quoted(cell)}, but line {line} has {quoted(other)}. "
                "Mend such cells or empty them"
            )
    return ""


def _is_like(cell: str, time: str) -> bool:
    return times.is_date(cell) if times.is_date(time) else times.hours(cell) is not None


def _categories(file: ParsedFile, name: str, rule: SpellingRule) -> Categories:
    counts = Counter(file.columns[name])
    if (count := len(set(map(rule.category, counts)))) > MAX_CATEGORIES:
        advice = f"Merge them, or pass {pasteable('--drop', name)}."
        _refuse(
            file, name, f"has {count:,} categories, and the limit is {MAX_CATEGORIES:,}. {advice}"
        )
    return Categories.of(rule, counts)


def _refuse(file: ParsedFile, name: str, why: str) -> None:
    if looks_like_id(name, file.columns[name]):
        drop = pasteable("--drop", name)
        why = f"looks like an id, which says nothing about a new case. Pass {drop}."
    raise DataError(f"Column {quoted(name)} {why}")


def _table(file: ParsedFile, names: list[str], column_types: ColumnTypes, values: Floats) -> Table:
    """Add the categories to `values`, which holds the numbers."""
    categories = {}
    for c in sorted(column_types.categorical):
        cells, rule = file.columns[names[c]], column_types.categorical[c].rule.category
        values[:, c], categories[c] = numbered(cells), [*map(rule, dict.fromkeys(cells)), ""]
    return Table(values, categories, column_types)


@contextmanager
def _collecting(problems: list[str]) -> Iterator[None]:
    try:
        yield
    except DataError as error:
        problems.append(str(error))
