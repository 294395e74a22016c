"""Two distributions on which the bounds have little slack, so that a missing term shows.

Only the voters' errors are drawn, from their exact distribution. No learner runs.
"""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from scipy.stats import binom

from scbounds.bounds.by_row import RowTables
from scbounds.bounds.evidence import Evidence
from scbounds.bounds.pairs import PairEvidence
from scbounds.bounds.pool import PoolEvidence
from scbounds.bounds.registry import BOUNDS, Assumption
from scbounds.core.counts import Counts, Mistakes, PairCounts, Pool
from scbounds.guarantees.certificate import evaluate
from scbounds.utils.arrays import Flags
from scbounds.utils.randomness import stream

GUESSERS, KNIFE_EDGE = "Best of many guessers", "Vote on a knife edge"
NO_KL, NO_FACTOR = "without its KL term", "without its factor for the vote"
ABSTAIN_COST = 0.5
# e^100 voters err independently at one rate, and the one with the fewest errors is kept.
LOG_VOTERS, TESTED, SIZE, ERROR, ABSTENTION = 100, 400, 40, 0.3, 0.05
# On a hard row a bare majority of the voters errs, and on any other row none does.
VOTERS, ROWS, HARD = 21, 2000, 0.2
ERRING = math.ceil(VOTERS / 2) / VOTERS
# What each bound on a vote multiplies. Corollary 12 is twice Corollary 11 at a cost of a half.
FACTORS = {"factor_two": 2, "corollary12": 2, "factor_two_maurer": 2, "factor_two_catoni": 2}
FACTORS |= {"committee": 2, "tandem": 4}
# These two divide by (1/2 − μ)², and on the knife edge the best μ is 0.
WITH_OFFSET = ("chebyshev_cantelli", "split_kl")
# The margin bound divides by a number between a half and 1.
FACTORS |= dict.fromkeys(WITH_OFFSET, 4) | {"dirichlet_margin": 2}
# The bounds whose assumptions each distribution meets.
ON_GUESSERS = [name for name, bound in BOUNDS.items() if bound.needs is not Assumption.PREFERENT]
ON_KNIFE_EDGE = [
    name
    for name in ON_GUESSERS
    if BOUNDS[name].needs is not Assumption.ONE_VOTER and not BOUNDS[name].lossy
]

# The world, the bound, how it is broken or "", δ, and the number of samples on which it fails.
Failures = Iterator[tuple[str, str, str, float, int]]


def best_guessers(samples: int, rng: np.random.Generator) -> list[tuple[int, int]]:
    """For each sample, the errors and the abstentions of the voter that errs least."""
    # The least of N counts is at most k with probability 1 − exp(−N·F(k)), since F(k) is tiny.
    logs = np.logaddexp.accumulate(binom.logpmf(np.arange(TESTED), TESTED, ERROR))
    errors = np.searchsorted(logs + LOG_VOTERS, np.log(rng.exponential(size=samples)))
    silent = rng.binomial(TESTED - errors, ABSTENTION / (1 - ERROR))
    return list(zip(errors.tolist(), silent.tolist(), strict=True))


def of_guesser(name: str, log_prior: float, errors: int, silent: int) -> Evidence | PairEvidence:
    """What this bound takes for that voter. It abstains only where the bound allows that."""
    bound, one = BOUNDS[name], np.ones(1)
    size = 0 if bound.needs is Assumption.NO_COMPRESSION else SIZE
    by_row = RowTables(partial(_guesser_by_row, size, errors))
    if bound.on_pairs:
        tables = (np.full((1, 1), count) for count in (size, errors, 0))
        return PairCounts(TESTED + size, log_prior * one, *tables, by_row=by_row).evidence(one)
    if bound.on_pool:
        (wrong, outside), voters = _guesser_by_row(size, errors), round(math.exp(-log_prior))
        return PoolEvidence(weights=one, wrong=wrong, pool=~outside[0], candidates=voters)
    silent = silent if bound.needs is Assumption.ABSTAINS else 0
    counts = Counts(TESTED + size, np.array([size]), log_prior * one, errors * one, silent * one)
    counts = replace(counts, by_row=by_row)
    return counts.evidence(one).compress_errors() if bound.lossy else counts.evidence(one)


def _guesser_by_row(size: int, errors: int) -> tuple[Flags, Flags]:
    """Its own rows and its errors, in a random order, since a bound may read rows in turn."""
    place = stream(errors, "guesser's rows").permutation(TESTED + size)[None]
    return place < errors, place < TESTED


def guesser_risk(name: str, abstain_cost: float) -> float:
    """That voter's true risk. Abstaining costs a vote 1/2, and the Gibbs classifier the cost."""
    if BOUNDS[name].needs is not Assumption.ABSTAINS:
        return ERROR
    return ERROR + ABSTENTION * (abstain_cost if BOUNDS[name].risk_of == "gibbs" else 0.5)


def among_guessers(samples: int, deltas: tuple[float, ...], rng: np.random.Generator) -> Failures:
    drawn = Counter(best_guessers(samples, rng))
    # These bound more than the risk, and holding them to that makes a sharper test.
    sharper = {"tandem": min(1, 4 * ERROR), "c_bound": 1 - (1 - 2 * ERROR) ** 2}
    sharper |= dict.fromkeys(WITH_OFFSET, sharper["tandem"])
    for name in ON_GUESSERS:
        truth = sharper.get(name, guesser_risk(name, ABSTAIN_COST))
        for broken, log_prior in (("", -LOG_VOTERS), (NO_KL, 0)):
            seen = [(of_guesser(name, log_prior, *counted), n) for counted, n in drawn.items()]
            for delta in deltas:
                failed = sum(
                    times
                    for evidence, times in seen
                    if evaluate(name, evidence, delta, ABSTAIN_COST).upper < truth
                )
                yield GUESSERS, name, broken, delta, failed


def knife_edge_samples(
    samples: int, rng: np.random.Generator
) -> Iterator[dict[str, Evidence | PairEvidence]]:
    """For each sample, the evidence of the uniform vote that each bound takes."""
    q = np.full(VOTERS, 1 / VOTERS)
    no_rows = Pool(np.zeros(ROWS, bool), VOTERS)
    everyone = Mistakes(np.ones((VOTERS, ROWS), bool), np.empty(0, bool), np.log(q), pool=no_rows)
    for _ in range(samples):
        erring = rng.random((VOTERS, ROWS)).argsort(axis=0) < math.ceil(VOTERS / 2)
        mistakes = replace(everyone, wrong=erring & (rng.random(ROWS) < HARD))
        # One bound of each kind, so that the rows are counted once for all of that kind.
        kinds = {name: (BOUNDS[name].on_pairs, BOUNDS[name].on_pool) for name in ON_KNIFE_EDGE}
        one_each = {kind: BOUNDS[name] for name, kind in kinds.items()}
        made = {kind: mistakes.counts_for(bound).evidence(q) for kind, bound in one_each.items()}
        yield {name: made[kind] for name, kind in kinds.items()}


def on_a_knife_edge(samples: int, deltas: tuple[float, ...], rng: np.random.Generator) -> Failures:
    failed: Counter[tuple[str, str, float]] = Counter()
    for evidence in knife_edge_samples(samples, rng):
        for name, factor in FACTORS.items():
            for delta in deltas:
                upper = evaluate(name, evidence[name], delta, 0).upper
                failed[name, "", delta] += upper < HARD
                failed[name, NO_FACTOR, delta] += upper / factor < HARD
    return ((KNIFE_EDGE, *case, count) for case, count in failed.items())
