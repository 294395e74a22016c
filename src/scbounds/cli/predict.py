"""`scbounds predict`."""

import csv
import io
import sys
from pathlib import Path
from typing import Any, TextIO

import numpy as np
import pandas as pd

from scbounds.cli import inputs, terminal
from scbounds.cli.paths import check_output
from scbounds.cli.text import inert, printable
from scbounds.learners.parts import Parts
from scbounds.model_file.document import read_document
from scbounds.support.atomic import atomic_write
from scbounds.support.errors import DataError
from scbounds.tables.cells import key, listed, quoted
from scbounds.tables.sheet import Layout, Sheet, naming, read_sheet
from scbounds.tables.user_table import typed_columns

# Rows times features for each batch, which keeps the expanded categories small.
BATCH_CELLS = 2_000_000


def run(model_path: Path, path: Path, layout: dict[str, Any], out: Path | None) -> None:
    if out is not None:
        check_output(out, model_path, path)
        if out.suffix.lower() in (".xlsx", ".parquet", ".json"):
            raise ValueError(f"Predictions are CSV, so --out {out} needs another name.")
    with terminal.progress("Reading the model and the table") as step:
        document = read_document(model_path)
        model = document.model
        with naming(path):
            sheet = read_sheet(path, Layout(**layout), inputs.feature_names(model))
            X = _features(
                model, sheet, document.origin.options["numeric"] if document.origin else []
            )
        added: dict[str, list[str]] = {"prediction": []}
        if hasattr(model, "abstains"):
            added["abstains"] = []
        size = min(10_000, max(1, BATCH_CELLS // Parts.of(model).learner.n_features_in_))
        for first in range(0, len(X), size):
            step(f"Predicting from row {first + 1:,} of {len(X):,}")
            batch = X[first : first + size]
            added["prediction"] += map(str, model.predict(batch).tolist())
            if "abstains" in added:
                added["abstains"] += np.where(model.abstains(batch), "true", "false").tolist()
    terminal.warn(sheet.notes)
    columns = sheet.columns | {_unused(name, sheet): cells for name, cells in added.items()}
    if out is None:
        if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
            sys.stdout.reconfigure(encoding="utf-8", newline="")
        _write(columns, sys.stdout)
    else:
        with atomic_write(out) as file:
            _write(columns, file)


def _features(model: Any, sheet: Sheet, forced_numeric: list[str]) -> Any:
    kinds, encoded = inputs.column_kinds(model, sheet), inputs.encoded_columns(model)
    lenient = {name for name in kinds if key(name) in map(key, forced_numeric)}
    X = pd.DataFrame(typed_columns(sheet, kinds, lenient, "Mend the cell, or leave it empty."))
    for name, known in zip(kinds, inputs.known_categories(model), strict=False):
        if known and (unseen := set(X[name]) - {"", *known}):
            sheet.notes.append(
                f"Column {quoted(name)} has categories that the model does not tell apart: "
                f"{listed(sorted(unseen), 5)}."
            )
    if not encoded and len(gaps := np.argwhere(X.isna().to_numpy())):
        raise DataError(
            f"Line {sheet.lines[gaps[0, 0]]} has no {quoted(X.columns[gaps[0, 1]])}, and this "
            "model does not fill missing cells."
        )
    names = inputs.feature_names(model)
    return X.set_axis(names, axis=1) if names else X.to_numpy()


def _unused(name: str, sheet: Sheet) -> str:
    while name in sheet.names:
        name = f"new_{name}"
    return name


def _write(columns: dict[str, list[str]], file: TextIO) -> None:
    clean = (lambda cell: printable(inert(cell))) if file.isatty() else inert
    # Only with CR in the terminator does the writer quote a cell that holds one.
    line = io.StringIO()
    writer = csv.writer(line, lineterminator="\r\n")
    for row in zip(*([name, *cells] for name, cells in columns.items()), strict=True):
        line.seek(0)
        line.truncate()
        writer.writerow(map(clean, row))
        file.write(line.getvalue()[:-2] + "\n")
