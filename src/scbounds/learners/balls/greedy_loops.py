"""The greedy step of the SCM and the decision list, compiled. It is worded for a conjunction.

A *run* is one greedy construction. It gives each row a gain: what sending that row to 0 adds
to a feature's utility. That is +weight for a remaining negative, −penalty·weight for a
remaining positive, 0 once a row is dropped, and −∞ for a positive in the compression set,
which enforces Condition 3. Rows with negative gain are thus the possible borders
(Condition 2). Condition 1 needs no check: a second feature on one centre has to keep the
first one's border, so it gains nothing.
"""

import numpy as np
from numpy.typing import NDArray

from scbounds.plugin import Flags, Floats, Indices, compiled


@compiled
def add_rules(
    order: NDArray[np.uint16],
    starts: Flags,
    outputs: Indices,
    positive: Flags,
    gains: Floats,
    ceilings: Floats,
    runs: Indices,
    rule: int,
    fired_at: NDArray[np.int32],
    found: Indices,
) -> None:
    """Give each run its most useful feature: a ball on a positive, or a hole on a negative.

    `positive`, `gains` and `ceilings` have a first axis for the rule's possible outputs. The
    first output wins a tie, and then the first centre. `found[run]` gets the centre, border
    and output, or is left alone if no feature is useful. A penalty that is not exact in binary,
    such as 0.3, leaves ties to rounding.
    """
    m = order.shape[1]
    for run in runs:
        best, side, c, cut = 0.0, -1, -1, -1
        for each in range(len(gains)):
            utility, centre, position = _best_centre(
                order, starts, positive[each], gains[each, run], ceilings[each, run]
            )
            if utility > best:
                best, side, c, cut = utility, each, centre, position
        if side < 0:
            continue
        first, last = cut, cut + 1
        while not starts[c, first]:
            first -= 1
        while not starts[c, last]:
            last += 1
        # The first possible border in its group, unless one is already paid for.
        border = -1
        for position in range(first, last):
            t = int(np.int64(order[c, position]))
            if gains[side, run, t] == -np.inf or t == c:
                border = t
                break
            if gains[side, run, t] < 0 and border < 0:
                border = t
        found[run, 0], found[run, 1], found[run, 2] = c, border, outputs[side]
        first, last = (last, m) if positive[side, c] else (0, first)
        for position in range(first, last):
            t = int(np.int64(order[c, position]))
            if not fired_at[run, t]:
                fired_at[run, t] = rule
                for each in range(len(gains)):
                    gains[each, run, t] = 0.0
        for each in range(len(gains)):
            for t in (c, border):
                if gains[each, run, t] < 0:
                    gains[each, run, t] = -np.inf


@compiled
def _best_centre(
    order: NDArray[np.uint16], starts: Flags, positive: Flags, gains: Floats, ceilings: Floats
) -> tuple[float, int, int]:
    """The best utility, the first centre that gives it, and the position of its border.

    The highest ceiling goes first, which leaves few other centres worth a scan.

    A ball shrinks from the furthest row and a hole grows from the nearest. A border's
    feature sends to 0 all the groups passed before its own, so a hole with its border on
    its centre has no utility.
    """
    m, highest, top = len(gains), 0, 0.0
    for c in range(len(ceilings)):
        if ceilings[c] > top:
            highest, top = c, ceilings[c]
    best, centre, cut = 0.0, -1, -1
    for turn in range(-1, len(ceilings)):
        c = highest if turn < 0 else turn
        if ceilings[c] < best or (ceilings[c] == best and c >= centre) or c == centre:
            continue
        is_ball, total, before_group = positive[c], 0.0, 0.0
        for step in range(m):
            position = m - 1 - step if is_ball else step
            if starts[c, position + is_ball]:
                before_group = total
            gain = gains[order[c, position]]
            if (before_group >= best) & (gain < 0) and (before_group > best or c < centre):
                best, centre, cut = before_group, c, position
            if gain == -np.inf:
                break
            total += gain
    return best, centre, cut
