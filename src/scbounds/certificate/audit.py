"""Is a stored model the one that its seeds, its posterior and the training rows give?"""

from typing import Any

import numpy as np
from sklearn.base import clone

from scbounds.certificate.issuer import Issuer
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
from scbounds.support.errors import BAD_VALUE
from scbounds.support.randomness import draw_pilot
from scbounds.support.records import plain

# Options that reconstruction or the prior reads, and that no posterior lists among its constants.
UNLISTED_OPTIONS = ("random_state", "miss_cost", "estimators")
OTHER_ROWS = "is not that of these rows and labels"


def audit(parts: Parts, X: Any, y: Any, declared: Any = None) -> Issuer | list[Difference]:
    """An issuer for the rebuilt voters, or the differences of the first stage that has any.

    `declared` is an unfitted model whose options and seeds count as fixed before the data.
    Without it, those of the stored model do.
    """
    declared = clone(parts.model if declared is None else declared)
    for number, pipeline in enumerate(parts.pipelines):
        where = f"pipelines[{number}]"
        if not isinstance(declared, PilotPipeline):
            return [Difference(where, "should not be there")]
        if found := _pipeline(where, pipeline, declared, X):
            return found
        try:
            X, y = passed_on(pipeline, X, y)
        except ValueError:
            return [Difference(f"{where}.digest", OTHER_ROWS)]
        declared = declared.estimator
    if type(declared) is not type(parts.learner):
        return [Difference("learner.class", f"should be {type(declared).__name__}")]
    try:
        data = Parts((), parts.learner).training_set(X, y)
    except ValueError:
        return [Difference("learner.digest", OTHER_ROWS)]
    try:
        if found := _options(parts, declared, X, y):
            return found
        vote = parts.posterior.vote(data)
        return vote.differences(parts.vote, data.X) or Issuer(parts.posterior, data, vote)
    except BAD_VALUE as error:
        return [Difference("posterior", f"cannot be rebuilt: {str(error)[:200].rstrip('.')}")]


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


def _options(parts: Parts, declared: Any, X: Any, y: Any) -> list[Difference]:
    """The reconstruction function and the prior must follow from options and pilot rows alone."""
    learner, stored = parts.learner, plain(parts.posterior.record())
    unlisted = (
        {n: getattr(each, n, None) for n in UNLISTED_OPTIONS} for each in (learner, declared)
    )
    if found := list(compare("learner.options", next(unlisted), next(unlisted))):
        return found
    if default_bound(learner) != default_bound(declared):
        return [Difference("learner.options", f"should give {default_bound(declared)}")]
    if len(learner.classes_) != len(np.unique(np.asarray(y))):
        return [Difference("classes", "are not those of these rows")]
    # The stored options would guide a new fit, so they too must give these constants.
    for options in (declared, learner):
        derived = plain(fixed_by_options(options, X, y))
        found = drawn("posterior.pilot", stored.get("pilot", ()), derived.get("pilot", ()))
        for name in () if found else ("scheme", "constants"):
            found += compare(f"posterior.{name}", stored[name], derived[name])
        if found:
            return found
    return []
