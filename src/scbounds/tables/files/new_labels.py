"""The labels of fresh rows, which may lack a class, and the predictions beside them."""

import re
from collections.abc import Iterable

import numpy as np

from scbounds.tables.cells import MAYBE_MISSING, category, key, listed, quoted, tidy
from scbounds.tables.files.labelled_rows import inspected, subject_numbers
from scbounds.tables.files.labels import find_word, rank
from scbounds.tables.files.parsed_file import ParsedFile
from scbounds.tables.hazards.checklist import check_hazards
from scbounds.tables.hazards.statements import Statements
from scbounds.tables.labels import PAIRS, check_predicted, label_key, never_predicted
from scbounds.utils.arrays import Indices
from scbounds.utils.errors import DataError
from scbounds.utils.randomness import one_row_each

# A whole number as NumPy's savetxt writes it. Three zeros after a point may be thousands.
_WRITTEN_LONG = re.compile(r"[+-]?\d\.\d+e\+0\d|[+-]?\d{1,9}\.0{4,}", re.IGNORECASE)
_FOLD_NAME = re.compile(r"(cv|k)?[ _.-]?(fold|resample)[ _.-]?(id|no|number|index)?", re.IGNORECASE)
_FOLD_VALUE = re.compile(r"(fold|resample|repeat|bootstrap|split)[ _.-]?\d+.*", re.IGNORECASE)


def written_short(cell: str) -> str:
    """The cell, with a whole number such as 1.000000000000000000e+00 written as 1."""
    if _WRITTEN_LONG.fullmatch(cell.strip()) and float(cell).is_integer():
        return str(int(float(cell)))
    return cell


def classes_in(file: ParsedFile, label: str, predicted: str, positive: str | None) -> list[str]:
    """The classes of both columns. Of two, the second is the positive one."""
    true, said = (
        {category(cell): tidy(cell) for cell in dict.fromkeys(file.columns[name])}
        for name in (label, predicted)
    )
    true.pop("", None)
    said.pop("", None)
    if not true:
        raise DataError(f"No row has a label in column {quoted(label)}.")
    if {name for name in true if key(name) not in MAYBE_MISSING} | said.keys() in PAIRS:
        true = {name: true[name] for name in true if key(name) not in MAYBE_MISSING}
    every = said | true
    file.notes.extend(check_predicted(set(true), set(said)))
    file.notes.extend(never_predicted(set(true), set(said)))
    ranked = sorted(every, key=rank)
    if positive is not None:
        if (chosen := find_word(positive, ranked)) is None or len(ranked) > 2:
            raise DataError(
                f"--positive {quoted(positive)} must be one of two classes, and there are "
                f"{listed(every.values())}."
            )
        ranked.sort(key=lambda name: name == chosen)
    return [every[name] for name in ranked]


def positions_in(
    file: ParsedFile, name: str, classes: Iterable[object], gaps: bool = True
) -> list[int]:
    """Each row's position among the classes, or −1 for a gap. Any other cell is an error."""
    known = {label_key(label, file.rules): at for at, label in enumerate(classes)}
    found = {
        cell: known.get(label_key(cell, file.rules), -1)
        for cell in dict.fromkeys(file.columns[name])
    }
    for cell, at in found.items():
        is_gap = not category(cell) or (key(cell) in MAYBE_MISSING and set(known) in PAIRS)
        if at < 0 and not (gaps and is_gap):
            line = file.lines[file.columns[name].index(cell)]
            advice = (
                "Leaving such rows out would flatter the model, so fill it in"
                if is_gap
                else f"The classes are {listed(known)}"
            )
            raise DataError(f"Line {line} has {quoted(cell)} in column {quoted(name)}. {advice}.")
    return [found[cell] for cell in file.columns[name]]


def guard_folds(file: ParsedFile, independent: bool) -> None:
    """Stop at the output of cross-validation, whose rows come from several fits."""
    if independent:
        return
    for name, cells in file.columns.items():
        if (_FOLD_NAME.fullmatch(name) or _FOLD_VALUE.fullmatch(cells[0])) and len(set(cells)) > 1:
            raise DataError(
                f"Column {quoted(name)} seems to name the folds of a cross-validation. Predictions "
                "from several fits certify no one model. Check one fitted model on rows that it "
                "never saw, or pass --independent if that is what these are."
            )


def independent_rows(
    file: ParsedFile, y: Indices, skipped: set[str], group: list[str], independent: bool, seed: int
) -> Indices:
    """All rows, or one random row of each subject. Signs of repeated subjects are an error.

    Subjects come in the order of their first rows. Rows that are added at the end of the table
    change no draw but that of their own subjects, so a monitor sees the same rows in every look.
    """
    numbers = subject_numbers(file, group)
    skipped = skipped | {file.find(name, "--group") for name in group}
    table = inspected(file, skipped, y, numbers)
    check_hazards(table, Statements(independent), with_flags=True)
    return np.arange(len(file.lines)) if numbers is None else one_row_each(numbers, seed)
