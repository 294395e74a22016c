"""Users' tables in the config. Their names are free text, so files go by a key instead."""

import hashlib
import re
from pathlib import Path
from typing import Any

from scbounds.datasets.catalogue import CATALOGUE

KEY_PATTERN = "own-[a-z0-9-]+"


def key(name: str) -> str:
    """Safe in paths and commands, and distinct even on a file system that ignores case."""
    slug = re.sub("[^a-z0-9]+", "-", name.lower()).strip("-")[:40]
    mark = "" if slug == name else "-" + hashlib.sha256(name.encode()).hexdigest()[:8]
    return f"own-{slug}{mark}"


def mistakes(tables: dict[str, Any]) -> list[str]:
    found = []
    for name, entry in tables.items():
        if name in CATALOGUE:
            found.append(f"tables: {name!r} is the name of a UCI set. Choose another.")
        # A spreadsheet would run such a name as a formula.
        if not name.isprintable() or name.strip()[:1] in ("", "=", "+", "-", "@"):
            found.append(f"tables: {name!r} must be one line that does not start with = + - or @.")
        if not Path(entry["path"]).expanduser().is_file():
            found.append(f"tables.{name}.path: there is no file {entry['path']} in {Path.cwd()}.")
    return found
