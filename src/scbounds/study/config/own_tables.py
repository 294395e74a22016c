"""Users' tables in the config. Their names are free text, so files go by a key instead."""

import hashlib
import re
from pathlib import Path
from typing import Any

from scbounds.study.datasets.catalogue import File
from scbounds.study.datasets.mirror import expanded
from scbounds.utils.errors import DataError

KEY_PATTERN = "own-[a-z0-9-]+"


def key(name: str) -> str:
    """A name for files. It is safe in commands, and distinct even where case is ignored."""
    slug = re.sub("[^a-z0-9]+", "-", name.lower()).strip("-")[:40]
    mark = "" if slug == name else "-" + hashlib.sha256(name.encode()).hexdigest()[:8]
    return f"own-{slug}{mark}"


def file_of(name: str, entry: dict[str, Any]) -> str:
    """Where the table is, or will be once it has been downloaded."""
    return f"results/downloads/{key(name)}" if "url" in entry else str(expanded(entry["path"]))


def mistakes(name: str, entry: dict[str, Any]) -> list[str]:
    if ("path" in entry) == ("url" in entry):
        return [f"tables.{name}: give either `path`, or `url` and `sha256`."]
    if "url" in entry:
        return [] if "sha256" in entry else [f"tables.{name}: a `url` needs the file's `sha256`."]
    try:
        path = expanded(entry["path"])
    except DataError as error:
        return [f"tables.{name}.path: {error}"]
    if not path.is_file():
        return [f"tables.{name}.path: there is no file {entry['path']} in {Path.cwd()}."]
    if "sha256" not in entry:
        return []
    fault = File(entry["path"], entry["sha256"].lower()).fault(path.read_bytes())
    return [f"tables.{name}.sha256: {fault}."] if fault else []
