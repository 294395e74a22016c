"""A model's predictions on rows that it did not read, and which of them a metric counts."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from scbounds.core.counter import Choice
from scbounds.guarantees.metrics import Metric
from scbounds.utils.arrays import Flags, Floats, Indices


@dataclass(frozen=True, eq=False)
class Predictions:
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

    @property
    def positive_class(self) -> Any:
        return None if self.positive is None else self.classes[self.positive]

    def take(self, rows: Indices) -> "Predictions":
        return replace(
            self,
            y=self.y[rows],
            predicted=self.predicted[rows],
            scores=None if self.scores is None else self.scores[rows],
            abstains=None if self.abstains is None else self.abstains[rows],
        )

    def trials(self, metric: Metric) -> tuple[Flags, Flags]:
        """Find the rows that a rate is among, and those of them that are bad."""
        among = metric.among(self.y, self.predicted, metric.label)
        if metric.kind == "answered":
            return among, among & ~self.answered
        among = among & self.answered
        return among, among & metric.bad(self.y, self.predicted, metric.label)

    def sides(self) -> tuple[Flags, Flags]:
        """The positives and the negatives that an AUC compares."""
        return self.answered & (self.y == self.positive), self.answered & (self.y != self.positive)

    def confusion(self) -> Indices:
        """Rows by true and predicted class. A last column has those without an answer, if any."""
        count = len(self.classes)
        table = np.zeros((count, count + (self.abstains is not None)), np.int64)
        np.add.at(table, (self.y, np.where(self.answered, self.predicted, count)), 1)
        return table
