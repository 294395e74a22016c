"""Plain JSON values, read field by field so that a file can hold nothing unexpected."""

import json
from collections.abc import Collection
from typing import Any

import numpy as np

from scbounds.utils.arrays import Flags, Floats, Indices
from scbounds.utils.errors import ModelFileError

Record = dict[str, Any]
NULL = type(None)
_REQUIRED: Any = object()


def plain(value: Any) -> Any:
    """The value as JSON would give it back."""
    return json.loads(json.dumps(value, allow_nan=False, default=lambda array: array.tolist()))


class Fields:
    """One JSON object. Each method reads a field, or raises a ValueError that says where it is."""

    def __init__(self, record: Any, where: str = "") -> None:
        if not isinstance(record, dict):
            raise ValueError(f"{where} is not an object")
        self.record, self.where = record, where
        self._unread, self._parts = set(record), list[Fields]()

    def take(self, name: str, *types: type, default: Any = _REQUIRED) -> Any:
        """The types must match exactly, since Python would let true stand for 1."""
        if name not in self.record:
            self.require(name, default is not _REQUIRED, "is missing")
            return default
        self._unread.discard(name)
        self.require(name, type(self.record[name]) in types, "has the wrong type")
        return self.record[name]

    def text(self, name: str, choices: Collection[str] | None = None) -> str:
        value = self.take(name, str)
        self.require(name, choices is None or value in choices, f"may not be {value!r:.40}")
        return value

    def texts(self, name: str) -> list[str]:
        values = self.take(name, list)
        self.require(name, all(type(value) is str for value in values), "must hold text")
        return values

    def whole(self, name: str, least: int = 0, most: float = np.inf) -> int:
        value = self.take(name, int)
        self.require(name, least <= value <= most, "is out of range")
        return value

    def number(self, name: str, least: float = -np.inf, most: float = np.inf) -> float:
        value = float(self.take(name, int, float))
        self.require(name, least <= value <= most, "is out of range")
        return value

    def sign(self, name: str) -> int:
        value = self.number(name)
        self.require(name, value in (-1, 1), "is neither -1 nor 1")
        return int(value)

    def floats(self, name: str, *shape: int | None) -> Floats:
        """An array of this shape, in which None stands for any length. By default it is flat."""
        return self._array(name, {int, float}, shape or (None,)).astype(np.float64)

    def wholes(
        self, name: str, *shape: int | None, least: int = 0, below: float = np.inf
    ) -> Indices:
        """The same for whole numbers, such as positions."""
        array = self._array(name, {int}, shape or (None,)).astype(np.int64)
        self.require(name, bool(((array >= least) & (array < below)).all()), "is out of range")
        return array

    def flags(self, name: str, length: int) -> Flags:
        return self._array(name, {bool}, (length,)).astype(bool)

    def part(self, name: str) -> "Fields":
        self._parts.append(Fields(self.take(name, dict), self.path(name)))
        return self._parts[-1]

    def optional_part(self, name: str) -> "Fields | None":
        return None if self.take(name, dict, NULL, default=None) is None else self.part(name)

    def parts(self, name: str) -> list["Fields"]:
        found = [Fields(v, f"{self.path(name)}[{j}]") for j, v in enumerate(self.take(name, list))]
        self._parts += found
        return found

    def ragged(self, name: str) -> list["Fields"]:
        """A list of arrays that differ in length. Each is the field "" of its own object."""
        listed = enumerate(self.take(name, list))
        return [Fields({"": value}, f"{self.path(name)}[{j}]") for j, value in listed]

    def require(self, name: str, holds: bool, otherwise: str) -> None:
        if not holds:
            raise ValueError(f"{self.path(name)} {otherwise}")

    def repeat(self, known: Record, otherwise: str) -> None:
        """Read fields that only repeat, for a file's reader, what is known already."""
        for name, value in known.items():
            self.require(name, self.take(name, type(value)) == value, otherwise)

    def path(self, name: str) -> str:
        return ".".join(filter(None, [self.where, name]))

    def refuse_surplus(self) -> None:
        """A field that nothing reads could tell a person what the program does not do."""
        if self._unread:
            raise ModelFileError(f"{self.path(min(self._unread))!r:.80} is a surplus field.")
        for part in self._parts:
            part.refuse_surplus()

    def _array(self, name: str, allowed: set[type], shape: tuple[int | None, ...]) -> Any:
        # Objects first: one long string among many numbers would otherwise widen them all.
        cells = np.array(self.take(name, list), object)
        if not cells.size and len(shape) > cells.ndim:
            cells = cells.reshape([0, *(length or 0 for length in shape[1:])])
        self.require(name, set(map(type, cells.flat)) <= allowed, "holds a value of the wrong type")
        fits = all(n in (None, found) for n, found in zip(shape, cells.shape, strict=False))
        self.require(name, fits and cells.ndim == len(shape), "has the wrong shape")
        return cells
