"""Users' text stays text: in a terminal, and in a spreadsheet."""

import re
import sys
from collections.abc import Iterable

# Control characters, line separators, and marks that reverse the direction of the text.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
# A signed number cannot run, however its digits are grouped. Nor can a sign on its own.
_HARMLESS = re.compile(r"[+-][\d.,' ]*([eE][+-]?\d+)?%?|--")


def printable(text: object) -> str:
    return _CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), str(text))


def inert(cell: str) -> str:
    """Put an apostrophe before a cell that a spreadsheet would run as a formula."""
    bare = cell.strip()
    runs = bare.startswith(tuple("=+-@＝＋－＠")) and not _HARMLESS.fullmatch(bare)
    return f"'{cell}" if runs else cell


def warn(notes: Iterable[str]) -> None:
    """Print each warning once, and after whatever has been printed."""
    sys.stdout.flush()
    for note in dict.fromkeys(notes):
        print(f"Warning: {printable(note)}", file=sys.stderr)
