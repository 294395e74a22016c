"""The check that comes before every guarantee in Python, and what users state to overrule it."""

from typing import Any

from scbounds.core.estimators import Frozen
from scbounds.core.model import FittedModel
from scbounds.tables.classes import as_groups, as_labels, positions_among
from scbounds.tables.hazards.checklist import HazardError, check_hazards
from scbounds.tables.hazards.frames import inspected


def check_rows(model: FittedModel, X: Any, y: Any, groups: Any) -> None:
    """Stop at a hazard in the model's training rows, unless its statements overrule it."""
    codes = positions_among(as_labels(y), model.classes)
    table = inspected(X, codes, as_groups(groups, len(codes)))
    check_hazards(table, model.stated, with_flags=False)


def check_fresh(model: FittedModel) -> None:
    """Stop at a frozen classifier, unless the user has stated that it saw none of the rows."""
    is_frozen = isinstance(getattr(model.method, "scheme", None), Frozen)
    # A stored model from before there was such a statement keeps its guarantee.
    if is_frozen and not model.stated.fresh and model.column_types.plain_values:
        raise HazardError(
            "A frozen classifier is tested on every row, so the guarantee is false if it was "
            "fitted or tuned on any of these. Pass it unfitted, or bring other rows. If it saw "
            "none of these, state that with fit(X, y, fresh=True)."
        )
