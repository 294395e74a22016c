"""What the choice among the prefixes of greedy runs needs to know of each, compiled."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scbounds.plugin import Floats, Indices, Signs, compiled


class Prefixes(NamedTuple):
    """One entry for each candidate voter. Weights are whole numbers, and so are errors."""

    run: Indices
    rules: Indices
    size: Indices
    # The rules whose centre has the label that they output.
    holes: Indices
    errors: Indices


def list_prefixes(
    y: Signs,
    steps: Indices,
    defaults: Indices,
    fired_at: NDArray[np.int32],
    weights: Floats,
    first_run: int = 0,
) -> Indices:
    """The fields of `Prefixes` as rows, for every prefix of these runs, in order.

    `steps[run, rule]` is a centre, a border and an output, which is 0 after the run's end.
    """
    runs, depth = len(steps), steps.shape[1] + 1
    table = np.empty((len(Prefixes._fields), runs * depth), np.int64)
    caught, named_by = np.zeros((runs, depth, 2)), np.full(len(y), -1)
    return table[
        :, : _fill(y, steps, defaults, fired_at, weights, first_run, caught, named_by, table)
    ]


@compiled
def _fill(
    y: Signs,
    steps: Indices,
    defaults: Indices,
    fired_at: NDArray[np.int32],
    weights: Floats,
    first_run: int,
    caught: Floats,
    named_by: Indices,
    table: Indices,
) -> int:
    filled = 0
    for run in range(len(steps)):
        # The weight of each class that each rule catches.
        for t in range(len(y)):
            caught[run, fired_at[run, t], int(y[t] > 0)] += weights[run, t]
        minus = plus = by_rules = 0.0
        for rule in range(caught.shape[1]):
            minus, plus = minus + caught[run, rule, 0], plus + caught[run, rule, 1]
        size, holes, output = 0, 0, -defaults[run]
        for rules in range(steps.shape[1] + 1):
            if rules:
                centre, output = steps[run, rules - 1, 0], steps[run, rules - 1, 2]
                if not output:
                    break
                for t in (centre, steps[run, rules - 1, 1]):
                    size += named_by[t] != run
                    named_by[t] = run
                holes += y[centre] == output
                minus, plus = minus - caught[run, rules, 0], plus - caught[run, rules, 1]
                by_rules += caught[run, rules, int(output < 0)]
            # Rows that no rule catches get the opposite of the last output.
            table[0, filled], table[1, filled], table[2, filled] = first_run + run, rules, size
            table[3, filled], table[4, filled] = holes, by_rules + (plus if output > 0 else minus)
            filled += 1
    return filled
