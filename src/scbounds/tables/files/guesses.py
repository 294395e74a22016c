"""What a column's cells suggest about it, where its file does not say."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

from scbounds.tables.cells import LARGEST, MANY, is_missing, is_too_large, number, quoted, tidy
from scbounds.tables.column_types import CATEGORICAL, NUMERIC
from scbounds.tables.files.times import is_date

_MEASURE = re.compile(r"[<>~≤≥(]? ?-?[\d.,]+ ?[^\d]{0,8}")


def guess_kind(cells: Mapping[str, int]) -> tuple[str, str]:
    """Guess from each cell's count whether a column is numeric or categorical.

    The second text ends a sentence on why it may be neither, and is "" if there is no doubt.
    Words must outnumber numbers, so that a stray one is no category.
    """
    counts, words = Counter(cells), {}
    for cell in [cell for cell in counts if number(cell) is None]:
        if is_missing(cell):
            del counts[cell]
        elif is_too_large(cell):
            return NUMERIC, f"has {quoted(cell)}, and the limit is {LARGEST:g}. Use larger units"
        else:
            words[cell] = counts[cell]
    if 2 * sum(words.values()) <= counts.total() or 2 * len(words) < len(counts):
        return NUMERIC, ""
    example = quoted(next(iter(words)))
    if 2 * sum(n for cell, n in words.items() if is_date(cell)) > counts.total():
        doubt = f"holds dates, such as {example}. Turn them into numbers, such as an age in days"
        return CATEGORICAL, doubt
    if sum(1 for cell in counts if _MEASURE.fullmatch(tidy(cell))) > max(MANY, len(counts) / 2):
        return CATEGORICAL, f"mixes numbers with text, such as {example}. Keep only the numbers"
    return CATEGORICAL, ""


def doubt_about_text(counts: Mapping[str, int], convert: str) -> str:
    """Why a column that is declared as text may not be meant as categories, or ""."""
    kind, doubt = guess_kind(counts)
    words = [cell for cell in counts if not (number(cell) or is_missing(cell))]
    most_grades = len(words) + 3 if words else MANY
    if not doubt and kind == NUMERIC and len(counts) > most_grades:
        such = f"beside text such as {quoted(words[0])}" if words else "written as text"
        return f"holds numbers, {such}. Convert it with {convert}"
    return doubt


def ticked_boxes(cells: Iterable[str]) -> str | None:
    """A cell such as 1,3 if the whole column reads as lists of the boxes that were ticked."""
    lists = {}
    for cell in cells:
        if re.fullmatch(r"(1\d|[1-9])([,;] ?(1\d|[1-9]))*", tidy(cell)):
            lists[cell] = list(map(int, re.findall(r"\d+", cell)))
        elif not (is_missing(cell) or cell == "0"):
            return None
    several = {cell: boxes for cell, boxes in lists.items() if len(boxes) > 1}
    # Measurements have values such as 2,2 as well, and a scale in half points has only ,5.
    repeated = any(len(set(boxes)) < len(boxes) for boxes in several.values())
    halves = all(boxes[1:] == [5] for boxes in several.values())
    rising = sum(boxes == sorted(boxes) for boxes in several.values())
    return None if repeated or halves or 2 * rising < len(several) else next(iter(several))
