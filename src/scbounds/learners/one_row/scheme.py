"""Section 4's example: a voter is one row, whose label it outputs within a fixed radius."""

import math
from dataclasses import dataclass

from scbounds.learners.balls.rule_list import Rule, RuleList
from scbounds.plugin import Floats, Indices, Message, Scheme, signs_of


@dataclass(frozen=True)
class OneRowScheme(Scheme):
    name = "one_row"
    stored_as = RuleList
    radius: float

    def reconstruct(self, X: Floats, y: Indices, message: Message) -> RuleList:
        (label,) = signs_of(y).tolist()
        return RuleList(X, [Rule(0, 0, self.radius, False, -label)], label, "euclidean")

    def log_prior(self, m: int, y: Indices, message: Message) -> float:
        if message or len(y) != 1:
            raise ValueError("This voter is one row, and no message.")
        return -math.log(m)
