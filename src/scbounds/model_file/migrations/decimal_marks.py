"""Did a stored model read a voter's cells by a decimal mark that only other rows show?"""

from collections.abc import Iterator

import numpy as np

from scbounds.core.model import FittedModel
from scbounds.model_file.migrations.leaks import LEAK
from scbounds.model_file.migrations.reading import version_of
from scbounds.tables.cells import Number, number, quoted
from scbounds.tables.column_types import ColumnTypes
from scbounds.tables.files.numbers import NumberColumn
from scbounds.tables.files.parsed_file import ParsedFile
from scbounds.utils.arrays import Indices
from scbounds.utils.differences import Difference

# What a cell shows besides a mark: nothing, or that it has two readings, as 5.041 has.
NOTHING, UNCLEAR = "", "?"


def borrowed_marks(
    model: FittedModel, file: ParsedFile, names: list[str], lines: list[int]
) -> Iterator[Difference]:
    """`lines` are those of the rows that the model was fitted on."""
    column_types, read = (
        model.column_types,
        None if model.preprocessors else model.vote.columns_read(),
    )
    marks = {c: each.decimal for c, each in column_types.number_formats.items() if each.decimal}
    usual = file.usual_decimal or "."
    # A mark that --decimal gives is declared.
    if not marks or file.decimal:
        return
    at = {line: row for row, line in enumerate(file.lines)}
    rows = [at[line] for line in lines]
    shown = {c: np.array([_shown(number(t)) for t in file.columns[names[c]]])[rows] for c in marks}
    anywhere = {mark for column in shown.values() for mark in np.unique(column)}
    doubtful = [c for c in marks if UNCLEAR in shown[c] and marks[c] in anywhere]
    for own in _own_rows(model) if doubtful else ():
        seen = {c: set(column[own].tolist()) - {NOTHING} for c, column in shown.items()}
        elsewhere = set().union(*seen.values()) - {UNCLEAR}
        for c in doubtful:
            alone = seen[c] - {UNCLEAR} or elsewhere or {usual}
            if UNCLEAR in seen[c] and marks[c] not in alone and (read is None or c in read):
                cause = f"only other rows show the decimal mark of column {quoted(names[c])}"
                yield Difference("the model", LEAK.format(cause=cause))
                return


def _shown(found: Number | None) -> str:
    if found is None or found.point == found.comma:
        return NOTHING
    return UNCLEAR if found.ambiguous else "," if found.point is None else "."


def _own_rows(model: FittedModel) -> Iterator[Indices]:
    """Each voter's rows, with the pilot rows. A posterior in closed form has just the latter."""
    pilot = model.given_rows(model.posterior.pilot)
    if model.preprocessors:
        pilot = np.append(pilot, model.preprocessors[0].pilot)
    for rows in model.compression_sets() or [pilot]:
        yield np.append(pilot, rows).astype(np.int64)


def other_decimal_marks(
    file: ParsedFile, names: list[str], column_types: ColumnTypes
) -> Iterator[str]:
    """The table may have been saved again, or an older file edited, which no check would show."""
    if version_of(column_types.rules) != 2:
        return
    number_column = column_types.rules.number_column or NumberColumn
    for c, number_format in column_types.number_formats.items():
        marks = number_column(file, names[c], number_format.text_is_missing, "").marks
        if number_format.decimal and marks and number_format.decimal not in marks:
            yield (
                f"The model file gives column {quoted(names[c])} the decimal mark "
                f"{number_format.decimal!r}, and this table has another. New rows get the model's."
            )
