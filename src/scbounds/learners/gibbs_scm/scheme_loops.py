"""A random rule's probabilities, compiled.

The centres' radii lie end to end, `sizes[c]` of them for centre c. So do their cumulated
weights, which start at 0 and so are one more.
"""

from scbounds.plugin import Flags, Floats, Indices, compiled


@compiled
def cumulate(q: Floats, sizes: Indices, below: Floats) -> None:
    first = 0
    for c in range(len(sizes)):
        for j in range(first, first + sizes[c]):
            below[j + c + 1] = below[j + c] + q[j]
        first += sizes[c]


@compiled
def add_kept(
    d: Floats, is_ball: Flags, sizes: Indices, radii: Floats, below: Floats, total: Floats
) -> None:
    """Add, for each row, the weight of balls that reach it and of holes that end by it."""
    first = 0
    for c in range(len(d)):
        last = first + sizes[c]
        for t in range(len(total)):
            low, high, distance = first, last, d[c, t]
            # Most rows lie beyond all of a centre's radii, or within them all.
            if low < high and distance < radii[low]:
                high = low
            elif low < high and distance > radii[high - 1]:
                low = high
            while low < high:
                middle = (low + high) >> 1
                passed = (radii[middle] < distance) | ((radii[middle] == distance) & ~is_ball[c])
                low, high = middle + 1 if passed else low, high if passed else middle
            total[t] += below[last + c] - below[low + c] if is_ball[c] else below[low + c]
        first = last
