"""The classifier behind both the SCM and the decision list: the first rule that fires decides."""

from typing import Any

import numpy as np

from scbounds.plugin import (
    ColumnTypes,
    Flags,
    Floats,
    Indices,
    Metric,
    Part,
    Sign,
    Stored,
    check_range,
    distances,
)

# Prediction copies each rule's centre, so a file must not name one wide row without end.
MOST_CELLS = 5_000_000


class Rule(Part, frozen=True):
    """Fires strictly inside or strictly outside its radius, so never on its border: no ε.

    `centre` and `border` are positions within the compression set.
    """

    centre: int
    border: int
    radius: float
    inside: bool
    output: Sign

    def fires(self, d: Floats) -> Flags:
        return d < self.radius if self.inside else d > self.radius


class RuleList(Stored, frozen=True, tag="rule_list"):
    """The output of the first rule that fires, or else `default`.

    A rule fires where the distance to its `centre`, a position in `rows`, is strictly below its
    `radius` if it is `inside`, and otherwise strictly above.
    """

    rows: Floats
    rules: list[Rule]
    default: Sign
    metric: Metric

    def predict(self, X: Floats) -> Indices:
        labels = np.full(len(X), int(self.default > 0))
        table = distances(self.rows[[rule.centre for rule in self.rules]], X, self.metric)
        for rule, d in zip(self.rules[::-1], table[::-1], strict=True):
            np.putmask(labels, rule.fires(d), int(rule.output > 0))
        return labels

    def decision_function(self, X: Floats) -> Floats:
        """How far a row's distances are from those at which its label would change."""
        scores = np.full(len(X), self.default * (np.inf if self.rules else 1.0))
        table = distances(self.rows[[rule.centre for rule in self.rules]], X, self.metric)
        for rule, d in zip(self.rules[::-1], table[::-1], strict=True):
            depth = rule.radius - d if rule.inside else d - rule.radius
            scores = rule.output * np.maximum(depth, rule.output * scores)
        return np.nan_to_num(scores, posinf=1e300, neginf=-1e300)

    def check(self, column_types: ColumnTypes, classes: int) -> None:
        check_range("a rule", [(rule.centre, rule.border) for rule in self.rules], len(self.rows))
        if len(self.rules) * column_types.width > MOST_CELLS + 2 * self.rows.size:
            raise ValueError("its rules name the same rows too often for a fitted model")


def bounded_rule(centre: int, d: Floats, borders: Flags, inside: bool, output: Any) -> Rule:
    """The widest rule at this centre that fires on none of the possible borders."""
    (candidates,) = borders.nonzero()
    border = int(candidates[d[borders].argmin() if inside else d[borders].argmax()])
    return Rule(centre, border, float(d[border]), inside, output)
