"""Is a stored model the one that its seeds, its posterior and the training rows give?"""

from typing import Any

import numpy as np
from sklearn.base import clone

from scbounds.certificate.issuer import Issuer
from scbounds.compression.posterior import TrainingSet
from scbounds.learners.parts import (
    Parts,
    default_bound,
    fixed_by_options,
    inputs_record,
    passed_on,
    pilot_rows,
)
from scbounds.learners.pilot import PilotPipeline
from scbounds.learners.transformers import transformer_constants
from scbounds.support.differences import Difference, compare, drawn
from scbounds.support.errors import BAD_VALUE, OtherRowsError
from scbounds.support.randomness import draw_pilot
from scbounds.support.records import plain

# Options that reconstruction or the prior reads, and that no posterior lists among its constants.
UNLISTED_OPTIONS = ("random_state", "miss_cost", "positive", "estimators")
# Sums and special functions round differently from one processor to another.
TOLERANCE = 1e-10
REORDERED = "has the same rows, and only their order differs. Put them in the order of training"


def audit(
    parts: Parts, X: Any, y: Any, groups: Any = None, declared: Any = None
) -> Issuer | list[Difference]:
    """An issuer for the rebuilt voters, or the differences of the first stage that has any.

    `declared` is an unfitted model whose options and seeds count as fixed before the data.
    Without it, those of the stored model do.
    """
    declared = clone(parts.model if declared is None else declared)
    given = X
    for number, pipeline in enumerate(parts.pipelines):
        where = f"pipelines[{number}]"
        if not isinstance(declared, PilotPipeline):
            return [Difference(where, "should not be there")]
        try:
            passed, other = passed_on(pipeline, X, y), []
        except ValueError as error:
            passed, other = (X, y), _other_rows(where, error)
        # Rows in another order give another transformer, which would hide the cause.
        reordered = other and other[0].where == "the table"
        if found := other if reordered else _pipeline(where, pipeline, declared, X) or other:
            return found
        X, y = passed
        declared = declared.estimator
    if type(declared) is not type(parts.learner):
        return [Difference("learner.class", f"should be {type(declared).__name__}")]
    try:
        data = Parts((), parts.learner).training_set(X, y, groups)
    except ValueError as error:
        return _other_rows("learner", error)
    try:
        if found := _options(parts, declared, data) or _ranges(parts, given):
            return found
        vote = parts.posterior.vote(data)
        found = vote.differences(parts.vote, data.X) or list(
            compare(
                "learner.facts", plain(parts.facts), plain(parts.facts_from(data, vote)), TOLERANCE
            )
        )
        return found or Issuer(parts.posterior, data, vote)
    except BAD_VALUE as error:
        return [Difference("posterior", f"cannot be rebuilt: {str(error)[:200].rstrip('.')}")]


def _other_rows(where: str, error: ValueError) -> list[Difference]:
    if isinstance(error, OtherRowsError) and error.reordered:
        return [Difference("the table", REORDERED)]
    return [Difference(f"{where}.digest", "is not that of these rows and labels")]


def _ranges(parts: Parts, X: Any) -> list[Difference]:
    """They only raise warnings, which a changed file could silence."""
    if (stored := parts.reading.profile) is None or (derived := parts.profile(X)) is None:
        return []
    return list(compare("reading.profile", plain(stored.record()), plain(derived.record())))


def _pipeline(
    where: str, stored: PilotPipeline, declared: PilotPipeline, X: Any
) -> list[Difference]:
    rows = np.shape(X)[0]
    recorded = {"size": stored.size, "seed": stored.seed_, "rows": inputs_record(stored)["rows"]}
    derived = {"size": declared.size, "seed": declared.random_state, "rows": rows}
    pilot = draw_pilot(rows, declared.size, declared.random_state)[0]
    found = list(compare(where, recorded, derived))
    if found := found or drawn(f"{where}.pilot", stored.pilot_indices_, pilot):
        return found
    records = (
        plain({"options": each.get_params(), "fitted": transformer_constants(each)})
        for each in (stored.transformer_, clone(declared.transformer).fit(pilot_rows(stored, X)))
    )
    return list(compare(f"{where}.transformer", *records))


def _options(parts: Parts, declared: Any, data: TrainingSet) -> list[Difference]:
    """The reconstruction function and the prior must follow from options and pilot rows alone."""
    learner, stored = parts.learner, plain(parts.posterior.record())
    unlisted = (
        {n: _plain_option(getattr(each, n, None)) for n in UNLISTED_OPTIONS}
        for each in (learner, declared)
    )
    if found := list(compare("learner.options", next(unlisted), next(unlisted))):
        return found
    if default_bound(learner) != default_bound(declared):
        return [Difference("learner.options", f"should give {default_bound(declared)}")]
    if len(learner.classes_) != len(np.unique(data.y)):
        return [Difference("classes", "are not those of these rows")]
    # The stored options would guide a new fit, so they too must give these constants.
    for options in (declared, learner):
        derived = plain(fixed_by_options(options, learner, data))
        found = drawn("posterior.pilot", stored.get("pilot", ()), derived.get("pilot", ()))
        for name in () if found else ("scheme", "constants"):
            found += compare(f"posterior.{name}", stored[name], derived[name])
        if found:
            return found
    return []


def _plain_option(value: Any) -> Any:
    """Estimators of the user's own come from the user, and not from the file."""
    return (
        "your own"
        if isinstance(value, list | tuple | np.ndarray) or hasattr(value, "fit")
        else value
    )
