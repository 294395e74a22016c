"""Section 5.1: a conjunction of balls and holes, from its rows and one bit per positive.

The message is (type, metric, bits). A disjunction is a conjunction with the classes
swapped, and "positive" below is meant after that swap.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from scbounds.bounds.checks import check_choice
from scbounds.bounds.combinatorics import log_choose, log_subset_prior, log_zeta
from scbounds.learners.balls.rule_list import RuleList, bounded_rule
from scbounds.plugin import Floats, Indices, Message, Scheme, Sign, distances

# The label that a row gets when every feature outputs 1.
TYPES: dict[str, Sign] = {"conjunction": 1, "disjunction": -1}

# ln ζ(d) on a sample of m rows. Each sums to at most 1 over d = 0, …, m.
ZETAS: dict[str, Callable[[int, int], float]] = {
    "inverse_square": lambda d, m: log_zeta(d),
    "geometric": lambda d, m: -(d + 1) * math.log(2),
    "uniform": lambda d, m: -math.log(m + 1),
}

# ln P(σ), for a positives in the compression set of which b are not centres.
MESSAGE_PRIORS: dict[str, Callable[[int, int], float]] = {
    "uniform": lambda a, b: -a * math.log(2),
    "borders": log_subset_prior,  # Footnote 6: ζ(b) / C(a, b).
}


@dataclass(frozen=True)
class SCMScheme(Scheme):
    name = "scm"
    stored_as = RuleList
    metrics: tuple[str, ...]
    zeta: str
    message_prior: str

    def reconstruct(self, X: Floats, y: Indices, message: Message) -> RuleList:
        model_type, metric, bits = message
        sign = TYPES[model_type]
        positive = (y > 0) == (sign > 0)
        is_centre = ~positive
        is_centre[positive] = bits
        d = distances(X, X, metric)
        # By Condition 3, a ball's border is the furthest positive and a hole's the nearest.
        # A ball rejects the rows outside it, and a hole those inside.
        rules = [
            bounded_rule(c, d[c], positive, inside=not positive[c], output=-sign)
            for c in is_centre.nonzero()[0].tolist()
        ]
        return RuleList(X, rules, sign, metric)

    def log_prior(self, m: int, y: Indices, message: Message) -> float:
        model_type, metric, bits = message
        if not (
            model_type in TYPES
            and metric in self.metrics
            and len(bits) == np.count_nonzero((y > 0) == (TYPES[model_type] > 0))
            and set(bits) <= {0, 1}
            and (bits or not len(y))
        ):
            raise ValueError(f"{message!r} is not a message for this compression set.")
        return self.log_prior_of_counts(m, len(y), len(bits), bits.count(0))

    def log_prior_of_counts(self, m: int, size: int, positives: int, borders: int) -> float:
        """Equation 2, the bits, and the choice of type and metric."""
        return (
            ZETAS[self.zeta](size, m)
            - log_choose(m, size)
            + MESSAGE_PRIORS[self.message_prior](positives, borders)
            - math.log(len(TYPES) * len(self.metrics))
        )

    def messages(self, y: Indices) -> Iterator[Message]:
        for (model_type, sign), metric in product(TYPES.items(), self.metrics):
            positives = int(np.count_nonzero((y > 0) == (sign > 0)))
            for bits in product((0, 1), repeat=positives):
                yield model_type, metric, bits


def model_types(value: Any) -> tuple[str, ...]:
    """The types that the option `model_type` allows."""
    check_choice("model_type", value, ("auto", *TYPES))
    return tuple(TYPES) if value == "auto" else (value,)
