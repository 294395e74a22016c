"""A seeded sample of the edits that mutmut's operators can make to the trusted core."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import libcst as cst
from libcst.metadata import MetadataWrapper, PositionProvider
from mutmut.mutation.mutators import mutation_operators

CORE = ("bounds", "utils", "tables", "compression", "model", "guarantees")
# Each string is changed once, by "string.wrap".
REPEATS = {"string.lower", "string.upper"}


@dataclass(frozen=True)
class Mutant:
    path: str
    line: int
    operator: str
    source: str


def draw(tree: Path, size: int, seed: int) -> tuple[list[Mutant], int]:
    """A uniform sample, and the number of edits that it was drawn from."""
    edits = []
    for package in CORE:
        for path in sorted((tree / "src/scbounds" / package).rglob("*.py")):
            module = cst.parse_module(path.read_text())
            edits += [(path, module, *edit) for edit in _edits(module)]
    mutants = []
    for path, module, operator, old, new in random.Random(seed).sample(edits, size):
        places = MetadataWrapper(module, unsafe_skip_copy=True).resolve(PositionProvider)
        source = module.deep_replace(old, new).code
        mutants.append(
            Mutant(str(path.relative_to(tree)), places[old].start.line, operator, source)
        )
    return mutants, len(edits)


def _edits(node: cst.CSTNode) -> Iterator[tuple[str, cst.CSTNode, cst.CSTNode]]:
    if _is_left_alone(node):
        return
    for kind, name, operator in mutation_operators:
        if isinstance(node, kind) and name not in REPEATS:
            yield from ((name, node, new) for new in operator(node))
    for child in node.children:
        yield from _edits(child)


def _is_left_alone(node: cst.CSTNode) -> bool:
    """Declarations, and the text of messages: what is raised, and any string with a space in it."""
    match node:
        case cst.Annotation() | cst.Decorator() | cst.If(test=cst.Name(value="TYPE_CHECKING")):
            return True
        case cst.Assign(targets=[cst.AssignTarget(target=cst.Name(value="__all__"))]):
            return True
        case cst.SimpleString(value=text):
            return " " in text
    return isinstance(node, cst.Raise)
