"""The columns that a stored model takes."""

from typing import Any

from scbounds.learners.parts import Parts
from scbounds.support.errors import DataError
from scbounds.tables.columns import NUMERIC
from scbounds.tables.sheet import Sheet


def feature_names(model: Any) -> list[str]:
    """Empty for a model that was fitted in Python on an array."""
    return list(getattr(model, "feature_names_in_", []))


def encoded_columns(model: Any) -> list[dict[str, Any]]:
    """The constants of the model's `TableEncoder` or first voter, if it encodes its input."""
    if not hasattr(model, "transformer_") and (kinds := _constants(model).get("kinds")):
        voter = Parts.of(model).vote.classifiers[0].model
        return voter.columns if voter else [{"kind": kind} for kind in kinds]
    return getattr(getattr(model, "transformer_", None), "columns_", [])


def _constants(model: Any) -> dict[str, Any]:
    return Parts.of(model).posterior.record()["constants"]


def known_categories(model: Any) -> list[set[str]]:
    """For each column, the categories that some voter tells apart."""
    voters = Parts.of(model).vote.classifiers if hasattr(model, "miss_cost") else ()
    encodings = [v.model.columns for v in voters if v.model] or [encoded_columns(model)]
    return [
        {name for column in columns for name in column.get("categories", ())}
        for columns in zip(*encodings, strict=True)
    ]


def column_kinds(model: Any, sheet: Sheet, label: str | None = None) -> dict[str, str]:
    """The file's name and the kind of each of the model's columns, in the model's order."""
    names = [sheet.find(name, "the model needs it") for name in feature_names(model)]
    names = names or [name for name in sheet.columns if name != label]
    if len(set(names)) != model.n_features_in_:
        raise DataError(
            f"It has {len(set(names))} columns to predict from, and the model takes "
            f"{model.n_features_in_}. The model has no column names, so give just those, in order."
        )
    kinds = [column["kind"] for column in encoded_columns(model)] or [NUMERIC] * len(names)
    return dict(zip(names, kinds, strict=True))
