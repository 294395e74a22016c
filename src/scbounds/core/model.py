"""`FittedModel`: the one value that predicts, and from which every guarantee is computed."""

import hashlib
import zlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import msgspec
import numpy as np

from scbounds.bounds.registry import Assumption
from scbounds.core.check import is_ours
from scbounds.core.counter import Counter
from scbounds.core.method import Method, Search
from scbounds.core.own_rows import Rows, TrainingSet, handed_over
from scbounds.core.posterior import Posterior
from scbounds.core.subsets import OnSubset
from scbounds.core.surrogates import ERROR_ONLY, HasSurrogates
from scbounds.core.threshold import Thresholded
from scbounds.core.training import Inputs, Training
from scbounds.core.vote import Vote
from scbounds.tables.column_types import ColumnTypes
from scbounds.tables.hazards.statements import Statements
from scbounds.tables.inputs import training_digest
from scbounds.tables.narrowed import Narrowed
from scbounds.utils.arrays import Floats, Indices, Labels
from scbounds.utils.errors import ForeignModelError
from scbounds.utils.randomness import skipping
from scbounds.utils.records import Record

if TYPE_CHECKING:
    from scbounds.core.pilot import Preprocessor

ONE_ROW_EACH = (
    "This learner needs one row for each subject. Fit and certify it on a random one, as "
    "table.groupby(subject).sample(1, random_state=seed) gives. Or use CertifiedClassifier, "
    "RuleClassifier or Subsampling, which take the groups and train on all rows."
)


@dataclass(frozen=True, eq=False, kw_only=True)
class FittedModel:
    """A posterior with its voters' classifiers, and how it reads X."""

    method: Method
    # The unfitted estimator that wrote the method, with its options and seed as they were in `fit`.
    # A model that was read only to predict may have just those options.
    estimator: Any
    classes: Labels
    # What X goes through, outermost first, and how the voters then read it.
    preprocessors: tuple["Preprocessor", ...] = ()
    inputs: Inputs
    posterior: Posterior
    vote: Vote
    # The bounds that come with a target, if the method has one.
    target_bounds: Record
    # What a learner notes for its description, such as the rows in a rule. No bound reads it.
    notes: Record = field(default_factory=dict)
    # What the user has stated about the rows, and why the model gives no guarantee, if so.
    stated: Statements = field(default_factory=Statements)
    hazard: str | None = None
    # For a stored model: given the rebuilt one and its X, y and groups, why it is unsound.
    leaks: Callable[..., Iterator[str]] | None = None
    # Only `fit` sets it. A model that was read from a file, or made by `dataclasses.replace`, has
    # none, and so must pass an `audit` before any guarantee is computed from it.
    counter: Counter | None = field(default=None, init=False)
    # Of the counter's arrays and of `target_bounds`, as they were in `fit`.
    checksum: int | None = None

    @classmethod
    def fit(
        cls, method: Method, estimator: Any, training: Training, search: Search
    ) -> tuple[Self, TrainingSet]:
        """The model that the search's proposal describes, and the rows that it was built from."""
        if not is_ours(type(method), "scbounds.core"):
            raise TypeError("A method is shown all rows, so it belongs in the kernel.")
        rows, column_types, classes, y, groups = training
        if groups is not None and not method.takes_groups:
            raise ValueError(ONE_ROW_EACH)
        digest = training_digest(method.reader, rows, y, training.column_types).with_groups(groups)
        data, inputs = TrainingSet(rows, y, groups, digest.rows), training.remembered(digest)
        posterior, counter = method.build(data, classes, column_types, search)
        # A model, and so its file, keeps nothing of the columns that it does not read.
        if column_types.plain_values and (read := counter.vote.columns_read()) is not None:
            inputs = inputs._replace(column_types=inputs.column_types.only_of(read))
        target_bounds = method.target_bounds(data, classes, counter)
        model = cls(
            method=method,
            estimator=estimator,
            classes=classes,
            inputs=inputs,
            posterior=posterior,
            vote=counter.vote,
            target_bounds=target_bounds,
            checksum=_checksum(counter, target_bounds),
        )
        return _with_counter(model, counter), data

    def with_preprocessor(self, preprocessor: "Preprocessor") -> Self:
        """If the model did not get the rows that this one left, `training_set` will fail."""
        whole = replace(self, preprocessors=(preprocessor, *self.preprocessors))
        return _with_counter(whole, self.counter if preprocessor.is_fitted_here else None)

    def without_preprocessors(self) -> Self:
        """The model that takes rows as they come out of the preprocessors."""
        return _with_counter(replace(self, preprocessors=()), self.counter)

    def with_notes(self, notes: Record) -> Self:
        return _with_counter(replace(self, notes=notes), self.counter)

    def with_statements(self, stated: Statements) -> Self:
        return _with_counter(replace(self, stated=self.stated | stated), self.counter)

    def with_hazard(self, hazard: str | None) -> Self:
        return _with_counter(replace(self, hazard=hazard or self.hazard), self.counter)

    def relabelled(self, classes: Labels) -> Self:
        """The same model with other names for the classes, in the same order."""
        return _with_counter(replace(self, classes=classes), self.counter)

    @property
    def assumptions(self) -> set[Assumption]:
        """The hypotheses of the theorems that this model meets."""
        return self.method.assumptions(self.posterior, len(self.classes))

    @property
    def column_types(self) -> ColumnTypes:
        """How the user's own table is read."""
        return self.all_inputs[0].column_types

    @property
    def all_inputs(self) -> list[Inputs]:
        """Those of each preprocessor, and then the voters' own."""
        return [*(each.inputs for each in self.preprocessors), self.inputs]

    @property
    def grouped(self) -> bool:
        return self.inputs.digest.grouped

    def narrowed(self, has: Callable[[str], bool]) -> Narrowed | None:
        """For new rows that have the columns of these names, if the model can do without the rest.

        It takes those that it reads even so, which makes their absence an error.
        """
        names, read = (
            self.column_types.names,
            None if self.preprocessors else self.vote.columns_read(),
        )
        if not names or read is None:
            return None
        kept = [c for c, name in enumerate(names) if c in read or has(name)]
        return Narrowed(self.column_types, kept) if 0 < len(kept) < len(names) else None

    def rows(self, X: Any) -> Rows:
        """X as the voters take it."""
        for preprocessor in self.preprocessors:
            X = preprocessor.transform(preprocessor.table(X))
        return self.method.reader(X, self.inputs.column_types)[0]

    def predict(self, X: Any) -> Labels:
        return self.classes[self.decide(self.rows(X))]

    def decide(self, rows: Rows) -> Indices:
        """For each row, the position of its class."""
        return self.vote.decide(self.vote.ballots(rows))

    def shares(self, rows: Rows) -> Floats:
        if self.method.kind == "single":
            return self.vote.classifiers[0].shares(handed_over(rows))
        return self.vote.shares(self.vote.ballots(rows))

    def training_set(self, X: Any, y: Any, groups: Any = None) -> TrainingSet:
        """What the voters were built from, or an error if X and y are any other rows."""
        if self.counter and _checksum(self.counter, self.target_bounds) != self.checksum:
            raise ValueError(
                "An array of this model was written to after its voters were built, which voids "
                "the bound. Fit it again, and work on copies of its arrays."
            )
        for preprocessor in self.preprocessors:
            X, y = preprocessor.passed_on(X, y, self.classes)
        rows, column_types = self.method.reader(X, self.inputs.column_types)
        given = Training.labelled(rows, column_types, self.classes, y, groups)
        digest = training_digest(self.method.reader, rows, given.y, self.inputs.column_types)
        self.inputs.digest.require(digest.with_groups(given.groups))
        return TrainingSet(rows, given.y, given.groups, self.inputs.digest.rows)

    def given_rows(self, rows: Any) -> Indices:
        """Positions in the training set, as positions in the X that the model got."""
        rows = np.array(rows, np.int64)
        for preprocessor in reversed(self.preprocessors):
            rows = skipping(preprocessor.pilot, rows)
        return rows

    def compression_sets(self) -> list[Indices] | None:
        """Each voter's rows, as positions in the X that the model got. None for a closed form."""
        if not self.method.lists_rows:
            return None
        return [self.given_rows(voter.rows) for voter in self.posterior.voters]

    @cached_property
    def fingerprint(self) -> str:
        """Models share it only if they have the same voters and weights, from the same rows."""
        digests = [each.digest.rows for each in self.all_inputs]
        labels = repr((self.classes.tolist(), self.column_types.rules.name))
        content = [digests, labels, self.posterior, self.method.identity(self.classes, self.vote)]
        text = msgspec.json.encode(content, enc_hook=lambda array: array.tolist(), order="sorted")
        return hashlib.sha256(text).hexdigest()


def _checksum(counter: Counter, target_bounds: Record) -> int:
    """A learner has all rows and can reach its fitted model, so it might move a voter."""
    parts = [
        list(map(_stored_part, counter.vote.classifiers)),
        [voter.message for voter in counter.voters],
        [counter.log_priors, counter.counted, counter.labels, counter.pool],
        target_bounds,
    ]
    return zlib.crc32(msgspec.json.encode(parts, enc_hook=_of_array))


def _stored_part(classifier: Any) -> msgspec.Struct | None:
    """None for a user's own classifier, whose labels the counter has held since `fit`."""
    if isinstance(classifier, Thresholded):
        classifier = classifier.scorer
    if isinstance(classifier, OnSubset):
        classifier = classifier.model
    return classifier if isinstance(classifier, msgspec.Struct) else None


def _of_array(array: Any) -> int:
    return zlib.crc32(np.asarray(array).tobytes())


def _with_counter(model: Any, counter: Counter | None) -> Any:
    object.__setattr__(model, "counter", counter)
    return model


class HasFittedModel(ABC):
    """An estimator of this package, which is a view of a `FittedModel`."""

    @abstractmethod
    def __fitted_model__(self) -> FittedModel:
        """Raises scikit-learn's NotFittedError before `fit`."""


def fitted_model(estimator: Any) -> FittedModel:
    """Step into each wrapper that keeps the bound valid, and refuse any other."""
    if isinstance(estimator, HasFittedModel):
        return estimator.__fitted_model__()
    if isinstance(estimator, HasSurrogates):
        raise ValueError(ERROR_ONLY)
    from sklearn.pipeline import Pipeline

    if isinstance(estimator, Pipeline) and any(
        hasattr(part, "fit_resample") for _, part in estimator.steps
    ):
        raise ValueError(
            "This pipeline resampled the whole sample, so its rows are no longer independent "
            "draws, and the bound could be too small. Fit Subsampling(pipeline, voting='best') in "
            "its place, which resamples a voter's own rows and tests it on the others."
        )
    if isinstance(estimator, Pipeline) and isinstance(estimator[-1], HasFittedModel | Pipeline):
        steps = [name for name, step in estimator.steps[:-1] if step not in (None, "passthrough")]
        if not steps:
            return fitted_model(estimator[-1])
        raise ValueError(
            f"This pipeline's preprocessing ({', '.join(steps)}) saw the whole sample. The voters "
            "then depend on rows outside their compression sets, and the bound could be too "
            "small. Use PilotPipeline(model[:-1], model[-1]), which fits the transformer on "
            "rows that the bound leaves out. A fixed formula can be applied to X beforehand."
        )
    raise ForeignModelError(
        f"certify needs a learner, ensemble or PilotPipeline of this package, and got "
        f"{type(estimator).__name__}. Other models have no compression set, and a search such as "
        "GridSearchCV makes choices on the sample that the bound has not paid for, in its "
        "best_estimator_ as well. Fit Subsampling(model, voting='best', n_estimators=10) in its "
        "place, which takes any classifier, pipeline or search. Or pass its predictions on rows "
        "that it never saw to certify_holdout."
    )
