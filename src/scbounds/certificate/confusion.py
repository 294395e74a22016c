"""Confusion counts on training rows, each judged only by voters that were not built from it."""

from typing import Any, NamedTuple

import numpy as np

from scbounds.certificate.certify import counted
from scbounds.compression.posterior import ListedPosterior
from scbounds.compression.subsets import SubsetPosterior
from scbounds.compression.vote import TIE, Tally
from scbounds.support.arrays import Indices


class Confusion(NamedTuple):
    true_negatives: int
    false_positives: int
    false_negatives: int
    true_positives: int


def confusion(model: Any, X: Any, y: Any) -> Confusion:
    """Pilot rows are left out. A posterior in closed form has no one set of rows to leave out."""
    learner, rows, signs = counted(model, X, y)
    if isinstance(learner._posterior, SubsetPosterior):
        return _on_subsets(learner._posterior, rows, signs)
    posterior, vote = learner._posterior, learner._vote
    left_out: list[tuple[int, ...]] = [()] * len(vote.classifiers)
    if isinstance(posterior, ListedPosterior):
        rows, signs = posterior._without_pilot(rows, signs)
        left_out = [voter.indices for voter in posterior.voters]
    plus, minus, judges = np.zeros((3, len(signs)))
    for classifier, weight, own in zip(vote.classifiers, vote.weights, left_out, strict=True):
        outputs, weights = classifier.outputs(rows), np.full(len(signs), weight)
        weights[list(own)] = 0
        speaks = np.abs(outputs) if vote.abstains else 1.0
        plus += weights * (speaks + outputs) / 2
        minus += weights * (speaks - outputs) / 2
        judges += weights
    cells = 2 * (signs > 0) + (vote.decide(Tally(plus, minus)) > 0)
    return Confusion(*np.bincount(cells[judges > TIE], minlength=4).tolist())


def _on_subsets(posterior: SubsetPosterior, table: Any, y: Indices) -> Confusion:
    mistakes = posterior.mistakes(table, y)
    judges = posterior.weights @ mistakes.outside
    plus = posterior.weights @ (mistakes.outside & (mistakes.wrong != y))
    cells = 2 * y + (plus > judges - plus + TIE)
    return Confusion(*np.bincount(cells[judges > TIE], minlength=4).tolist())
