"""What a model file of format version 1 leaves unsaid."""

from collections.abc import Iterable
from typing import Any

from scbounds.tables.cells import FOLDED, key
from scbounds.tables.reading import CATEGORICAL, Categories, Notation, Reading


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


def _words(name: str) -> tuple[str, ...]:
    return tuple(key(name).replace("_", " ").split())
