"""The part of `RuleClassifier` that a stored model needs."""

from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from scbounds.learners.rules.scheme import OneTree, Rules
from scbounds.learners.rules.text import conditions
from scbounds.learners.rules.tree import MOST_RULES
from scbounds.plugin import (
    FittedModel,
    Indices,
    Method,
    Record,
    SubsetOptions,
    Subsets,
    Table,
    WithTarget,
    check_shape,
    options,
    read_for_menu,
    scorer_of,
)

# With a target: the share of the rows that the tree is grown on, and a cost of a miss that tells
# it which class the target is on.
GROWN_ON, COSTS = 0.38, {"max_miss_rate": 2.0, "max_false_alarm_rate": 0.5}


class RuleOptions(SubsetOptions):
    """The options of `RuleClassifier`, the method that they give, and the rules in words."""

    rule_kind = "columns"

    def __init__(
        self,
        *,
        max_rules: int = 8,
        miss_cost: float = 1.0,
        max_miss_rate: float | None = None,
        max_false_alarm_rate: float | None = None,
        delta: float = 0.05,
        positive: Any = None,
        random_state: Any = None,
    ) -> None:
        self.max_rules = max_rules
        self.miss_cost = miss_cost
        self.max_miss_rate = max_miss_rate
        self.max_false_alarm_rate = max_false_alarm_rate
        self.delta = delta
        self.positive = positive
        self.random_state = random_state

    def _targets(self) -> dict[str, Any]:
        return {name: rate for name in COSTS if (rate := getattr(self, name)) is not None}

    def takes_many_classes(self) -> bool:
        return not self._targets()

    def make_method(self) -> Method:
        if (most := options.count("max_rules", self.max_rules, 1)) > MOST_RULES:
            raise ValueError(f"max_rules must be at most {MOST_RULES}, got {self.max_rules}.")
        common, targets = self.method_options(read_for_menu), self._targets()
        if not targets:
            return Subsets(**common, scheme=Rules(most))
        if len(targets) > 1 or self.miss_cost != 1:
            raise ValueError(f"Give at most one of miss_cost, {', '.join(COSTS)}.")
        ((name, rate),) = targets.items()
        common["miss_cost"] = COSTS[name]
        tree = Subsets(**common, scheme=OneTree(most, GROWN_ON))
        return WithTarget.around(tree, name, rate, self.delta)

    def deciding_rules(self, model: FittedModel, rows: Table) -> NDArray[Any]:
        texts = rules_of(model)
        return np.array([texts[leaf] for leaf in leaves_of(model, rows).tolist()], object)

    def read_notes(self, model: FittedModel, notes: Record) -> Record:
        coverage = np.array(msgspec.convert(notes["coverage"], list[tuple[int, int]]), np.int64)
        check_shape("coverage", coverage, len(rules_of(model)), 2)
        return {"coverage": coverage}


def leaves_of(model: FittedModel, rows: Table) -> Indices:
    voter = scorer_of(model)
    return voter.model.leaves(rows) if voter.model else np.zeros(len(rows), np.int64)


def rules_of(model: FittedModel) -> dict[int, str]:
    """Each leaf's rule in words. A constant voter has one."""
    voter, labels, texts = scorer_of(model), model.classes.tolist(), {}
    threshold = model.vote.classifiers[0].threshold if model.target_bounds else None
    rules = voter.model.rules() if voter.model else [(0, [], 0)]
    for leaf, path, at in rules:
        label = voter.seen[at]
        if threshold is not None:
            # These are the scores that the voter gives to every row of this leaf.
            scores = np.eye(2)[label]
            if voter.model:
                scores = voter.model.values[leaf] * voter.model.costs
            label = int(scores[1] - scores[0] > threshold)
        start = "always"
        if path:
            start = f"if {conditions(path, model.column_types, voter.model.as_numbers)},"
        texts[leaf] = f"{start} predict {labels[label]!r}"
    return texts
