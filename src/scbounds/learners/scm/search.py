"""The greedy runs of the set covering machine, as voters."""

from dataclasses import dataclass

from scbounds.learners.balls.greedy import GreedySearch, Run
from scbounds.learners.scm.scheme import SCMScheme
from scbounds.plugin import Flags, Voter


@dataclass
class SCMSearch(GreedySearch):
    scheme: SCMScheme

    def voter(self, run: Run, rules: int) -> Voter:
        indices, centres = run.indices(rules), {step.centre for step in run.steps[:rules]}
        bits = tuple(int(t in centres) for t in indices if self.y[t] == run.default)
        model_type = "conjunction" if run.default > 0 else "disjunction"
        # A constant voter reads no metric, so it gets one canonical message.
        metric = run.metric if rules else self.scheme.metrics[0]
        return Voter(indices, (model_type, metric, bits))

    def _log_prior(self, rules: int, size: int, holes: int) -> float:
        return self.scheme.log_prior_of_counts(len(self.y), size, size - holes, size - rules)

    def _eligible(self, right: Flags, in_bag: Flags, remaining: Flags) -> Flags:
        # A hole's centre may be a negative that is already covered.
        return remaining | (in_bag & right)
