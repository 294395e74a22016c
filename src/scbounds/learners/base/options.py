"""Checks on options that several learners have."""

import math
from typing import Any

import numpy as np
from joblib import cpu_count

from scbounds.bounds.checks import check_choice, check_count, is_number
from scbounds.utils.arrays import Floats
from scbounds.utils.distance import KERNELS, METRICS, Kernel, Metric, distances
from scbounds.utils.errors import UnsuitableSampleError


def positive(name: str, value: Any, *, other: str = "", infinite: bool = False) -> float:
    """Check a number above 0. The error names `other`, a word that the option takes too."""
    if not (is_number(value) and value > 0 and (infinite or value < math.inf)):
        allowed = f"{other!r} or a positive number" if other else "a positive number"
        raise ValueError(f"{name} must be {allowed}, got {value!r}.")
    return float(value)


def grid(name: str, value: Any, auto: tuple[float, ...]) -> tuple[float, ...]:
    """The values to try for an option that only steers the search."""
    if isinstance(value, str) and value == "auto":
        return auto
    return (positive(name, value, other="auto", infinite=math.inf in auto),)


def flag(name: str, value: Any) -> bool:
    """Check an option that is True or False."""
    if not isinstance(value, bool | np.bool_):
        raise ValueError(f"{name} must be True or False, got {value!r}.")
    return bool(value)


def count(name: str, value: Any, least: int) -> int:
    """Check a whole number that is at least `least`."""
    check_count(name, value, least)
    return int(value)


def weights(value: Any, names: tuple[str, ...]) -> None:
    """Check the weights of a vote, which are named or come from a user's function."""
    if not (callable(value) or (isinstance(value, str) and value in names)):
        listed = ", ".join(map(repr, names))
        raise ValueError(f"weights must be one of {listed} or a function, got {value!r}.")


def threads(n_jobs: Any, default: int = 1) -> int:
    """The number of threads. As in scikit-learn, −1 is every core and −2 all but one."""
    if n_jobs is None:
        return default
    if isinstance(n_jobs, bool) or not isinstance(n_jobs, int | np.integer) or n_jobs == 0:
        raise ValueError(f"n_jobs must be None or a whole number other than 0, got {n_jobs!r}.")
    return int(n_jobs) if n_jobs > 0 else max(1, cpu_count() + 1 + int(n_jobs))


def metric(value: Any) -> Metric:
    """Check the name of a distance."""
    check_choice("metric", value, METRICS)
    return value


def metrics(value: Any) -> tuple[str, ...]:
    """Check one distance or a list of them, and give each once, in a fixed order."""
    is_list = isinstance(value, list | tuple) and len(value) > 0
    listed = [metric(each) for each in (value if is_list else [value])]
    return tuple(name for name in METRICS if name in listed)


def kernel(value: Any) -> Kernel:
    """Check the name of a kernel."""
    check_choice("kernel", value, KERNELS)
    return value


def kernel_pilot_size(name: Any, gamma: Any, pilot_size: Any) -> int:
    """How many pilot rows a kernel needs. Only a width that is taken from the data needs any."""
    if kernel(name) == "rbf" and gamma == "pilot":
        return count("pilot_size", pilot_size, 2)
    return 0


def kernel_gamma(gamma: Any, pilot_rows: Floats) -> float:
    """The given gamma, or for "pilot" 1 over the squared median distance between pilot rows."""
    if gamma == "pilot":
        return 1 / float(np.median(pilot_distances(pilot_rows, "euclidean"))) ** 2
    return positive("gamma", gamma, other="pilot")


def pilot_distances(pilot_rows: Floats, metric: str) -> Floats:
    """The positive distances between pilot rows, or just 1 if there is none."""
    d = distances(pilot_rows, pilot_rows, metric)
    d = d[(d > 1e-150) & (d < 1e150)]
    return d if len(d) else np.ones(1)


def check_row_limit(m: int, limit: int) -> None:
    """Refuse more than `limit` rows, before work that grows with the number of their pairs."""
    if m > limit:
        raise UnsuitableSampleError(
            f"This learner works on all pairs of rows, and takes at most {limit:,} rows; "
            f"got {m:,}. Fit and certify on a random subset, or use the SCM or the "
            "decision list, which have no such limit."
        )
