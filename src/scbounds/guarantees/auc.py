"""The area under the ROC curve: its bounds, and DeLong's approximate interval."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import ndtri

from scbounds.bounds.kl import kl_lower, kl_upper
from scbounds.guarantees.delta import level_of_each_end
from scbounds.guarantees.predictions import Predictions
from scbounds.utils.arrays import Floats, Indices


@dataclass(frozen=True, eq=False)
class Auc:
    """For each row of either class, the share of its pairs that are in order. Ties count a half."""

    positives: Floats
    negatives: Floats
    # NaN without a row of each class.
    estimate: float

    @classmethod
    def of(cls, predictions: Predictions) -> Self:
        assert predictions.scores is not None
        positives, negatives = (np.sort(predictions.scores[side]) for side in predictions.sides())
        if not (len(positives) and len(negatives)):
            return cls(np.empty(0), np.empty(0), math.nan)
        below, above = _twice_below(negatives, positives), _twice_below(positives, negatives)
        estimate = int(below.sum()) / (2 * len(positives) * len(negatives))
        return cls(below / (2 * len(negatives)), 1 - above / (2 * len(positives)), estimate)

    @property
    def fewer(self) -> int:
        """The estimate is as concentrated as a mean of this many independent terms."""
        return min(len(self.positives), len(self.negatives))

    def least(self, log_level: float) -> float:
        return kl_lower(self.estimate, -log_level / self.fewer) if self.fewer else 0.0

    def most(self, log_level: float) -> float:
        return kl_upper(self.estimate, -log_level / self.fewer) if self.fewer else 1.0

    def delong(self, delta: float) -> tuple[float, float]:
        """The approximate interval of DeLong, DeLong and Clarke-Pearson (1988): no guarantee."""
        if self.fewer < 2:
            return 0.0, 1.0
        variance = sum(side.var(ddof=1) / len(side) for side in (self.positives, self.negatives))
        reach = -float(ndtri(level_of_each_end(delta))) * math.sqrt(variance)
        return max(0.0, self.estimate - reach), min(1.0, self.estimate + reach)


def _twice_below(ranked: Floats, scores: Floats) -> Indices:
    """Count the ranked values below each score twice, and those tied with it once."""
    return ranked.searchsorted(scores, "left") + ranked.searchsorted(scores, "right")


def reversed_scores(predictions: Predictions) -> list[str]:
    """A warning if the scores rank the classes the wrong way round."""
    if (
        predictions.scores is None
        or predictions.positive is None
        or not Auc.of(predictions).estimate < 0.5
    ):
        return []
    positive, other = (
        predictions.classes[at] for at in (predictions.positive, 1 - predictions.positive)
    )
    return [
        f"The AUC is below 50%, so the scores seem to be those of {other!r}. They must be larger "
        f"where the positive class, {positive!r}, is likelier."
    ]
