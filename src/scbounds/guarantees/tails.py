"""Bounds from both sides on the share of cases that count against a metric.

Which argument applies depends on what was chosen on the tested rows. docs/proofs.md has each.
"""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from scbounds.bounds.binomial import binomial_tail_inverse
from scbounds.bounds.bracket import round_down, round_up
from scbounds.bounds.targets import least_share
from scbounds.guarantees.delta import level_of_each_end
from scbounds.guarantees.metrics import Metric
from scbounds.guarantees.predictions import Predictions
from scbounds.utils.arrays import Indices

# A table of many classes and subgroups has the same counts again and again.
_tail = lru_cache(maxsize=2**14)(binomial_tail_inverse)


@dataclass(frozen=True)
class Binomial:
    """Each bound fails with at most the probability whose logarithm it is given."""

    rows: int
    errors: int
    log_prior: float = 0.0

    def most(self, log_level: float) -> float:
        return _tail(self.rows, self.errors, log_level + self.log_prior)

    def least(self, log_level: float) -> float:
        right = _tail(self.rows, self.rows - self.errors, log_level + self.log_prior)
        return round_down(1 - right)

    def interval(self, delta: float) -> tuple[float, float]:
        log_level = math.log(level_of_each_end(delta))
        return self.least(log_level), self.most(log_level)


@dataclass(frozen=True, kw_only=True)
class OrderStatistic(Binomial):
    """The rate that a threshold aims at. Ties may have spared some errors that its rank allows."""

    rank: int

    def most(self, log_level: float) -> float:
        return Binomial(self.rows, self.rank, self.log_prior).most(log_level)

    def least(self, log_level: float) -> float:
        return super().least(log_level - math.log(max(1, self.rank)))


class Unanswered(Binomial):
    """The share of cases without an answer, for all cut-offs on the confidence at once."""

    def most(self, log_level: float) -> float:
        return round_up(1 - self._share(self.rows - self.errors, log_level))

    def least(self, log_level: float) -> float:
        return self._share(self.errors, log_level)

    def _share(self, count: int, log_level: float) -> float:
        level = math.exp(log_level + self.log_prior)
        return least_share(count, self.rows, level) if self.rows and level else 0.0


class AlwaysAnswered(Binomial):
    """The same share, for a model that answers every case."""

    def most(self, log_level: float) -> float:
        return 0.0


def log_prior_of_choice(predictions: Predictions) -> float:
    """The prior of the voter and, if it abstains, of its cut-off among those that were tried."""
    return predictions.choice.log_prior - math.log(predictions.choice.cuts)


def tails_of(predictions: Predictions, metric: Metric, subgroup: Indices | None) -> Binomial:
    """Pick the argument that bounds a rate. The last holds for any rate, so a new metric is safe.

    `subgroup` has the positions that these rows had among all, unless they are all.
    """
    choice, threshold = predictions.choice, predictions.choice.threshold
    among, bad = predictions.trials(metric)
    rows, errors = int(among.sum()), int(bad.sum())
    if metric.kind == "answered" and choice.cuts > 1:
        if choice.answers_all:
            return AlwaysAnswered(rows, errors, choice.log_prior)
        return Unanswered(rows, errors, choice.log_prior)
    if threshold is None:
        return Binomial(rows, errors, log_prior_of_choice(predictions))
    if metric.counts_errors_on_one_class:
        # A threshold reads no row of the other class.
        if metric.label != threshold.label:
            return Binomial(rows, errors, log_prior_of_choice(predictions))
        if subgroup is None:
            return OrderStatistic(rows, errors, choice.log_prior, rank=threshold.rank)
    # Any other rate takes the threshold's row for a compression row, and pays for naming it.
    positions = np.arange(len(among)) if subgroup is None else subgroup
    others = among & (positions != threshold.row)
    log_prior = choice.log_prior - math.log(threshold.candidates)
    return Binomial(int(others.sum()), int((others & bad).sum()), log_prior)
