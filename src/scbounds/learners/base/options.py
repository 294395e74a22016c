"""Checks on options that several learners have."""

import math
from typing import Any

import numpy as np
from joblib import cpu_count

from scbounds.bounds.checks import check_choice, check_count, is_number
from scbounds.utils.arrays import Floats
from scbounds.utils.distance import KERNELS, METRICS, distances
from scbounds.utils.errors import UnsuitableSampleError


def positive(name: str, value: Any, *, other: str = "", infinite: bool = False) -> float:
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
    if not isinstance(value, bool | np.bool_):
        raise ValueError(f"{name} must be True or False, got {value!r}.")
    return bool(value)


def count(name: str, value: Any, least: int) -> int:
    check_count(name, value, least)
    return int(value)


def threads(n_jobs: Any, default: int = 1) -> int:
    """As in scikit-learn, −1 is every core and −2 all but one."""
    if n_jobs is None:
        return default
    if isinstance(n_jobs, bool) or not isinstance(n_jobs, int | np.integer) or n_jobs == 0:
        raise ValueError(f"n_jobs must be None or a whole number other than 0, got {n_jobs!r}.")
    return int(n_jobs) if n_jobs > 0 else max(1, cpu_count() + 1 + int(n_jobs))


def metrics(value: Any) -> tuple[str, ...]:
    listed = list(value) if isinstance(value, list | tuple) and value else [value]
    for metric in listed:
        check_choice("metric", metric, METRICS)
    return tuple(metric for metric in METRICS if metric in listed)


def kernel_pilot_size(kernel: Any, gamma: Any, pilot_size: Any) -> int:
    check_choice("kernel", kernel, KERNELS)
    return count("pilot_size", pilot_size, 2) if (kernel, gamma) == ("rbf", "pilot") else 0


def kernel_gamma(gamma: Any, pilot_rows: Floats) -> float:
    if gamma == "pilot":
        return 1 / float(np.median(pilot_distances(pilot_rows, "euclidean"))) ** 2
    return positive("gamma", gamma, other="pilot")


def pilot_distances(pilot_rows: Floats, metric: str) -> Floats:
    """The positive distances between pilot rows, or just 1 if there is none."""
    d = distances(pilot_rows, pilot_rows, metric)
    d = d[(d > 1e-150) & (d < 1e150)]
    return d if len(d) else np.ones(1)


def check_rows(m: int, limit: int) -> None:
    """Refuse before work that grows with the number of pairs of rows."""
    if m > limit:
        raise UnsuitableSampleError(
            f"This learner works on all pairs of rows, and takes at most {limit:,} rows; "
            f"got {m:,}. Fit and certify on a random subset, or use the SCM or the "
            "decision list, which have no such limit."
        )
