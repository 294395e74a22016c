"""The subsets on which rules are grown, and their prior. They read m alone."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from scbounds.compression.family import Draw
from scbounds.compression.posterior import TrainingSet
from scbounds.compression.rule_trees.fit import fit_rules
from scbounds.compression.rule_trees.tree import RuleTree
from scbounds.compression.table_family import TableFamily
from scbounds.utils.arrays import Indices
from scbounds.utils.records import Fields, Record

FRACTIONS, MOST_ROWS = (0.25, 0.37, 0.5), 10_000
# What an error on the class of a target may cost, against 1 on the other class.
TARGET_COSTS = (1, 2, 4, 8, 16, 32)


@dataclass(frozen=True, eq=False)
class RuleFamily(TableFamily):
    name = "rules"
    edition = 1
    max_rules: int

    @cached_property
    def draws(self) -> list[Draw]:
        sizes = [max(1, min(int(fraction * self.m), MOST_ROWS)) for fraction in FRACTIONS]
        sizes *= 3 if self.m < 5000 else 1
        return [Draw(0, size, -math.log(len(sizes))) for size in sizes]

    def fit(self, number: int, own: TrainingSet, seen: Indices) -> RuleTree:
        return fit_rules(own, self.key(number), self.max_rules, np.array(self.costs)[seen])

    def constants(self) -> Record:
        return super().constants() | {"max_rules": self.max_rules}

    def model_name(self, number: int) -> str:
        return "a small tree"

    def columns_read(self, models: Sequence[RuleTree]) -> set[int]:
        return {question.column for tree in models for question in tree.questions if question}

    def read_model(self, fields: Fields, classes: int) -> RuleTree:
        return RuleTree.read(fields, self.kinds, classes, self.max_rules)


@dataclass(frozen=True, eq=False)
class OneTree(RuleFamily):
    """One tree for a target on the costlier class, so that a bound has no choice to pay for."""

    fraction: float

    @cached_property
    def draws(self) -> list[Draw]:
        return [Draw(0, max(1, min(int(self.fraction * self.m), MOST_ROWS)), 0.0)]

    def fit(self, number: int, own: TrainingSet, seen: Indices) -> RuleTree:
        """A threshold can only fall between rules, so they must differ in purity step by step.

        The tree is therefore pruned for a whole range of costs at once.
        """
        costs = np.array(self.costs)[seen]
        steps = [np.where(costs == costs.max(), cost, 1.0) for cost in TARGET_COSTS]
        return fit_rules(own, self.key(number), self.max_rules, *steps)

    def constants(self) -> Record:
        return super().constants() | {"size": self.fraction}
