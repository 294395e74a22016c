"""Content hashes of the code behind a rule, since Snakemake does not watch `src/`."""

import ast
import hashlib
from functools import cache
from importlib.metadata import version
from pathlib import Path

SOURCE = Path(__file__).parents[2]
SCHEMES = "scbounds.compression.schemes"
# Another version of these may give other numbers.
NUMERICAL = ("numba", "numpy", "pandas", "scikit-learn", "scipy")
# The files that a module reads, which count as its code wherever a step uses all of them.
DATA_FILES = {
    "scbounds.learners.registry": ("learners/registry.toml",),
    "scbounds.experiments.claims": ("experiments/claims/claims.toml",),
    "scbounds.experiments.published": ("experiments/published.toml",),
    "scbounds.report.page": ("report/templates/report.html", "report/templates/report.css"),
}


def step_code(step: str, *extra: str) -> str:
    """The hash of a step's code, of modules that it loads by name, and of their data files."""
    modules = imported(f"scbounds.pipeline.steps.{step}", *extra)
    if SCHEMES in modules:  # A stored posterior loads its scheme by name.
        modules = imported(
            *modules, *(f"{SCHEMES}.{p.stem}" for p in _path(SCHEMES).parent.glob("[a-z]*.py"))
        )
    files = tuple(file for module in DATA_FILES if module in modules for file in DATA_FILES[module])
    return fingerprint(*modules, files=files)


def folder_fingerprint(folder: Path) -> str:
    files = sorted(path for path in folder.glob("*") if path.is_file())
    return hashlib.sha256(b"".join(map(_digest, files))).hexdigest()[:16]


def fingerprint(*modules: str, files: tuple[str, ...] = ()) -> str:
    """Hash these modules, all that they import, data files of the package, and versions."""
    paths = [_path(module) for module in sorted(imported(*modules))]
    paths += [SOURCE / "scbounds" / file for file in files]
    return hashlib.sha256(b"".join([_versions(), *map(_digest, paths)])).hexdigest()[:16]


def imported(*modules: str) -> set[str]:
    """The modules and whatever of this package they import at their top level, transitively.

    An import inside a function marks an optional part, which a rule names when it uses it.
    """
    found, pending = set(), list(modules)
    while pending:
        module = pending.pop()
        if module not in found:
            found.add(module)
            pending += _imports(module)
    return found


@cache
def _imports(module: str) -> list[str]:
    names = []
    for node in ast.parse(_path(module).read_bytes()).body:
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            # A name is a module of its own, or else something that `node.module` defines.
            parts = (f"{node.module}.{alias.name}" for alias in node.names)
            names += [part if _is_module(part) else node.module for part in parts]
    return [name for name in names if name.startswith("scbounds.") and _is_module(name)]


def _is_module(name: str) -> bool:
    # Listed rather than probed: on some file systems the class Evidence would match evidence.py.
    return _path(name) in _sources()


@cache
def _sources() -> set[Path]:
    return set((SOURCE / "scbounds").rglob("*.py"))


def _path(module: str) -> Path:
    base = SOURCE.joinpath(*module.split("."))
    return base / "__init__.py" if base.is_dir() else base.with_suffix(".py")


@cache
def _digest(path: Path) -> bytes:
    return hashlib.sha256(path.read_bytes()).digest()


@cache
def _versions() -> bytes:
    return repr([version(package) for package in NUMERICAL]).encode()


def package_code() -> str:
    return fingerprint(files=tuple(sorted(map(str, _sources()))))
