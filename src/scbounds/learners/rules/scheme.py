"""The subsets on which rules are grown, and their prior. They read m alone."""

import math
from dataclasses import dataclass

import numpy as np

from scbounds.learners.rules.fit import fit_rules
from scbounds.learners.rules.tree import RuleTree
from scbounds.plugin import Job, Record, Subset, SubsetScheme, TrainingSet

FRACTIONS, MOST_ROWS = (0.25, 0.37, 0.5), 10_000
# What an error on the class of a target may cost, against 1 on the other class.
TARGET_COSTS = (1, 2, 4, 8, 16, 32)


@dataclass(frozen=True)
class Rules(SubsetScheme):
    """The small trees of `RuleClassifier`, with their subsets and priors.

    `verify` holds model files to it, so each change needs a new number in `edition`.
    """

    name = "rules"
    stored_as = RuleTree
    max_rules: int

    def subsets(self, m: int) -> list[Subset]:
        sizes = [max(1, min(int(fraction * m), MOST_ROWS)) for fraction in FRACTIONS]
        sizes *= 3 if m < 5000 else 1
        return [Subset(0, size, -math.log(len(sizes))) for size in sizes]

    def fit(self, job: Job, own: TrainingSet) -> RuleTree:
        return fit_rules(own, job.key, self.max_rules, job.costs)

    def constants(self) -> Record:
        return {"edition": 1, "max_rules": self.max_rules}

    def model_name(self, model: int) -> str:
        return "a small tree"


@dataclass(frozen=True)
class OneTree(Rules):
    """One tree for a target on the costlier class, so that a bound has no choice to pay for."""

    fraction: float

    def subsets(self, m: int) -> list[Subset]:
        return [Subset(0, max(1, min(int(self.fraction * m), MOST_ROWS)), 0.0)]

    def fit(self, job: Job, own: TrainingSet) -> RuleTree:
        """A threshold can only fall between rules, so they must differ in purity step by step.

        The tree is therefore pruned for a whole range of costs at once.
        """
        steps = [np.where(job.costs == job.costs.max(), cost, 1.0) for cost in TARGET_COSTS]
        return fit_rules(own, job.key, self.max_rules, *steps)

    def constants(self) -> Record:
        return super().constants() | {"size": self.fraction}
