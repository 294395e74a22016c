"""Is a stored model the one that its plans, its proposal and the training rows give?

The model is fitted again, with its own voters in place of a search. The records of the two are
then compared whole, so that no field can be forgotten.
"""

from typing import Any, NamedTuple

from scbounds.compression.posterior import TrainingSet
from scbounds.model.fitted import FittedModel
from scbounds.model.leaks import LEAK, pilot_leaks, voter_leaks
from scbounds.model.pilot import PilotTransform
from scbounds.model.training import Inputs, Training
from scbounds.tables.forms import GUARDED_CELLS
from scbounds.utils.differences import TOLERANCE, Difference, compare, drawn
from scbounds.utils.errors import BAD_VALUE, OtherRowsError
from scbounds.utils.records import Record, plain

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
        return _rebuild(stored, X, y, groups)
    except LeakError:
        raise
    except NotAsStoredError as error:
        found = error.differences
    except BAD_VALUE as error:
        found = [Difference("posterior", f"cannot be rebuilt: {str(error)[:200].rstrip('.')}")]
    # Rows in another order give another model, whose differences would hide that cause.
    if _is_reordered(stored, X, y, groups):
        found = [Difference("the table", REORDERED)]
    raise NotAsStoredError(found)


def _rebuild(stored: FittedModel, X: Any, y: Any, groups: Any) -> Rebuilt:
    transforms, leaks = [], list[str]()
    for number, before in enumerate(stored.transforms):
        table, reading = before.table(X), before.inputs.reading
        training = Training.labelled(table, reading, stored.classes, y, None)
        transform, X, y = PilotTransform.fit(before.plan, training)
        _require_transform(f"pipelines[{number}]", before, transform)
        transforms.append(transform)
        leaks += pilot_leaks(training, transform.pilot)

    rows, reading = stored.plan.form.read(X, stored.inputs.reading)
    training = Training.labelled(rows, reading, stored.classes, y, groups)
    digest = stored.plan.form.digest(rows, training.y).with_groups(training.groups)
    if digest.rows != stored.inputs.digest.rows:
        _require([Difference("learner.digest", "is not that of these rows and labels")])
    if len(stored.classes) != len(stored.plan.classes(stored.classes[training.y])):
        _require([Difference("classes", "are not those of these rows")])
    proposal = stored.posterior.proposal()
    model, data = FittedModel.fit(stored.plan, stored.options, training, lambda _: proposal)
    _require(compare("learner", *_comparable(stored.inputs, model.inputs, len(data.y))))
    _require(model.posterior.differences(stored.posterior))
    _require(model.vote.differences(stored.vote, data.X))
    _require(compare("learner.facts", stored.target_bounds, model.target_bounds, TOLERANCE))
    for cause in (*leaks, *voter_leaks(training, model, data)):
        raise LeakError([Difference("the model", LEAK.format(cause=cause))])

    for transform in reversed(transforms):
        model = model.behind(transform)
    return Rebuilt(model.with_notes(stored.notes), data)


def _require(differences: Any) -> None:
    if found := list(differences):
        raise NotAsStoredError(found)


def _require_transform(where: str, stored: PilotTransform, rebuilt: PilotTransform) -> None:
    records = [plain(each.record()) for each in (stored, rebuilt)]
    _require(compare(f"{where}.rows", stored.given, rebuilt.given))
    _require(drawn(f"{where}.pilot", stored.pilot, rebuilt.pilot))
    before, now = _comparable(stored.inputs, rebuilt.inputs, rebuilt.given)
    _require(compare(where, records[0] | before, records[1] | now))


def _comparable(stored: Inputs, rebuilt: Inputs, rows: int) -> tuple[Record, Record]:
    """Their records, without the two fields for warnings where one side need not have them."""
    before, now = plain(stored.record()), plain(rebuilt.record())
    # Older versions did not always write them, and a large table of markers never has them.
    optional = stored.reading.version < 3 or rows * stored.reading.width > GUARDED_CELLS
    for old, new, name in (
        (before, now, "unordered_digest"),
        (before["reading"], now["reading"], "profile"),
    ):
        if new[name] is None or (optional and old[name] is None):
            old[name] = new[name]
    return before, now


def _is_reordered(stored: FittedModel, X: Any, y: Any, groups: Any) -> bool:
    try:
        stored.training_set(X, y, groups)
    except OtherRowsError as error:
        return error.reordered
    except BAD_VALUE:
        pass
    return False
