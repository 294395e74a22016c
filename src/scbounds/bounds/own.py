"""A caller's own bound or weights. Only the form of their answers is checked."""

import copy
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from scbounds.bounds.by_row import TABLES
from scbounds.bounds.checks import is_number
from scbounds.bounds.columns import read_weights
from scbounds.bounds.evidence import Evidence
from scbounds.bounds.pairs import PairEvidence
from scbounds.bounds.result import Bound, vacuous

OwnBound = Callable[[Any, float], Bound | float]
OwnWeights = Callable[[Evidence], ArrayLike]


# What only evidence on pairs has.
OF_PAIRS = ("joint_error", "disagreement")


class NoRowsError(ValueError):
    """A caller's function needs errors by row, and the evidence holds expected counts."""


def name_of(function: OwnBound | OwnWeights) -> str:
    return getattr(function, "__name__", type(function).__name__)


def apply_own(function: OwnBound, evidence: Evidence | PairEvidence, delta: float) -> Bound:
    """Call the function, which may return a `Bound` or a number. Past 1, that is vacuous."""
    answer = _called(function, evidence, delta)
    if not isinstance(answer, Bound):
        answer = replace(vacuous(evidence, delta, constant=1), upper=answer)
    if not (is_number(answer.upper) and answer.upper >= answer.lower >= 0):
        raise ValueError(
            f"The bound {name_of(function)} gave {answer.upper!r:.40}. It must return a Bound or "
            "a number, and an error rate cannot be negative or NaN."
        )
    return replace(answer, upper=min(1.0, float(answer.upper)))


def own_weights(function: OwnWeights, evidence: Evidence) -> NDArray[np.float64]:
    """Call the function, and divide its weights by their sum. Any such Q has a valid bound."""
    answer, voters = _called(function, evidence), len(evidence.weights)
    if fault := _fault_of(answer, voters):
        raise ValueError(
            f"The weights function {name_of(function)} gave {fault}. It must return a finite, "
            f"non-negative number for each of the {voters} voters, and not only zeros."
        )
    return read_weights(answer)


def _called(function: Callable[..., Any], evidence: Evidence | PairEvidence, *more: float) -> Any:
    """The function's answer. If it fails for being given another kind of evidence, say that."""
    # On a copy, so that it cannot change what other bounds are given.
    given = copy.deepcopy(evidence)
    # A table is kept once it is read, so its presence afterwards shows that the function read it.
    for table in TABLES:
        vars(given).pop(table, None)
    try:
        return function(given, *more)
    except Exception as error:
        if any(vars(given).get(table, ()) is None for table in TABLES):
            raise NoRowsError(
                f"{name_of(function)} reads the errors by row, and those of this posterior are "
                "expectations."
            ) from error
        if more and isinstance(error, AttributeError) and error.name in OF_PAIRS:
            raise ValueError(
                f"{name_of(function)} reads {error.name}, which only evidence on pairs has. Give "
                "`like` as 'tandem' or 'c_bound'."
            ) from error
        raise


def _fault_of(answer: Any, voters: int) -> str | None:
    try:
        weights = np.asarray(answer)
    except ValueError:
        return "lists of unequal lengths"
    if weights.dtype.kind not in "biuf":
        return f"{answer!r:.40}"
    if weights.shape != (voters,):
        return f"an array of shape {weights.shape}"
    faults = {
        "NaN": np.isnan(weights).any(),
        "a negative weight": (weights < 0).any(),
        "an infinite weight": np.isinf(weights).any(),
        "only zeros": not weights.any(),
    }
    return next((fault for fault, found in faults.items() if found), None)
