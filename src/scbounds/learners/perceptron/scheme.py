"""Section 5: a kernel perceptron, rebuilt by training again on the rows that caused an update.

A compression set has no order, so the message is the number of a permutation of all the
rows. The seed fixes these permutations before the data.
"""

import math
from dataclasses import dataclass

import numpy as np

from scbounds.bounds.combinatorics import log_subset_prior
from scbounds.learners.svc.kernel_machine import KernelMachine
from scbounds.plugin import (
    Floats,
    Indices,
    Kernel,
    Message,
    Scheme,
    Signs,
    Voter,
    compiled,
    gram,
    signs_of,
    stream,
)


@dataclass(frozen=True)
class PerceptronScheme(Scheme):
    name = "perceptron"
    stored_as = KernelMachine
    kernel: Kernel
    gamma: float
    diagonal: float
    max_epochs: int
    permutations: int
    seed: int

    def reconstruct(self, X: Floats, y: Indices, message: Message) -> KernelMachine:
        return self.reconstruct_at(X, y, Voter(range(len(y)), message))

    def reconstruct_at(self, X: Floats, y: Indices, voter: Voter) -> KernelMachine:
        (number,) = voter.message
        table = gram(X, X, self.kernel, self.gamma)
        updates = self.train(table, signs_of(y), voter.rows, number)
        return KernelMachine(X, updates, float(updates.sum()), self.kernel, self.gamma)

    def messages(self, y: Indices) -> list[Message]:
        return [(number,) for number in range(self.permutations)]

    def log_prior(self, m: int, y: Indices, message: Message) -> float:
        if len(message) != 1 or message[0] not in range(self.permutations):
            raise ValueError(f"{message!r} does not name one of the permutations.")
        return log_subset_prior(m, len(y)) - math.log(self.permutations)

    def train(self, table: Floats, y: Signs, indices: tuple[int, ...], number: int) -> Floats:
        """Each row's label times its number of updates."""
        # A random key per position gives any subset of the rows the order it has in the whole.
        keys = stream(self.seed, f"permutation {number}").random(max(indices, default=0) + 1)
        order = np.argsort(keys[list(indices)], kind="stable")
        return _updates(table, y, order, self.diagonal, self.max_epochs)


@compiled
def _updates(table: Floats, y: Signs, order: Indices, diagonal: float, max_epochs: int) -> Floats:
    updates, scores = np.zeros(len(y)), np.zeros(len(y))
    for _ in range(max_epochs):
        clean = True
        for t in order:
            # Footnote 3: the diagonal term makes any sample separable.
            if y[t] * (scores[t] + diagonal * updates[t]) <= 0:
                clean = False
                updates[t] += y[t]
                for other in range(len(y)):
                    scores[other] += y[t] * (table[t, other] + 1)  # The 1 is the bias.
        if clean:
            break
    return updates
