"""The soft greedy algorithm of the PAC-Bayes SCM."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from scbounds.bounds.kl import kl_upper
from scbounds.learners.balls.neighbours import sort_neighbours
from scbounds.learners.pac_bayes_scm.scheme import SoftSCMScheme, keep_probability
from scbounds.learners.pac_bayes_scm.search_loops import best_centre, best_interval
from scbounds.learners.scm.scheme import TYPES
from scbounds.plugin import TRAINING_DELTA, Floats, Member, Search, Signs, Voter, distances, sharing


@dataclass
class SoftSearch(Search):
    X: Floats
    y: Signs
    scheme: SoftSCMScheme
    settings: list[tuple[str, float, float]]
    max_rules: int
    threads: int

    def __post_init__(self) -> None:
        self.radii = distances(self.X, self.X, self.scheme.metric)
        self.order = sort_neighbours(self.X, self.scheme.metric, threads=self.threads).order
        self.radii.sort(axis=1)

    def members(self, counts: Floats) -> list[Member]:
        voters = {}

        def work(first: int, last: int) -> None:
            for j in range(first, last):
                voters[j] = self._choose(counts[j], self._corollary8)

        with sharing(self.threads) as share:
            share(work, len(counts))
        return [{voters[j]: 1.0} for j in range(len(counts))]

    def weak_voter(self, weights: Floats) -> Voter:
        return self._choose(weights * len(weights) / weights.sum(), lambda _, errors: errors.sum())

    def prefixes(
        self, weights: Floats, model_type: str, penalty: float, width: float
    ) -> Iterator[tuple[Voter, Floats]]:
        """After each rule, the voter and each row's weighted probability of an error."""
        positive, radius = self.y == TYPES[model_type], self.scheme.max_radius
        kept, eligible = np.ones(len(weights)), weights > 0
        intervals: dict[int, tuple[float, float]] = {}
        while True:
            indices = tuple(sorted(intervals))
            voter = Voter(indices, (model_type, tuple(intervals[c] for c in indices)))
            yield voter, weights * np.where(positive, 1 - kept, kept)
            if len(intervals) == self.max_rules:
                return
            gains = kept * weights * np.where(positive, -penalty, 1)
            c = best_centre(
                self.order, self.radii, positive, eligible, gains, width * radius, radius
            )
            if c < 0:
                return
            utility, a, b = best_interval(self.radii[c], gains[self.order[c]], positive[c], radius)
            if utility <= 0:
                return
            intervals[c], eligible[c] = (a, b), False
            kept[self.order[c]] *= keep_probability(self.radii[c], a, b, positive[c])

    def _choose(self, weights: Floats, score: Callable[[Voter, Floats], float]) -> Voter:
        found = (each for setting in self.settings for each in self.prefixes(weights, *setting))
        return min(found, key=lambda candidate: score(*candidate))[0]

    def _corollary8(self, voter: Voter, errors: Floats) -> float:
        m, rows = len(self.y), list(voter.rows)
        n = m - len(rows)
        if not n:
            return 1.0
        cost = math.log((m + 1) / TRAINING_DELTA) - self.scheme.log_prior(
            m, self.y[rows], voter.message
        )
        return kl_upper(min(1.0, np.delete(errors, rows).sum() / n), cost / n)
