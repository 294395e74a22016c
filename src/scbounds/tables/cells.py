"""What one cell means: a missing value, a number or a category.

Certificates trust this file: each rule reads one cell, so no row changes how another is read.
"""

import math
import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple

# Among numbers these are gaps. Among words they are categories, as in None beside Mild.
MAYBE_MISSING = frozenset({"none", "-", "--", "–", "—", "nil"})
MISSING = MAYBE_MISSING | {
    *("", "na", "n/a", "n.a.", "n.a", "nan", "-nan", "null", "(null)", "<na>", "nat", "\\n"),
    *("?", ".", "missing", "(blank)", "#n/a", "#na", "#null!", "#div/0!", "#value!", "#num!"),
    *("#ref!", "#name?"),
}
# The name of the subgroup that holds every row.
ALL = "all"
# Squared distances between larger numbers would overflow.
LARGEST = 1e100
# Fewer different values than this are taken for categories, and not for subjects or measurements.
MANY = 20
# A number as programs write it, which pandas reads as one unless its column has a word.
NUMERAL = re.compile(r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
FLAGS = {"true": 1.0, "false": 0.0}

_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060"))
_FULL_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F)}
_UNIT = re.compile(r"([+-]?)([$€£¥₹]?) ?(.*?) ?([$€£¥₹%]?)")
_PLAIN = re.compile(r"[+-]?(?:(?P<grouped>[1-9][0-9]{0,2}\.[0-9]{3})|[0-9]{1,99}(?:\.[0-9]+)?)")
_SHORT_WORDS = frozenset({"no", "y", "n", "m", "f", "ja", "si", "sí", "ok", "on", "up"})
_GENOTYPE = re.compile(r"(?:(.)\1)+")
# Accountants write −5 as (5) or as 5-.
_OWED = re.compile(r"\(([^+-]+)\)|([^+-]+)-")


def _pattern(point: str, thousands: str) -> re.Pattern[str]:
    whole = rf"[0-9]+|[1-9][0-9]{{0,2}}(?:[{thousands} '’][0-9]{{3}})+"
    if thousands == ",":
        whole += r"|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}"  # Lakhs and crores.
    return re.compile(rf"[+-]?(?:(?:{whole})(?:[{point}][0-9]*)?|[{point}][0-9]+)(?:e[+-]?[0-9]+)?")


_NUMBERS = {".": _pattern(".", ","), ",": _pattern(",", ".")}


class Exact(str):
    """A number that its file stored as a number, so its point is a decimal point."""


class Number(NamedTuple):
    """A cell's value with a decimal point and with a decimal comma, where it has one."""

    point: float | None
    comma: float | None
    unit: str = ""

    @property
    def ambiguous(self) -> bool:
        return self.point is not None and self.comma is not None and self.point != self.comma

    def value(self, decimal: str) -> float:
        """The value with this decimal mark, or with the other one if only that gives a number."""
        preferred, other = (self.point, self.comma) if decimal == "." else (self.comma, self.point)
        if preferred is not None:
            return preferred
        return other or 0.0


def tidy(text: str) -> str:
    """The text without stray spaces and invisible marks."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.translate(_INVISIBLE))
    return " ".join(text.split())


def key(text: str) -> str:
    """The text without letter case and stray spaces, by which names are compared."""
    return _narrow(text).casefold()


def _narrow(text: str) -> str:
    return tidy(text if text.isascii() else text.translate(_FULL_WIDTH))


def is_missing(text: str) -> bool:
    return key(text) in MISSING


def category(text: str) -> str:
    """One spelling for each category: "Yes" is "yes", and "1,0" is "1". Missing is "".

    Letter case is ignored only in words, where it is likely to be a slip. Codes such as AA, Aa
    and aa stay apart. The rule reads one cell, so no row changes how another is read.
    """
    name = _narrow(text)
    folded = name.casefold()
    if folded in MISSING and folded not in MAYBE_MISSING:
        return ""
    letters = "".join(filter(str.isalpha, folded))
    is_word = folded in _SHORT_WORDS or (len(letters) > 2 and not _GENOTYPE.fullmatch(letters))
    ordinary = name in (name.upper(), name.title(), name.capitalize())
    return _plain_number(folded if is_word and ordinary else name)


def category_or_number(text: str) -> str:
    """A category in which "1.50" is "1.5", as it is if no other row makes the column text."""
    name = category(text)
    if name.casefold() in FLAGS:
        return name.casefold()
    # A long code keeps all of its digits.
    if not NUMERAL.fullmatch(name) or abs(float(name)) >= 2**53:
        return name
    return exact_number(float(name) + 0.0)


def folded_category(text: str) -> str:
    """A coarser category, for ids. It ignores all letter case, and takes None for a gap."""
    return "" if is_missing(text) else _plain_number(key(text))


def _plain_number(name: str) -> str:
    if match := re.fullmatch(r"\+?(-?[0-9]+)(?:[.,]0{1,2})?", name.replace("−", "-")):
        return match[1]
    return re.sub(r"^(-?[0-9]+),([0-9]+)$", r"\1.\2", name)


def is_numeral(text: str) -> bool:
    """Whether the text is a finite number, as programs write one."""
    return bool(NUMERAL.fullmatch(text)) and math.isfinite(float(text))


def _is_number(name: str) -> bool:
    """Whether a category may be a number. An array that holds a number turns True into 1."""
    return name in FLAGS or is_numeral(name) or number(name) is not None


def _never_a_number(name: str) -> bool:
    """In a column that is declared to hold categories, 1 and 2 are categories too."""
    return False


class SpellingRule(NamedTuple):
    """How the cells of a categorical column are read. Model files name it, so none may change."""

    name: str
    category: Callable[[str], str]
    # A voter takes the column as numbers if this holds of each category on its own rows.
    is_number: Callable[[str], bool] = _never_a_number


USUAL = SpellingRule("usual", category)
EXACT = SpellingRule("exact", tidy)
# For a column that no user declared, which other rows could have made numeric.
GUESSED = SpellingRule("own cells", category_or_number, _is_number)


@lru_cache(maxsize=2**16, typed=True)
def number(text: str) -> Number | None:
    """The number in a cell such as 1,234.5, $12 or 12%, or None if it holds none."""
    if isinstance(text, Exact):
        return Number(float(text), float(text)) if abs(float(text)) <= LARGEST else None
    if plain := _PLAIN.fullmatch(text):  # Nearly every cell: kept quick.
        whole = plain["grouped"] or "." not in text
        return Number(float(text), float(text.replace(".", "")) if whole else None)
    text = key(text).replace("−", "-").replace("–", "-")
    if owed := _OWED.fullmatch(text):
        text = f"-{owed[1] or owed[2]}"
    match = _UNIT.fullmatch(text)
    assert match is not None  # Every part is optional.
    digits, unit = match[1] + match[3], match[2] + match[4]
    point, comma = (_value(digits, mark, unit) for mark in ".,")
    return None if point is None and comma is None else Number(point, comma, unit)


def _value(digits: str, mark: str, unit: str) -> float | None:
    if not _NUMBERS[mark].fullmatch(digits):
        return None
    bare = re.sub(rf"[^0-9e+\-{mark}]", "", digits).replace(",", ".")
    # A spreadsheet stores 12% as 0.12. Moving the point rounds as that spelling does.
    if unit == "%":
        return None if "e" in bare or len(bare) > 99 else float(f"{bare}e-2")
    return float(bare) if abs(float(bare)) <= LARGEST else None


def is_too_large(text: str) -> bool:
    """Whether a cell would be a number, if it were not beyond `LARGEST`."""
    digits = key(text).replace(",", ".")
    found = re.fullmatch(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)(e\+?[0-9]{2,4})?", digits)
    return found is not None and abs(float(digits)) > LARGEST


def exact_number(value: float) -> str:
    """The shortest text that reads back as this very number."""
    return repr(value).removesuffix(".0")


def quoted(text: object) -> str:
    """A user's text for a message: short, and with control characters spelled out."""
    text = str(text)
    return repr(text if len(text) <= 40 else text[:39] + "…")


def pasteable(flag: str, value: object) -> str:
    """A flag with a user's text as its value, whole, and quoted so that a shell keeps it text."""
    inside = str(value).replace("'", "'\\''")
    return f"{flag} '{inside}'"


def listed(texts: Iterable[object], most: int = 8) -> str:
    """The first few of a user's texts, quoted for a message."""
    every = list(texts)
    more = f" and {len(every) - most:,} more" if len(every) > most else ""
    return ", ".join(map(quoted, every[:most])) + more


def same_word(first: str, second: str) -> bool:
    """Whether two words may be one in a config, since YAML reads yes, true and on alike."""
    words = {key(first), key(second)}
    return len(words) == 1 or words <= {"yes", "true", "on"} or words <= {"no", "false", "off"}
