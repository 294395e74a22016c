"""A posterior over exponentially many SCMs, in closed form. docs/proofs.md has the proof.

A voter is a type, a metric and a multiset of s (centre, border) pairs. A pair is a ball if
its centre is positive and a hole if not, as in Section 5.1. A *product* draws its s pairs
independently, each from its own *factor*. The posterior is a mixture of products.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise, permutations
from typing import Any

import msgspec
import numpy as np

from scbounds.learners.gibbs_scm.scheme_loops import add_kept, cumulate
from scbounds.learners.scm.scheme import TYPES
from scbounds.plugin import (
    ExpectedCounts,
    Flags,
    Floats,
    Indices,
    Metric,
    Part,
    RandomScheme,
    Sign,
    Signs,
    Stored,
    Voter,
    distances,
    paired_distances,
    signs_of,
)

# The credit for ignoring the order of the rules sums over all s! orders.
MAX_RULES = 8
# Centres whose distances are held at once.
CENTRES = 128


class Factor(Part, frozen=True, eq=False):
    """A distribution over ordered pairs of distinct rows, listed by centre and then border."""

    centres: Indices
    borders: Indices
    weights: Indices

    @property
    def q(self) -> Floats:
        return np.asarray(self.weights, float) / math.fsum(self.weights.tolist())

    def codes(self, m: int) -> Indices:
        """A number for each pair. Raises ValueError unless this is a factor on m rows."""
        rows, codes = np.array([self.centres, self.borders]), self.centres * m + self.borders
        if not (
            self.weights.shape == codes.shape != (0,)
            and ((rows >= 0) & (rows < m)).all()
            and (self.centres != self.borders).all()
            and (np.diff(codes) > 0).all()
            and ((self.weights > 0) & (self.weights < np.inf)).all()
        ):
            raise ValueError(f"A factor must list distinct pairs of the {m} rows, in order.")
        return codes


class RandomRule(Part, frozen=True, eq=False):
    """A factor on a sample: for each centre, its radii in order and their cumulated weights."""

    centres: Floats
    is_ball: Flags
    radii: list[Floats]
    cumulated: list[Floats]
    metric: Metric

    def keeps(self, X: Floats) -> Floats:
        """The probability that the rule outputs 1 on each row."""
        total, sizes = np.zeros(len(X)), list(map(len, self.radii))
        # The compiled loop checks no index, and a model file may hold anything.
        if not (
            len(self.centres) == len(self.is_ball) == len(sizes)
            and [size + 1 for size in sizes] == list(map(len, self.cumulated))
        ):
            raise ValueError("A random rule needs radii and their weights for each centre.")
        for first in range(0, len(sizes), CENTRES):
            block = slice(first, first + CENTRES)
            radii, below = (np.concatenate(p[block]) for p in (self.radii, self.cumulated))
            d = distances(self.centres[block], X, self.metric)
            add_kept(
                d, np.array(self.is_ball[block], bool), np.array(sizes[block]), radii, below, total
            )
        return np.minimum(total, 1)


class RandomConjunction(Stored, frozen=True, tag="random_conjunction"):
    """It gives `sign` with the probability that every rule keeps the case.

    A rule lists its `radii` with their `cumulated` weights.
    """

    rules: list[RandomRule]
    sign: Sign

    def mean_sign(self, X: Floats) -> Floats:
        kept = np.prod([np.ones(len(X)), *(rule.keeps(X) for rule in self.rules)], axis=0)
        return self.sign * (2 * kept - 1)


class Product(Part, frozen=True, eq=False):
    model_type: str = msgspec.field(name="type")
    metric: Metric
    factors: tuple[Factor, ...]

    def classifier(self, X: Floats, y: Signs) -> RandomConjunction:
        positive = y == TYPES[self.model_type]
        rules = [_rule(factor, X, positive, self.metric) for factor in self.factors]
        return RandomConjunction(rules, TYPES[self.model_type])

    def errors(self, X: Floats, y: Signs) -> tuple[float, float]:
        """Bounds from below and above on the expected errors outside the 2s padded rows."""
        positive, n = y == TYPES[self.model_type], len(y) - 2 * len(self.factors)
        kept, outside = np.ones((2, len(y)))
        for factor in self.factors:
            a, b = marginals(factor, X, positive, self.metric)
            kept, outside = kept * a, outside * b
        # This counts the rows outside a voter's pairs, which include its padding.
        count = math.fsum(np.where(positive, outside - kept, kept))
        padding = max(0.0, math.fsum(outside) - n)
        return max(0.0, count - padding), min(max(0.0, count), n)

    def kl(self, m: int) -> float:
        """An upper bound on the KL to the prior on multisets of this many pairs."""
        codes, q = [f.codes(m) for f in self.factors], [f.q for f in self.factors]
        # A share can underflow to 0. Its term would be NaN, which `max` below would read as no KL.
        positive = (p[p > 0] for p in q)
        ordered = sum(math.fsum((p * np.log(p * m * (m - 1))).tolist()) for p in positive)
        # Bhattacharyya coefficients: the less the factors overlap, the more orders Q saves.
        overlap = np.eye(len(q))
        for r, t in combinations(range(len(q)), 2):
            _, i, j = np.intersect1d(codes[r], codes[t], assume_unique=True, return_indices=True)
            overlap[r, t] = overlap[t, r] = math.fsum(np.sqrt(q[r][i] * q[t][j]).tolist())
        return max(0.0, ordered - order_credit(overlap))


@dataclass(frozen=True)
class GibbsScheme(RandomScheme):
    """A voter of the kernel has no rows of its own here, and its message is a whole `Product`."""

    name = "product"
    stored_as = RandomConjunction
    message_type = Product
    reads_all_rows = True
    metrics: tuple[str, ...]

    def reconstruct(self, X: Floats, y: Indices, message: Product) -> RandomConjunction:
        return message.classifier(X, signs_of(y))

    def log_prior(self, m: int, y: Indices, message: Product) -> float:
        """Half of the prior is on no rule, a quarter on one, and so on. `count` takes the KL."""
        rules = len(message.factors)
        is_covered = message.model_type in TYPES and message.metric in self.metrics
        if len(y) or not is_covered or rules > MAX_RULES:
            raise ValueError("The products must be of distinct kinds that the prior covers.")
        return -((rules + 1) * math.log(2) + math.log(len(TYPES) * len(self.metrics)))

    def canonical(self, message: Product) -> Product:
        """A copy, since a search may change its arrays later."""
        return Product(message.model_type, message.metric, tuple(map(_copied, message.factors)))

    def count(
        self, voters: Sequence[Voter], classifiers: Sequence[Any], X: Floats, y: Indices
    ) -> ExpectedCounts:
        m, products = len(y), [voter.message for voter in voters]
        # Products that differ in type, metric or number of rules share no voter.
        if len({(p.model_type, p.metric, len(p.factors)) for p in products}) < len(products):
            raise ValueError("The products must be of distinct kinds that the prior covers.")
        log_priors = np.array([self.log_prior(m, y[:0], p) - p.kl(m) for p in products])
        sizes = np.array([2 * len(product.factors) for product in products])
        least, most = np.array([product.errors(X, signs_of(y)) for product in products]).T
        return ExpectedCounts(m, sizes, log_priors, most, 0 * most, np.arange(len(most)), least)


def _copied(factor: Factor) -> Factor:
    centres, borders = (np.array(rows, np.int64) for rows in (factor.centres, factor.borders))
    weights: Any = np.array(factor.weights)
    return Factor(centres, borders, weights)


def order_credit(overlap: Floats) -> float:
    """ln s! − ln(permanent): the nats that a voter saves by having no order."""
    s = len(overlap)
    orders = np.array(list(permutations(range(s))), dtype=np.int64)
    permanent = overlap[np.arange(s), orders].prod(axis=1).sum()
    return max(0.0, math.lgamma(s + 1) - math.log(permanent))


def marginals(factor: Factor, X: Floats, positive: Flags, metric: Any) -> tuple[Floats, Floats]:
    """A(t), that the pair leaves row t out and outputs 1 on it, and B(t), that it leaves it out."""
    m, q, centres = len(X), factor.q, factor.centres
    # A rule keeps its border. It keeps its centre if it is a ball, or a hole of radius 0.
    keeps_centre = positive[centres] | (_radii(factor, X, metric) == 0)
    as_border = np.bincount(factor.borders, q, m)
    a = _rule(factor, X, positive, metric).keeps(X) - np.bincount(centres, q * keeps_centre, m)
    return np.maximum(a - as_border, 0), np.maximum(1 - np.bincount(centres, q, m) - as_border, 0)


def _radii(factor: Factor, X: Floats, metric: Metric) -> Floats:
    factor.codes(len(X))
    return paired_distances(X, factor.centres, factor.borders, metric)


def _rule(factor: Factor, X: Floats, positive: Flags, metric: Metric) -> RandomRule:
    radii = _radii(factor, X, metric)
    centres, firsts = np.unique(factor.centres, return_index=True)
    spans = list(pairwise([*firsts.tolist(), len(radii)]))
    # By centre and then by radius, with ties in the order listed.
    order = np.concatenate([a + radii[a:b].argsort(kind="stable") for a, b in spans])
    radii, below = radii[order], np.zeros(len(radii) + len(spans))
    cumulate(factor.q[order], np.diff(firsts, append=len(radii)), below)
    cumulated = [below[a + c : b + c + 1] for c, (a, b) in enumerate(spans)]
    return RandomRule(
        X[centres], positive[centres], [radii[a:b] for a, b in spans], cumulated, metric
    )
