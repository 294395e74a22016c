"""Hashes of what Snakemake does not watch: the code under `src/`, and the contents of files."""

import hashlib
from importlib.metadata import version
from pathlib import Path

PACKAGE = Path(__file__).parents[1]
# Another version of these may give other numbers.
NUMERICAL = ("numba", "numpy", "pandas", "scikit-learn", "scipy")
# Nothing that fits or evaluates a model may import these, which the import linter enforces.
PRESENTATION = ("cli", "report")


def code_of(fitting_only: bool = False) -> str:
    """Whole packages are hashed, since too many reruns are safe and too few are not."""
    digest = hashlib.sha256(repr([version(package) for package in NUMERICAL]).encode())
    for path in sorted(PACKAGE.rglob("[!.]*")):
        name = path.relative_to(PACKAGE)
        skipped = "__pycache__" in name.parts or (fitting_only and name.parts[0] in PRESENTATION)
        if path.is_file() and not skipped:
            digest.update(f"{name.as_posix()} {digest_of(path)}".encode())
    return digest.hexdigest()[:16]


def digest_of(*files: Path) -> str:
    digest = hashlib.sha256()
    for path in files:
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:16]
