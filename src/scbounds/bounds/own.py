"""A caller's own bound. Nothing here proves it, so only the form of its answer is checked."""

import copy
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from scbounds.bounds.checks import is_number
from scbounds.bounds.evidence import Evidence
from scbounds.bounds.pairs import PairEvidence
from scbounds.bounds.result import Bound, vacuous

OwnBound = Callable[[Any, float], Bound | float]


def name_of(function: OwnBound) -> str:
    return getattr(function, "__name__", type(function).__name__)


def apply_own(function: OwnBound, evidence: Evidence | PairEvidence, delta: float) -> Bound:
    """Call the function, which may return a `Bound` or a number. Past 1, that is vacuous."""
    # On a copy, so that it cannot change what other bounds are given.
    answer = function(copy.deepcopy(evidence), delta)
    if not isinstance(answer, Bound):
        answer = replace(vacuous(evidence, delta, constant=1), upper=answer)
    if not (is_number(answer.upper) and answer.upper >= answer.lower >= 0):
        raise ValueError(
            f"The bound {name_of(function)} gave {answer.upper!r:.40}. It must return a Bound or "
            "a number, and an error rate cannot be negative or NaN."
        )
    return replace(answer, upper=min(1.0, float(answer.upper)))
