"""The start set of Pick-to-Learn, and the learner that it takes by default."""

from dataclasses import dataclass

from scbounds.learners.menu.scheme import Menu
from scbounds.learners.menu.svm import GaussianSVM
from scbounds.plugin import (
    Estimators,
    Job,
    Subset,
    TrainingSet,
    UnsuitableSampleError,
    check_estimator,
)

# An SVM's time grows with the square of its rows, so its shares are of at most this many.
SVM_ROWS = 10_000


@dataclass(frozen=True)
class OneSVM(Menu):
    """An SVM that scales and encodes the columns by its own rows."""

    edition = 1
    start: float

    def subsets(self, m: int) -> list[Subset]:
        return _start_set(rows_of(self.start, min(m, SVM_ROWS)), m)

    def fit_encoded(self, job: Job, own: TrainingSet) -> GaussianSVM:
        return GaussianSVM.fit(own.X, own.y)


@dataclass(frozen=True, eq=False)
class OneEstimator(Estimators):
    """A user's estimator. Its one size is that of the start set."""

    def subsets(self, m: int) -> list[Subset]:
        start = _start_set(rows_of(self.sizes[0], m), m)
        check_estimator(self.estimators[0])
        return start


def rows_of(size: float, whole: int) -> int:
    """A float is a share of the whole, and an integer a number of rows."""
    return max(1, int(size * whole)) if isinstance(size, float) else size


def _start_set(size: int, m: int) -> list[Subset]:
    if size >= m:
        raise UnsuitableSampleError(f"A start of {size} rows leaves none of the {m} to pick.")
    return [Subset(0, size, 0.0)]
