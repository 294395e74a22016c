"""Extension: the miss rate and the false-alarm rate of one voter."""

from dataclasses import dataclass, field

import numpy as np

from scbounds.bounds.single import binomial_tail
from scbounds.core.counts import Counts
from scbounds.guarantees.delta import level_of_each_rate
from scbounds.guarantees.guarantee import Guarantee, Label
from scbounds.guarantees.result import Result
from scbounds.tables.hazards.statements import Statements


@dataclass(frozen=True, kw_only=True)
class RateCertificate(Result):
    """With probability at least 1 − delta, both rates are within their bounds. An extension.

    Attributes
    ----------
    miss_rate : float
        Bounds the share of new rows of the positive class that `predict` gets wrong.
    false_alarm_rate : float
        Bounds the same for the other class.
    delta : float
        Each rate takes half of it.
    misses, positives, false_alarms, negatives : int
        Counts on the rows outside the compression set. On the class of a threshold's target, the
        errors are those that its rank allows, of which ties may have spared some.
    positive, negative : labels
        The two classes.
    per_subject : bool
        Whether the rates are those on one random row of a new subject.
    stated : Statements
        What was stated with `independent`, `keep` and `fresh`.
    """

    miss_rate: float
    false_alarm_rate: float
    delta: float
    misses: int
    positives: int
    false_alarms: int
    negatives: int
    positive: Label = None
    negative: Label = None
    per_subject: bool = False
    stated: Statements = field(default=Statements(), compare=False, repr=False)

    def guarantees(self) -> list[Guarantee]:
        return [
            Guarantee(
                measure=measure,
                bound=bound,
                statement="rates",
                delta=self.delta,
                field=f"rates.{measure}",
                label=label,
            )
            for measure, bound, label in (
                ("miss_rate", self.miss_rate, self.positive),
                ("false_alarm_rate", self.false_alarm_rate, self.negative),
            )
        ]

    def _details(self) -> str:
        return (
            f"Outside the compression set it missed {self.misses} of {self.positives}, and raised "
            f"{self.false_alarms} false alarms in {self.negatives}."
        )


def class_rates(positive: Counts, negative: Counts, delta: float) -> RateCertificate:
    """Bound the error on each class by its own tail. Given the labels, each count is binomial."""
    one, level = np.ones(1), level_of_each_rate(delta)
    return RateCertificate(
        miss_rate=binomial_tail(positive.evidence(one), level).upper,
        false_alarm_rate=binomial_tail(negative.evidence(one), level).upper,
        delta=float(delta),
        misses=int(positive.errors[0]),
        positives=int(positive.m - positive.sizes[0]),
        false_alarms=int(negative.errors[0]),
        negatives=int(negative.m - negative.sizes[0]),
    )
