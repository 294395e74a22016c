"""An estimator's class and options as plain JSON values, and back."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from scbounds.learners.registry import storable_classes
from scbounds.utils.records import Fields, Record

# The option in which each class takes estimators of the user's own.
OWN = {"Subsampling": "estimators", "CertifiedThreshold": "estimator", "PickToLearn": "estimator"}
OWN_MARK = "your own: "


def check_storable(estimator: Any, allowed: Mapping[str, type]) -> None:
    if type(estimator) not in allowed.values():
        raise TypeError(
            f"{type(estimator).__name__} cannot be stored as plain arrays. In its place a model "
            f"file holds one of: {', '.join(allowed)}."
        )


def estimator_record(estimator: Any) -> Record:
    check_storable(estimator, storable_classes())
    options = estimator.get_params(deep=False)
    if isinstance(options.get("random_state"), np.random.Generator | np.random.RandomState):
        # That of an ensemble's learner, which the ensemble's own seed has replaced.
        options["random_state"] = None
    own = OWN.get(type(estimator).__name__)
    if own and not isinstance(options[own], str | None):
        # For the file's reader. `load` takes the estimator itself from the user.
        options[own] = f"{OWN_MARK}{' '.join(repr(options[own]).split())}"
    return {
        "class": type(estimator).__name__,
        "options": {name: _option_record(value) for name, value in options.items()},
    }


def read_estimator(fields: Fields, allowed: Mapping[str, type] | None = None) -> Any:
    """A file can name the allowed classes and no others, so loading runs none of its own code."""
    allowed = allowed or storable_classes()
    name, options = fields.text("class"), fields.part("options")
    if name not in allowed:
        raise ValueError(f"{name!r:.40} is not a class that may stand there")
    # An option that came after the file was written keeps its default.
    known = [
        option for option in allowed[name]().get_params(deep=False) if option in options.record
    ]
    return allowed[name](**{option: _read_option(options, option) for option in known})


def _option_record(value: Any) -> Any:
    if isinstance(value, list | tuple | np.ndarray):
        return list(map(_option_record, value))
    if hasattr(value, "get_params"):
        return estimator_record(value)
    return "infinity" if value == math.inf else value


def _read_option(options: Fields, name: str) -> Any:
    if isinstance(options.record[name], dict):
        return read_estimator(options.part(name))
    value = options.take(name, str, int, float, bool, list, type(None))
    if isinstance(value, list):
        return [math.inf if part == "infinity" else part for part in value]
    return math.inf if value == "infinity" else value
