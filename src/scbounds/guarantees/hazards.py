"""The check that comes before every guarantee in Python, and what users state to overrule it."""

from typing import Any

from scbounds.model.fitted import FittedModel
from scbounds.tables.classes import as_groups, as_labels, positions_among
from scbounds.tables.hazards.checklist import check_hazards
from scbounds.tables.hazards.frames import inspected
from scbounds.tables.hazards.statements import Statements


def stated_of(model: FittedModel) -> Statements:
    """What was stated to `fit`, or is stored in the model's file."""
    return model.notes.get("stated", Statements())


def with_statements(model: FittedModel, stated: Statements) -> FittedModel:
    return model.with_notes(model.notes | {"stated": stated_of(model) | stated})


def check_rows(model: FittedModel, X: Any, y: Any, groups: Any) -> None:
    """Stop at a hazard in the model's training rows, unless its statements overrule it."""
    codes = positions_among(as_labels(y), model.classes)
    table = inspected(X, codes, as_groups(groups, len(codes)))
    check_hazards(table, stated_of(model), with_flags=False)
