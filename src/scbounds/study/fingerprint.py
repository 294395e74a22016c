"""Hashes of the code that a result can depend on: every module that its own code can import.

An import counts wherever it stands, even in a function that is never called. To compute too much
again is safe, and to compute too little is not.
"""

import hashlib
import json
import secrets
import sys
import tomllib
from collections.abc import Iterable
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

from scbounds.learners.registry import RECIPES
from scbounds.study.claims import CLAIMS
from scbounds.study.config import user_code
from scbounds.study.syntax import Syntax, syntax_of

PACKAGE = Path(__file__).parents[1]
# Another version of these may give other numbers, or other figures.
NUMERICAL = ("llvmlite", "numba", "numpy", "pandas", "scikit-learn", "scipy")
DRAWING = ("jinja2", "matplotlib")
# The modules that import others by name, which no import statement shows.
BY_NAME = {
    "learners/registry.py": [module for recipe in RECIPES.values() for module in recipe.modules],
    "study/steps/studies.py": [f"scbounds.study.claims.{name}" for name in CLAIMS],
}
# The fields of registry.toml that only figures and pages show.
WORDING = ("label", "figure")


class Code:
    """The code as this process found it. Each file is read once."""

    def __init__(self) -> None:
        self._read: dict[Path, tuple[int, Syntax]] = {}
        self._files_of = cache(_files_of)
        self._libraries = [sys.version_info[:2], *map(metadata.version, NUMERICAL)]
        self._this_run = secrets.token_hex(16)

    def of_step(self, module: str) -> str:
        """All that a module of `pipeline.steps` can run or read, with any learner."""
        files = self.reached([f"scbounds.study.steps.{module}"], by_name=True)
        shown = any(
            path.parent.name in ("tables", "figures", "report") and "study" in path.parts
            for path in files
        )
        # A module's table has its name, or that of its package.
        names = (path.parent.name if path.stem == "__init__" else path.stem for path in files)
        tables = [path.with_name(f"{name}.toml") for path, name in zip(files, names, strict=True)]
        parts: list[Any] = [_entries(path, shown) for path in tables if path.exists()]
        if shown:
            folders = (PACKAGE / "study" / "report" / "templates", PACKAGE / "utils" / "templates")
            templates = sorted(path for folder in folders for path in folder.glob("[!.]*"))
            parts += [digest_of(path) for path in templates if path.suffix in (".html", ".css")]
            parts += map(metadata.version, DRAWING)
        return hashed([self._of_files(files), parts])

    def of_modules(self, modules: Iterable[str]) -> str:
        """What these modules can run. The registry's other learners are left out."""
        return self._of_files(self.reached(modules))

    def of_config(self, references: Iterable[str]) -> str:
        """What a config names. A user's code gets a new hash in each run, so it is run again."""
        references = list(references)
        if not all(map(user_code.is_known, references)):
            return self._this_run
        return self.of_modules(user_code.modules_of(references))

    def reached(self, modules: Iterable[str], by_name: bool = False) -> list[Path]:
        """The files of this package that importing these modules can load."""
        found, pending = set[Path](), list(modules)
        while pending:
            for path in self._files_of(pending.pop()) - found:
                found.add(path)
                pending += self._syntax(path).imports
                if by_name:
                    pending += BY_NAME.get(path.relative_to(PACKAGE).as_posix(), [])
        return sorted(found)

    def edited(self) -> list[Path]:
        """The files that now say something else, so that their hash may not be of what ran."""
        return [path for path in self._read if not _still(path, *self._read[path])]

    def _syntax(self, path: Path) -> Syntax:
        if path not in self._read:
            self._read[path] = path.stat().st_mtime_ns, syntax_of(path)
        return self._read[path][1]

    def _of_files(self, files: list[Path]) -> str:
        names = (path.relative_to(PACKAGE).as_posix() for path in files)
        digests = (self._syntax(path).digest for path in files)
        return hashed([self._libraries, dict(zip(names, digests, strict=True))])


def digest_of(*files: Path) -> str:
    digest = hashlib.sha256()
    for path in files:
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:16]


def hashed(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, default=repr).encode()).hexdigest()[:32]


def _still(path: Path, modified: int, syntax: Syntax) -> bool:
    try:
        return path.stat().st_mtime_ns == modified or syntax_of(path) == syntax
    except (OSError, SyntaxError):
        return False


def _files_of(module: str) -> frozenset[Path]:
    """A module of this package, and the packages around it.

    The top one names every public module and loads none, so it counts only when asked for itself.
    """
    top, *parts = module.split(".")
    if top != "scbounds":
        return frozenset()
    places = [PACKAGE.joinpath(*parts[: depth + 1]) for depth in range(len(parts))]
    files = (file for at in places for file in (at.with_suffix(".py"), at / "__init__.py"))
    return frozenset(filter(Path.is_file, files)) or frozenset([PACKAGE / "__init__.py"])


def _entries(table: Path, with_wording: bool) -> dict[str, Any]:
    entries = tomllib.loads(table.read_text("utf-8"))
    if with_wording or table.stem != "registry":
        return entries
    return {
        name: {key: value for key, value in entry.items() if key not in WORDING}
        for name, entry in entries.items()
    }
