"""Finding an SVM's support vectors."""

from dataclasses import dataclass

import numpy as np

from scbounds.learners.svc.scheme import SVCScheme
from scbounds.plugin import Floats, Member, Search, Signs, Voter


@dataclass
class SVCSearch(Search):
    table: Floats
    y: Signs
    scheme: SVCScheme

    def members(self, counts: Floats) -> list[Member]:
        return [{self.weak_voter(bag): 1.0} for bag in counts]

    def weak_voter(self, weights: Floats) -> Voter:
        bag = np.flatnonzero(weights)
        # With a mean of 1, the weights leave C its meaning.
        scaled = weights[bag] * len(weights) / weights.sum()
        support = self.scheme.train(self.table[np.ix_(bag, bag)], self.y[bag], scaled)[0]
        return Voter(tuple(np.sort(bag[support]).tolist()), ())
