"""The posterior Q: which voters a model has, and their weights."""

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

from scbounds.core.scheme import Voter

# All that a search may return: voters, each with a weight. A voter on a subset is its number.
Proposal = Iterable[tuple[Any, float]]


@dataclass(frozen=True, eq=False)
class Posterior:
    """Distinct voters with positive weights that sum to 1.

    Their rows, and the `pilot` rows that are left out of m, are positions in the training set.
    """

    # The name of the scheme, and the values that it was given before it saw a counted row.
    scheme: str
    constants: dict[str, Any]
    pilot: tuple[int, ...]
    voters: tuple[Voter, ...]
    weights: tuple[float, ...]


def merged_weights(proposal: Proposal) -> dict[Any, float]:
    """Add up the weights of equal voters. Listed apart, they would understate the KL term."""
    merged: dict[Any, float] = {}
    for voter, weight in proposal:
        if not 0 <= (weight := float(weight)) < math.inf:
            raise ValueError(f"Weights must be finite and non-negative, got {weight}.")
        merged[voter] = merged.get(voter, 0.0) + weight
    if not any(merged.values()):
        raise ValueError("A posterior needs a voter with positive weight.")
    return {voter: weight for voter, weight in merged.items() if weight > 0}


def normalised(weights: Collection[float]) -> tuple[float, ...]:
    total = math.fsum(weights)
    return tuple(weight / total for weight in weights)


def summing_to_one(weights: Collection[float]) -> tuple[float, ...]:
    """Normalise weights, unless they sum to 1 already. A model file records their last bits."""
    return tuple(weights) if abs(math.fsum(weights) - 1) <= 1e-12 else normalised(weights)
