"""The PAC-Bayes SCM of Section 5.1, learned by the soft greedy algorithm."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from scbounds.bounds.checks import check_choice
from scbounds.bounds.kl import kl_upper
from scbounds.compression.posterior import Member
from scbounds.compression.schemes.scm import TYPES
from scbounds.compression.schemes.soft_scm import SoftSCMScheme, keep_probability
from scbounds.compression.voter import Voter
from scbounds.learners import options
from scbounds.learners.base import Kind, Learner, Search
from scbounds.learners.errors import check_rows
from scbounds.search.neighbours import sort_neighbours
from scbounds.search.sample import Sample
from scbounds.search.selection import TRAINING_DELTA
from scbounds.search.soft_scm_loops import best_centre, best_interval
from scbounds.support.arrays import Floats, Signs
from scbounds.support.distance import METRICS, distances
from scbounds.support.threads import sharing

MAX_ROWS = 6_000


class PACBayesSCM(Learner):
    """An SCM whose radii are random, each uniform on an interval (Equations 7 and 8).

    The compression set holds the centres only. `predict` is the vote over the radii. Where
    there is a choice, the machine with the smallest Corollary 8 at δ = 0.05 is kept.

    Parameters
    ----------
    model_type : {"auto", "conjunction", "disjunction"}
    penalty : "auto" or float
        As in :class:`SetCoveringMachine`, but finite. "auto" tries 0.5, 1, 2 and 4.
    width : "auto" or float
        The width of the intervals by which centres are compared, as a share of the largest
        radius. The best centre's interval is then chosen freely. "auto" tries 0.02 and 0.1.
    max_rules : int
    max_radius : "pilot" or float
        The prior's R. A number counts as fixed before seeing the data. "pilot" takes the
        largest distance between `pilot_size` random rows, which the bound leaves out.
    metric : {"euclidean", "manhattan", "chebyshev"}
    pilot_size : int
    random_state : int or None
        Seed of the pilot rows. None draws a fresh one.

    Attributes
    ----------
    classes_ : ndarray of shape (2,)
    seed_ : int

    Examples
    --------
    >>> from scbounds import certify
    >>> X, y = [[t] for t in range(200)], [0] * 120 + [1] * 80
    >>> model = PACBayesSCM(max_radius=200).fit(X, y)
    >>> certify(model, X, y, "corollary8").mean_size
    1.0
    """

    def __init__(
        self,
        *,
        model_type: str = "auto",
        penalty: str | float = "auto",
        width: str | float = "auto",
        max_rules: int = 5,
        max_radius: str | float = "pilot",
        metric: str = "euclidean",
        pilot_size: int = 10,
        random_state: Any = None,
    ) -> None:
        self.model_type = model_type
        self.penalty = penalty
        self.width = width
        self.max_rules = max_rules
        self.max_radius = max_radius
        self.metric = metric
        self.pilot_size = pilot_size
        self.random_state = random_state

    def _kind(self) -> Kind:
        return "vote"

    def _pilot_size(self) -> int:
        return options.count("pilot_size", self.pilot_size, 2) if self.max_radius == "pilot" else 0

    def _search(self, sample: Sample) -> "SoftSearch":
        check_choice("metric", self.metric, METRICS)
        check_rows(len(sample.y), MAX_ROWS)
        if self.max_radius == "pilot":
            radius = float(sample.pilot_distances(self.metric).max())
        else:
            radius = options.positive("max_radius", self.max_radius, other="pilot")
        widths = options.grid("width", self.width, (0.02, 0.1))
        if max(widths) > 1:
            raise ValueError(f"width must be at most 1, the whole radius; got {self.width}.")
        penalties = options.grid("penalty", self.penalty, (0.5, 1.0, 2.0, 4.0))
        return SoftSearch(
            sample.X,
            sample.y,
            SoftSCMScheme(self.metric, radius),
            list(product(options.model_types(self.model_type), penalties, widths)),
            options.count("max_rules", self.max_rules, 0),
            sample.threads,
        )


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
        m, rows = len(self.y), list(voter.indices)
        n = m - len(rows)
        if not n:
            return 1.0
        cost = math.log((m + 1) / TRAINING_DELTA) - self.scheme.log_prior(
            m, self.y[rows], voter.message
        )
        return kl_upper(min(1.0, np.delete(errors, rows).sum() / n), cost / n)
