"""Load what a config names: `file.py:name`, or `package.module.name`."""

import hashlib
import os
import pkgutil
import re
import sys
import textwrap
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

LONGEST_CAUSE = 400


def file_of(reference: str) -> Path | None:
    """The file of `file.py:name`. A relative one is in the folder of the run."""
    file = reference.rpartition(":")[0]
    # Unlike pathlib, this leaves an unknown home folder as it is, to be reported as missing.
    return Path(os.path.expanduser(file)) if file.endswith(".py") else None  # noqa: PTH111


def is_known(reference: str) -> bool:
    """Whether it names this package or scikit-learn, whose results follow from their versions.

    Any other code may read a data file, a setting or a server, so its results are never reused.
    """
    return file_of(reference) is None and re.split("[.:]", reference)[0] in ("scbounds", "sklearn")


def modules_of(references: list[str]) -> list[str]:
    return [reference.replace(":", ".") for reference in references]


def _open_folder(reference: str) -> None:
    """Let Python import the modules beside the user's file, or else those in the run's folder."""
    file = file_of(reference)
    folder = str(file.resolve().parent if file else Path.cwd())
    if folder not in sys.path:
        sys.path.append(folder)


def load(reference: str) -> Any:
    file = file_of(reference)
    _open_folder(reference)
    if file is None:
        return pkgutil.resolve_name(reference)
    names, name = vars(_module(file.resolve(), file.read_bytes())), reference.rpartition(":")[2]
    if name not in names:
        raise ImportError(f"{file} defines no {name!r}")
    return names[name]


@cache
def _module(file: Path, source: bytes) -> ModuleType:
    """Run a user's file as a module. It gets a new name, since the file may be called test.py."""
    module = ModuleType(f"{file.stem}_{hashlib.sha256(source).hexdigest()[:8]}")
    module.__file__ = str(file)
    sys.modules[module.__name__] = module
    exec(compile(source, file, "exec"), vars(module))
    return module


def cause_of(error: Exception) -> str:
    """An error in a user's code, as one sentence."""
    cause = textwrap.shorten(f"{type(error).__name__}: {error}", LONGEST_CAUSE, placeholder=" …")
    return cause if cause.endswith((".", "?", "…")) else f"{cause}."
