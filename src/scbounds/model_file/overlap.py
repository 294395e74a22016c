"""Does a table that should be fresh hold a model's training rows?"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import permutations

import numpy as np

from scbounds.core.model import FittedModel
from scbounds.model_file.document import Document
from scbounds.tables.cells import key
from scbounds.tables.files.checksums import checksums
from scbounds.tables.files.labelled_rows import by_name, labelled, subject_columns, subject_numbers
from scbounds.tables.files.parsed_file import ParsedFile
from scbounds.tables.files.typed import file_columns
from scbounds.tables.hazards.overlap import overlap
from scbounds.tables.labels import label_key
from scbounds.tables.table import Table
from scbounds.utils.arrays import Flags, Indices
from scbounds.utils.errors import DataError, OtherRowsError


def recognised(
    document: Document, file: ParsedFile, cells: Table, y: Indices, others: tuple[str, ...]
) -> Flags:
    """It finds the whole training table in any order and, for a file of `fit`, parts of it.

    `others` names the column of labels, and then those of the subjects. Once training rows are
    found, a new row whose short checksum is that of a training row is flagged with them.
    """
    model = document.model
    if (origin := document.origin) is None:
        return np.full(len(y), _is_training_set(model, file, cells, y, list(others[1:])))
    keys = [label_key(label, file.rules) for label in model.classes]
    columns = by_name(cells, file_columns(file, cells.column_types, others))
    columns |= {origin.options.label: [keys[at] for at in y]}
    columns |= subject_columns(file, [name for name in origin.options.group if file.has(name)])
    old, new = (
        np.frombuffer(bytes.fromhex(each["row_checks"]), np.uint16)
        for each in (origin.checksums, checksums(columns))
    )
    return (np.isin(new, old) & overlap(old, new)) | _has_training_columns(document, cells)


def training_rows(document: Document, file: ParsedFile, cells: Table) -> Flags:
    """As `recognised`, for a table to predict, whose labels may be absent or incomplete."""
    found = np.full(len(cells), _has_training_columns(document, cells))
    known = {label_key(c, file.rules): at for at, c in enumerate(document.model.classes)}
    for others in _roles(document, file):
        column = file.columns[file.find(others[0], "--label")]
        positions = {cell: known.get(label_key(cell, file.rules), -1) for cell in set(column)}
        y = np.array([positions[cell] for cell in column], np.int64)
        if len(rows := np.flatnonzero(y >= 0)):
            own = labelled(replace(file, notes=[]), y.tolist())
            # A table that names no subject on some row cannot be the training table.
            with suppress(DataError):
                found[rows] |= recognised(document, own, cells.take(rows), y[rows], others)
    return found


def _roles(document: Document, file: ParsedFile) -> Iterator[tuple[str, ...]]:
    """The columns of labels and subjects. A file from Python does not name them, so try each."""
    if origin := document.origin:
        if file.has(origin.options.label):
            yield (origin.options.label,)
    elif names := document.model.column_types.names:
        used = {*map(key, names)}
        spare = [name for name in file.columns if key(name) not in used]
        yield from permutations(spare, 2 if document.model.grouped else 1)


def _has_training_columns(document: Document, cells: Table) -> bool:
    """Whether each column that is there equals its training column, from top to bottom."""
    if document.origin is None or not len(cells):
        return False
    new = checksums(by_name(cells, cells.column_types.names or []))["column_checks"]
    return bool(new.items() <= document.origin.checksums["column_checks"].items())


def _is_training_set(
    model: FittedModel, file: ParsedFile, cells: Table, y: Indices, group: list[str]
) -> bool:
    try:
        groups = subject_numbers(replace(file, notes=[]), group) if model.grouped else None
        model.training_set(cells, model.classes[y], groups)
    except OtherRowsError as error:
        return error.reordered
    except ValueError:
        return False
    return True
