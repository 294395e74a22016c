"""The CSV that `predict` writes, and how it knows one of its own again."""

import csv
import hashlib
import io
import os
import sys
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from scbounds.cli.paths import checked_output
from scbounds.cli.text import inert, printable
from scbounds.utils.atomic import Kind, Output, write_whole

TextColumns = Mapping[str, Sequence[str]]


def _digest_file(path: Path) -> Path:
    """A table's cells cannot show who wrote them, so its digest is kept in a hidden file."""
    target = path.resolve()
    # The table's own name may already be as long as a name can be.
    return target.with_name(f".scbounds-{zlib.crc32(os.fsencode(target.name)):08x}.sha256")


def _is_unchanged(path: Path) -> bool:
    if not (kept := _digest_file(path)).is_file():
        return False
    with path.open("rb") as file:
        return kept.read_bytes() == hashlib.file_digest(file, "sha256").hexdigest().encode()


PREDICTIONS = Kind("an unchanged output of predict --out", _is_unchanged, holds_rows=True)


def checked_file(out: Path, overwrite: bool, *inputs: Path) -> Output:
    output = checked_output(out, PREDICTIONS, overwrite, *inputs)
    if out.suffix.lower() in (".xlsx", ".parquet", ".json"):
        raise ValueError(f"Predictions are CSV, so --out {out} needs another name.")
    return output


def write_table(columns: TextColumns, output: Output) -> None:
    text, texts = "".join(_lines(columns, inert)), {}
    if not output.is_stream:
        digest = replace(output, path=_digest_file(output.path), overwrite=True)
        texts[digest] = hashlib.sha256(text.encode()).hexdigest()
    write_whole(texts | {output: text})


def print_table(columns: TextColumns) -> None:
    if sys.stdout.isatty():
        sys.stdout.writelines(_lines(columns, lambda cell: printable(inert(cell))))
        return
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="")
    sys.stdout.writelines(_lines(columns, inert))


def _lines(columns: TextColumns, clean: Callable[[str], str]) -> Iterator[str]:
    # Only with CR in the terminator does the writer quote a cell that holds one.
    line = io.StringIO()
    writer = csv.writer(line, lineterminator="\r\n")
    for row in zip(*([name, *cells] for name, cells in columns.items()), strict=True):
        line.seek(0)
        line.truncate()
        writer.writerow(map(clean, row))
        yield line.getvalue()[:-2] + "\n"
