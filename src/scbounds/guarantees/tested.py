"""The rows that test a model, and which of them each metric counts."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from scbounds.compression.choice import Choice
from scbounds.utils.arrays import Flags, Floats, Indices

BINARY = ("error", "sensitivity", "specificity", "ppv", "npv", "auc")
PER_CLASS = ("recall", "precision", "answered")
# The metrics of two classes that are a recall or a precision, and whether of the positive class.
_OF_ONE_CLASS = {
    "sensitivity": ("recall", True),
    "specificity": ("recall", False),
    "ppv": ("precision", True),
    "npv": ("precision", False),
}


class Metric(NamedTuple):
    name: str
    # "error", "auc", or one of PER_CLASS.
    kind: str
    # The position of the class that it is about, if any.
    label: int | None = None


@dataclass(frozen=True, eq=False)
class Tested:
    """Independent rows that the model did not read. Labels are positions among the `classes`."""

    y: Indices
    predicted: Indices
    classes: list[Any]
    # None unless there are two classes.
    positive: int | None
    # Larger where the positive class is likelier.
    scores: Floats | None = None
    # The rows that got no answer, if the model may abstain. No rate or AUC counts them.
    abstains: Flags | None = None
    choice: Choice = field(default_factory=Choice)

    @property
    def answered(self) -> Flags:
        return np.ones(len(self.y), bool) if self.abstains is None else ~self.abstains

    def take(self, rows: Indices) -> "Tested":
        return replace(
            self,
            y=self.y[rows],
            predicted=self.predicted[rows],
            scores=None if self.scores is None else self.scores[rows],
            abstains=None if self.abstains is None else self.abstains[rows],
        )

    def trials(self, metric: Metric) -> tuple[Flags, Flags]:
        """The rows that a rate is among, and the rows that count against it."""
        side = self.predicted if metric.kind == "precision" else self.y
        among = np.ones(len(self.y), bool) if metric.label is None else side == metric.label
        if metric.kind == "answered":
            return among, ~self.answered
        return among & self.answered, self.y != self.predicted

    def sides(self) -> tuple[Flags, Flags]:
        """The positives and the negatives that an AUC compares."""
        return self.answered & (self.y == self.positive), self.answered & (self.y != self.positive)

    def confusion(self) -> Indices:
        """Rows by true and predicted class. A last column has those without an answer, if any."""
        count = len(self.classes)
        table = np.zeros((count, count + (self.abstains is not None)), np.int64)
        np.add.at(table, (self.y, np.where(self.answered, self.predicted, count)), 1)
        return table


def chosen_metrics(
    metrics: str | Sequence[str] | None, classes: int, scored: bool, abstains: bool
) -> list[str]:
    needs = dict.fromkeys(BINARY[1:], "is for two classes") if classes != 2 else {}
    if not scored:
        needs.setdefault("auc", "needs scores")
    if not abstains:
        needs["answered"] = "is for a model that abstains"
    allowed = [name for name in (*BINARY, *PER_CLASS) if name not in needs]
    if metrics is None:
        return [name for name in allowed if classes != 2 or name not in ("recall", "precision")]
    names = list(dict.fromkeys([metrics] if isinstance(metrics, str) else metrics))
    if not names:
        raise ValueError(f"metrics is empty. Choose from: {', '.join(allowed)}.")
    for name in names:
        if name not in allowed:
            problem = needs.get(name, "is not a known metric")
            raise ValueError(f"{name!r} {problem}. Choose from: {', '.join(allowed)}.")
    return names


def each_metric(names: Sequence[str], classes: list[Any], positive: int | None) -> list[Metric]:
    """A name such as "recall" stands for one metric of each class."""
    found = []
    for name in names:
        if name in PER_CLASS:
            found += [Metric(f"{name} of {label}", name, c) for c, label in enumerate(classes)]
        elif name not in _OF_ONE_CLASS:
            found.append(Metric(name, name))
        elif positive is not None:
            kind, of_positive = _OF_ONE_CLASS[name]
            found.append(Metric(name, kind, positive if of_positive else 1 - positive))
    return found
