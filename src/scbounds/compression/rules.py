"""The classifier behind both the SCM and the decision list: the first rule that fires decides."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from scbounds.support.arrays import Flags, Floats
from scbounds.support.distance import distances


class Rule(NamedTuple):
    """Fires strictly inside or strictly outside its radius, so never on its border: no ε.

    `centre` and `border` are positions within the compression set.
    """

    centre: int
    border: int
    radius: float
    inside: bool
    output: int

    def fires(self, d: Floats) -> Flags:
        return d < self.radius if self.inside else d > self.radius


@dataclass(frozen=True, eq=False)
class RuleList:
    rows: Floats
    rules: list[Rule]
    default: int
    metric: str

    def outputs(self, X: Floats) -> Floats:
        outputs = np.full(len(X), float(self.default))
        table = distances(self.rows[[rule.centre for rule in self.rules]], X, self.metric)
        for rule, d in zip(self.rules[::-1], table[::-1], strict=True):
            np.putmask(outputs, rule.fires(d), rule.output)
        return outputs


def bounded_rule(centre: int, d: Floats, borders: Flags, inside: bool, output: int) -> Rule:
    """The widest rule at this centre that fires on none of the possible borders."""
    (candidates,) = borders.nonzero()
    border = int(candidates[d[borders].argmin() if inside else d[borders].argmax()])
    return Rule(centre, border, float(d[border]), inside, output)
