"""What is fixed about each data set before any row is read.

The Snakefile imports this module, so it imports nothing that is slow to load.
"""

import hashlib
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from scbounds.utils.errors import DataError


@dataclass(frozen=True)
class File:
    """An original file, pinned byte for byte."""

    name: str
    sha256: str
    # In bytes, or 0 if it is not known.
    size: int = 0

    def fault(self, content: bytes) -> str | None:
        """Say how `content` differs from this file, or return None if it does not."""
        found = hashlib.sha256(content).hexdigest()
        if found == self.sha256:
            return None
        if is_html(content):
            return f"got an HTML page instead of {self.name}"
        cause = f"{self.name} has the wrong SHA-256 ({found}, expected {self.sha256})"
        if len(content) < self.size:
            return f"{cause} and is truncated or edited ({len(content)} of {self.size} bytes)"
        return cause


def is_html(content: bytes) -> bool:
    """Tell a web page from data: no original file or zip archive starts with a tag."""
    return content.removeprefix(b"\xef\xbb\xbf").lstrip().startswith(b"<")


@dataclass(frozen=True)
class Layout:
    """Where the cells are on a line of an original file."""

    label: Literal["first", "last"] = "last"  # not counting the id
    has_id: bool = False
    separator: str = ","
    comment: str | None = None  # starts a line that is not a row
    label_suffix: str = ""


@dataclass(frozen=True)
class Dataset:
    """A data set: its origin, how to read it, and the table that must come out."""

    name: str
    bundled: bool
    credit: str
    doi: str
    uci_id: int
    archive: str
    legacy_dir: str
    files: tuple[File, ...]
    rows: int
    digest: str
    columns: tuple[str, ...]
    positive: tuple[str, ...]
    negative: tuple[str, ...]
    layout: Layout = Layout()
    categories: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    drop_labels: tuple[str, ...] = ()
    drop_if_cell: str | None = None

    @property
    def feature_names(self) -> tuple[str, ...]:
        """The prepared table's features: one per number and one per declared category."""
        names: list[str] = []
        for column in self.columns:
            if column in self.categories:
                names += [f"{column}={value}" for value in self.categories[column]]
            else:
                names.append(column)
        return tuple(names)


def _dataset(name: str, entry: dict[str, Any]) -> Dataset:
    columns = entry["columns"]
    if isinstance(columns, int):
        columns = [f"x{number}" for number in range(1, columns + 1)]
    converted: dict[str, Any] = {
        "columns": tuple(columns),
        "files": tuple(File(**file) for file in entry["files"]),
        "layout": Layout(**entry.get("layout", {})),
        "categories": {
            column: tuple(values.split()) for column, values in entry.get("categories", {}).items()
        },
        **{key: tuple(entry.get(key, "").split()) for key in _LABEL_LISTS},
    }
    return Dataset(name=name, **(entry | converted))


_LABEL_LISTS = ("positive", "negative", "drop_labels")
_ENTRIES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
CATALOGUE: dict[str, Dataset] = {name: _dataset(name, entry) for name, entry in _ENTRIES.items()}


def lookup(name: str) -> Dataset:
    """Return the catalogue's entry for `name`."""
    if name not in CATALOGUE:
        raise DataError(f"Unknown data set {name!r}. Choose from: {', '.join(CATALOGUE)}.")
    return CATALOGUE[name]
