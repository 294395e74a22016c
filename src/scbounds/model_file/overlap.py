"""Does a table that should be fresh hold a model's training rows?"""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from scbounds.core.model import FittedModel
from scbounds.model_file.document import Document
from scbounds.tables.cells import key
from scbounds.tables.files.checksums import checksums
from scbounds.tables.files.labelled_rows import by_name, labelled, subject_columns, subject_numbers
from scbounds.tables.files.parsed_file import ParsedFile
from scbounds.tables.files.typed import file_columns
from scbounds.tables.labels import label_key
from scbounds.tables.table import Table
from scbounds.utils.arrays import Flags, Indices
from scbounds.utils.errors import DataError, OtherRowsError
from scbounds.utils.randomness import lasting_numbers

Checks = NDArray[np.uint16]
# Fresh rows should be taken for training rows about this seldom.
CHANCE = 1e-4
SHORTEST_STRETCH, LONGEST_STRETCH = 6, 60
# How often the rows of both tables are dealt out again, to see how many they share by chance.
DEALS = 60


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


def overlap(old: Checks, new: Checks) -> bool:
    """From each row's checksum. Rows can be equal by chance, and so can their checksums."""
    same = np.array_equal(np.sort(old), np.sort(new))
    return same or _share_a_stretch(old, new) or _share_too_many(old, new)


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


def _share_a_stretch(old: Checks, new: Checks) -> bool:
    """Where neighbours are often equal, as in a sorted table, it takes a longer one."""
    alike = 2 * (1 + np.count_nonzero(old[1:] == old[:-1])) / len(old)
    if alike >= 1:
        return False
    needed = math.log(CHANCE / len(old) / len(new)) / math.log(alike)
    if (length := max(SHORTEST_STRETCH, math.ceil(needed))) > LONGEST_STRETCH:
        return False
    return bool(np.isin(_stretches(new, length), _stretches(old, length)).any())


def _stretches(checks: Checks, length: int) -> NDArray[np.uint64]:
    """A number for each run of this many rows. Unequal runs all but never share one."""
    found = np.zeros(max(0, len(checks) - length + 1), np.uint64)
    for at, factor in enumerate(lasting_numbers(0, "stretches", length)):
        found += checks[at : at + len(found)].astype(np.uint64) * factor
    return found


def _share_too_many(old: Checks, new: Checks) -> bool:
    """If all rows are independent draws, any other way to deal them out was just as likely."""
    in_old, in_new = (np.bincount(checks, minlength=2**16) for checks in (old, new))
    totals = in_old + in_new
    repeated = totals[totals > 1]
    piles = np.append(repeated, np.count_nonzero(totals == 1))
    dealt = np.random.default_rng(0).multivariate_hypergeometric(piles, len(old), DEALS)[:, :-1]
    by_chance = np.minimum(dealt, repeated - dealt).sum(axis=1)
    return bool(np.minimum(in_old, in_new).sum() > by_chance.mean() + 4 * by_chance.std() + 3)
