"""What the learners over seeded subsets share: any table, and two or more classes."""

import hashlib
from abc import abstractmethod
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.utils import Tags, check_array
from sklearn.utils.validation import validate_data

from scbounds.compression.family import Family
from scbounds.compression.menu.family import EDITION, MenuFamily
from scbounds.compression.mistakes import Mistakes
from scbounds.compression.posterior import Posterior, Rows, TrainingSet
from scbounds.compression.subsets import SubsetPosterior, SubsetVote
from scbounds.compression.vote import Vote
from scbounds.learners.base import Certifiable
from scbounds.learners.validation import check_scale, several_classes
from scbounds.search import options
from scbounds.search.selection import tail_scores
from scbounds.support.arrays import Floats, Indices
from scbounds.support.errors import UnsuitableSampleError
from scbounds.support.records import Fields, Record
from scbounds.tables.columns import CATEGORICAL, NUMERIC
from scbounds.tables.encoding import Cells, column_kinds, dtype_kinds

MAX_MENU_CLASSES = 100


class SubsetClassifier(Certifiable):
    _binary = False
    miss_cost: float
    n_jobs: int | None
    random_state: Any

    @abstractmethod
    def _uses_menu(self) -> bool: ...

    @abstractmethod
    def _weigh(self, mistakes: Mistakes, y: Indices) -> Floats:
        """A weight for every voter of the family."""

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = self._uses_menu()
        return tags

    def _classes(self, labels: NDArray[Any]) -> NDArray[Any]:
        classes = several_classes(labels)
        if options.positive("miss_cost", self.miss_cost) != 1 and len(classes) > 2:
            raise ValueError(f"miss_cost is for two classes, and y holds {len(classes)}.")
        return classes

    def _train(self, data: TrainingSet) -> tuple[Posterior, Vote]:
        family = self._family(len(data.y))
        numbers = np.arange(len(family.draws))
        voters = family.voters(numbers, data, self.n_jobs)
        weights = self._weigh(family.mistakes(numbers, voters, data), data.y)
        kept = np.flatnonzero(weights)
        vote = SubsetVote(family, tuple(voters[j] for j in kept), weights[kept])
        family.probe(vote.classifiers, kept, data.X)
        subsets = tuple(voter.rows for voter in vote.classifiers)
        return SubsetPosterior(family, kept, tuple(vote.weights.tolist()), subsets), vote

    def _family(self, m: int) -> Family:
        if len(self.classes_) > MAX_MENU_CLASSES:
            raise UnsuitableSampleError(
                f"y holds {len(self.classes_):,} classes, and the menu takes {MAX_MENU_CLASSES}."
            )
        return MenuFamily(m, self.seed_, len(self.classes_), self._kinds, float(self.miss_cost))

    def _fixed(self, data: TrainingSet) -> Record:
        family = self._family(len(data.y))
        return {"scheme": family.name, "constants": family.constants(), "pilot": []}

    def _read_posterior(self, fields: Fields) -> Posterior:
        constants = fields.part("constants")
        if self._uses_menu():
            if constants.whole("edition") != EDITION:
                raise ValueError("its edition of the menu needs a newer scbounds")
            self._menu, self._kinds = True, constants.texts("kinds")
            if len(self._kinds) != self.n_features_in_ or {*self._kinds} - {NUMERIC, CATEGORICAL}:
                raise ValueError("it needs a kind for each column")
        return SubsetPosterior.read(fields, self._family(constants.whole("rows")))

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

    def _read(self, X: ArrayLike, reset: bool) -> Rows:
        if not isinstance(X, pd.DataFrame):
            if isinstance(X, list) and np.asarray(X).dtype.kind == "U":
                X = np.array(X, object)  # Numbers beside text stay numbers.
            X = check_array(X, dtype=None, ensure_all_finite=False)
        elif not X.size:
            raise ValueError(f"X needs a row and a column, and has shape {X.shape}.")
        frame = validate_data(self, X, reset=reset, skip_check_array=True)
        if reset:
            self._menu = self._uses_menu()
            # Other estimators read the columns themselves, and the kinds serve only the digest.
            self._kinds = (column_kinds if self._menu else dtype_kinds)(pd.DataFrame(frame))
        if not self._menu:
            return frame
        cells = Cells.parse(pd.DataFrame(frame), self._kinds)
        cells.check_finite()
        if reset:
            check_scale(np.nan_to_num(cells.values))
        return cells

    def _digest_of(self, rows: Rows, y: Indices) -> str:
        cells = rows if self._menu else Cells.parse(pd.DataFrame(rows), self._kinds)
        digest = hashlib.sha256(repr(rows.shape).encode() + y.astype("<i8").tobytes())
        numbers = cells.values[:, [kind == NUMERIC for kind in self._kinds]]
        # One spelling for NaN, and adding zero turns −0.0 into 0.0.
        digest.update(np.where(np.isnan(numbers), np.nan, numbers + 0.0).astype("<f8").tobytes())
        for c in cells.names:
            # An estimator may tell apart spellings that the menu merges.
            text = cells.spelled(c) if self._menu else map(repr, pd.DataFrame(rows).iloc[:, c])
            digest.update(ascii(list(text)).encode())
        return digest.hexdigest()
