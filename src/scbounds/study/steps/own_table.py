"""Prepare a user's own table."""

import json
import re
import sys
from pathlib import Path

import numpy as np

from scbounds.core.encoder import TableEncoder
from scbounds.study.datasets.prepared import MOST_CLASSES, PreparedData
from scbounds.tables.files.labelled_rows import read_table
from scbounds.utils.errors import DataError
from scbounds.utils.randomness import draw_pilot

# How a table's entry in the config says what a flag of `scbounds fit` says.
KEYS = {
    **dict.fromkeys(["drop", "keep", "group", "numeric", "categorical"], "[COLUMN]"),
    **dict.fromkeys(["label", "positive", "separator", "decimal", "encoding", "sheet"], "TEXT"),
    "keep_spelling": "[COLUMN]",
    "independent": "true",
    "header": "NUMBER",
}


def prepare(
    name: str, file: Path, options: str, seed: int, pilot_size: int, out: Path, about: Path
) -> None:
    """Turn a user's table into numbers, by an encoder fitted on rows that no split will hold."""
    entry = json.loads(options)
    try:
        table = read_table(file, seed=seed, **entry).one_row_each()
    except DataError as error:
        raise DataError(f"tables.{name}: {error}{_as_keys(str(error))}") from error
    if len(table.classes) > MOST_CLASSES:
        raise DataError(
            f"{file} has {len(table.classes)} classes, and the workflow takes {MOST_CLASSES}. "
            "Is `label` the right column?"
        )
    pilot, rest = draw_pilot(len(table.y), pilot_size, seed)
    if len(rest) < 2:
        raise DataError(f"{file} has {len(table.y)} rows, too few for pilot rows and a split.")
    for note in table.notes:
        print(f"{file}: {note}", file=sys.stderr)
    encoder = TableEncoder().fit(table.X.take(pilot))
    # Numbered, so that no text of the user's can run as a formula in the prepared file.
    X = encoder.transform(table.X.take(rest))
    names, multiclass = tuple(f"x{n}" for n in range(X.shape[1])), len(table.classes) > 2
    y = table.y[rest] if multiclass else 2 * table.y[rest] - 1
    PreparedData(X, y.astype(np.int8), names, multiclass).write(out)
    facts = {"rows": len(table.y), "pilot": len(pilot), "columns": table.X.column_types.width}
    facts |= {"unlabelled": table.unlabelled}
    facts |= {"independent": entry.get("independent", False), "keep": entry.get("keep", [])}
    named = {"key": out.stem, "classes": table.classes, "notes": table.notes}
    about.write_text(json.dumps(facts | named, indent=1) + "\n", encoding="utf-8")


def _as_keys(message: str) -> str:
    """Name the config's keys for the flags that the reader's advice mentions."""
    named = dict.fromkeys(flag.replace("-", "_") for flag in re.findall("--([a-z-]+)", message))
    keys = ", ".join(f"`{key}: {KEYS[key]}`" for key in named if key in KEYS)
    return f"\nIn the config, these flags are keys of the table's entry: {keys}." if keys else ""
