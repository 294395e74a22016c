"""The check that comes before every guarantee in Python, and what users state to overrule it."""

from typing import Any

from scbounds.core.model import FittedModel
from scbounds.tables.classes import as_groups, as_labels, positions_among
from scbounds.tables.hazards.checklist import check_hazards
from scbounds.tables.hazards.frames import inspected


def check_rows(model: FittedModel, X: Any, y: Any, groups: Any) -> None:
    """Stop at a hazard in the model's training rows, unless its statements overrule it."""
    codes = positions_among(as_labels(y), model.classes)
    table = inspected(X, codes, as_groups(groups, len(codes)))
    check_hazards(table, model.stated, with_flags=False)
