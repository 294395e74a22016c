"""Training and rebuilding the learners on seeded subsets. Those on one family share its voters."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from scbounds.compression.mistakes import Mistakes
from scbounds.compression.subsets import Family, SubsetPosterior, SubsetVoter
from scbounds.compression.vote import Tally
from scbounds.learners.subset_base import rebuild_all
from scbounds.support.arrays import Floats, Indices, Signs

Record = dict[str, Any]


@dataclass
class Pool:
    """The voters of one family that have been fitted so far, with their training outputs."""

    family: Family
    table: Any
    y: Indices
    fitted: dict[int, tuple[SubsetVoter, Indices]] = field(default_factory=dict)
    tested: dict[int, Indices] = field(default_factory=dict)

    def get(self, numbers: list[int]) -> tuple[tuple[SubsetVoter, ...], Mistakes]:
        if missing := [number for number in numbers if number not in self.fitted]:
            rebuilt = rebuild_all(self.family, np.array(missing), self.table, self.y)
            self.fitted.update(zip(missing, zip(*rebuilt, strict=True), strict=True))
        voters, outputs = zip(*(self.fitted[number] for number in numbers), strict=True)
        return voters, self.family.mistakes(np.array(numbers), voters, np.array(outputs), self.y)


def train(model: Any, X: Floats, y: Signs, pools: dict[str, Any]) -> Record:
    """The voters' numbers and weights. The seed and a number give the index set."""
    pool = _pool(model, X, y, pools)
    numbers = list(range(len(pool.family.draws)))
    # A hold-out has nothing to choose, and so nothing to fit before it is evaluated.
    weights = model._weigh(pool.get(numbers)[1], pool.y) if len(numbers) > 1 else np.ones(1)
    kept = np.flatnonzero(weights)
    return {"scheme": "subsets", "numbers": kept.tolist(), "weights": weights[kept].tolist()}


def rebuild(
    model: Any, record: Record, X: Floats, y: Signs, X_test: Floats, pools: dict[str, Any]
) -> tuple[SubsetPosterior, Mistakes, Tally]:
    """The posterior, its mistakes on the training rows, and its tally on the test rows."""
    pool, numbers, weights = _pool(model, X, y, pools), record["numbers"], record["weights"]
    voters, mistakes = pool.get(numbers)
    table, plus, minus = model._parsed(X_test), *np.zeros((2, len(X_test)))
    for number, voter, weight in zip(numbers, voters, weights, strict=True):
        if number not in pool.tested:
            pool.tested[number] = voter.outputs(table)
        plus += weight * pool.tested[number]
        minus += weight * (1 - pool.tested[number])
    posterior = SubsetPosterior(pool.family, np.array(numbers), np.array(weights), voters, 2)
    return posterior, mistakes, Tally(plus, minus)


def _pool(model: Any, X: Floats, y: Signs, pools: dict[str, Any]) -> Pool:
    """`pools` belongs to one sample."""
    family, table, codes = model._start(X, y)
    return pools.setdefault(repr(family), Pool(family, table, codes))
