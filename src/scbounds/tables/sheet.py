"""From a file as people save it to named columns of text."""

import difflib
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from scbounds.support.errors import DataError
from scbounds.tables import binary_file, limits, text_file
from scbounds.tables.cells import key, listed, number, quoted, tidy
from scbounds.tables.text_file import Row

_NO_HEADER = "If it has no header, pass --header 0 and name columns by their number, from 1."
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old or encrypted Excel file. Save it as plain xlsx, or as CSV",
    b"\x1f\x8b": "compressed. Unpack it first",
    b"%PDF": "a PDF document. Export the table as CSV",
}


@dataclass(frozen=True, kw_only=True)
class Layout:
    """What a file leaves open. None is worked out from the file, or refused as ambiguous."""

    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    # The header's line, counted from 1, or 0 if there is none.
    header: int | None = None
    sheet: str | None = None


@dataclass(frozen=True)
class Sheet:
    columns: dict[str, list[str]]
    # Each row's line in the file.
    lines: list[int]
    # The decimal mark, if the user gave one, and the one to assume when no cell shows it.
    decimal: str | None
    usual_decimal: str | None
    notes: list[str]

    def find(self, name: str, role: str) -> str:
        """The file's spelling of a column's name."""
        if key(name) in self.names:
            return self.names[key(name)]
        alike = [found for found in self.columns if _words(found) == _words(name)]
        if len(alike) == 1:
            return alike[0]
        close = difflib.get_close_matches(key(name), self.names, n=1)
        hint = f"Did you mean {quoted(self.names[close[0]])}?" if close else ""
        if not hint and any(map(number, self.names)):
            hint = _NO_HEADER
        elif len(self.names) == 1:
            hint = "If that is several columns, pass --separator."
        raise DataError(
            f"It has no column {quoted(name)} ({role}), only {listed(self.columns)}. {hint}".strip()
        )

    @cached_property
    def names(self) -> dict[str, str]:
        return {key(name): name for name in self.columns}


@contextmanager
def naming(path: str | Path) -> Iterator[None]:
    """Put the file's name before any complaint about it."""
    try:
        yield
    except DataError as error:
        raise DataError(f"{path}: {error}") from error
    except OSError as error:
        raise DataError(f"{path}: {error.strerror or error}.") from error


def read_sheet(path: str | Path, layout: Layout, wanted: Iterable[str]) -> Sheet:
    """Read any supported file. The `wanted` column names show where its header is."""
    if layout.decimal not in (None, ".", ","):
        raise DataError(f"--decimal takes '.' or ',', got {quoted(layout.decimal)}.")
    keys, notes, usual = set(map(key, wanted)), list[str](), True
    limits.check_bytes(Path(path).stat().st_size)
    with Path(path).open("rb") as file:
        data = file.read(limits.MAX_BYTES + 1)  # A pipe has no size to check beforehand.
    limits.check_bytes(len(data))
    for start, problem in _OTHER_FORMATS.items():
        if data.startswith(start):
            raise DataError(f"It is {problem}.")
    if data.startswith(b"PK\x03\x04"):
        rows = binary_file.read_workbook(data, layout.sheet, keys)
    elif data.startswith(b"PAR1") and b"\0" in data:
        rows = binary_file.read_parquet(data)
    else:
        text = text_file.decode(data, layout.encoding, notes)
        rows = text_file.split(text, layout.separator, keys)
        # Semicolons come from places where 1.234 is more than a thousand.
        usual = text.count(";") < len(rows) / 2
    rows = [(line, cells) for line, cells in rows if any(map(tidy, cells))]
    if not rows:
        raise DataError("It is empty.")
    header, body = _split_header(rows, layout.header, keys, notes)
    limits.check_shape(len(body), len(header))
    body = _even_rows(header, body, notes)
    lines = [line for line, _ in body]
    return Sheet(_columns(header, body), lines, layout.decimal, "." if usual else None, notes)


def _words(name: str) -> list[str]:
    return key(name).replace("_", " ").split()


def _filled(cells: list[str]) -> int:
    return sum(1 for cell in cells if tidy(cell))


def _split_header(
    rows: list[Row], line: int | None, wanted: set[str], notes: list[str]
) -> tuple[list[str], list[Row]]:
    if line == 0:
        return [str(c + 1) for c in range(max(len(cells) for _, cells in rows[:100]))], rows
    if line is None:
        at = _find_header(rows[:100], wanted)
    elif (at := next((r for r, row in enumerate(rows) if row[0] == line), -1)) < 0:
        raise DataError(f"--header {line} names a line that is empty or not there.")
    if at:
        notes.append(f"The header is on line {rows[at][0]}; the lines above it were skipped.")
    return list(map(tidy, rows[at][1])), rows[at + 1 :]


def _find_header(rows: list[Row], wanted: set[str]) -> int:
    widths = [_filled(cells) for _, cells in rows]
    keys = [list(map(key, cells)) for _, cells in rows]
    found = [len(wanted.intersection(cells)) for cells in keys]
    if not any(found):
        return next(r for r, width in enumerate(widths) if width > max(widths) / 2)
    at = max(range(len(rows)), key=lambda r: (found[r], widths[r]))
    line, header = rows[at][0], keys[at]
    # A name that is a number, or that comes back in its column, may be a cell of the data.
    below = [cells for cells in keys[at:] if cells != header]
    if all(
        number(name) or any(cells[c : c + 1] == [name] for cells in below)
        for c, name in enumerate(header)
        if name in wanted
    ):
        raise DataError(
            f"Line {line} may be data. If it is the header, pass --header {line}. {_NO_HEADER}"
        )
    if any(width >= widths[at] > 2 for width in widths[:at]):
        raise DataError(
            f"The header seems to be on line {line}, below what look like rows. Pass "
            f"--header {line} to skip them."
        )
    return at


def _even_rows(header: list[str], body: list[Row], notes: list[str]) -> list[Row]:
    """A row with a cell too many or too few has shifted values, so it is refused."""
    needed = max(c + 1 for c, name in enumerate(header) if name)
    names, kept, skipped = list(map(key, header)), [], []
    for line, cells in body:
        is_comment = cells[0].startswith("#") and len(cells) < needed
        is_note = needed > 2 and len(cells) == 1 and not any(m in cells[0] for m in ",;\t")
        repeats = key(cells[0]) == names[0] and list(map(key, cells)) == names
        if is_comment or repeats or (is_note and line >= body[-min(5, len(body))][0]):
            skipped.append(line)
        elif len(cells) < needed or _filled(cells[len(header) :]):
            raise DataError(
                f"Line {line} has {len(cells)} cell(s), and the header has {needed}. Mend the "
                "line and put quotes around cells that hold the separator, or pass --separator."
            )
        else:
            kept.append((line, cells + [""] * (len(header) - len(cells))))
    if skipped:
        notes.append(
            f"{len(skipped)} line(s) with a remark or the header again were skipped, the first "
            f"being line {skipped[0]}."
        )
    return kept


def _columns(header: list[str], body: list[Row]) -> dict[str, list[str]]:
    columns = [(name, [cells[c] for _, cells in body]) for c, name in enumerate(header)]
    named = [
        (name or f"column {c + 1}", cells)
        for c, (name, cells) in enumerate(columns)
        if name or _filled(cells)
    ]
    for name, count in Counter(key(name) for name, _ in named).items():
        if count > 1:
            hint = _NO_HEADER if number(name) else "Give each its own name."
            raise DataError(f"{count} columns are named {quoted(name)}. {hint}")
    return dict(named)
