"""The greedy search of the set covering machine, over rules on single columns."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scbounds.learners.scm.scheme import TYPES
from scbounds.learners.threshold_scm.scheme import (
    ABOVE,
    ABOVE_OR_GAP,
    EQUALS,
    IS_ONE,
    ColumnRules,
    ThresholdScheme,
)
from scbounds.learners.threshold_scm.search_loops import (
    LAST,
    add_counts,
    best_rule,
    lower_ceilings,
    mark_order,
    may_part,
    rough_keys,
)
from scbounds.plugin import (
    BLOCK,
    Flags,
    Floats,
    Indices,
    Member,
    Packed,
    Search,
    Signs,
    Voter,
    tail_scores,
)

# A rule's column, test, negation, and the training row that it compares with or −1.
Step = tuple[int, str, int, int]


class Scanner:
    """Finds each column's best rule, given what covering each row would gain or lose."""

    def __init__(self, X: Packed) -> None:
        self.X, self.text = X, np.isin(X.others, list(X.names))
        self.marked, self.plain = np.empty(X.values.shape, np.int32), np.ones(len(X.others), bool)
        step = 1 + BLOCK // len(X)
        for first in range(0, len(X.others), step):
            part = slice(first, first + step)
            self.marked[part] = marked = _marked_order(X.values[part])
            self.plain[part] = marked.min(axis=1) >= LAST

    def scan(
        self, wanted: Floats, unwanted: Floats, penalty: float, ceilings: Floats
    ) -> tuple[Floats, Step]:
        """New ceilings, and the best rule of all. Weights are whole numbers.

        No rule gains more than its column's ceiling, so most columns need no look. Those of zeros
        and ones always get one. The highest ceilings that come back are true gains.
        """
        X, gains = self.X, wanted - penalty * unwanted
        ones, total = np.zeros(X.shape[1]), gains.sum()
        if len(X.others) < X.shape[1]:
            for weights, factor in ((wanted, 1.0), (unwanted, -penalty)):
                masks, powers = _bit_planes(weights, len(X.bits))
                add_counts(X.bits, masks, factor * powers, ones)
        best, others = np.maximum(ones, total - ones), ceilings[X.others]
        # On a tie a column of zeros and ones wins, since its rule needs no compression row.
        best[X.others] = -np.inf
        c = int(best.argmax())
        step: Step = (c, IS_ONE, int(total - ones[c] > ones[c]), -1)
        if len(others):
            lower_ceilings(self.marked, self.plain, self.text, gains, best[c], others)
        if len(others) and others.max() > best[c]:
            at = int(others.argmax())
            _, row, negated, gaps = best_rule(self.marked[at], self.text[at], gains, total)
            test = EQUALS if self.text[at] else ABOVE_OR_GAP if gaps else ABOVE
            step = (int(X.others[at]), test, int(negated), int(row))
        best[X.others] = others
        return best, step

    def equivalents(self, machine: ColumnRules) -> list[Indices]:
        """For each rule, the other columns with a rule that changes no label on these rows."""
        fired = np.array([rule.fires(self.X) for rule in machine.rules]).reshape(-1, len(self.X))
        found = []
        for rule, own in zip(machine.rules, fired, strict=True):
            alone, none = own & (fired.sum(axis=0) == 1), fired.sum(axis=0) == 0
            if not alone.any():  # Any column would do for a rule that later ones made needless.
                found.append(np.zeros(0, np.int64))
                continue
            # Most columns are ruled out by the cells at their two ends.
            ceilings = np.full(self.X.shape[1], -np.inf)
            ceilings[self.X.others[may_part(self.marked, self.text, alone, none)]] = np.inf
            gains, _ = self.scan(alone.astype(float), none.astype(float), 1.0, ceilings)
            columns = np.flatnonzero(gains == alone.sum())
            found.append(columns[columns != rule.column])
        return found


def _marked_order(values: Floats) -> NDArray[np.int32]:
    """The rows of each column by rising value, with the marks of `mark_order`.

    Short whole numbers sort many times faster than positions do, so those are tried first.
    """
    bits = values.shape[1].bit_length()
    keys = rough_keys(values, np.fmin.reduce(values, axis=1), np.fmax.reduce(values, axis=1), bits)
    keys.sort(axis=1)
    close = np.flatnonzero(~mark_order(values, keys, bits))
    cells = values[close]
    exact = cells.argsort(axis=1).astype(np.int32)
    mark_order(cells, exact, bits)
    keys[close] = exact
    return keys


def _bit_planes(weights: Floats, words: int) -> tuple[Any, Floats]:
    """For each binary digit that some weight has, the rows that have it, and its value."""
    whole = np.zeros(64 * words, np.int64)
    whole[: len(weights)] = weights
    used = int(np.bitwise_or.reduce(whole))
    powers = np.array(
        [1 << digit for digit in range(used.bit_length()) if used >> digit & 1], np.int64
    )
    masks = np.packbits(whole & powers[:, None] > 0, axis=1, bitorder="little")
    return masks.view("<u8").reshape(len(powers), words), powers.astype(float)


@dataclass
class ThresholdSearch(Search):
    scheme: ThresholdScheme
    scanner: Scanner
    y: Signs
    model_types: Sequence[str]
    penalties: Sequence[float]
    max_rules: int
    prune: bool

    def members(self, counts: Floats) -> list[Member]:
        return [{self._choose(bag, self._tail_bounds): 1.0} for bag in counts]

    def weak_voter(self, weights: Floats) -> Voter:
        return self._choose(weights, lambda voters, errors: errors)

    def _choose(self, weights: Floats, score: Callable[[list[Voter], Floats], Floats]) -> Voter:
        """The prefix of lowest score; on a tie the shortest, then the first."""
        found: list[tuple[Voter, float]] = []
        for model_type in self.model_types:
            for penalty in self.penalties:
                prefixes = list(self._run(model_type, penalty, weights))
                found += prefixes if self.prune else prefixes[-1:]
        found.sort(key=lambda prefix: len(prefix[0].message[1]))
        voters = [voter for voter, _ in found]
        return voters[int(score(voters, np.array([errors for _, errors in found])).argmin())]

    def _run(
        self, model_type: str, penalty: float, weights: Floats
    ) -> Iterator[tuple[Voter, float]]:
        """Each prefix of one greedy run, with the weight of its errors."""
        keep, steps = self.y == TYPES[model_type], list[Step]()
        wanted, unwanted, lost = weights * ~keep, weights * keep, 0.0
        gains, before = np.full(self.scanner.X.shape[1], np.inf), wanted
        while True:
            yield _voter(model_type, steps), wanted.sum() + lost
            if len(steps) == self.max_rules or not wanted.any():
                return
            # One error then outweighs all that a rule could cover, as under an infinite penalty.
            cost = min(penalty, wanted.sum() + 1)
            # Since the last step, no rule's gain has risen by more than those of all rows have.
            now = wanted - cost * unwanted
            rise, before = np.maximum(now - before, 0).sum(), now
            gains, step = self.scanner.scan(wanted, unwanted, cost, gains + rise)
            if gains[step[0]] <= 0 or step in steps:
                return
            steps.append(step)
            fires = self._fires(step)
            lost += unwanted[fires].sum()
            wanted, unwanted = wanted * ~fires, unwanted * ~fires

    def _fires(self, step: Step) -> Flags:
        voter, X = _voter("disjunction", [step]), self.scanner.X
        rows = np.array(voter.rows, np.int64)
        return self.scheme.reconstruct(X[rows], self.y[rows], voter.message).rules[0].fires(X)

    def _tail_bounds(self, voters: list[Voter], errors: Floats) -> Floats:
        """As if the bag were the sample."""
        m = len(self.y)
        priors = [self.scheme.log_prior(m, self.y[list(i)], message) for i, message in voters]
        sizes = np.array([len(voter.rows) for voter in voters])
        return tail_scores(m - sizes, errors.astype(np.int64), np.array(priors))


def _voter(model_type: str, steps: list[Step]) -> Voter:
    indices = sorted({row for *_, row in steps} - {-1})
    rules = ((*step, indices.index(row) if row >= 0 else -1) for *step, row in steps)
    return Voter(tuple(indices), (model_type, tuple(sorted(rules))))
