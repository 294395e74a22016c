"""Seeds and label-blind draws of positions."""

import secrets
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from scbounds.bounds.checks import check_count
from scbounds.support.arrays import Indices


def resolve_seed(random_state: Any) -> int:
    """The integer to record. Without one it is fresh: a constant would fix the positions."""
    if random_state is None:
        return secrets.randbits(32)
    if isinstance(random_state, np.random.RandomState):
        return int(random_state.randint(2**31))
    if isinstance(random_state, np.random.Generator):
        return int(random_state.integers(2**31))
    check_count("random_state", random_state, 0)
    return int(random_state)


def stream(seed: int, purpose: str) -> np.random.Generator:
    """Draws for different purposes are independent, even when they share a seed."""
    return np.random.default_rng([seed, *purpose.encode()])


def child_seed(seed: int, purpose: str) -> int:
    return int(stream(seed, purpose).integers(2**31))


def split_seed(seed: int, split: int) -> int:
    """One seed per split, so that all learners get the same pilot rows and bootstrap samples."""
    return child_seed(seed, f"split {split}")


def draw_pilot(rows: int, size: int, seed: int) -> tuple[Indices, Indices]:
    """Positions of the pilot rows, at most half of all, and of the rest."""
    shuffled = stream(seed, "pilot").permutation(rows)
    size = min(size, rows // 2)
    return np.sort(shuffled[:size]), np.sort(shuffled[size:])


def skipping(pilot: ArrayLike, positions: ArrayLike) -> Indices:
    """Positions that count the rows left after the pilot rows, as positions among all rows."""
    taken, counted = np.array(pilot, np.int64), np.array(positions, np.int64)
    return counted + np.searchsorted(taken - np.arange(len(taken)), counted, side="right")
