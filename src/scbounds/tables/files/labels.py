"""The label column: its classes, however they are spelled."""

import difflib
from collections import Counter
from collections.abc import Iterable

from scbounds.tables.cells import (
    MAYBE_MISSING,
    folded_category,
    key,
    listed,
    number,
    quoted,
    same_word,
    tidy,
)
from scbounds.tables.files.columns import Metadata
from scbounds.tables.files.parsed_file import ParsedFile
from scbounds.tables.hazards.notes import merged_text
from scbounds.tables.labels import MAX_CLASSES, PAIRS, label_key
from scbounds.tables.rules import TODAY, ParsingRules
from scbounds.utils.errors import DataError

# A class with fewer rows than this, beside two others, is taken for a slip.
FEWEST_ROWS = 3


def read_labels(
    file: ParsedFile, name: str, positive: str | None = None
) -> tuple[list[int], list[str]]:
    """Each row's position among the classes, or −1 if it has no label, and the classes.

    Of two classes, the second is the positive one.
    """
    cells = list(file.columns[name])
    counts = Counter(cells)
    keys, spellings = _keys(set(counts), file.rules), dict[str, dict[str, None]]()
    for cell, _ in counts.most_common():
        spellings.setdefault(keys[cell], {})[tidy(cell)] = None
    shown = {k: k if number(k) else next(iter(spellings[k])) for k in spellings if k}
    _check_classes(file, name, [keys[cell] for cell in cells], shown)
    if merged := [list(spellings[k]) for k in shown if len(spellings[k]) > 1]:
        file.notes.append(
            f"The labels in {quoted(name)} have spellings that were read as one: "
            f"{merged_text(merged)}."
        )
    ranked = sorted(shown, key=rank)
    codes = file.metadata.get(name, Metadata()).labels
    # Labels such as yes and no speak for themselves. Of any others, that of the code 1 is positive.
    if codes.keys() == {0, 1} and set(ranked) not in PAIRS:
        ranked.sort(key=lambda k: k == keys[codes[1]])
    if positive is not None:
        if len(ranked) > 2:
            raise DataError(
                f"--positive is for two classes, and column {quoted(name)} holds {len(ranked)}."
            )
        if (chosen := find_word(positive, ranked, file.rules)) is None:
            raise DataError(
                f"The positive class {quoted(positive)} is not in column {quoted(name)}, which "
                f"holds {listed(shown[k] for k in ranked)}."
            )
        ranked.sort(key=lambda k: k == chosen)
    positions = {k: position for position, k in enumerate(ranked)}
    of_cells = {cell: positions.get(k, -1) for cell, k in keys.items()}
    return [of_cells[cell] for cell in cells], [shown[k] for k in ranked]


def find_word(word: str, keys: Iterable[str], rules: ParsingRules = TODAY) -> str | None:
    """The one key that a user's word can only mean."""
    every = list(keys)
    for matches in (
        [k for k in every if k == label_key(word, rules)],
        [k for k in every if same_word(k, word)],
    ):
        if len(matches) == 1:
            return matches[0]
    return None


def none_is_a_class(others: set[str]) -> bool:
    """Whether None or - is a class beside these others. Beside yes and no, it is a gap."""
    return others not in PAIRS


def _keys(cells: set[str], rules: ParsingRules) -> dict[str, str]:
    """Each cell's class, or "" if its row has no label."""
    others = {folded_category(cell) for cell in cells} - {""}
    counts = (rules.none_is_a_class or none_is_a_class)(others)
    keys = {cell: rules.class_of(cell) for cell in cells}
    for cell in cells:
        if key(cell) in MAYBE_MISSING:
            keys[cell] = label_key(cell, rules) if counts else ""
    return keys


def _check_classes(file: ParsedFile, name: str, labels: list[str], shown: dict[str, str]) -> None:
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
            f"{holds} Line {file.lines[labels.index(rarest)]} has the rarest, which is on "
            f"{counts[rarest]} row(s). Mend stray labels, or merge that class with another."
        )
    gap = next((shown[k] for k in counts if key(k) in MAYBE_MISSING), None)
    advice = f" If {quoted(gap)} marks a missing label, empty those cells." if gap else ""
    file.notes.append(holds + advice)


def rank(label: str) -> tuple[float, str, str]:
    """A key that sorts the positive label last: 1, yes, true, positive, malignant, +."""
    found = number(label)
    if found:
        return found.value("."), key(label), label
    return -1.0 if key(label) in MAYBE_MISSING else 0.0, key(label), label
