"""What a model file of format version 1 leaves unsaid, and what we now know to be unsafe in it."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from scbounds.files.sheet import Layout, read_sheet
from scbounds.files.user_table import TableOptions, UserTable, parse_table
from scbounds.support.errors import DataError
from scbounds.tables.cells import FOLDED, key
from scbounds.tables.labels import numbered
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


def unsafe_reading_notes(
    path: Path, layout: Layout, options: TableOptions, old: UserTable
) -> list[str]:
    """Read the table again as `fit` would today, and say how that differs."""
    opening = "This model file is of format version 1, whose way of reading this table is unsafe."
    advice = "Fit it again before you rely on the certificate."
    try:
        new = parse_table(read_sheet(path, layout, [options.label]), options)
    except DataError as error:
        return [f"{opening} Today fit would stop: {error} {advice}"]
    before, now = old.checksums["column_checks"], new.checksums["column_checks"]
    # Spelling alone is no difference, as long as the same cells go together.
    changed = [name for name in before if name not in now]
    if old.y.tolist() != new.y.tolist():
        changed.append(options.label)
    else:
        columns = {key(name): c for c, name in enumerate(new.X.reading.names or ())}
        for c in old.X.names:
            name = old.X.reading.name(c)
            if (at := columns.get(key(name))) in new.X.names and _partition(old, c) != _partition(
                new, at
            ):
                changed.append(name)
    if not changed:
        return []
    return [
        f"{opening} Today fit would leave out or read differently: "
        f"{', '.join(map(repr, changed[:8]))}. "
        + " ".join([*(note for note in new.notes if note not in old.notes), advice])
    ]


def _partition(table: UserTable, column: int) -> list[int]:
    return numbered(table.X.spelled(column)).tolist()


def _words(name: str) -> tuple[str, ...]:
    return tuple(key(name).replace("_", " ").split())
