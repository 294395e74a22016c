"""Extension: the miss rate and the false-alarm rate of one voter."""

from dataclasses import dataclass
from decimal import ROUND_CEILING
from typing import Any

import numpy as np

from scbounds.bounds.single import binomial_tail
from scbounds.certificate.certificate import ASSUMPTIONS, confidence_level, percent
from scbounds.compression.mistakes import Mistakes


@dataclass(frozen=True, kw_only=True)
class RateCertificate:
    """With probability at least 1 − delta, both rates are within their bounds. An extension.

    Attributes
    ----------
    miss_rate : float
        Bounds the share of new rows of ``classes_[1]`` that `predict` gets wrong.
    false_alarm_rate : float
        Bounds the same for ``classes_[0]``.
    delta : float
        Each rate takes half of it.
    misses, positives, false_alarms, negatives : int
        Counts on the rows outside the compression set.
    """

    miss_rate: float
    false_alarm_rate: float
    delta: float
    misses: int
    positives: int
    false_alarms: int
    negatives: int

    def __str__(self) -> str:
        return (
            f"With probability at least {confidence_level(self.delta)} over the training sample, "
            f"predict misses at most {percent(self.miss_rate, ROUND_CEILING)} of the positives, "
            f"and raises a false alarm on at most {percent(self.false_alarm_rate, ROUND_CEILING)} "
            f"of the negatives (an extension of the paper). Outside the compression set it missed "
            f"{self.misses} of {self.positives}, and raised {self.false_alarms} false alarms in "
            f"{self.negatives}.\n\n{ASSUMPTIONS}"
        )


def class_rates(mistakes: Mistakes, y: Any, delta: float) -> RateCertificate:
    """Given the labels, the errors on each class are binomial, so each gets its own tail bound."""
    positive, negative = (mistakes.counts(among) for among in (y > 0, y <= 0))
    one = np.ones(1)
    return RateCertificate(
        miss_rate=binomial_tail(positive.evidence(one), delta / 2).upper,
        false_alarm_rate=binomial_tail(negative.evidence(one), delta / 2).upper,
        delta=float(delta),
        misses=int(positive.errors[0]),
        positives=int(positive.m - positive.sizes[0]),
        false_alarms=int(negative.errors[0]),
        negatives=int(negative.m - negative.sizes[0]),
    )
