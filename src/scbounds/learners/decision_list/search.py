"""The greedy runs of the decision list machine, as voters."""

from dataclasses import dataclass

from scbounds.learners.balls.greedy import GreedySearch, Run
from scbounds.learners.decision_list.scheme import DecisionListScheme
from scbounds.plugin import Flags, Floats, Voter


@dataclass
class DecisionListSearch(GreedySearch):
    scheme: DecisionListScheme

    def voter(self, run: Run, rules: int) -> Voter:
        indices = run.indices(rules)
        listed = tuple(
            (indices.index(step.centre), int(self.y[step.centre] != step.output))
            for step in run.steps[:rules]
        )
        return Voter(indices, (listed, 0 if rules else run.default))

    def _default(self, listed: int, bag: Floats) -> int:
        return 1 if (bag * self.y).sum() > 0 else -1

    def _log_prior(self, rules: int, size: int, holes: int) -> float:
        return self.scheme.log_prior_of_counts(len(self.y), size, rules)

    def _eligible(self, right: Flags, in_bag: Flags, remaining: Flags) -> Flags:
        return remaining & (self.scheme.holes | right)
