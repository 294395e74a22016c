"""Seeds and label-blind draws of positions."""

import hashlib
import secrets
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from scbounds.bounds.checks import check_count
from scbounds.utils.arrays import Indices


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


def lasting_key(seed: int, purpose: str) -> int:
    """63 bits that no library's version can change."""
    return int.from_bytes(hashlib.sha256(f"{seed} {purpose}".encode()).digest()[:8], "big") >> 1


def lasting_numbers(seed: int, purpose: str, count: int) -> NDArray[np.uint64]:
    """Random 64-bit numbers, all distinct. NumPy does not promise to keep its own for a seed."""
    # SplitMix64 (Steele, Lea and Flood 2014).
    z = np.arange(1, count + 1, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    z += np.uint64(lasting_key(seed, purpose))
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        z = (z ^ (z >> np.uint64(shift))) * np.uint64(factor)
    return z ^ (z >> np.uint64(31))


def lasting_shuffle(seed: int, purpose: str, m: int) -> Indices:
    """A uniform order of m positions."""
    return np.argsort(lasting_numbers(seed, purpose, m))


def one_row_each(groups: Indices, seed: int) -> Indices:
    """For each subject, numbered from 0, a uniform draw among its rows that reads nothing else."""
    shuffled = lasting_shuffle(seed, "one row of each subject", len(groups))
    return shuffled[np.unique(groups[shuffled], return_index=True)[1]]


def kept_rows(subjects: Sequence[Hashable], seed: int) -> list[int]:
    """The same kind of draw, for a learner that is given just one row of each subject."""
    shuffled = stream(seed, "group").permutation(len(subjects)).tolist()
    return sorted({subjects[row]: row for row in shuffled}.values())
