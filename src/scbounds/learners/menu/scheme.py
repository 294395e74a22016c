"""The menu's models, subset sizes and prior, in its second edition. They read m alone."""

import math
from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple

from scbounds.learners.menu.blend import KERNEL_ROWS, fit_blend, kernel_part
from scbounds.learners.menu.voter import MenuModel, MenuVoter
from scbounds.plugin import (
    MOST_CATEGORIES,
    Job,
    Record,
    Subset,
    SubsetScheme,
    TrainingSet,
)

KERNELS, BLEND = range(2)
MOST_ROWS = 100_000


class Share(NamedTuple):
    """A model, the prior of all its voters together, and each voter's share of the subjects."""

    model: int
    prior: float
    fractions: tuple[float, ...]
    most_rows: int = MOST_ROWS


@dataclass(frozen=True)
class Menu(SubsetScheme):
    """The models of `CertifiedClassifier`, with their subsets and priors.

    `verify` holds model files to it, so each change needs a new number in `edition`.
    """

    name = "menu"
    stored_as = MenuVoter
    edition: ClassVar[int] = 2

    def subsets(self, m: int) -> list[Subset]:
        """With few rows, luck in the subset is worth paying for. With many, a better model is."""
        if m < 1000:
            kernels = Share(KERNELS, 0.2, (0.15, 0.25, 0.37) * 4)
            return spread(m, kernels, Share(BLEND, 0.8, (0.25, 0.37, 0.5) * 2))
        if m < 10_000:
            priors = {0.25: 0.2, 0.37: 0.3, 0.5: 0.3, 0.62: 0.1}
        else:
            priors = {0.25: 0.2, 0.5: 0.35, 0.7: 0.35}
        blends_by_size = (Share(BLEND, prior, (fraction,)) for fraction, prior in priors.items())
        return spread(m, Share(KERNELS, 0.1, (0.15,), KERNEL_ROWS), *blends_by_size)

    def fit(self, job: Job, own: TrainingSet) -> MenuVoter:
        columns = own.X.constants(MOST_CATEGORIES)
        model = self.fit_encoded(job, replace(own, X=own.X.encode(columns)))
        return MenuVoter(columns, model, job.costs)

    def fit_encoded(self, job: Job, own: TrainingSet) -> MenuModel:
        """Fit a model on rows that are scaled and encoded already."""
        if job.model == BLEND:
            return fit_blend(own, job.key)
        return kernel_part(own, job.key)[0]

    def constants(self) -> Record:
        return {"edition": self.edition}

    def model_name(self, model: int) -> str:
        return ("kernel machines", "a blend of kernel machines and trees")[model]


@dataclass(frozen=True)
class OneBlend(Menu):
    """One scorer that tunes itself, so that a bound has no choice to pay for."""

    fraction: float

    def subsets(self, m: int) -> list[Subset]:
        return spread(m, Share(BLEND, 1.0, (self.fraction,)))

    def constants(self) -> Record:
        return super().constants() | {"size": self.fraction}

    def fit_encoded(self, job: Job, own: TrainingSet) -> MenuModel:
        # A target depends on the order of the least typical rows, which a broad mixture gets best.
        return fit_blend(own, job.key, evenness=0.5)


def spread(m: int, *shares: Share) -> list[Subset]:
    """Give each model's voters equal parts of its prior."""
    return [
        Subset(model, max(1, min(int(fraction * m), most)), math.log(prior / len(fractions)))
        for model, prior, fractions, most in shares
        for fraction in fractions
    ]
