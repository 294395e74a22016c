"""Extension: the set covering machine with rules on single columns. docs/proofs.md has the proof.

The message is the machine's type and its rules, in increasing order. A rule is its column, its
test, whether it is negated, and the position in the compression set of the row whose cell it
compares with, or −1. The message names the test, so the prior reads nothing off the rows.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from scbounds.bounds.combinatorics import log_zeta
from scbounds.learners.scm.scheme import TYPES
from scbounds.plugin import (
    SAME,
    ColumnTypes,
    Flags,
    Floats,
    Indices,
    Labels,
    Message,
    Packed,
    Part,
    Scheme,
    Sign,
    Stored,
    check_range,
)

# A gap never meets the test ABOVE, negated or not, and always meets ABOVE_OR_GAP.
IS_ONE, ABOVE, ABOVE_OR_GAP, EQUALS = "is 1", "above", "above or gap", "equals"
PRIORS = {IS_ONE: 1 / 2, ABOVE: 1 / 4, ABOVE_OR_GAP: 1 / 8, EQUALS: 1 / 8}


class ColumnRule(Part, frozen=True):
    column: int
    test: str
    negated: bool
    # A threshold, or the name of a category.
    value: float | str

    def fires(self, X: Packed) -> Flags:
        cells = X.column(self.column)
        if (self.test == EQUALS) != (self.column in X.names):
            raise ValueError(f"the test {self.test!r} does not suit column {self.column}")
        if self.test == IS_ONE:
            return (cells == 1) != self.negated
        if isinstance(self.value, str):
            same = [self.value in (name, SAME.get(name)) for name in X.names[self.column]]
            return np.array(same)[cells.astype(int)] != self.negated
        met = cells <= self.value if self.negated else cells > self.value
        return met | np.isnan(cells) if self.test == ABOVE_OR_GAP else met


class ColumnRules(Stored, frozen=True, tag="column_rules"):
    """A threshold SCM: a default label, and rules that override it."""

    rules: tuple[ColumnRule, ...]
    default: Sign

    def predict(self, X: Any) -> Indices:
        return (self.decision_function(X) > 0).astype(np.int64)

    def decision_function(self, X: Any) -> Floats:
        """Columns have no common unit, so this counts the rules that fire."""
        table, fired = X if isinstance(X, Packed) else Packed.of(X), np.zeros(len(X))
        for rule in self.rules:
            fired += rule.fires(table)
        return self.default * (0.5 - fired)

    def columns_read(self) -> set[int]:
        return {rule.column for rule in self.rules}

    def check(self, column_types: ColumnTypes, classes: int) -> None:
        check_range("a rule's column", [rule.column for rule in self.rules], column_types.width)
        for rule in self.rules:
            if rule.test not in PRIORS or isinstance(rule.value, str) != (rule.test == EQUALS):
                raise ValueError(f"{rule.test!r:.40} is no test, or does not suit its value")


@dataclass(frozen=True)
class ThresholdScheme(Scheme):
    name = "threshold_scm"
    stored_as = ColumnRules
    features: int

    def reconstruct(self, X: Any, y: Labels, message: Message) -> ColumnRules:
        model_type, listed = message
        rules = []
        for column, test, negated, position in listed:
            value: Any = 1.0
            if test != IS_ONE:
                cells = X.column(column) if isinstance(X, Packed) else X[:, column]
                value = float(cells[position])
            if test == EQUALS:
                value = X.names[column][int(value)]
            elif math.isnan(value):  # A gap is no threshold. Any fixed number will do in its place.
                value = 0.0
            rules.append(ColumnRule(column, test, bool(negated), value))
        return ColumnRules(tuple(rules), TYPES[model_type])

    def log_prior(self, m: int, y: Labels, message: Message) -> float:
        """Each rule is drawn on its own. Their order means nothing, which saves ln r!."""
        model_type, rules = message
        valid = model_type in TYPES and all(
            column in range(self.features)
            and test in PRIORS
            and negated in (0, 1)
            and (position == -1) == (test == IS_ONE)
            for column, test, negated, position in rules
        )
        if not valid or list(rules) != sorted(set(rules)):
            raise ValueError(f"{message!r:.80} is not a set of rules on single columns.")
        if {rule[3] for rule in rules} - {-1} != set(range(len(y))):
            raise ValueError(f"{message!r:.80} does not use just the {len(y)} compression rows.")
        each = (
            PRIORS[test] / (2 * self.features) / (1 if test == IS_ONE else m)
            for _, test, *_ in rules
        )
        return (
            log_zeta(len(rules))
            + math.lgamma(len(rules) + 1)
            + math.fsum(map(math.log, each))
            - math.log(2)
        )
