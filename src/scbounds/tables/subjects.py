"""Several rows of one subject give a false certificate: spot them, or keep one of each."""

import re
from collections import Counter

import numpy as np

from scbounds.tables.cells import category, quoted

_SUBJECTS = (
    "subject|subj|patient|pat|participant|person|individual|customer|client|user|donor|animal|"
    "respondent|student|employee|member|account|household|case|record|sample|specimen"
)
_ID_NAME = re.compile(
    rf"(.* )?(id|uuid|guid|mrn|ssn|identifier)( (no|nr|num|number|code))?|id .*|"
    r"(u?subj|p|pt|u|s)id|"
    rf"({_SUBJECTS}) ?(id|no|nr|num|number|code|key|name|ref)?|(full |last |sur)?name|e ?mail"
)
# P017, AB-1234, or a long hexadecimal key.
_CODE = re.compile(r"[^\W\d]+[-_ /#]?\d{2,}[-\w]*|[0-9a-f-]{16,}")
# Fewer different codes than this are taken for categories.
MANY = 20


def subject_keys(cells: list[str]) -> list[str]:
    """Spellings that may mean one subject are one: merging too many only costs rows."""
    keys = {cell: re.sub(r"^0+(?=\d)", "", category(cell)) for cell in set(cells)}
    return [keys[cell] for cell in cells]


def looks_like_id(name: str, cells: list[str]) -> bool:
    distinct = {cell.strip().casefold() for cell in set(cells)} - {""}
    words = " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).casefold()
    if _ID_NAME.fullmatch(words):
        return len(distinct) > 2
    if len(distinct) < MANY:
        return False
    if all(cell.isdecimal() and len(cell) < 19 for cell in distinct):
        # Whole numbers pass for measurements, unless they count the rows or runs of rows.
        counted = [int(cell.strip() or 0) for cell in cells]
        steps = set(np.diff(counted).tolist())
        return steps == {1} or (steps == {0, 1} and counted[0] <= 1)
    return sum(1 for cell in distinct if _CODE.fullmatch(cell)) >= 0.9 * len(distinct)


def repeats(name: str, cells: list[str]) -> str:
    """A sentence on the commonest id, or "" if none is there twice."""
    keys = subject_keys(cells)
    for subject, count in Counter(filter(None, keys)).most_common(1):
        if count > 1:
            example = quoted(cells[keys.index(subject)])
            return f"Column {quoted(name)} looks like an id, and {example} is on {count} rows."
    return ""


def one_row_each(subjects: list[str], seed: int) -> list[int]:
    """A uniform draw of one position for each subject, which reads nothing else."""
    shuffled = np.random.default_rng([seed, *b"group"]).permutation(len(subjects)).tolist()
    return sorted({subjects[row]: row for row in shuffled}.values())
