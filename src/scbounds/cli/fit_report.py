"""What `fit` prints: the guarantees and the model, and on request how the columns were read."""

import numpy as np

from scbounds.cli import guarantee, terminal
from scbounds.cli.page.fit_summary import (
    balls_of,
    confusion_caption,
    guessing_sentence,
    model_in_words,
    treatment,
)
from scbounds.cli.page.metric_text import confusion_text
from scbounds.core.model import FittedModel
from scbounds.model_file.document import Document
from scbounds.tables.cells import listed, pasteable, quoted
from scbounds.tables.column_types import NUMERIC
from scbounds.tables.files.labelled_rows import LabelledRows
from scbounds.utils.records import Record

# Longer lists are cut in the printout, and whole in the JSON.
MOST_COLUMNS = 60


def show(document: Document, table: LabelledRows, summary: Record, labelled_rows: int) -> None:
    model = document.model
    guarantee.show_guarantees(document, table.unlabelled)
    if not document.target:
        style = "" if summary["beats_guessing"] else "bold yellow"
        terminal.say(guessing_sentence(summary, model.method.miss_cost), style)
    if model.method.miss_cost == 1:
        _advise_on_rates(document)
    guarantee.show_metrics(document)
    terminal.heading("Model")
    sentences = model_in_words(model)
    if picks := summary["picks"]:
        sentences.append(
            f"The bound counts those {picks['picked']:,} picks, and the {picks['still_wrong']:,} "
            "rows that it still gets wrong."
        )
    sentences.append(_kinds(summary))
    if table.subjects is not None:
        sentences.append(
            f"The {labelled_rows:,} rows are of {table.subjects.max() + 1:,} subjects."
        )
    elif len(table.y) < labelled_rows:
        sentences.append(
            f"One row was drawn for each subject: {len(table.y):,} of {labelled_rows:,}."
        )
    terminal.say(" ".join(sentences), indent=2)
    for rule in summary["rules"] or ():
        terminal.say(rule, indent=2)
    _show_centres(model, table)


def show_details(document: Document, table: LabelledRows, summary: Record) -> None:
    _show_columns(document.model, summary)
    caption = confusion_caption(document.model)
    if document.model.target_bounds and document.model.method.abstains:
        caption += " The model is made to answer every case."
    terminal.table(confusion_text(caption, table.classes, summary["confusion_matrix"]))
    guarantee.show_terms(document.results.certificate)


def _advise_on_rates(document: Document) -> None:
    if not (rates := document.results.rates):
        return
    if rates.misses > rates.positives / 2:
        label, flags = rates.positive, "--max-miss-rate, or a --miss-cost above 1"
    elif rates.false_alarms > rates.negatives / 2:
        label, flags = rates.negative, "--max-false-alarm-rate, or a --miss-cost below 1"
    else:
        return
    terminal.say(
        f"It is wrong on most rows that are {quoted(label)}. If that matters, give the default "
        f"learner {pasteable('--positive', rates.positive)} and a {flags}. To choose between the "
        "two fits, run both with half of the --delta.",
        "bold yellow",
    )


def _kinds(summary: Record) -> str:
    """Say which columns are categories. That counts as declared, so the user must see it."""
    worded = [column["name"] for column in summary["columns"] if column["kind"] != NUMERIC]
    numeric = len(summary["columns"]) - len(worded)
    if not worded:
        return f"All {numeric:,} column(s) were read as numbers."
    return f"{numeric:,} column(s) were read as numbers, and as categories {listed(worded)}."


def _show_columns(model: FittedModel, summary: Record) -> None:
    terminal.heading("How each column was read")
    rows = [(c["name"], c["kind"], c["missing"], treatment(c)) for c in summary["columns"]]
    terminal.grid(("column", "read as", "missing", "treatment"), rows[:MOST_COLUMNS])
    if rest := [kind for _, kind, *_ in rows[MOST_COLUMNS:]]:
        terminal.say(f"and {len(rest):,} more, {rest.count(NUMERIC):,} numeric", indent=2)
    if model.preprocessors:
        pilot = len(model.preprocessors[0].pilot)
        terminal.say(f"Treatments come from {pilot} random rows, left out of the bound.", indent=2)
    elif voters := summary["voters_from_menu"]:
        whose = "the first voter's, from its" if len(voters) > 1 else "from the model's"
        terminal.say(f"Treatments are {whose} own {voters[0]['rows']:,} rows.", indent=2)


def _show_centres(model: FittedModel, table: LabelledRows) -> None:
    machine, rows = balls_of(model), next(iter(model.compression_sets() or ()), ())
    if not (machine and len(rows)):
        return
    terminal.say(f"Distances are {machine.metric}, after scaling. These are the lines:", indent=2)
    width = table.X.column_types.width
    for row in rows:
        cells = [
            f"{table.X.column_types.name(c)}={_cell(table, row, c)}"
            for c in range(min(width, MOST_COLUMNS))
        ]
        label, more = quoted(table.classes[table.y[row]]), ", ..." if width > MOST_COLUMNS else ""
        terminal.say(f"line {table.lines[row]} ({label}): {', '.join(cells)}{more}", indent=2)


def _cell(table: LabelledRows, row: int, column: int) -> str:
    value = table.X.values[row, column]
    if column not in table.X.names:
        return "missing" if np.isnan(value) else f"{value:.6g}"
    name = table.X.names[column][int(value)]
    return quoted(table.X.column_types.categorical[column].shown(name)) if name else "missing"
