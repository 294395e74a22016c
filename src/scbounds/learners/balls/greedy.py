"""Greedy runs of balls and holes, and the choice among their prefixes."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from scbounds.learners.balls.greedy_loops import add_rules
from scbounds.learners.balls.greedy_prefixes import Prefixes, list_prefixes
from scbounds.learners.balls.greedy_screen import Screen, integer_width
from scbounds.learners.balls.space import SearchSpace
from scbounds.plugin import (
    Flags,
    Floats,
    Indices,
    Member,
    Search,
    Share,
    Signs,
    Voter,
    least_tail_scores,
    sharing,
)

# Runs grown together: enough to keep the vector lanes full as some of them end.
BATCH = 128
AUTO_PENALTIES = (0.5, 1.0, 2.0, 4.0, np.inf)


class Step(NamedTuple):
    centre: int
    border: int
    output: int


class Setting(NamedTuple):
    member: int
    # The output with no rule. After a rule, it is the opposite of that rule's.
    default: int
    # The penalty for each wrong output −1 and +1; an output without one is never used.
    penalties: dict[int, float]


@dataclass
class Run:
    """One greedy construction. Each of its prefixes is a candidate voter."""

    member: int
    default: int
    penalties: dict[int, float]
    metric: str
    steps: list[Step]
    # For each search row, the number of the first rule that fires on it, from 1; 0 if none does.
    fired_at: NDArray[np.int32]

    def indices(self, rules: int) -> tuple[int, ...]:
        return tuple(sorted({row for step in self.steps[:rules] for row in step[:2]}))


class Batch(NamedTuple):
    """Runs as arrays over the search rows. `steps[run, rule]` has output 0 after a run's end."""

    settings: list[Setting]
    metric: str
    weights: Floats
    steps: Indices
    fired_at: NDArray[np.int32]


@dataclass
class GreedySearch(Search):
    """The greedy search that the set covering machine and the decision list share."""

    y: Signs
    space: SearchSpace
    # Each setting is a default output and its penalties. A list has one default and set of outputs.
    settings: Sequence[Sequence[tuple[int, dict[int, float]]]]
    max_rules: int
    prune: bool

    @abstractmethod
    def voter(self, run: Run, rules: int) -> Voter:
        """The voter that the first rules of a run make."""

    @abstractmethod
    def _log_prior(self, rules: int, size: int, holes: int) -> float:
        """ln P of a prefix. `holes` counts the rules that output the label of their centre."""

    @abstractmethod
    def _eligible(self, right: Flags, in_bag: Flags, remaining: Flags) -> Flags:
        """The rows that may be the centre of a rule whose output is right on `right`."""

    def _default(self, listed: int, bag: Floats) -> int:
        return listed

    def members(self, counts: Floats) -> list[Member]:
        """For each bag, the prefix of least tail bound."""
        return [{voter: 1.0} for voter in self._choose(counts, self._tail_bounds)]

    def weak_voter(self, weights: Floats) -> Voter:
        """The prefix of least weighted error."""
        return self._choose(weights[None], lambda prefixes, _: prefixes.errors)[0]

    def runs(self, weights: Floats) -> Iterator[Run]:
        """One greedy run for each line of weights, metric and setting."""
        for batch in self._batches(weights):
            for setting, steps, fired_at in zip(
                batch.settings, batch.steps, batch.fired_at, strict=True
            ):
                yield self._run(setting, batch.metric, steps, fired_at)

    def _run(
        self, setting: Setting, metric: str, steps: Indices, fired_at: NDArray[np.int32]
    ) -> Run:
        rows = self.space.rows
        listed = [Step(rows.item(c), rows.item(b), out) for c, b, out in steps.tolist() if out]
        return Run(*setting, metric, listed, fired_at)

    def _batches(self, weights: Floats) -> Iterator[Batch]:
        searched = self.space.weights(weights)
        with sharing(self.space.threads) as share:
            for metric in self.space.tables:
                for settings in self.settings:
                    grid = []
                    for member, bag in enumerate(weights):
                        default = self._default(settings[0][0], bag)
                        grid += [Setting(member, default, penalties) for _, penalties in settings]
                    for first in range(0, len(grid), BATCH):
                        part = grid[first : first + BATCH]
                        own = searched[[setting.member for setting in part]]
                        yield self._grow(part, metric, own, share)

    def _grow(self, settings: list[Setting], metric: str, weights: Floats, share: Share) -> Batch:
        """Add each run's most useful rule, until none is useful or there are enough."""
        table, rows, centres = self.space.tables[metric], self.space.rows, self.space.centres
        outputs = np.array(list(settings[0].penalties))
        wrong = self.y.take(rows) != outputs[:, None]
        penalties = np.array(
            [[s.penalties[output] for s in settings] for output in outputs.tolist()]
        )
        in_bag = weights > 0
        gains = np.where(in_bag, np.where(wrong[:, None], -penalties[:, :, None], 1.0), 0.0)
        gains *= weights
        in_bag, right = in_bag[:, :centres], ~wrong[:, :centres]
        screen = Screen(table, integer_width(weights), share)
        fired_at = np.zeros(weights.shape, np.int32)
        ceilings = np.empty((len(outputs), len(settings), centres))
        runs, steps = np.arange(len(settings)), []
        for rule in range(1, self.max_rules + 1):
            remaining = in_bag & (fired_at[:, :centres] == 0)
            for side in range(len(outputs)):
                eligible = self._eligible(right[side], in_bag, remaining)
                screen.fill(ceilings[side], wrong[side], gains[side], eligible, runs)
            found = np.zeros((len(settings), 3), np.int64)
            add_rules(*table, outputs, wrong, gains, ceilings, runs, rule, fired_at, found)
            steps.append(found)
            (runs,) = found[:, 2].nonzero()
            if not len(runs):
                break
        by_run = np.array(steps, np.int64).reshape(-1, len(settings), 3).swapaxes(0, 1).copy()
        return Batch(settings, metric, weights, by_run, fired_at)

    def _choose(
        self, weights: Floats, score: Callable[[Prefixes, Indices], NDArray[Any]]
    ) -> list[Voter]:
        """Each member's prefix of lowest score; on a tie the shortest, then the first."""
        runs: list[tuple[Setting, str, Indices]] = []
        y, parts = self.y.take(self.space.rows), []
        for settings, metric, own, steps, fired_at in self._batches(weights):
            defaults = np.array([setting.default for setting in settings])
            parts.append(list_prefixes(y, steps, defaults, fired_at, own, len(runs)))
            runs += zip(settings, repeat(metric), steps)
        table = np.concatenate(parts, axis=1)
        if not self.prune:
            table = table[:, np.append(table[0, 1:] != table[0, :-1], True)]
        prefixes = Prefixes(*table)
        members = np.array([run[0].member for run in runs])[prefixes.run]
        ranked = np.lexsort((prefixes.rules, score(prefixes, members), members))
        best = ranked[members[ranked].searchsorted(np.arange(len(weights)))]
        voters = []
        for j in best:
            setting, metric, steps = runs[prefixes.run[j]]
            # A voter needs its steps only, and the rows of all runs together would be large.
            run = self._run(setting, metric, steps, fired_at=np.empty(0, np.int32))
            voters.append(self.voter(run, int(prefixes.rules[j])))
        return voters

    def errors(self, run: Run, weights: Floats) -> Indices:
        """The weight of the search rows that each prefix of one run gets wrong."""
        # Errors follow from the outputs alone, so any rows will do for centres and borders.
        steps = np.array([(0, 0, step.output) for step in run.steps], np.int64).reshape(1, -1, 3)
        y, searched = self.y.take(self.space.rows), self.space.weights(weights)
        table = list_prefixes(y, steps, np.array([run.default]), run.fired_at[None], searched[None])
        return Prefixes(*table).errors

    def _tail_bounds(self, prefixes: Prefixes, members: Indices) -> Floats:
        """Each prefix's tail bound, as if the bag were the sample and like its search rows."""
        m, counts = len(self.y), (prefixes.rules, prefixes.size, prefixes.holes)
        shape = [int(count.max()) + 1 for count in counts]
        codes, kinds = np.unique(np.ravel_multi_index(counts, shape), return_inverse=True)
        distinct = np.transpose(np.unravel_index(codes, shape)).tolist()
        log_priors = np.array([self._log_prior(*each) for each in distinct])[kinds]
        errors = (prefixes.errors * (m / self.space.scales.sum())).astype(np.int64)
        return least_tail_scores(members, m - prefixes.size, errors, log_priors)
