"""The soft greedy step, compiled. `gains` are as in `greedy_loops`, times each row's G(x).

With a radius uniform on [a, b], the gain that falls inside is (H(b) − H(a)) / (b − a), where
H(r) = Σ gain·max(r − d, 0). A ball's utility is the total less that, and a hole's is that.
"""

import numpy as np
from numpy.typing import NDArray

from scbounds.plugin import Flags, Floats, compiled


@compiled
def best_centre(
    order: NDArray[np.uint16],
    radii: Floats,
    positive: Flags,
    eligible: Flags,
    gains: Floats,
    width: float,
    max_radius: float,
) -> int:
    """The first centre of greatest utility over intervals [a, a + width], or −1."""
    m, total = len(gains), _sum(gains)
    best, chosen = 0.0, -1
    for c in range(m):
        if not eligible[c]:
            continue
        mass_a = moment_a = mass_b = moment_b = 0.0
        ahead = 0
        for position in range(m):
            a = radii[c, position]
            b = a + width
            if b > max_radius:
                break
            while ahead < m and radii[c, ahead] < b:
                gain = gains[order[c, ahead]]
                mass_b, moment_b = mass_b + gain, moment_b + gain * radii[c, ahead]
                ahead += 1
            inside = (b * mass_b - moment_b - a * mass_a + moment_a) / width
            utility = total - inside if positive[c] else inside
            if utility > best:
                best, chosen = utility, c
            gain = gains[order[c, position]]
            mass_a, moment_a = mass_a + gain, moment_a + gain * a
    return chosen


def best_interval(
    radii: Floats, gains: Floats, is_ball: bool, max_radius: float
) -> tuple[float, float, float]:
    """Utility, a and b at one centre, from its sorted distances and the gains in that order.

    Utility alone would always pick the narrowest interval, so the choice also counts the
    interval's KL, at one nat to a row.
    """
    ends = np.append(radii[radii < max_radius], max_radius)
    return _best_ends(ends, gains, is_ball, max_radius, np.zeros(len(ends)))


@compiled
def _best_ends(
    ends: Floats, gains: Floats, is_ball: bool, max_radius: float, H: Floats
) -> tuple[float, float, float]:
    mass = 0.0
    for j in range(1, len(ends)):
        mass += gains[j - 1]
        H[j] = H[j - 1] + mass * (ends[j] - ends[j - 1])
    total, top, best = _sum(gains), -np.inf, (0.0, 0.0, max_radius)
    for i in range(len(ends)):
        for j in range(i + 1, len(ends)):
            width = ends[j] - ends[i]
            if width > 0:
                inside = (H[j] - H[i]) / width
                utility = total - inside if is_ball else inside
                if utility > top and utility + np.log(width / max_radius) > top:
                    top, best = utility + np.log(width / max_radius), (utility, ends[i], ends[j])
    return best


@compiled
def _sum(values: Floats) -> float:
    total = 0.0
    for t in range(len(values)):
        total += values[t]
    return total
