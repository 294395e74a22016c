"""When two labels are one class, and which class is the positive one.

Certificates trust this file: it says which errors are the misses.
"""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scbounds.tables.cells import key, listed, quoted
from scbounds.tables.rules import TODAY, ParsingRules
from scbounds.utils.arrays import Indices
from scbounds.utils.errors import DataError

MAX_CLASSES = 100
# Beside one of these pairs, None or - cannot be a third answer, so it marks a missing label.
PAIRS = ({"0", "1"}, {"-1", "1"}, {"no", "yes"}, {"n", "y"}, {"false", "true"})
_NEGATIVE_AND_POSITIVE = {
    *(("0", "1"), ("-1", "1"), ("no", "yes"), ("n", "y"), ("false", "true")),
    *(("negative", "positive"), ("neg", "pos"), ("absent", "present")),
}


def label_key(label: object, rules: ParsingRules = TODAY) -> str:
    """The key by which labels are compared. Two are one class if their keys are equal."""
    return rules.class_of(str(label)) or key(str(label))


def positive_position(classes: NDArray[Any], positive: Any) -> int:
    """Which of two classes is the positive one. By default it is the second."""
    names = classes.tolist()
    if len(names) != 2:
        raise ValueError(f"A positive class is for two classes, and there are {len(names)}.")
    if positive is not None and positive not in names:
        raise ValueError(
            f"positive={positive!r} is not one of the classes, {names[0]!r} and {names[1]!r}."
        )
    return 1 if positive is None else names.index(positive)


def require_positive(classes: list[Any], advice: str) -> None:
    """Stop unless the two labels themselves show that the second is the positive class."""
    negative, positive = classes[0], classes[-1]
    if (label_key(negative), label_key(positive)) not in _NEGATIVE_AND_POSITIVE:
        raise DataError(
            f"The labels {quoted(negative)} and {quoted(positive)} do not show which class is the "
            f"positive one, whose errors are the misses. Name it, as in {advice}."
        )


def check_predicted(true: set[Any], said: set[Any]) -> list[str]:
    """Refuse predictions that seem to be coded unlike the labels, or warn of a stray one."""
    extra, every = said - true, said | true
    both = (
        f"The predictions ({listed(sorted(said, key=str), 4)}) are not labels like the true ones "
        f"({listed(sorted(true, key=str), 4)})"
    )
    mixed = len({isinstance(label, str) for label in every}) > 1
    recoded = len(every) > 2 and extra and (not true & said or (len(true) == 2 and true - said))
    if mixed or recoded or len(extra) > len(true) or len(every) > MAX_CLASSES:
        raise DataError(f"{both}. Spell the classes alike in both, and have at most {MAX_CLASSES}.")
    stray = (
        f"No row is truly {listed(sorted(extra, key=str), 4)}, so each such prediction counts as "
        "an error."
    )
    return [stray] if extra else []


def never_predicted(true: set[Any], said: set[Any]) -> list[str]:
    """A warning of a further class that may only be a slip of the keyboard."""
    if len(true) <= 2 or true <= said:
        return []
    return [
        f"No row is predicted to be {listed(sorted(true - said, key=str), 4)}. If that label is "
        "mistyped, mend it, since it counts as a class of its own."
    ]


def numbered(subjects: Iterable[Hashable]) -> Indices:
    """Each row's subject as a number from 0, in the order of their first rows."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(subject, len(numbers)) for subject in subjects], np.int64)
