"""A fitted model as plain JSON values, and back. docs/model_file.md describes each field."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone

from scbounds.bounds.checks import check_count
from scbounds.learners import parts
from scbounds.learners.parts import Parts
from scbounds.learners.pilot import PilotPipeline
from scbounds.learners.transformers import (
    TRANSFORMERS,
    read_transformer_constants,
    transformer_constants,
)
from scbounds.model_file.estimators import estimator_record, read_estimator
from scbounds.model_file.version_1 import old_reading
from scbounds.support.errors import BAD_VALUE, InconsistentModelError, ModelFileError
from scbounds.support.records import NULL, Fields, Record, plain

MOST_CLASSES, MOST_PIPELINES = 100, 20


def model_record(model: Any) -> Record:
    learner = model
    while type(learner) is PilotPipeline:
        learner = getattr(learner, "estimator_", learner.estimator)
    options, inside = estimator_record(learner), Parts.of(model)
    labels = model.classes_.tolist()
    if model.classes_.dtype.kind in "mM" or not all(
        isinstance(c, str | int | float) for c in labels
    ):
        raise TypeError("A model file holds labels that are text, numbers or booleans.")
    members = getattr(learner, "n_estimators_", None)
    return plain(
        {
            "classes": labels,
            "pipelines": list(map(_pipeline_record, inside.pipelines)),
            "learner": options
            | parts.inputs_record(learner)
            | {"members": members, "facts": inside.facts},
            "posterior": inside.posterior.record(),
            "predictor": inside.vote.record(),
        }
    )


def read_model(document: Fields, version: int, lenient: list[str]) -> Any:
    """`lenient` names the columns that a file of version 1 was given --numeric for."""

    def old(encodings: list[Any]) -> Any:
        return partial(old_reading, encodings=encodings, lenient=lenient) if version == 1 else None

    with reading("classes"):
        classes = _read_classes(document)
    with reading("learner"):
        fields = document.part("learner")
        model, facts = read_estimator(fields), fields.optional_part("facts")
        parts.read_inputs(
            model, fields, classes, old(_menu_columns(document.record) if version == 1 else [])
        )
        if hasattr(model, "random_state"):
            check_count("random_state", model.random_state, 0)
            model.seed_ = model.random_state
        if (members := fields.take("members", int, NULL)) is not None:
            model.n_estimators_ = members
        if len(classes) > 2 and not model.__sklearn_tags__().classifier_tags.multi_class:
            raise ValueError("it takes two classes")
    learner = model
    with reading("pipelines"):
        listed = document.parts("pipelines")
        document.require("pipelines", len(listed) <= MOST_PIPELINES, "are too many")
        for fields in reversed(listed):
            fitted = fields.record["transformer"]["fitted"]
            model = _read_pipeline(fields, model, old([fitted.get("columns", ())]))
    with reading("posterior", InconsistentModelError):
        parts.posterior_of(learner, document.part("posterior"))
    with reading("predictor", InconsistentModelError):
        parts.read_vote(learner, document.part("predictor"))
        parts.read_facts(learner, facts)
    return model


@contextmanager
def reading(part: str, kind: type[ModelFileError] = ModelFileError) -> Iterator[None]:
    try:
        yield
    except ModelFileError:
        raise
    except BAD_VALUE as error:
        raise kind(f"{part} is damaged: {str(error)[:200].rstrip('.')}.") from error


def _read_classes(document: Fields) -> NDArray[Any]:
    labels = document.take("classes", list)
    document.require("classes", 2 <= len(labels) <= MOST_CLASSES, "are too few or too many")
    types = set(map(type, labels))
    alike = types in ({str}, {bool}) or types <= {int, float}
    document.require(
        "classes", alike and len(set(labels)) == len(labels), "are not distinct labels of one type"
    )
    # An array of text is as wide as its longest label, for each row that is predicted.
    return np.array(labels, object if any(len(str(c)) > 1000 for c in labels) else None)


def _pipeline_record(pipeline: PilotPipeline) -> Record:
    transformer = estimator_record(pipeline.transformer_, TRANSFORMERS)
    return parts.inputs_record(pipeline) | {
        "size": pipeline.size,
        "seed": pipeline.seed_,
        "pilot": pipeline.pilot_indices_,
        "transformer": transformer | {"fitted": transformer_constants(pipeline.transformer_)},
    }


def _read_pipeline(fields: Fields, inner: Any, old: Any) -> PilotPipeline:
    stored, seed = fields.part("transformer"), fields.whole("seed")
    transformer = read_estimator(stored, TRANSFORMERS)
    pipeline = PilotPipeline(
        clone(transformer), clone(inner), size=fields.whole("size", 1), random_state=seed
    )
    columns = parts.read_inputs(pipeline, fields, inner.classes_, old)
    pipeline.transformer_, pipeline.estimator_, pipeline.seed_ = transformer, inner, seed
    pipeline.pilot_indices_ = fields.wholes("pilot")
    features = read_transformer_constants(transformer, stored.part("fitted"), columns)
    if features != inner.n_features_in_:
        raise ValueError("its transformer does not give the features that the learner takes")
    return pipeline


def _menu_columns(document: Record) -> list[Any]:
    """The kinds of the menu's columns, and then each voter's categories."""
    kinds = document["posterior"]["constants"].get("kinds", ())
    voters = document["predictor"].get("menu", ())
    return [[{"kind": kind} for kind in kinds], *(voter.get("columns", ()) for voter in voters)]
