"""What `Subsampling` and `CertifiedClassifier` share: any table, many classes, seeded subsets."""

import hashlib
from abc import ABC, abstractmethod
from functools import cache
from typing import Any, Self

import numpy as np
import pandas as pd
from joblib import effective_n_jobs
from numpy.typing import ArrayLike, NDArray
from sklearn import config_context
from sklearn.utils import Tags, check_array
from sklearn.utils.parallel import Parallel, delayed
from sklearn.utils.validation import check_consistent_length, check_is_fitted, validate_data
from threadpoolctl import ThreadpoolController

from scbounds.compression.menu.family import MenuFamily
from scbounds.compression.mistakes import Mistakes
from scbounds.compression.subsets import Family, SubsetPosterior, SubsetVoter
from scbounds.learners import options
from scbounds.learners.base import Classifier
from scbounds.learners.errors import UnsuitableSampleError
from scbounds.learners.validation import OTHER_ROWS, as_labels, check_scale, several_classes
from scbounds.search.selection import tail_scores
from scbounds.support.arrays import Floats, Indices
from scbounds.support.randomness import resolve_seed
from scbounds.tables.columns import NUMERIC
from scbounds.tables.encoding import Cells, column_kinds, dtype_kinds

MAX_MENU_CLASSES = 100


class SubsetClassifier(Classifier, ABC):
    miss_cost: float
    n_jobs: int | None
    random_state: Any

    @abstractmethod
    def _uses_menu(self) -> bool: ...

    @abstractmethod
    def _default_bound(self) -> str:
        """Set by the options and never by the data."""

    @abstractmethod
    def _weigh(self, mistakes: Mistakes, y: Indices) -> Floats:
        """A weight for every voter of the family."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit on independent rows with any labels, of two or more classes."""
        family, table, codes = self._start(X, y)
        numbers = np.arange(len(family.draws))
        voters, outputs = rebuild_all(family, numbers, table, codes, self.n_jobs)
        weights = self._weigh(family.mistakes(numbers, voters, outputs, codes), codes)
        kept = np.flatnonzero(weights)
        chosen = tuple(voters[j] for j in kept)
        family.probe(chosen, kept, table)
        self._posterior = SubsetPosterior(family, kept, weights[kept], chosen, len(self.classes_))
        return self

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The class with the most weight; on a tie, the first."""
        shares = self._shares(X)
        return self.classes_[shares.argmax(axis=1)]

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_posterior")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = self._uses_menu()
        return tags

    def _start(self, X: ArrayLike, y: ArrayLike) -> tuple[Family, Any, Indices]:
        """Check everything, and fit nothing yet."""
        # A fit that fails must not leave the previous model behind new metadata.
        self.__dict__.pop("_posterior", None)
        labels, frame = as_labels(y), self._frame(X, reset=True)
        check_consistent_length(frame, labels)
        self.classes_ = several_classes(labels)
        if options.positive("miss_cost", self.miss_cost) != 1 and len(self.classes_) > 2:
            raise ValueError(f"miss_cost is for two classes, and y holds {len(self.classes_)}.")
        self.seed_, self._menu = resolve_seed(self.random_state), self._uses_menu()
        # Other estimators read the columns themselves, and the kinds serve only the digest.
        self._kinds = (column_kinds if self._menu else dtype_kinds)(pd.DataFrame(frame))
        table, codes = self._parsed(frame), self._codes(labels)
        if self._menu:
            check_scale(np.nan_to_num(table.values))
        family = self._family(len(labels))
        self._digest = self._digest_of(frame, codes)
        return family, table, codes

    def _family(self, m: int) -> Family:
        if len(self.classes_) > MAX_MENU_CLASSES:
            raise UnsuitableSampleError(
                f"y holds {len(self.classes_):,} classes, and the menu takes {MAX_MENU_CLASSES}."
            )
        return MenuFamily(m, self.seed_, float(self.miss_cost))

    def _best_voter(self, mistakes: Mistakes, y: Indices) -> Floats:
        """All weight on the least tail bound or, with a cost of misses, the least bounded cost."""

        def tails(among: Any, share: float) -> Floats:
            c = mistakes.counts(among)
            return tail_scores(c.m - c.sizes, c.errors.astype(int), c.log_priors + np.log(share))

        if self.miss_cost == 1:
            scores = tails(None, 1)
        else:
            misses, false_alarms = (np.mean(y == c) * tails(y == c, 0.5) for c in (1, 0))
            scores = self.miss_cost * misses + false_alarms
        return np.bincount([scores.argmin()], minlength=len(scores)).astype(float)

    def _frame(self, X: Any, reset: bool) -> Any:
        """Check the shape only: text and missing cells are the voters' business."""
        if not isinstance(X, pd.DataFrame):
            if isinstance(X, list) and np.asarray(X).dtype.kind == "U":
                X = np.array(X, object)  # Numbers beside text stay numbers.
            X = check_array(X, dtype=None, ensure_all_finite=False)
        elif not X.size:
            raise ValueError(f"X needs a row and a column, and has shape {X.shape}.")
        return validate_data(self, X, reset=reset, skip_check_array=True)

    def _parsed(self, frame: Any) -> Any:
        if not self._menu:
            return frame
        cells = Cells.parse(pd.DataFrame(frame), self._kinds)
        cells.check_finite()
        return cells

    def _codes(self, labels: NDArray[Any]) -> Indices:
        """Positions in `classes_`, and −1 for any other label."""
        return pd.Index(self.classes_, dtype=object).get_indexer(pd.Index(labels, dtype=object))

    def _shares(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        return self._posterior.shares(self._parsed(self._frame(X, reset=False)))

    def _training_sample(self, X: ArrayLike, y: ArrayLike) -> tuple[Any, Indices]:
        """X and y as `fit` saw them, or an error if they are any other rows."""
        check_is_fitted(self)
        frame, codes = self._frame(X, reset=False), self._codes(as_labels(y))
        if self._digest_of(frame, codes) != self._digest:
            raise ValueError(OTHER_ROWS)
        return self._parsed(frame), codes

    def _digest_of(self, frame: Any, codes: Indices) -> str:
        cells = Cells.parse(pd.DataFrame(frame), self._kinds)
        digest = hashlib.sha256(repr(frame.shape).encode() + codes.astype("<i8").tobytes())
        numbers = cells.values[:, [kind == NUMERIC for kind in self._kinds]]
        # One spelling for NaN, and adding zero turns −0.0 into 0.0.
        digest.update(np.where(np.isnan(numbers), np.nan, numbers + 0.0).astype("<f8").tobytes())
        for c in cells.names:
            # An estimator may tell apart spellings that the menu merges.
            text = cells.spelled(c) if self._menu else map(repr, pd.DataFrame(frame).iloc[:, c])
            digest.update(ascii(list(text)).encode())
        return digest.hexdigest()


def rebuild_all(
    family: Family, numbers: Indices, table: Any, y: Indices, n_jobs: int | None = None
) -> tuple[list[SubsetVoter], Indices]:
    """These voters, and their outputs on all rows. Neither depends on n_jobs."""
    jobs = min(effective_n_jobs(n_jobs), len(numbers))
    parts = Parallel(jobs)(
        delayed(_rebuild_some)(family, numbers[job::jobs], table, y) for job in range(jobs)
    )
    voters, outputs = zip(*(parts[j % jobs][j // jobs] for j in range(len(numbers))), strict=True)
    return list(voters), np.array(outputs)


def _rebuild_some(
    family: Family, numbers: Indices, table: Any, y: Indices
) -> list[tuple[SubsetVoter, NDArray[Any]]]:
    # Linear algebra rounds differently on another number of threads. The menu's options are
    # known to be valid, and checking them for each tree would take a third of its time.
    trusted = isinstance(family, MenuFamily) or None
    with _threads().limit(limits=1), config_context(skip_parameter_validation=trusted):
        voters = [family.rebuild(number, table, y) for number in numbers]
        small = np.min_scalar_type(y.max())
        return [(voter, voter.outputs(table).astype(small)) for voter in voters]


@cache
def _threads() -> ThreadpoolController:
    return ThreadpoolController()
