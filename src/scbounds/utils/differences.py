"""Where a stored value is not the recomputed one."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from scbounds.bounds.checks import is_number

# Sums and special functions round differently from one processor to another.
TOLERANCE = 1e-10


class Difference(NamedTuple):
    where: str
    what: str
    # Whether it is of a kind that another library version or processor can cause.
    fragile: bool = False


def compare(where: str, stored: Any, derived: Any, tolerance: float = 0) -> Iterator[Difference]:
    """Walk two JSON values. Floats may differ by the relative `tolerance`."""
    if isinstance(stored, dict) and isinstance(derived, dict):
        for name in {**derived, **stored}:
            yield from compare(f"{where}.{name}", stored.get(name), derived.get(name), tolerance)
    elif isinstance(stored, list) and isinstance(derived, list):
        if len(stored) != len(derived):
            yield Difference(where, f"has {len(stored)} entries, and should have {len(derived)}")
        elif stored != derived:
            for position, pair in enumerate(zip(stored, derived, strict=True)):
                yield from compare(f"{where}[{position}]", *pair, tolerance)
    elif stored != derived:
        numbers = is_number(stored) and isinstance(derived, float) and abs(stored) < 1e300
        if not (numbers and math.isclose(stored, derived, rel_tol=tolerance)):
            rounding = numbers and math.isclose(stored, derived, rel_tol=1e-8, abs_tol=1e-12)
            yield Difference(where, f"is {stored!r:.70}, and should be {derived!r:.70}", rounding)


def drawn(where: str, stored: Any, derived: Any) -> list[Difference]:
    """Compare stored row positions with those that their seed gives."""
    if list(stored) == list(derived):
        return []
    # NumPy may change its generator's methods, which would move nearly every position.
    return [
        Difference(where, "is not the draw that the seed gives", len({*stored} - {*derived}) > 1)
    ]
