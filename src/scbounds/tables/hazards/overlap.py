"""Do two tables share more rows than independent draws would?"""

import math

import numpy as np
from numpy.typing import NDArray

from scbounds.utils.randomness import lasting_numbers

Checks = NDArray[np.uint16]
# Fresh rows should be taken for training rows about this seldom.
CHANCE = 1e-4
SHORTEST_STRETCH, LONGEST_STRETCH = 6, 60
# How often the rows of both tables are dealt out again, to see how many they share by chance.
DEALS = 60


def overlap(old: Checks, new: Checks) -> bool:
    """From each row's checksum. Rows can be equal by chance, and so can their checksums."""
    same = np.array_equal(np.sort(old), np.sort(new))
    return same or _share_a_stretch(old, new) or _share_too_many(old, new)


def _share_a_stretch(old: Checks, new: Checks) -> bool:
    """Where neighbours are often equal, as in a sorted table, it takes a longer one."""
    alike = 2 * (1 + np.count_nonzero(old[1:] == old[:-1])) / len(old)
    if alike >= 1:
        return False
    needed = math.log(CHANCE / len(old) / len(new)) / math.log(alike)
    if (length := max(SHORTEST_STRETCH, math.ceil(needed))) > LONGEST_STRETCH:
        return False
    return bool(np.isin(_stretches(new, length), _stretches(old, length)).any())


def _stretches(checks: Checks, length: int) -> NDArray[np.uint64]:
    """A number for each run of this many rows. Unequal runs all but never share one."""
    found = np.zeros(max(0, len(checks) - length + 1), np.uint64)
    for at, factor in enumerate(lasting_numbers(0, "stretches", length)):
        found += checks[at : at + len(found)].astype(np.uint64) * factor
    return found


def _share_too_many(old: Checks, new: Checks) -> bool:
    """If all rows are independent draws, any other way to deal them out was just as likely."""
    in_old, in_new = (np.bincount(checks, minlength=2**16) for checks in (old, new))
    totals = in_old + in_new
    repeated = totals[totals > 1]
    piles = np.append(repeated, np.count_nonzero(totals == 1))
    dealt = np.random.default_rng(0).multivariate_hypergeometric(piles, len(old), DEALS)[:, :-1]
    by_chance = np.minimum(dealt, repeated - dealt).sum(axis=1)
    return bool(np.minimum(in_old, in_new).sum() > by_chance.mean() + 4 * by_chance.std() + 3)
