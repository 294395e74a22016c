"""Growing and scoring the balls of an RCE network, compiled."""

import numpy as np
from numpy.typing import NDArray

from scbounds.learners.balls.neighbours import Neighbours
from scbounds.plugin import Flags, Floats, Indices, Signs, compiled


def grow_balls(
    table: Neighbours, y: Signs, in_bag: Flags, own_border: bool, uncovered_only: bool
) -> tuple[Indices, Indices]:
    """For each row its ball's border (−1 without a ball) and how many rows the ball holds."""
    borders, reaches = np.full(len(y), -1), np.zeros(len(y), np.int64)
    _grow(table, y, in_bag, own_border, uncovered_only, borders, reaches, np.zeros(len(y), bool))
    return borders, reaches


def boosting_scores(table: Neighbours, y: Signs, reaches: Indices, weights: Floats) -> Floats:
    """√W₊ − √W₋ of each row's ball, from the weights that it gets right and wrong."""
    right, wrong = np.zeros((2, len(y)))
    _weigh(table.order, y, reaches, weights, right, wrong)
    return np.where(reaches > 0, np.sqrt(right) - np.sqrt(wrong), -np.inf)


@compiled
def _grow(
    table: Neighbours,
    y: Signs,
    in_bag: Flags,
    own_border: bool,
    uncovered_only: bool,
    borders: Indices,
    reaches: Indices,
    covered: Flags,
) -> None:
    for c in range(len(y)):
        if not in_bag[c] or (uncovered_only and covered[c]):
            continue
        position = _border_position(table, y, in_bag, c, own_border)
        reach = position + 1
        while not table.starts[c, reach]:
            reach += 1
        borders[c], reaches[c] = table.order[c, position], reach
        for position in range(reach if uncovered_only else 0):
            t = table.order[c, position]
            covered[t] |= y[t] == y[c]


@compiled
def _border_position(table: Neighbours, y: Signs, in_bag: Flags, c: int, own_border: bool) -> int:
    own, own_before_group = -1, -1
    for position in range(len(y)):
        t = table.order[c, position]
        if table.starts[c, position]:
            own_before_group = own
        if in_bag[t] and t != c:
            if y[t] != y[c]:
                return own_before_group if own_border and own_before_group >= 0 else position
            own = position
    # A bag of one class: the ball reaches the furthest other row of the sample.
    return len(y) - 1 - int(table.order[c, -1] == c)


@compiled
def _weigh(
    order: NDArray[np.uint16],
    y: Signs,
    reaches: Indices,
    weights: Floats,
    right: Floats,
    wrong: Floats,
) -> None:
    for c in range(len(y)):
        for position in range(reaches[c]):
            t = order[c, position]
            if y[t] == y[c]:
                right[c] += weights[t]
            else:
                wrong[c] += weights[t]
