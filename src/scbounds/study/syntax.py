"""What a Python file says once its comments, docstrings and layout are left out."""

import ast
import contextlib
import hashlib
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from scbounds.utils.atomic import write_own_file

_DOCUMENTED = (ast.Module, ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)
_METHOD = sys.version.encode() + Path(__file__).read_bytes()


class Syntax(NamedTuple):
    digest: str
    # `from a import b` gives both a and a.b, since b may be a module.
    imports: list[str]


def syntax_of(path: Path) -> Syntax:
    """Parse a file. The package would take a second, so results are kept beside the bytecode."""
    source = path.read_bytes()
    version = hashlib.sha256(_METHOD + source).hexdigest()
    kept = path.with_name("__pycache__") / f"{path.stem}.syntax.json"
    with contextlib.suppress(OSError, ValueError, KeyError):
        return Syntax(*json.loads(kept.read_bytes())[version])
    syntax = _parsed(source, path)
    with contextlib.suppress(OSError):
        write_own_file(kept, json.dumps({version: syntax}).encode())
    return syntax


def _parsed(source: bytes, path: Path) -> Syntax:
    tree, imports = ast.parse(source, path), set[str]()
    for node in ast.walk(tree):
        if isinstance(node, _DOCUMENTED) and ast.get_docstring(node, clean=False) is not None:
            del node.body[0]
        imports.update(_imported(node))
    return Syntax(hashlib.sha256(ast.dump(tree).encode()).hexdigest(), sorted(imports))


def _imported(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    if isinstance(node, ast.ImportFrom) and node.module and not node.level:
        yield from (node.module, *(f"{node.module}.{alias.name}" for alias in node.names))
