"""Growing the balls of an RCE network, or picking one for a round of boosting."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from scbounds.learners.balls.neighbours import Neighbours
from scbounds.learners.rce.scheme import RCEScheme, ball_voter
from scbounds.learners.rce.search_loops import boosting_scores, grow_balls
from scbounds.plugin import Flags, Floats, Indices, Member, Search, Signs, Voter


@dataclass
class RCESearch(Search):
    table: Neighbours
    y: Signs
    scheme: RCEScheme
    own_border: bool
    uncovered_only: bool

    def __post_init__(self) -> None:
        # Members find mostly the same balls.
        self._voter = cache(ball_voter)

    @cached_property
    def _all_balls(self) -> tuple[Indices, Indices]:
        return self._balls(np.ones(len(self.y), bool))

    def members(self, counts: Floats) -> list[Member]:
        return [self._network(bag) for bag in counts]

    def weak_voter(self, weights: Floats) -> Voter:
        borders, reaches = self._all_balls if weights.all() else self._balls(weights > 0)
        centre = int(boosting_scores(self.table, self.y, reaches, weights).argmax())
        return ball_voter(centre, int(borders[centre]))

    def _network(self, counts: Floats) -> Member:
        borders = self._balls(counts > 0)[0].tolist()
        # A row drawn twice gets two balls, unless the first covers the second.
        copies = [1.0] * len(counts) if self.uncovered_only else counts.tolist()
        return {self._voter(c, b): copies[c] for c, b in enumerate(borders) if b >= 0}

    def _balls(self, in_bag: Flags) -> tuple[Indices, Indices]:
        return grow_balls(self.table, self.y, in_bag, self.own_border, self.uncovered_only)
