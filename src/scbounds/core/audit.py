"""Is a stored model the one that its method, its proposal and the training rows give?

The model is fitted again, with its own voters in place of a search, and the two are compared.
Guarantees are then computed from the new one.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

from scbounds.core.comparison import (
    input_differences,
    posterior_differences,
    preprocessor_differences,
    vote_differences,
)
from scbounds.core.model import FittedModel
from scbounds.core.own_rows import TrainingSet
from scbounds.core.pilot import Preprocessor
from scbounds.core.training import Training
from scbounds.tables.inputs import training_digest
from scbounds.utils.differences import TOLERANCE, Difference, compare
from scbounds.utils.errors import BAD_VALUE, OtherRowsError

REORDERED = "has the same rows, and only their order differs. Put them in the order of training"


class Rebuilt(NamedTuple):
    model: FittedModel
    data: TrainingSet


class NotAsStoredError(ValueError):
    """It carries the differences of the first stage that has any."""

    def __init__(self, differences: list[Difference]) -> None:
        super().__init__(differences)
        self.differences = differences

    def __str__(self) -> str:
        where, what, _ = self.differences[0]
        return (
            f"The loaded model is not the one that these rows give: {where} {what}. Its file was "
            "changed, or written with other library versions."
        )


class LeakError(NotAsStoredError):
    """The model is as it was stored, and its certificate does not hold."""

    def __str__(self) -> str:
        return f"The loaded model {self.differences[0].what}."


def audit(stored: FittedModel, X: Any, y: Any, groups: Any = None) -> Rebuilt:
    """The model rebuilt from these rows, or an error that says where the stored one differs."""
    try:
        rebuilt = _rebuild(stored, X, y, groups)
        leaks = list(stored.leaks(rebuilt.model, X, y, groups)) if stored.leaks else []
    except NotAsStoredError as error:
        found = error.differences
    except BAD_VALUE as error:
        found = [Difference("posterior", f"cannot be rebuilt: {str(error)[:200].rstrip('.')}")]
    else:
        if leaks:
            raise LeakError([Difference("the model", leaks[0])])
        return rebuilt
    # Rows in another order give another model, whose differences would hide that cause.
    if _is_reordered(stored, X, y, groups):
        found = [Difference("the table", REORDERED)]
    raise NotAsStoredError(found)


def _rebuild(stored: FittedModel, X: Any, y: Any, groups: Any) -> Rebuilt:
    preprocessors, method = [], stored.method
    for number, before in enumerate(stored.preprocessors):
        table, column_types = before.table(X), before.inputs.column_types
        training = Training.labelled(table, column_types, stored.classes, y, None)
        preprocessor, X, y = Preprocessor.fit(before.draw, training)
        _require(preprocessor_differences(f"pipelines[{number}]", before, preprocessor))
        preprocessors.append(preprocessor)

    rows, column_types = method.reader(X, stored.inputs.column_types)
    training = Training.labelled(rows, column_types, stored.classes, y, groups)
    digest = training_digest(method.reader, rows, training.y, stored.inputs.column_types)
    digest = digest.with_groups(training.groups)
    if digest.rows != stored.inputs.digest.rows:
        _require([Difference("learner.digest", "is not that of these rows and labels")])
    if len(stored.classes) != len(method.classes(stored.classes[training.y])):
        _require([Difference("classes", "are not those of these rows")])
    proposal = method.proposal(stored.posterior)
    model, data = FittedModel.fit(method, stored.estimator, training, lambda _: proposal)
    _require(input_differences("learner", stored.inputs, model.inputs, len(data.y)))
    _require(posterior_differences(stored.posterior, model.posterior))
    _require(vote_differences(stored.vote, model.vote, data.X))
    _require(compare("learner.facts", stored.target_bounds, model.target_bounds, TOLERANCE))

    for preprocessor in reversed(preprocessors):
        model = model.with_preprocessor(preprocessor)
    model = model.with_notes(stored.notes).with_statements(stored.stated)
    return Rebuilt(model.with_hazard(stored.hazard), data)


def _require(differences: Iterable[Difference]) -> None:
    if found := list(differences):
        raise NotAsStoredError(found)


def _is_reordered(stored: FittedModel, X: Any, y: Any, groups: Any) -> bool:
    try:
        stored.training_set(X, y, groups)
    except OtherRowsError as error:
        return error.reordered
    except BAD_VALUE:
        pass
    return False
