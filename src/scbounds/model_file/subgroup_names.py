"""Subgroups that Python named, found again in a table file, which may spell them otherwise."""

from scbounds.tables.cells import ALL, category, is_missing, key, number
from scbounds.tables.column_types import SAME
from scbounds.tables.subgroups import Subgroups, subgroup_name


def named_as_saved(
    subgroups: Subgroups, columns: list[str], saved: list[str], by_flag: bool = False
) -> Subgroups:
    """The table's subgroups under the saved names and in their order. Others keep their own.

    Names that came from --by have their column in them, also if there is just one.
    """
    listed = list(dict.fromkeys(name for name in saved if name != ALL))
    found: Subgroups = {}
    for (column, value), rows in subgroups.items():
        own = column if by_flag or len(columns) > 1 else ""
        candidates = [_split(name, own, columns.index(column)) for name in listed]
        name = _same_value(value, [each for each in candidates if each]) or (own, value)
        # pandas reads several spellings, such as None and an empty cell, as one gap.
        found[name] = found[name] | rows if name in found else rows
    order = {name: position for position, name in enumerate(listed)}
    ranked = sorted(found, key=lambda name: order.get(subgroup_name(*name), len(order)))
    return {name: found[name] for name in ranked}


def _split(saved: str, column: str, position: int) -> tuple[str, str] | None:
    """The column and the value in a saved name, if it is of this column."""
    if not column:
        return "", ALL if saved == subgroup_name("", ALL) else saved
    # The columns of an array go by their positions.
    for at in (at for at, letter in enumerate(saved) if letter == "="):
        if key(saved[:at]) in (key(column), str(position)):
            return saved[:at], saved[at + 1 :]
    return None


def _same_value(value: str, candidates: list[tuple[str, str]]) -> tuple[str, str] | None:
    """The closest reading wins: as a category, as a number, and then as a gap."""
    for meaning in (category, _as_number, lambda text: is_missing(text) or None):
        for candidate in candidates:
            if meaning(value) is not None and meaning(candidate[1]) == meaning(value):
                return candidate
    return None


def _as_number(text: str) -> float | None:
    name = category(text)
    found = number(SAME[name] if name in ("true", "false") else name)
    return found.value(".") if found else None
