"""The constrained decision list of Marchand and Sokolova (2005).

The message is (rules, default). Each rule is a centre's position in the compression set and
a bit that is 1 for a hole. A ball fires inside and outputs its centre's label; a hole fires
outside and outputs the other label. The default is the opposite of the last rule's output,
so the message holds it (as ±1) only when there is no rule, and holds 0 otherwise.
"""

import math
from dataclasses import dataclass

import numpy as np

from scbounds.bounds.combinatorics import log_subset_prior, log_zeta
from scbounds.learners.balls.rule_list import RuleList, bounded_rule
from scbounds.plugin import (
    Floats,
    Indices,
    Message,
    Metric,
    Scheme,
    distances,
    signs_of,
)


@dataclass(frozen=True)
class DecisionListScheme(Scheme):
    name = "decision_list"
    stored_as = RuleList
    metric: Metric
    holes: bool

    def reconstruct(self, X: Floats, y: Indices, message: Message) -> RuleList:
        listed, default = message
        signs, d = signs_of(y), distances(X, X, self.metric)
        remaining, rules = np.ones(len(y), bool), []
        for centre, is_hole in listed:
            output = int(-signs[centre] if is_hole else signs[centre])
            # Borders need no message: a rule is right on every remaining compression row.
            borders = remaining & (signs != output)
            if not borders.any():
                break  # No learner writes such a list; it ends here, as a constant.
            rules.append(bounded_rule(centre, d[centre], borders, not is_hole, output))
            remaining &= ~rules[-1].fires(d[centre])
        if rules:
            default = -rules[-1].output
        # A list that ended before its first rule has no default in its message.
        return RuleList(X, rules, default or 1, self.metric)

    def log_prior(self, m: int, y: Indices, message: Message) -> float:
        listed, default = message
        kinds = (0, 1) if self.holes else (0,)
        if not (
            all(centre in range(len(y)) and is_hole in kinds for centre, is_hole in listed)
            and (self.holes or len(set(listed)) == len(listed))
            and default in ((0,) if listed else (-1, 1))
        ):
            raise ValueError(f"{message!r} is not a message for this compression set.")
        return self.log_prior_of_counts(m, len(y), len(listed))

    def log_prior_of_counts(self, m: int, size: int, rules: int) -> float:
        """Equation 2 times 2^−d / r! for balls, or ζ(r)·2^−r·d^−r with holes."""
        if self.holes:
            message = log_zeta(rules) - rules * math.log(2 * max(size, 1))
        else:
            message = -size * math.log(2) - math.lgamma(rules + 1)
        return log_subset_prior(m, size) + message - (0 if rules else math.log(2))
