"""A model's preprocessors, to and from their fields in a model file."""

from typing import Any

from sklearn.base import clone

from scbounds.core.encoder import TableEncoder
from scbounds.core.pilot import CELL_BY_CELL, Pilot, Preprocessor
from scbounds.core.training import Inputs
from scbounds.learners.base.stored import check_constants, check_range, check_shape
from scbounds.model_file import schema
from scbounds.model_file.estimators import check_storable, read_estimator
from scbounds.model_file.table_parts import inputs_record
from scbounds.tables.column_types import ColumnTypes
from scbounds.tables.inputs import show_columns
from scbounds.tables.own_types import GivenTypes, OwnTypes
from scbounds.tables.table import feature_count
from scbounds.utils.records import Record

TRANSFORMERS = {kind.__name__: kind for kind in CELL_BY_CELL}


def preprocessor_record(preprocessor: Preprocessor) -> Record:
    check_storable(transformer := preprocessor.transformer, TRANSFORMERS)
    return {
        "size": preprocessor.draw.size,
        "seed": preprocessor.draw.seed,
        "rows": preprocessor.given,
        "pilot": preprocessor.pilot,
        "transformer": {
            "class": type(transformer).__name__,
            "options": transformer.get_params(deep=False),
            "fitted": preprocessor.constants(),
        },
        **inputs_record(preprocessor.inputs),
    }


def read_preprocessor(stored: schema.Pipeline, inputs: Inputs, features: int) -> Preprocessor:
    """`features` is the number of columns that the next part of the model takes."""
    transformer, column_types = (
        read_estimator(stored.transformer, TRANSFORMERS.get),
        inputs.column_types,
    )
    draw = Pilot(clone(transformer), stored.size, stored.seed)
    if _set_constants(transformer, stored.transformer.fitted, column_types) != features:
        raise ValueError("its transformer does not give the features that the learner takes")
    check_shape("pilot", stored.pilot, None)
    check_range("pilot", stored.pilot, stored.rows)
    types = None
    if not isinstance(transformer, TableEncoder):
        # A scaler takes numbers alone.
        types = OwnTypes({}) if column_types.plain_values else GivenTypes()
    return Preprocessor(draw, inputs, stored.rows, stored.pilot, transformer, types)


def _set_constants(transformer: Any, fitted: Record, column_types: ColumnTypes) -> int:
    """Make a transformer a fitted one, and give the number of features that come out of it."""
    if isinstance(transformer, TableEncoder):
        if fitted.keys() != {"columns"}:
            raise ValueError("an encoder has the field columns, and no other")
        check_constants(fitted["columns"], column_types.kinds)
        return feature_count(transformer.adopt(column_types, fitted["columns"]).columns_)
    show_columns(transformer, column_types)
    scaler = schema.typed(fitted, schema.Scaler)
    for name in CELL_BY_CELL[type(transformer)]:
        if (values := getattr(scaler, name)) is not None:
            check_shape(name, values, column_types.width)
        setattr(transformer, f"{name}_", values)
    return column_types.width
