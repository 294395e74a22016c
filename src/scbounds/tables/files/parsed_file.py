"""From a file as people save it to named columns of text."""

import difflib
import gc
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile
from pathlib import Path

from scbounds.tables.cells import MANY, key, listed, number, quoted, same_word, tidy
from scbounds.tables.files import arff, binary_file, formats, stats_file, text_file, workbook
from scbounds.tables.files.columns import Column, Metadata, RawColumns
from scbounds.tables.files.text_rows import NO_HEADER, TRANSPOSE, TextRows, refuse_more_header
from scbounds.tables.rules import TODAY, ParsingRules
from scbounds.utils.errors import DataError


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
class ParsedFile:
    """A file's columns by their names. The cells are still text, and no column has a type."""

    columns: dict[str, Sequence[str]]
    # Each row's line in the file.
    lines: list[int]
    # The decimal mark, if the user gave one, and the one to assume when no cell shows it.
    decimal: str | None
    usual_decimal: str | None
    # What the user should know about how the file was read.
    notes: list[str]
    rules: ParsingRules = TODAY
    # The leading columns without a name, those merged in many places, and those that are hidden.
    unnamed: list[str] = field(default_factory=list)
    merged: list[str] = field(default_factory=list)
    hidden: list[str] = field(default_factory=list)
    # All columns whose header is blank.
    blank_header: list[str] = field(default_factory=list)
    metadata: dict[str, Metadata] = field(default_factory=dict)

    def find(self, name: str, role: str) -> str:
        """The file's spelling of a column's name."""
        if found := self._match(name):
            return found
        close = difflib.get_close_matches(key(name), self.names, n=1)
        hint = f"Did you mean {quoted(self.names[close[0]])}?" if close else ""
        if key(name) in map(key, next(iter(self.columns.values()))):
            hint = f"A row has that name. {TRANSPOSE}"
        elif not hint and any(map(number, self.names)):
            hint = NO_HEADER
        elif len(self.names) == 1:
            hint = "If that is several columns, pass --separator."
        raise DataError(
            f"It has no column {quoted(name)} ({role}), only {listed(self.columns)}. {hint}".strip()
        )

    def has(self, name: str) -> bool:
        return bool(self._match(name))

    def _match(self, name: str) -> str | None:
        if key(name) in self.names:
            return self.names[key(name)]
        alike = [found for found in self.columns if _words(found) == _words(name)]
        alike = alike or [found for found in self.columns if same_word(found, name)]
        return alike[0] if len(alike) == 1 else None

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


@contextmanager
def _without_collecting() -> Iterator[None]:
    """Pause the garbage collector, which would search a million rows for cycles in vain."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_without_collecting()
def read_file(
    path: str | Path, layout: Layout, wanted: Iterable[str], rules: ParsingRules = TODAY
) -> ParsedFile:
    """Read any supported file. The `wanted` column names show where its header is."""
    if layout.decimal not in (None, ".", ","):
        raise DataError(f"--decimal takes '.' or ',', got {quoted(layout.decimal)}.")
    keys, notes = set(map(key, wanted)), list[str]()
    read = rules.read_columns or read_columns
    raw = read(formats.unpacked(path), layout, keys, notes)
    columns = _by_name(raw.columns)
    if merged := [name for name, column in columns.items() if column.merged]:
        notes.append(
            f"Merged cells in {listed(merged)} were read as the same value on each of their rows."
        )
    # pandas gives such a name to an index that it has read back from a file.
    unnamed = [*takewhile(lambda n: not columns[n].name or n.startswith("Unnamed: "), columns)]
    return ParsedFile(
        {name: column.cells for name, column in columns.items()},
        raw.lines or list(range(2, len(raw.columns[0].cells) + 2)),
        layout.decimal,
        raw.usual_decimal,
        notes,
        rules,
        unnamed=unnamed if len(unnamed) < len(columns) else [],
        merged=[name for name in merged if columns[name].merged >= MANY],
        hidden=[name for name, column in columns.items() if column.hidden],
        blank_header=[name for name, column in columns.items() if not column.name],
        metadata={name: column.metadata for name, column in columns.items() if column.metadata},
    )


def read_columns(data: bytes, layout: Layout, wanted: set[str], notes: list[str]) -> RawColumns:
    """The columns in a file's contents. Where the format has only rows, find the header first."""
    found = _read_format(data, layout, wanted, notes)
    if isinstance(found, RawColumns):
        if layout.header in (None, 1):
            return found
        found = TextRows.of(found)
    raw = found.columns(layout.header, wanted, notes)
    found.refuse_hidden_rows(raw)
    refuse_more_header(raw, wanted)
    return raw


def _read_format(
    data: bytes, layout: Layout, wanted: set[str], notes: list[str]
) -> TextRows | RawColumns:
    kind = formats.format_of(data)
    if kind == "xlsx":
        return workbook.Workbook(data).read(layout.sheet, wanted)
    if kind == "parquet":
        return binary_file.read_parquet(data)
    if kind == "stata":
        return stats_file.read_stata(data, notes)
    if kind in stats_file.BY_PYREADSTAT:
        return stats_file.read_spss_or_sas(data, kind, layout.encoding, notes)
    text = text_file.decode(data, layout.encoding)
    if kind == "arff":
        return arff.read_arff(text)
    return text_file.split(text, layout.separator, wanted)


def _by_name(columns: list[Column]) -> dict[str, Column]:
    """Each column that has a name, or that has cells."""
    named = [
        (tidy(column.name) or f"column {c + 1}", column)
        for c, column in enumerate(columns)
        if column.name or any(map(tidy, column.cells))
    ]
    if not named:
        raise DataError("It is empty.")
    for name, count in Counter(key(name) for name, _ in named).items():
        if count > 1:
            hint = NO_HEADER if number(name) else "Give each its own name."
            raise DataError(f"{count} columns are named {quoted(name)}. {hint}")
    return dict(named)


def _words(name: str) -> list[str]:
    return key(text_file.unescaped(name)).replace("_", " ").split()
