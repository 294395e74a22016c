"""Every centre's neighbours in order of distance: one sort that serves all members.

NumPy sorts plain integers with vector instructions, several times faster than it finds a
stable order. So a row's key is the bits of its distance, which order as the distance does,
with its index in place of the last 16. Where those mattered, a second sort puts them back.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scbounds.plugin import Flags, Floats, Indices, compiled, distances, sharing

BYTES_PER_PAIR = 3
# For a learner that needs every pair: 1.2 GB.
MAX_ROWS = 20_000
INDEX_BITS = 16
LAST_INDEX = 2**INDEX_BITS - 1
# Centres sorted together: few enough to stay in cache.
BLOCK = 32


class Neighbours(NamedTuple):
    """`order[c]` lists the rows by distance from row c, then by index.

    Rows at equal distance move together. `starts[c, j]` is true where position j begins
    such a group, and at one extra position that closes the last.
    """

    order: NDArray[np.uint16]
    starts: Flags


def sort_neighbours(
    X: Floats, metric: str, centres: int | None = None, threads: int = 1
) -> Neighbours:
    """The table of the first `centres` rows, or of all."""
    m, centres = len(X), len(X) if centres is None else centres
    if m > LAST_INDEX:
        raise ValueError(f"A table of neighbours lists at most {LAST_INDEX:,} rows, got {m:,}.")
    table = Neighbours(np.empty((centres, m), np.uint16), np.empty((centres, m + 1), bool))

    def fill(first: int, last: int) -> None:
        buffer = np.empty((BLOCK, m), np.int64)
        for start in range(first, last, BLOCK):
            block = slice(start, min(start + BLOCK, last))
            bits = distances(X[block], X, metric).view(np.int64)
            keys = buffer[: len(bits)]
            _pack(bits, keys)
            keys.sort()
            if not _unpack(bits, keys, table.order[block], table.starts[block]):
                _repack(bits, keys)
                keys.sort()
                _unpack(bits, keys, table.order[block], table.starts[block])

    with sharing(threads) as share:
        share(fill, centres)
    return table


@compiled
def _pack(bits: Indices, keys: Indices) -> None:
    for c in range(len(keys)):
        for t in range(keys.shape[1]):
            keys[c, t] = bits[c, t] & ~LAST_INDEX | t


@compiled
def _unpack(bits: Indices, keys: Indices, order: NDArray[np.uint16], starts: Flags) -> bool:
    """Fill the table from sorted keys. Returns whether the distances are in order too."""
    in_order, m = True, keys.shape[1]
    for c in range(len(keys)):
        previous = -1
        for position in range(m):
            t = keys[c, position] & LAST_INDEX
            distance = bits[c, t]
            order[c, position], starts[c, position] = t, distance != previous
            in_order &= distance >= previous
            previous = distance
        starts[c, m] = True
    return in_order


@compiled
def _repack(bits: Indices, keys: Indices) -> None:
    """Replace the leading bits of sorted keys by their rank, which makes room for the rest."""
    for c in range(len(keys)):
        rank, previous = 0, -1
        for position in range(keys.shape[1]):
            leading, t = keys[c, position] >> INDEX_BITS, keys[c, position] & LAST_INDEX
            rank += leading != previous
            keys[c, position] = (rank << INDEX_BITS | bits[c, t] & LAST_INDEX) << INDEX_BITS | t
            previous = leading
