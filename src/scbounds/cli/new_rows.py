"""The table that `scbounds check` is given, as rows that test a model."""

import re
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from scbounds.cli.predict import TRAINING_ROW, in_batches, new_cells
from scbounds.guarantees.auc import reversed_scores
from scbounds.guarantees.predictions import Predictions
from scbounds.model_file.document import Document
from scbounds.model_file.overlap import recognised
from scbounds.tables.cells import key, listed, pasteable, quoted
from scbounds.tables.files.labelled_rows import by_columns, labelled, subgroups
from scbounds.tables.files.labels import find_word
from scbounds.tables.files.new_labels import (
    classes_in,
    guard_folds,
    independent_rows,
    positions_in,
    written_short,
)
from scbounds.tables.files.numbers import NumberColumn
from scbounds.tables.files.parsed_file import ParsedFile
from scbounds.tables.files.text_file import unescaped
from scbounds.tables.labels import label_key, require_positive
from scbounds.tables.subgroups import Subgroups, subgroup_notes
from scbounds.utils.arrays import Floats, Indices
from scbounds.utils.errors import DataError

# What the column of --abstains may hold. Every second word means that there is no answer.
_NO_AND_YES = ("false", "true", "no", "yes", "0", "1")
_YES = _NO_AND_YES[1::2]


@dataclass(frozen=True, kw_only=True)
class CheckFlags:
    """The flags that say what each column is, and how to take the rows."""

    label: str | None
    predicted: str | None
    scores: str | None
    threshold: float | None
    abstains: str | None
    against: str | None
    positive: str | None
    by: list[str]
    group: list[str]
    independent: bool
    fresh: bool
    seed: int | None


class NewTable(NamedTuple):
    """A table as `check` counts it: all rows with a label, or one of each subject."""

    # With the warnings.
    file: ParsedFile
    rows: Indices
    predictions: Predictions
    # The labels of the model in --against, and each class's weight in a Gibbs classifier's vote.
    against: Indices | None
    votes: Floats | None

    def subgroups(self, by: list[str]) -> Subgroups:
        return {name: among[self.rows] for name, among in subgroups(self.file, by).items()}


def read_new_rows(file: ParsedFile, flags: CheckFlags, document: Document | None) -> NewTable:
    if not file.lines:
        raise DataError("It has no rows below its header.")
    names = _label_columns(file, flags, document)
    for name in names.values():
        spelled = {cell: written_short(unescaped(cell)) for cell in set(file.columns[name])}
        file.columns[name] = [spelled[cell] for cell in file.columns[name]]
    label = names["--label"]
    if document:
        classes = document.model.classes.tolist()
    else:
        guard_folds(file, flags.independent)
        classes = classes_in(file, label, names.get("--predicted", label), flags.positive)
    every = np.array(positions_in(file, label, classes))
    file, y = labelled(file, every.tolist()), every[every >= 0]
    if not len(y):
        raise DataError(f"No row has a label in column {quoted(label)}.")
    if not flags.fresh:
        _refuse_marked_rows(file)
    skipped = {*names.values(), *([file.find(flags.scores, "--scores")] if flags.scores else [])}
    rows = independent_rows(file, y, skipped, flags.group, flags.independent, flags.seed or 0)

    def classes_under(flag: str) -> Indices | None:
        if flag not in names:
            return None
        return np.array(positions_in(file, names[flag], classes, gaps=False))

    if document:
        predictions, votes = _ask_model(document, file, flags, y)
    else:
        predictions = _read_predictions(file, flags, y, classes_under("--predicted"), classes)
        votes = None
    file.notes.extend(subgroup_notes(by_columns(file, flags.by)))
    against = classes_under("--against")
    return NewTable(file, rows, predictions.take(rows), _take(against, rows), _take(votes, rows))


def _refuse_marked_rows(file: ParsedFile) -> None:
    for name, cells in file.columns.items():
        is_mark = re.fullmatch(f"(new_)*{TRAINING_ROW}", key(name))
        if is_mark and (count := sum(key(cell) in _YES for cell in cells)):
            raise DataError(
                f"Column {quoted(name)} marks {count:,} row(s) that the model was fitted on, and "
                "these flatter it. Remove those rows. If all are new cases, pass --fresh."
            )


def _take(values: Any, rows: Indices) -> Any:
    return None if values is None else values[rows]


def _label_columns(
    file: ParsedFile, flags: CheckFlags, document: Document | None
) -> dict[str, str]:
    """The columns that hold classes, by their flags."""
    given = {"--label": flags.label, "--against": flags.against}
    if not document and flags.threshold is None:
        given["--predicted"] = flags.predicted or _usual_predictions(file)
    names: dict[str, str] = {}
    for flag, name in given.items():
        if name is None:
            continue
        found = file.find(name, flag)
        if same := [other for other in names if names[other] == found]:
            raise DataError(f"{same[0]} and {flag} name the same column.")
        names[flag] = found
    return names


def _usual_predictions(file: ParsedFile) -> str:
    if file.has("prediction") and file.has("new_prediction"):
        raise DataError(
            "It has both 'prediction' and 'new_prediction', which predict writes where the first "
            "name is taken. Name the one to check with --predicted, and maybe the other with "
            "--against."
        )
    return "prediction"


def _read_predictions(
    file: ParsedFile, flags: CheckFlags, y: Indices, predicted: Indices | None, classes: list[Any]
) -> Predictions:
    """Read the scores and abstentions too. Of two classes, the second is positive."""
    scores = _read_scores(file, flags.scores, len(classes)) if flags.scores else None
    if flags.scores and flags.positive is None:
        require_positive(classes, " or ".join(pasteable("--positive", name) for name in classes))
    if predicted is None:
        assert scores is not None
        assert flags.threshold is not None
        predicted = (scores >= flags.threshold).astype(np.int64)
    abstains = None
    if flags.abstains:
        name = file.find(flags.abstains, "--abstains")
        abstains = np.array(positions_in(file, name, _NO_AND_YES, gaps=False)) % 2 == 1
    elif file.has("abstains"):
        file.notes.append(
            "It has a column 'abstains', yet every prediction was counted as an answer. For the "
            "metrics among the answers, pass --abstains abstains."
        )
    predictions = Predictions(
        y, predicted, classes, 1 if len(classes) == 2 else None, scores, abstains
    )
    file.notes.extend(reversed_scores(predictions))
    return predictions


def _read_scores(file: ParsedFile, name: str, classes: int) -> Floats:
    column = NumberColumn(file, file.find(name, "--scores"), False, "Mend the cell.")
    scores = column.values(column.guess_decimal(column.marks))
    if classes != 2:
        raise DataError(f"--scores is for two classes, and there are {classes}.")
    if len(gaps := np.flatnonzero(np.isnan(scores))):
        line = file.lines[gaps[0]]
        raise DataError(f"--scores needs a number on every row: line {line} has none.")
    return scores


def _ask_model(
    document: Document, file: ParsedFile, flags: CheckFlags, y: Indices
) -> tuple[Predictions, Floats | None]:
    model, others = document.model, (flags.label or "", *flags.group)
    given = new_cells(model, file, others)
    file.notes.extend(given.drift)
    if given.part and not flags.fresh:
        lacking = [name for name in model.column_types.names or () if not file.has(name)]
        raise DataError(
            f"It lacks the training table's column(s) {listed(lacking)}, so training rows would "
            "not be noticed in it. Add them, or pass --fresh to state that all rows are new."
        )
    if not flags.fresh and recognised(document, file, given.cells, y, others).any():
        raise DataError(
            "It holds rows that the model was fitted on. Check it on new rows only, or use verify. "
            "If all of these are new cases, pass --fresh."
        )

    def ask(question: Any) -> Any:
        return np.array(in_batches(model, question, given))

    classes = model.classes.tolist()
    positive = _positive(document, classes, flags.positive) if len(classes) == 2 else None
    predictions = Predictions(y, ask(model.decide), classes, positive)
    if model.method.abstains:
        predictions = replace(predictions, abstains=ask(model.vote.abstentions))
    if model.method.kind == "single" and positive is not None:
        scores = ask(model.vote.scores)
        predictions = replace(predictions, scores=scores if positive == 1 else -scores)
    if any(each.metric.kind == "gibbs" for each in document.guarantees):
        return predictions, ask(lambda rows: model.vote.ballots(rows).weights.T)
    return predictions, None


def _positive(document: Document, classes: list[Any], flag: str | None) -> int:
    known = 1 if document.origin else document.positive
    if flag is None:
        return 1 if known is None else known
    keys = list(map(label_key, classes))
    if (found := find_word(flag, keys)) is not None and known in (None, keys.index(found)):
        return keys.index(found)
    own = f"it has {listed(classes)}"
    if known is not None:
        own = f"its positive class is {quoted(classes[known])}"
    raise ValueError(f"--positive {quoted(flag)} does not fit the model: {own}.")
