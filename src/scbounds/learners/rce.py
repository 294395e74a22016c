"""The reduced Coulomb energy network of Section 8.1."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from scbounds.bounds.checks import check_choice
from scbounds.compression.posterior import Member
from scbounds.compression.schemes.rce import RCEScheme, ball_voter
from scbounds.compression.voter import Voter
from scbounds.learners.base import Kind, Learner, Search
from scbounds.learners.errors import check_rows
from scbounds.search.neighbours import MAX_ROWS, Neighbours, sort_neighbours
from scbounds.search.rce_loops import boosting_scores, grow_balls
from scbounds.search.sample import Sample
from scbounds.support.arrays import Flags, Floats, Indices, Signs
from scbounds.support.distance import METRICS


class RCENetwork(Learner):
    """A vote of balls, each of which predicts its centre's label inside and abstains outside.

    Parameters
    ----------
    border : {"other_class", "own_class"}
        The row on the edge of each closed ball: the nearest row of the other class, or the
        furthest row of the centre's class that is nearer than that, if there is one.
    centres : {"all", "uncovered"}
        A ball for every row (Duda et al.), or only for rows that no earlier ball of their
        class holds (Reilly et al.).
    metric : {"euclidean", "manhattan", "chebyshev"}
        Counts as fixed before seeing the data.

    Attributes
    ----------
    classes_ : ndarray of shape (2,)

    Examples
    --------
    >>> model = RCENetwork().fit([[0], [1], [5], [6]], ["a", "a", "b", "b"])
    >>> model.predict([[-1], [8]]).tolist()
    ['a', 'b']
    >>> model.abstains([[-1], [8], [50]]).tolist()
    [False, False, True]
    """

    def __init__(
        self, *, border: str = "other_class", centres: str = "all", metric: str = "euclidean"
    ) -> None:
        self.border = border
        self.centres = centres
        self.metric = metric

    def _kind(self) -> Kind:
        return "abstaining"

    def _search(self, sample: Sample) -> "RCESearch":
        check_choice("border", self.border, ("other_class", "own_class"))
        check_choice("centres", self.centres, ("all", "uncovered"))
        check_choice("metric", self.metric, METRICS)
        check_rows(len(sample.y), MAX_ROWS)
        return RCESearch(
            sort_neighbours(sample.X, self.metric, threads=sample.threads),
            sample.y,
            RCEScheme(self.metric),
            own_border=self.border == "own_class",
            uncovered_only=self.centres == "uncovered",
        )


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
