"""A column of text from Arrow, converted at once if it holds only plain numbers and gaps.

Certificates trust this file: a cell gets the value that `cells.number` gives it on its own.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scbounds.tables.cells import LARGEST, NUMERAL, is_missing, number
from scbounds.tables.files.columns import StoredNumbers
from scbounds.utils.arrays import Flags

# A cell's form is its text with 1 for every digit but 0. Even a long column has few forms.
_FORM = bytes.maketrans(b"23456789", b"11111111")
# Cells become Python's strings this many at a time.
BLOCK = 1_000


@dataclass(frozen=True, eq=False)
class Numerals(StoredNumbers):
    """Numbers with their text, in which a point or a comma was taken for the decimal mark."""

    text: Any = None

    def __getitem__(self, row: Any) -> Any:
        return self.text[row].tolist() if isinstance(row, slice) else self.text[row].as_py()

    def __iter__(self) -> Iterator[str]:
        for first in range(0, len(self), BLOCK):
            yield from self[first : first + BLOCK]

    def take(self, rows: list[int]) -> Sequence[str]:
        return cells_of(self.text.take(pa.array(rows, pa.int64())))


class _Spelling(NamedTuple):
    """All that the checks of a `NumberColumn` ask about the way that a number is written."""

    gap: bool = False
    mark: str = ""
    ambiguous: bool = False
    padded: bool = False


def cells_of(text: Any) -> Sequence[str]:
    """The cells of an Arrow array of text: `Numerals` if they all are, and else a list."""
    if len(text) and (numerals := _numerals(text)):
        return numerals
    # Equal cells share one string.
    coded = text.dictionary_encode()
    return list(coded.dictionary.to_numpy(zero_copy_only=False)[coded.indices.to_numpy()])


def flags_of(text: Any, pattern: str) -> Flags:
    """Which texts match a regular expression."""
    return np.asarray(pc.match_substring_regex(text, pattern))


def _numerals(text: Any) -> Numerals | None:
    _, offsets, letters = text.buffers()
    letters = pa.py_buffer(letters.to_pybytes().translate(_FORM))
    forms = pa.StringArray.from_buffers(len(text), offsets, letters, offset=text.offset)
    forms = forms.dictionary_encode()
    numbers: dict[_Spelling, int] = {}
    of_forms = []
    for form in forms.dictionary.tolist():
        if (spelling := _spelling(form)) is None:
            return None
        of_forms.append(numbers.setdefault(spelling, len(numbers)))
    spellings = np.array(of_forms, np.int8).take(forms.indices.to_numpy())
    gaps = spellings == numbers.get(_Spelling(gap=True), -1)
    bare = pc.if_else(gaps, None, text) if gaps.any() else text
    if any(spelling.mark == "," for spelling in numbers):
        bare = pc.replace_substring(bare, ",", ".")
    values = bare.cast(pa.float64()).to_numpy(zero_copy_only=False)
    sizes = np.abs(values)
    rows = {int((spellings == each).argmax()) for each in numbers.values()}
    if any(ambiguous := [spelling.ambiguous for spelling in numbers]):
        unclear = np.array(ambiguous).take(spellings)
        # `NumberColumn.has_large_whole_numbers` compares these two.
        rows.add(least := int(np.where(unclear, sizes, np.inf).argmin()))
        rows.add(int(np.where(unclear | gaps, -1, sizes).argmax()))
        if sizes[least] == 0:  # The form of 1.234e-999 has two readings, and the cell has one.
            return None
    # Nor does a form show that a number, or the other reading of 1.234e98, is past the limit.
    if (sizes > LARGEST / 1_000).any():
        return None
    return Numerals(values, [text[row].as_py() for row in sorted(rows)], text)


@lru_cache(maxsize=2**16)
def _spelling(form: str) -> _Spelling | None:
    """None unless the form is that of a gap, or of a number that Arrow reads as Python does."""
    if is_missing(form):
        return _Spelling(gap=True)
    if not NUMERAL.fullmatch(form.replace(",", ".")) or form.startswith("+"):
        return None
    # The exponent has no say in which marks a number may have.
    digits = form.lower().partition("e")[0]
    if (found := number(digits)) is None:
        return None
    return _Spelling(
        False, digits.strip("-01"), found.ambiguous, bool(re.fullmatch("0[01]+", form))
    )
