"""An estimator's class and options as plain JSON values, and back."""

import inspect
import math
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from scbounds.learners.registry import storable_classes, stored_class
from scbounds.model_file import schema
from scbounds.utils.errors import ModelFileError
from scbounds.utils.records import Record

# The option in which each class takes estimators of the user's own.
OWN = {"Subsampling": "estimators", "CertifiedThreshold": "estimator", "PickToLearn": "estimator"}
# The class that takes a scheme of the user's own.
OWN_SCHEME = "SchemeClassifier"
OWN_MARK = "your own: "


class Given(NamedTuple):
    """What a user hands to `load`, so that voters which a file cannot hold can be built again."""

    estimator: Any = None
    scheme: Any = None
    X: Any = None
    y: Any = None
    groups: Any = None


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
    if callable(options.get("weights")):
        # The file holds the weights themselves, so `load` has no need of the function.
        options["weights"] = _name_of(options["weights"])
    if type(estimator).__name__ == OWN_SCHEME:
        options = {name: _name_of(part) for name, part in options.items()}
    return {
        "class": type(estimator).__name__,
        "options": {name: _option_record(value) for name, value in options.items()},
    }


def read_estimator(stored: Any, find: Callable[[str], type | None] = stored_class) -> Any:
    """A file can name only the classes that `find` knows, so loading runs none of its own code."""
    if (kind := find(stored.name)) is None:
        raise ValueError(f"{stored.name!r:.40} is not a class that may stand there")
    if surplus := stored.options.keys() - inspect.signature(kind).parameters.keys():
        raise ModelFileError(f"The option {min(surplus)!r:.80} is a surplus field.")
    # An option that came after the file was written keeps its default.
    return kind(**{name: _read_option(value) for name, value in stored.options.items()})


def put_users_parts(estimator: Any, given: Given) -> None:
    """Put the user's scheme or estimators in the place of their names."""
    holder = getattr(estimator, "estimator", estimator)
    if type(holder).__name__ == OWN_SCHEME:
        if given.scheme is None:
            what = str(holder.scheme).removeprefix(OWN_MARK)[:60]
            raise ModelFileError(
                f"This model is made of the scheme {what}, and a file holds no code. In Python, "
                "pass an instance of it, as load(path, scheme=…)."
            )
        holder.scheme = given.scheme
    elif given.scheme is not None:
        raise ModelFileError("This model holds no scheme of yours. Leave out scheme=.")

    name = OWN.get(type(estimator).__name__)
    stored = str(getattr(estimator, name)) if name else ""
    is_users = stored.startswith(OWN_MARK)
    is_lacking = given.X is None or (is_users and given.estimator is None)
    if name and not estimator.has_own_models() and is_lacking:
        what, argument = "scikit-learn's trees", ""
        if is_users:
            what = stored.removeprefix(OWN_MARK)[:200]
            same = "frozen model" if what.startswith("FrozenEstimator") else "one unfitted"
            argument = f"estimator=the same {same}, "
        raise ModelFileError(
            f"This model is made of {what}, which a file cannot hold. In Python, rebuild and "
            f"verify it with load(path, {argument}X=X, y=y)."
        )
    if name and is_users:
        from sklearn.base import clone

        setattr(estimator, name, clone(given.estimator, safe=False))
    elif given.estimator is not None:
        raise ModelFileError("This model holds no estimator of yours. Leave out estimator=.")


def _name_of(part: Any) -> str:
    if isinstance(part, str):
        return part
    return OWN_MARK + getattr(part, "__name__", type(part).__name__)


def _option_record(value: Any) -> Any:
    if isinstance(value, list | tuple | np.ndarray):
        return list(map(_option_record, value))
    if hasattr(value, "get_params"):
        return estimator_record(value)
    return "infinity" if value == math.inf else value


def _read_option(value: Any) -> Any:
    if isinstance(value, dict):
        return read_estimator(schema.typed(value, schema.Estimator))
    if isinstance(value, list):
        return [math.inf if part == "infinity" else part for part in value]
    return math.inf if value == "infinity" else value
