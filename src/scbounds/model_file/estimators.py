"""An estimator's class and options as plain JSON values, and back."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from scbounds.learners.registry import storable_classes
from scbounds.support.records import Fields, Record

# The option in which each class takes estimators of the user's own.
OWN = {"Subsampling": ["estimators"], "CertifiedThreshold": ["estimator"]}
OWN_MARK = "your own: "


def estimator_record(estimator: Any, allowed: Mapping[str, type] | None = None) -> Record:
    allowed = allowed or storable_classes()
    if type(estimator) not in allowed.values():
        raise TypeError(
            f"{type(estimator).__name__} cannot be stored as plain arrays. In its place a model "
            f"file holds one of: {', '.join(allowed)}."
        )
    options = estimator.get_params(deep=False)
    if "random_state" in options:
        # The seed that was drawn takes the place of None or a generator.
        seed = getattr(estimator, "seed_", options["random_state"])
        options["random_state"] = seed if isinstance(seed, int | np.integer) else None
    for name in OWN.get(type(estimator).__name__, ()):
        if not (options[name] is None or isinstance(options[name], str)):
            # For the file's reader. `load` takes the estimator itself from the user.
            options[name] = f"{OWN_MARK}{' '.join(repr(options[name]).split())}"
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
