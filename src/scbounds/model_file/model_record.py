"""A fitted model as plain JSON values, and back. docs/model_file.md describes each field."""

import json
import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.utils.validation import check_is_fitted

from scbounds.compression import storage
from scbounds.compression.posterior import ListedPosterior, Posterior
from scbounds.compression.storage import Record
from scbounds.learners.pilot import PilotPipeline
from scbounds.learners.subset_base import SubsetClassifier
from scbounds.model_file import estimators, menu_record
from scbounds.model_file.errors import InconsistentModelError
from scbounds.model_file.predictor import decode_vote, encode_vote

# What Python and NumPy raise on values of the wrong type, length or range.
BAD_VALUE = (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError)


def layers(model: Any) -> tuple[list[PilotPipeline], Any]:
    """The pipelines around a fitted learner, outermost first, and that learner."""
    pipelines = []
    while type(model) is PilotPipeline:
        check_is_fitted(model)
        pipelines.append(model)
        model = model.estimator_
    return pipelines, model


def is_loaded(model: Any) -> bool:
    return hasattr(model, "_loaded_digest") and model._loaded_digest is model._digest


def encode_model(model: Any) -> Record:
    pipelines, learner = layers(model)
    on_subsets = isinstance(learner, SubsetClassifier)
    if on_subsets and not learner._uses_menu():
        raise TypeError(
            "Subsampling over scikit-learn estimators cannot be stored as plain arrays. A model "
            "file holds CertifiedClassifier, or Subsampling('menu')."
        )
    options = estimators.encode_estimator(learner)
    check_is_fitted(learner)
    classes = model.classes_
    if not all(isinstance(label, str | int | float) for label in classes.tolist()) or (
        classes.dtype.kind in "mM"
    ):
        raise TypeError("A model file holds labels that are text, numbers or booleans.")
    fitted = _inputs(learner) | {"members": getattr(learner, "n_estimators_", None)}
    return plain(
        {
            "classes": classes.tolist(),
            "pipelines": [_encode_pipeline(pipeline) for pipeline in pipelines],
            "learner": options | fitted,
            **(menu_record.encode_parts if on_subsets else _encode_parts)(learner),
        }
    )


def decode_model(record: Record) -> Any:
    with _reading("classes"):
        classes = np.array(record["classes"])
        if classes.tolist() != record["classes"]:
            raise ValueError("the labels are not of one type")
    with _reading("learner"):
        model = estimators.decode_estimator(record["learner"])
        _restore(model, record["learner"], classes)
        if hasattr(model, "random_state"):
            model.seed_ = int(model.random_state)
        if record["learner"]["members"] is not None:
            model.n_estimators_ = record["learner"]["members"]
    (_decode_menu_parts if isinstance(model, SubsetClassifier) else _decode_parts)(model, record)
    for number, pipeline in reversed(list(enumerate(record["pipelines"]))):
        with _reading(f"pipelines[{number}]"):
            model = _decode_pipeline(pipeline, model)
    return model


def plain(value: Any) -> Any:
    """The value as JSON would give it back."""
    return json.loads(json.dumps(value, allow_nan=False, default=lambda array: array.tolist()))


@contextmanager
def _reading(part: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error", RuntimeWarning)
            yield
    except (*BAD_VALUE, RuntimeWarning) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error)[:200]
        raise InconsistentModelError(f"{part} is damaged: {cause.rstrip('.')}.") from error


def _encode_parts(learner: Any) -> Record:
    return {
        "posterior": storage.encode(learner._posterior),
        "predictor": encode_vote(learner._vote),
    }


def _decode_parts(model: Any, record: Record) -> None:
    with _reading("classes"):
        if len(model.classes_) != 2:
            raise ValueError("this learner takes two")
    with _reading("posterior"):
        model._posterior = _decode_posterior(record["posterior"])
    with _reading("predictor"):
        model._vote = decode_vote(record["predictor"], model.n_features_in_)
        model._vote.tally(np.zeros((1, model.n_features_in_)))


def _decode_menu_parts(model: Any, record: Record) -> None:
    with _reading("posterior"):
        listed = menu_record.decode_family(model, record["posterior"])
    with _reading("predictor"):
        model._posterior = menu_record.decode_voters(model, listed, record["predictor"]["menu"])


def _inputs(model: Any) -> Record:
    return {
        "features": model.n_features_in_,
        "feature_names": getattr(model, "feature_names_in_", None),
        "digest": model._digest,
    }


def _restore(model: Any, record: Record, classes: Any) -> None:
    model.classes_, model._digest = classes, record["digest"]
    # `certify` must not take on trust that this predictor is the posterior's. A new fit
    # makes a new digest object, so the mark holds only for what came from the file.
    model._loaded_digest = model._digest
    _restore_inputs(model, record)


def _restore_inputs(model: Any, record: Record) -> None:
    model.n_features_in_ = int(record["features"])
    if record["feature_names"] is not None:
        model.feature_names_in_ = np.array(record["feature_names"], object).reshape(
            model.n_features_in_
        )


def _encode_pipeline(pipeline: PilotPipeline) -> Record:
    return _inputs(pipeline) | {
        "size": pipeline.size,
        "seed": pipeline.seed_,
        "pilot": pipeline.pilot_indices_,
        "rows": len(pipeline.pilot_indices_) + len(pipeline._rest),
        "transformer": estimators.encode_transformer(pipeline.transformer_),
    }


def _decode_pipeline(record: Record, inner: Any) -> PilotPipeline:
    transformer = estimators.decode_transformer(record["transformer"])
    _restore_inputs(transformer, record)
    size, seed = int(record["size"]), int(record["seed"])
    pipeline = PilotPipeline(clone(transformer), clone(inner), size=size, random_state=seed)
    _restore(pipeline, record, inner.classes_)
    pipeline.transformer_, pipeline.estimator_, pipeline.seed_ = transformer, inner, seed
    pipeline.pilot_indices_ = np.array(record["pilot"], np.int64)
    pipeline._rest = np.delete(np.arange(int(record["rows"])), pipeline.pilot_indices_)
    # Both kinds of transformer work cell by cell.
    pipeline._row_by_row = False
    if len(transformer.get_feature_names_out()) != inner.n_features_in_:
        raise ValueError("its transformer does not give the features that the learner takes")
    return pipeline


def _decode_posterior(record: Record) -> Posterior:
    posterior, weights = storage.decode(record), tuple(map(float, record["weights"]))
    if len(posterior.weights) != len(weights):
        raise ValueError("it lists a voter twice, or with no weight")
    if abs(math.fsum(weights) - 1) > 1e-12:
        raise ValueError(f"its weights sum to {math.fsum(weights)}, and not to 1")
    if isinstance(posterior, ListedPosterior):
        # To a prior, 1, 1.0 and true are one message. To a reconstruction they might be three.
        numbers = (int, float) if posterior.scheme.soft else (int,)
        _require_types([record["indices"], record["pilot"]], (int,))
        _require_types(record["messages"], (str, *numbers))
    # Normalising again would move their last bits.
    object.__setattr__(posterior, "weights", weights)
    return posterior


def _require_types(value: Any, types: tuple[type, ...]) -> None:
    if isinstance(value, list):
        for part in value:
            _require_types(part, types)
    elif type(value) not in types:
        raise ValueError(f"{value!r} stands in an index set or a message")
