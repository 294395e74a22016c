"""`scbounds predict`."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from scbounds.cli import terminal
from scbounds.cli.predictions_file import checked_file, print_table, write_table
from scbounds.cli.text import warn
from scbounds.core.model import FittedModel
from scbounds.core.own_rows import Rows
from scbounds.learners.base.views import explain, rule_kind
from scbounds.model_file.document import read_document
from scbounds.model_file.overlap import training_rows
from scbounds.tables.cells import key, quoted
from scbounds.tables.column_types import ColumnTypes
from scbounds.tables.files.parsed_file import Layout, ParsedFile, naming, read_file
from scbounds.tables.files.typed import file_columns, table_as_recorded
from scbounds.tables.hazards.drift import drift_signs
from scbounds.tables.inputs import read_numbers
from scbounds.tables.narrowed import Narrowed
from scbounds.tables.table import Table
from scbounds.utils.errors import DataError
from scbounds.utils.warning import quiet

# Rows times features for each batch, which keeps the expanded categories small.
BATCH_CELLS = 2_000_000
# The column that marks the rows that the model was fitted on.
TRAINING_ROW = "training_row"


class NewCells(NamedTuple):
    cells: Table
    # Set if the table lacks columns that the model does not read.
    part: Narrowed | None
    # How the columns that it reads differ grossly from those in training.
    drift: list[str]

    def take(self, rows: slice) -> Table:
        cells = self.cells.take(rows)
        return self.part.widened(cells) if self.part else cells


def run(
    model_path: Path,
    path: Path,
    layout: Layout,
    *,
    out: Path | None,
    overwrite: bool,
    scores: bool,
    rules: bool,
    anyway: bool,
) -> None:
    output = checked_file(out, overwrite, model_path, path) if out else None
    with terminal.progress("Reading the model and the table") as step:
        document = read_document(model_path, options_only=True)
        model = document.model
        if rules and not rule_kind(model):
            raise ValueError("--explain is for a model with rules, such as one of --learner rules.")
        with naming(path):
            file = read_file(path, layout, model.column_types.names or (), model.column_types.rules)
            cells = new_cells(model, file)
            _stop_on_doubt(file, cells, anyway)
        added = {}
        with quiet():
            if (seen := training_rows(document, file, cells.cells)).any():
                added[TRAINING_ROW] = [str(flag).lower() for flag in seen]
        added |= _answers(model, cells, step, rules)
        if scores:
            added |= _scores(model, cells, step, -1 if document.positive == 0 else 1)
    warn(file.notes)
    columns = file.columns | {_unused(name, file): cells for name, cells in added.items()}
    if output:
        write_table(columns, output)
    else:
        print_table(columns)


def _stop_on_doubt(file: ParsedFile, cells: NewCells, anyway: bool) -> None:
    doubts = [f"{sign} The certificate does not cover such rows." for sign in cells.drift]
    if _may_lack_rows(file, cells):
        doubts.append(
            "It has blank lines, which get no prediction. If they are cases without a value, add a "
            "column that is never empty, such as an id, and otherwise remove them."
        )
    if doubts and not anyway:
        raise DataError(f"{' '.join(doubts)} Mend the table, or pass --anyway.")
    file.notes.extend(doubts)


def _may_lack_rows(file: ParsedFile, cells: NewCells) -> bool:
    """Look for blank lines in a table of just the columns that are read. They may be cases."""
    width = cells.cells.column_types.width
    if not file.lines or len(file.columns) > width or not (cells.part or width == 1):
        return False
    breaks = sum(cell.count("\n") for column in file.columns.values() for cell in column)
    return file.lines[-1] - file.lines[0] >= len(file.lines) + breaks


def _answers(
    model: FittedModel, cells: NewCells, step: Callable[[str], None], rules: bool
) -> dict[str, list[str]]:
    labels = model.classes[in_batches(model, model.decide, cells, step)]
    added = {"prediction": list(map(str, labels.tolist()))}
    if model.method.abstains:
        silent = in_batches(model, model.vote.abstentions, cells, step)
        added["abstains"] = [str(flag).lower() for flag in silent]
    if rules:
        added["rule"] = in_batches(model, partial(explain, model), cells, step)
    return added


def new_cells(model: FittedModel, file: ParsedFile, others: tuple[str, ...] = ()) -> NewCells:
    """Read new rows by the model's record, and find where they are far from its table."""
    # Looking for a name among near spellings is slow, so it is only done for those that it reads.
    part = (
        None
        if _has_all(file, model.column_types)
        else model.narrowed(lambda n: key(n) in file.names)
    )
    column_types = part.column_types if part else model.column_types
    names = file_columns(file, column_types, others)
    cells = table_as_recorded(file, names, column_types, "Mend the cell, or leave it empty.")
    if not _takes_gaps(model) and len(gaps := np.argwhere(cells.gaps())):
        raise DataError(
            f"Line {file.lines[gaps[0, 0]]} has no {quoted(names[gaps[0, 1]])}, and this "
            "model does not fill missing cells."
        )
    if len(names) > 1 and len(void := np.flatnonzero(cells.gaps().all(axis=1))):
        file.notes.append(
            f"{len(void):,} row(s) have no value in any column that the model uses, the first on "
            f"line {file.lines[void[0]]}. Their labels are mere guesses."
        )
    read = None if model.preprocessors else model.vote.columns_read()
    if part and read is not None:
        read = {at for at, c in enumerate(part.kept) if c in read}
    return NewCells(cells, part, drift_signs(cells, column_types, read))


def _takes_gaps(model: FittedModel) -> bool:
    """Of the transformers that a file can hold, the encoder fills gaps and the scaler does not."""
    if model.preprocessors:
        return model.preprocessors[0].types is None
    return model.method.reader is not read_numbers


def _has_all(file: ParsedFile, column_types: ColumnTypes) -> bool:
    return all(map(file.has, column_types.names or ()))


def in_batches(
    model: FittedModel,
    answer: Callable[[Rows], NDArray[Any]],
    cells: NewCells,
    step: Callable[[str], None] = lambda _: None,
) -> list[Any]:
    size, found = min(10_000, max(1, BATCH_CELLS // model.inputs.column_types.width)), []
    count = len(cells.cells)
    with quiet():
        for first in range(0, count, size):
            step(f"Predicting from row {first + 1:,} of {count:,}")
            found += answer(model.rows(cells.take(slice(first, first + size)))).tolist()
    return found


def _scores(
    model: FittedModel, cells: NewCells, step: Callable[[str], None], sign: int
) -> dict[str, list[str]]:
    """For two classes, one score that is larger where the positive class is likelier."""
    columns: dict[str, list[float]] = {}

    def add_for_each_class(name: str, rows: list[list[float]]) -> None:
        for c, label in enumerate(model.classes):
            columns[f"{name}_{label}"] = [row[c] for row in rows]

    if model.method.kind == "single":
        scores = in_batches(model, model.vote.scores, cells, step)
        if len(model.classes) == 2:
            columns["score"] = [sign * score for score in scores]
        else:
            add_for_each_class("score", scores)
    if model.method.has_shares:
        add_for_each_class("share", in_batches(model, model.shares, cells, step))
    return {name: list(map(repr, values)) for name, values in columns.items()}


def _unused(name: str, file: ParsedFile) -> str:
    while name in file.names:
        name = f"new_{name}"
    return name
