"""The label column: its classes, however they are spelled."""

import difflib
from collections import Counter
from collections.abc import Callable, Iterable

from scbounds.tables.cells import (
    MAYBE_MISSING,
    category,
    folded_category,
    key,
    listed,
    number,
    quoted,
    same_word,
    tidy,
)
from scbounds.tables.files.columns import Declared
from scbounds.tables.files.sheet import Sheet
from scbounds.tables.files.typed import merged_text
from scbounds.tables.labels import MAX_CLASSES, PAIRS, label_key
from scbounds.tables.reading import READING_VERSION
from scbounds.utils.errors import DataError

# A class with fewer rows than this, beside two others, is taken for a slip.
FEWEST_ROWS = 3


def read_labels(
    sheet: Sheet, name: str, positive: str | None = None
) -> tuple[list[int], list[str]]:
    """Each row's position among the classes, or −1 if it has no label, and the classes.

    Of two classes, the second is the positive one.
    """
    cells = list(sheet.columns[name])
    rule = _rule(set(cells), sheet.version)
    keys, spellings = {}, dict[str, dict[str, None]]()
    for cell, _ in Counter(cells).most_common():
        keys[cell] = rule(cell)
        spellings.setdefault(keys[cell], {})[tidy(cell)] = None
    shown = {k: k if number(k) else next(iter(spellings[k])) for k in spellings if k}
    _check_classes(sheet, name, [keys[cell] for cell in cells], shown)
    if merged := [list(spellings[k]) for k in shown if len(spellings[k]) > 1]:
        sheet.notes.append(
            f"The labels in {quoted(name)} have spellings that were read as one: "
            f"{merged_text(merged)}."
        )
    ranked = sorted(shown, key=rank)
    codes = sheet.declared.get(name, Declared()).labels
    # Labels such as yes and no speak for themselves. Of any others, that of the code 1 is positive.
    if sheet.version > 3 and codes.keys() == {0, 1} and set(ranked) not in PAIRS:
        ranked.sort(key=lambda k: k == keys[codes[1]])
    if positive is not None:
        if len(ranked) > 2:
            raise DataError(
                f"--positive is for two classes, and column {quoted(name)} holds {len(ranked)}."
            )
        if (chosen := find_word(positive, ranked, sheet.version)) is None:
            raise DataError(
                f"The positive class {quoted(positive)} is not in column {quoted(name)}, which "
                f"holds {listed(shown[k] for k in ranked)}."
            )
        ranked.sort(key=lambda k: k == chosen)
    positions = {k: position for position, k in enumerate(ranked)}
    return [positions.get(keys[cell], -1) for cell in cells], [shown[k] for k in ranked]


def find_word(word: str, keys: Iterable[str], version: int = READING_VERSION) -> str | None:
    """The one key that a user's word can only mean."""
    every = list(keys)
    for matches in (
        [k for k in every if k == label_key(word, version)],
        [k for k in every if same_word(k, word)],
    ):
        if len(matches) == 1:
            return matches[0]
    return None


def _rule(cells: set[str], version: int) -> Callable[[str], str]:
    """It gives a cell's key, or "" if the row has no label."""
    others = {folded_category(cell) for cell in cells} - {""}
    if version == 1:
        is_class = len(others) < 2
        return lambda c: key(c) if is_class and key(c) in MAYBE_MISSING else folded_category(c)
    return lambda c: "" if others in PAIRS and key(c) in MAYBE_MISSING else category(c)


def _check_classes(sheet: Sheet, name: str, labels: list[str], shown: dict[str, str]) -> None:
    counts = Counter(filter(None, labels))
    if len(counts) < 2:
        held = f"only {listed(shown.values())}" if counts else "no labels"
        raise DataError(f"Column {quoted(name)} holds {held}, and a classifier needs two classes.")
    if len(counts) == 2:
        return
    *common, rarest = (label for label, _ in counts.most_common())
    holds = f"Column {quoted(name)} holds {len(counts):,} classes"
    if len(counts) > MAX_CLASSES:
        raise DataError(
            f"{holds}, and the limit is {MAX_CLASSES}. Merge them, or name another column."
        )
    holds += f": {listed((shown[k] for k in (*common, rarest)), 5)}."
    alike = difflib.get_close_matches(key(rarest), list(map(key, common)), 1, 0.85)
    if counts[rarest] < FEWEST_ROWS or (alike and counts[rarest] < min(10, counts.total() / 50)):
        raise DataError(
            f"{holds} Line {sheet.lines[labels.index(rarest)]} has the rarest, which is on "
            f"{counts[rarest]} row(s). Mend stray labels, or merge that class with another."
        )
    gap = next((shown[k] for k in counts if key(k) in MAYBE_MISSING), None)
    advice = f" If {quoted(gap)} marks a missing label, empty those cells." if gap else ""
    sheet.notes.append(holds + advice)


def rank(label: str) -> tuple[float, str, str]:
    """The later of two labels is positive: 1, yes, true, positive, malignant, +."""
    found = number(label)
    return found.value(".") if found else -float(key(label) in MAYBE_MISSING), key(label), label
