"""Columns that look like ids, by their names or their cells, and ids that repeat."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import islice, pairwise

import numpy as np

from scbounds.tables.cells import MANY, folded_category, quoted
from scbounds.tables.hazards.inspected import Inspected, Sign

# On its own, each of these words may also name a column of yes and no.
_ROLES = (
    "person|individual|customer|client|user|donor|animal|student|employee|member|account|"
    "household|case|record|sample|pat"
)
_SUBJECTS = f"subject|subj|patient|participant|respondent|specimen|{_ROLES}"
_ID_NAME = re.compile(
    rf"(.* )?(id|uuid|guid|mrn|ssn|identifier)( (no|nr|num|number|code))?|id .*|"
    r"(u?subj|p|pt|u|s)id|"
    rf"({_SUBJECTS}) ?(id|no|nr|num|number|code|key|name|ref)?|(full |last |sur)?name|e ?mail"
)
# A few values of a column such as StoreID are categories, and not subjects.
_PLACE_OR_KIND = re.compile(
    r"(?i)(store|shop|branch|site|cent(re|er)|region|state|country|city|department|product|"
    r"category|type|status)[ _.-]?id"
)
# P017, AB-1234, or a long hexadecimal key.
_CODE = re.compile(r"[^\W\d]+[-_ /#]?\d{2,}[-\w]*|[0-9a-f-]{16,}")


def subject_keys(cells: Sequence[str]) -> list[str]:
    """One key for all spellings that may mean one subject. Merging too many only costs rows."""
    keys = {cell: re.sub(r"^0+(?=\d)", "", folded_category(cell)) for cell in set(cells)}
    return [keys[cell] for cell in cells]


def is_id_name(name: str) -> bool:
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))
    return bool(_ID_NAME.fullmatch(" ".join(words).casefold()))


def is_only_an_id(name: str) -> bool:
    """Whether a column of this name can be left out without a look at its cells."""
    may_be_more = _PLACE_OR_KIND.fullmatch(name) or re.fullmatch(_ROLES, name.casefold())
    return is_id_name(name) and not may_be_more


def looks_like_id(name: str, cells: Sequence[str]) -> bool:
    distinct = {cell.strip().casefold() for cell in set(cells)} - {""}
    if is_id_name(name):
        return len(distinct) >= (MANY if _PLACE_OR_KIND.fullmatch(name) else 3)
    if len(distinct) < MANY:
        return False
    if all(cell.isdecimal() and len(cell) < 19 for cell in distinct):
        # Whole numbers pass for measurements, unless they count the rows or runs of rows.
        counted = [int(cell.strip() or 0) for cell in cells]
        steps = set(np.diff(counted).tolist())
        return steps == {1} or (steps == {0, 1} and counted[0] <= 1)
    return sum(1 for cell in distinct if _CODE.fullmatch(cell)) >= 0.9 * len(distinct)


def repeated_id(table: Inspected) -> Iterator[Sign]:
    """An id that is on several rows, other than those known to be one subject's."""
    subjects = range(len(table.y)) if table.groups is None else table.groups.tolist()
    for name, cells in _possible_ids(table):
        if name in table.row_names and len(set(cells)) >= MANY:
            # Row names also repeat where two tables were joined, and then count up again.
            is_id = not _starts_again(cells)
        else:
            is_id = looks_like_id(name, cells)
        if is_id and (finding := _repeats(name, cells, subjects)):
            yield Sign(finding, name)


def id_left_blank(table: Inspected) -> Iterator[Sign]:
    """An id that seems to be written on each subject's first row only."""
    if table.groups is not None:
        return
    for name, cells in _possible_ids(table):
        keys = subject_keys(cells)
        written = [cell for cell, key in zip(cells, keys, strict=True) if key]
        blank = len(cells) - len(written)
        if keys[0] and 10 * blank >= len(cells) and looks_like_id(name, written):
            yield Sign(
                f"Column {quoted(name)} looks like an id, and is blank on {blank:,} rows, as if it "
                "were written on each subject's first row only.",
                name,
            )


def _repeats(name: str, cells: Sequence[str], subjects: Sequence[Hashable]) -> str:
    """A sentence on the id that the most `subjects` share, or "" if none do."""
    keys = subject_keys(cells)
    pairs = dict.fromkeys(zip(keys, subjects, strict=True))
    for key, count in Counter(key for key, _ in pairs if key).most_common(1):
        if count > 1:
            example = quoted(cells[keys.index(key)])
            return (
                f"Column {quoted(name)} looks like an id, and {example} is on {count} rows that "
                "are taken for independent."
            )
    return ""


def _possible_ids(table: Inspected) -> Iterator[tuple[str, Sequence[str]]]:
    """The columns that may be ids, by a quick look at their names and their first cells."""
    for name, cells in table.others.items():
        if name in table.row_names or is_id_name(name) or _starts_as_ids(cells):
            yield name, cells
    if (features := table.features) is None:
        return
    steps = np.diff(np.fmax.accumulate(features.values[:100]), axis=0)
    counting = np.isin(steps, (0, 1)).all(axis=0) & (steps.sum(axis=0) > 1)
    for c, name in enumerate(table.feature_names):
        has_codes = c in features.names and _starts_as_ids(features.names[c])
        if has_codes or is_id_name(name) or (counting[c] and c not in features.names):
            yield name, table.feature_as_text(c)


def _starts_as_ids(cells: Sequence[str]) -> bool:
    first = [cell.strip() for cell in islice(filter(None, cells), 2 * MANY)]
    if any(_CODE.fullmatch(cell.casefold()) for cell in first):
        return True
    counted = [int(cell) for cell in first if cell.isdecimal() and len(cell) < 19]
    return len(counted) == len(first) and all(0 <= b - a <= 1 for a, b in pairwise(counted))


def _starts_again(cells: Sequence[str]) -> bool:
    """Whether these are whole numbers that rise, but for a few falls."""
    if not all(cell.strip().isdecimal() and len(cell) < 19 for cell in cells):
        return False
    return bool(np.mean(np.diff(list(map(int, cells))) > 0) > 0.9)
