"""Numbers that have been through single precision, as the decimals that they stood for.

Certificates trust this file: the rule reads one cell's value, and never its column's dtype.
"""

import numpy as np

from scbounds.utils.arrays import Floats

# Cells that are looked at together, which limits the memory that this takes.
BLOCK = 2**20
# Each of these powers of ten is exact.
_POWERS = np.array([float(10**power) for power in range(23)])


def as_written(values: Floats) -> Floats:
    """Undo the rounding to single precision. The result is the same array if no cell changes.

    As a float32, 0.1 is 0.10000000149, and would cross a border that lies on 0.1. The rule reads
    the value and not its type, so it also holds after the cell was widened to a float64.
    """
    result, step = values, 1 + BLOCK * len(values) // max(1, values.size)
    for first in range(0, len(values), step):
        block = values[first : first + step]
        with np.errstate(over="ignore", under="ignore"):
            single = block.astype(np.float32)
        # Whole numbers, and short binary fractions such as 3/256, are exact as they are.
        rounded = (single == block) & (single.view(np.uint32) & 0xFFF != 0)
        if rounded.any():
            rounded &= block != np.rint(block)
        if rounded.any():
            result = values.copy() if result is values else result
            result[first : first + step][rounded] = _short_decimals(block[rounded])
    return result


def _short_decimals(values: Floats) -> Floats:
    """The decimal of six or else seven digits that rounds to each float32, where there is one."""
    result, exponents = values, np.floor(np.log10(np.abs(values))).astype(int)
    for digits in (7, 6):
        scales = _POWERS[np.clip(digits - 1 - exponents, 0, len(_POWERS) - 1)]
        decimals = np.rint(values * scales) / scales
        result = np.where(decimals.astype(np.float32) == values, decimals, result)
    return result
