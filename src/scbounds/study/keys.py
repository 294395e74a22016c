"""The keys that decide what is computed again. A result is reused only under the same key.

A stored fit and a job of the workflow get theirs in the same way: a key is a hash of what the
result is made from, of all the code that can run for it, and of the libraries' versions.

An import counts wherever it stands, even in a function that is never called, and a learner's
folder counts whole. To compute too much again is safe, and to compute too little is not.
"""

import hashlib
import json
import sys
import tomllib
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

from scbounds.learners.registry import LEARNERS
from scbounds.study.syntax import Syntax, syntax_of

PACKAGE = Path(__file__).parents[1]
# Another version of these may give other numbers, or other figures.
NUMERICAL = ("llvmlite", "numba", "numpy", "pandas", "scikit-learn", "scipy")
DRAWING = ("jinja2", "matplotlib")
# The files that a module loads by name, which no import statement shows.
BY_NAME = {
    "study/steps/studies.py": "study/claims/*.py",
    "study/steps/figures.py": "study/figures/*.py",
    "study/report/page.py": "study/report/templates/*.html",
    "utils/templating.py": "utils/templates/*.*",
}
REGISTRY = "learners/registry.toml"
# The fields of the registry that only these folders show.
WORDING, SHOWING = ("label", "figure"), ("study/tables/", "study/figures/", "study/report/")
# Any other file, such as an editor's backup, is never loaded.
SUFFIXES = (".py", ".toml", ".json", ".html", ".css")


class Code:
    """The package as this process found it. Each module is read once."""

    def __init__(self) -> None:
        self._read: dict[str, tuple[int, Syntax]] = {}
        self._loaded_by = cache(self._find_loaded_by)
        self._digest = cache(self._find_digest)

    def key(self, modules: Iterable[str], made_from: Any, *, every_learner: bool = False) -> str:
        """The key of what these modules make from `made_from`, which must be fit for JSON.

        A job may build `every_learner` of the registry. A fit names the modules of its own
        learner, and gives that learner's entry in `made_from`.
        """
        return _hashed([self._digest(tuple(modules), every_learner), made_from])

    def files(self, modules: Iterable[str], *, every_learner: bool = False) -> list[str]:
        """The files of this package that these modules can load, named from the package."""
        pending = [name for module in modules for name in _files_of(module)]
        found = set[str]()
        while pending:
            name = pending.pop()
            if name not in found and (every_learner or name != REGISTRY):
                found.add(name)
                pending += self._loaded_by(name)
        return sorted(found)

    def edited(self) -> list[str]:
        """The modules that now say something else, so that a key may not be of what ran."""
        return [name for name in self._read if not _is_unchanged(name, *self._read[name])]

    def _find_loaded_by(self, name: str) -> list[str]:
        """The files that one file loads itself."""
        if name == REGISTRY:
            modules = [module for entry in LEARNERS.values() for module in entry.modules]
        elif name.endswith(".py"):
            modules = self._syntax(name).imports
        else:
            return []
        return [*(file for module in modules for file in _files_of(module)), *_unimported(name)]

    def _find_digest(self, modules: tuple[str, ...], every_learner: bool) -> str:
        files = self.files(modules, every_learner=every_learner)
        shows = any(name.startswith(SHOWING) for name in files)
        libraries = [*NUMERICAL, *DRAWING] if shows else NUMERICAL
        versions = [sys.version_info[:2], *map(metadata.version, libraries)]
        return _hashed([versions, {name: self._meaning(name, shows) for name in files}])

    def _meaning(self, name: str, with_wording: bool) -> Any:
        """What a file says, apart from its comments."""
        if name.endswith(".py"):
            return self._syntax(name).digest
        if not name.endswith(".toml"):
            return digest_of(PACKAGE / name)
        entries = tomllib.loads((PACKAGE / name).read_text("utf-8"))
        if name != REGISTRY or with_wording:
            return entries
        return {
            learner: {field: value for field, value in entry.items() if field not in WORDING}
            for learner, entry in entries.items()
        }

    def _syntax(self, name: str) -> Syntax:
        if name not in self._read:
            self._read[name] = (PACKAGE / name).stat().st_mtime_ns, syntax_of(PACKAGE / name)
        return self._read[name][1]


def digest_of(*files: Path) -> str:
    """A hash of the contents of these files."""
    digest = hashlib.sha256()
    for path in files:
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:16]


def _hashed(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, default=repr).encode()).hexdigest()[:32]


def _is_unchanged(name: str, modified: int, syntax: Syntax) -> bool:
    path = PACKAGE / name
    try:
        return path.stat().st_mtime_ns == modified or syntax_of(path) == syntax
    except (OSError, SyntaxError):
        return False


def _files_of(module: str) -> list[str]:
    """The file of a module of this package, and those of the packages around it.

    The top package loads its public names only when they are used, so one of those may be anything.
    """
    top, *parts = module.split(".")
    if top != "scbounds":
        return []
    places = ["/".join(parts[: depth + 1]) for depth in range(len(parts))]
    names = [name for place in places for name in (f"{place}.py", f"{place}/__init__.py")]
    return [name for name in names if (PACKAGE / name).is_file()] or _matching("**/*.py")


def _unimported(name: str) -> Iterator[str]:
    """The files that count with a module, although it does not import them."""
    path = Path(name)
    if name in BY_NAME:
        yield from _matching(BY_NAME[name])
    if path.name == "__init__.py" and path.parent.parent.name == "learners":
        yield from _matching(f"{path.parent}/*.*")
    # A module's table of data has its name, or that of its package.
    table = path.with_name(f"{path.parent.name if path.stem == '__init__' else path.stem}.toml")
    if (PACKAGE / table).is_file():
        yield table.as_posix()


def _matching(pattern: str) -> list[str]:
    paths = (path for path in PACKAGE.glob(pattern) if not path.name.startswith("."))
    return [path.relative_to(PACKAGE).as_posix() for path in paths if path.suffix in SUFFIXES]
