"""The label column: two classes, however they are spelled."""

from collections import Counter

from scbounds.support.errors import DataError
from scbounds.tables.cells import MAYBE_MISSING, category, key, listed, number, quoted, tidy
from scbounds.tables.sheet import Sheet


def label_key(label: object) -> str:
    return category(str(label)) or key(str(label))


def read_labels(sheet: Sheet, name: str, positive: str | None) -> tuple[list[str], tuple[str, str]]:
    """Each row's `label_key`, or "" if it has none, and the negative and the positive class."""
    cells = sheet.columns[name]
    keys = {cell: category(cell) for cell in set(cells)}
    if len(set(keys.values()) - {""}) < 2:
        keys |= {cell: key(cell) for cell in keys if key(cell) in MAYBE_MISSING}
    labels = [keys[cell] for cell in cells]
    spelling: dict[str, str] = {}
    for cell, _ in Counter(map(tidy, cells)).most_common():
        spelling.setdefault(label_key(cell), label_key(cell) if number(cell) else cell)
    counts = Counter(filter(None, labels))
    if len(counts) < 2:
        held = f"only {listed(spelling[k] for k in counts)}" if counts else "no labels"
        raise DataError(f"Column {quoted(name)} holds {held}, and a classifier needs two classes.")
    if len(counts) > 2:
        ranked = [label for label, _ in counts.most_common()]
        raise DataError(
            f"Column {quoted(name)} holds {len(counts):,} classes, and two are supported: "
            f"{listed((spelling[k] for k in ranked), 5)}. Line "
            f"{sheet.lines[labels.index(ranked[-1])]} has the rarest. Mend stray labels, or merge "
            "the classes into two."
        )
    first, second = sorted(counts, key=_rank)
    if positive is not None and label_key(positive) == first:
        first, second = second, first
    elif positive is not None and label_key(positive) != second:
        raise DataError(
            f"The positive class {quoted(positive)} is not in column {quoted(name)}, which holds "
            f"{listed([spelling[first], spelling[second]])}."
        )
    return labels, (spelling[first], spelling[second])


def _rank(label: str) -> tuple[float, str]:
    """The later of two labels is positive: 1, yes, true, positive, malignant, +."""
    found = number(label)
    return found.value(".") if found else -float(label in MAYBE_MISSING), label
