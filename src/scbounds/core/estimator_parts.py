"""All that a user's estimator is made of, also where scikit-learn's `get_params` does not look."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd
from sklearn.compose import make_column_selector
from sklearn.frozen import FrozenEstimator

from scbounds.utils.randomness import child_seed


def parts_of(value: Any) -> Iterator[Any]:
    """The value and all within it, such as a search's splitter and the estimators in its grid."""
    yield value
    if isinstance(value, FrozenEstimator):
        return
    if hasattr(value, "get_params") and not isinstance(value, type):
        value = value.get_params(deep=False)
    if isinstance(value, Mapping):
        value = list(value.values())
    elif isinstance(value, np.ndarray) and value.dtype == object:
        value = list(value.flat)
    if isinstance(value, list | tuple | set):
        for part in value:
            yield from parts_of(part)


def seed_hidden_parts(estimator: Any, seed: int) -> None:
    """Seed the parts of a clone that `set_params` cannot reach, where they have no seed yet."""
    reached = {id(estimator), *map(id, estimator.get_params().values())}
    unseeded = [
        part
        for part in parts_of(estimator)
        if getattr(part, "random_state", 0) is None
        and not isinstance(part, type | FrozenEstimator)
        and (id(part) not in reached or not hasattr(part, "get_params"))
    ]
    for number, part in enumerate(unseeded):
        part.random_state = child_seed(seed, f"part {number}")


def check_selectors(estimator: Any) -> None:
    """Refuse a step that asks for columns of a dtype which no voter's table has."""
    every = {"number": [0.0], "text": [""], "date": [pd.Timestamp(0)], "time": [pd.Timedelta(0)]}
    for part in parts_of(estimator):
        if not isinstance(part, make_column_selector) or part.dtype_include is None:
            continue
        wanted = np.atleast_1d(np.array(part.dtype_include, object)).tolist()
        if "datetimetz" not in wanted and pd.DataFrame(every).select_dtypes(wanted).empty:
            raise ValueError(
                f"A step selects columns by dtype_include={part.dtype_include!r}, and would get "
                "none. A dtype can tell a voter about other rows, so it gets numbers and true or "
                "false as float64, and categories as text. Select those with "
                "dtype_include='number' and dtype_exclude='number', or list the columns by name."
            )
