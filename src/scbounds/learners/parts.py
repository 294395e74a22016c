"""The one door to a model's insides, so that estimators show users only what is public."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import clone
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_is_fitted

from scbounds.compression.posterior import Posterior, Rows, TrainingSet
from scbounds.compression.vote import Vote
from scbounds.learners.base import Certifiable
from scbounds.learners.compressed import Learner
from scbounds.learners.pilot import PilotPipeline
from scbounds.search.base import Search
from scbounds.search.sample import set_aside
from scbounds.support.arrays import Floats, Signs
from scbounds.support.records import NULL, Fields, Record

MOST_FEATURES = 100_000_000


@dataclass(frozen=True)
class Parts:
    """A learner with the pipelines around it, outermost first."""

    pipelines: tuple[PilotPipeline, ...]
    learner: Certifiable

    @classmethod
    def of(cls, model: Any) -> Self:
        """Step into each fitted wrapper that keeps the bound valid, and refuse any other."""
        pipelines = []
        while not isinstance(model, Certifiable):
            if isinstance(model, PilotPipeline):
                check_is_fitted(model)
                pipelines.append(model)
            model = _inside(model)
        check_is_fitted(model)
        return cls(tuple(pipelines), model)

    @property
    def model(self) -> Any:
        return self.pipelines[0] if self.pipelines else self.learner

    @property
    def posterior(self) -> Posterior:
        return self.learner._posterior

    @property
    def vote(self) -> Vote:
        return self.learner._vote

    @property
    def loaded(self) -> bool:
        """Whether the vote came from a file, so that `certify` must not take it on trust."""
        return self.learner._loaded

    def rows(self, X: ArrayLike) -> Rows:
        """X as the voters take it."""
        for pipeline in self.pipelines:
            X = pipeline._rows(X)
        return self.learner._rows(X)

    def training_set(self, X: ArrayLike, y: ArrayLike) -> TrainingSet:
        """What the learner was fitted on, or a ValueError if X and y are any other rows."""
        for pipeline in self.pipelines:
            X, y = pipeline._training_sample(X, y)
        return self.learner._training_set(X, y)

    def relabel(self, classes: NDArray[Any]) -> None:
        for part in (*self.pipelines, self.learner):
            part.classes_ = classes

    def weights_at(self, members: int) -> list[float]:
        """The weight that each voter of an ensemble had after its first members."""
        return self.learner._weights_at(members)


def default_bound(learner: Certifiable) -> str:
    return learner._default_bound()


def fixed_by_options(learner: Certifiable, X: ArrayLike, y: ArrayLike) -> Record:
    """The scheme, constants and pilot rows that an unfitted learner's options give."""
    fresh = clone(learner)
    return fresh._fixed(fresh._start(X, y))


def search_of(learner: Learner, X: Floats, y: Signs) -> Search:
    return learner._search(set_aside(X, y, pilot_size=0, seed=0))


def rebuilt(
    learner: Certifiable, X: ArrayLike, y: ArrayLike, posterior: Fields
) -> tuple[Parts, TrainingSet]:
    """Make an unfitted learner the one that `fit` gave, from its posterior and with no search."""
    data = learner._start(X, y)
    learner._vote = posterior_of(learner, posterior).vote(data)
    return Parts((), learner), data


def inputs_record(part: PilotPipeline | Certifiable) -> Record:
    """What a fitted learner or pipeline takes, and the digest of what it was fitted on."""
    names = getattr(part, "feature_names_in_", None)
    record = {"features": part.n_features_in_, "feature_names": names, "digest": part._digest}
    return record | ({"rows": part._rows_given} if isinstance(part, PilotPipeline) else {})


def read_inputs(part: PilotPipeline | Certifiable, fields: Fields, classes: NDArray[Any]) -> None:
    """The inverse of `inputs_record`."""
    part.classes_, part._digest, part._loaded = classes, fields.text("digest"), True
    part.n_features_in_ = fields.whole("features", 1, MOST_FEATURES)
    if fields.take("feature_names", list, NULL) is not None:
        part.feature_names_in_ = np.array(fields.texts("feature_names"), object)
        fields.require("features", len(part.feature_names_in_) == part.n_features_in_, "is wrong")
    if isinstance(part, PilotPipeline):
        # The transformers that a file can hold work cell by cell.
        part._rows_given, part._row_by_row = fields.whole("rows"), False


def posterior_of(learner: Certifiable, fields: Fields) -> Posterior:
    """Read a stored posterior into its learner."""
    learner._posterior = learner._read_posterior(fields)
    return learner._posterior


def read_vote(learner: Certifiable, fields: Fields) -> None:
    learner._vote = learner._posterior.read_vote(fields, learner.n_features_in_)


def pilot_rows(pipeline: PilotPipeline, X: ArrayLike) -> Any:
    return pipeline._pilot_rows(pipeline._table(X, reset=False))


def passed_on(pipeline: PilotPipeline, X: ArrayLike, y: ArrayLike) -> tuple[Floats, NDArray[Any]]:
    """The rows and labels that a pipeline gave its estimator, or a ValueError for other rows."""
    return pipeline._training_sample(X, y)


def _inside(model: Any) -> Any:
    if isinstance(model, PilotPipeline):
        return model.estimator_
    if isinstance(model, Pipeline):
        steps = [name for name, step in model.steps[:-1] if step not in (None, "passthrough")]
        if not steps:
            return model.steps[-1][1]
        raise ValueError(
            f"This pipeline's preprocessing ({', '.join(steps)}) saw the whole sample. The voters "
            "then depend on rows outside their compression sets, and the bound could be too "
            "small. Use PilotPipeline(transformer, estimator), which fits the transformer on "
            "rows that the bound leaves out. A fixed formula can be applied to X beforehand."
        )
    raise TypeError(
        f"certify needs a learner, ensemble or PilotPipeline of this package, and got "
        f"{type(model).__name__}. Other models have no compression set, and a search such as "
        "GridSearchCV makes choices on the sample that the bound has not paid for, in its "
        "best_estimator_ as well. Wrap the unfitted model in Subsampling(model), or let the "
        "learner search, as in SetCoveringMachine(metric=[...])."
    )
