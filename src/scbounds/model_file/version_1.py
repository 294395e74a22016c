"""What a model file of format version 1 leaves unsaid, and what we now know to be unsafe in it."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from scipy.stats import kruskal

from scbounds.files.sheet import Sheet
from scbounds.files.user_table import UserTable
from scbounds.support.differences import Difference
from scbounds.tables.cells import FOLDED, key, quoted
from scbounds.tables.reading import CATEGORICAL, Categories, Notation, Reading

# Rows in random order seem to follow the labels this seldom.
CHANCE = 1e-4


def old_reading(
    width: int, names: list[str] | None, *, encodings: Iterable[Any], lenient: list[str]
) -> Reading:
    """From the lists of `columns` that the file's encoders have, and its flag --numeric."""
    known: dict[int, dict[str, list[str]]] = {}
    for columns in encodings:
        for c, column in enumerate(columns):
            if column["kind"] == CATEGORICAL:
                known.setdefault(c, {}).update(
                    {name: [name] for name in column.get("categories", ())}
                )
    forced = {_words(name) for name in lenient}
    notations = {
        c: Notation(text_is_missing=True) for c, n in enumerate(names or ()) if _words(n) in forced
    }
    categorical = {c: Categories(FOLDED, known[c]) for c in sorted(known)}
    return Reading(width, names, categorical, notations, version=1)


def learned_row_names(sheet: Sheet, names: list[str], table: UserTable) -> Iterator[Difference]:
    """Version 1 used a column that has no name. In a sorted table, it tells the class."""
    for c, name in enumerate(names):
        values = table.X.values[:, c]
        if name not in sheet.unnamed or c in table.X.names or len(np.unique(values)) < 2:
            continue
        by_class = (values[table.y == label] for label in np.unique(table.y))
        if kruskal(*by_class, nan_policy="omit").pvalue < CHANCE:
            yield Difference(
                "the model",
                f"learned from the row names in column {quoted(name)}, which follow the labels and "
                "say nothing about a new case, so its certificate does not hold. Fit it again",
            )


def _words(name: str) -> tuple[str, ...]:
    return tuple(key(name).replace("_", " ").split())
