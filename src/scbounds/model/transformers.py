"""The transformers that a model file can hold, and their fitted constants."""

from typing import Any

from sklearn.preprocessing import StandardScaler

from scbounds.model.encoder import TableEncoder
from scbounds.tables.encoding import feature_count, read_constants
from scbounds.tables.forms import show_columns
from scbounds.tables.reading import Reading
from scbounds.utils.records import NULL, Fields, Record

TRANSFORMERS = {"TableEncoder": TableEncoder, "StandardScaler": StandardScaler}
_SCALER = ("mean", "var", "scale")


def transformer_constants(transformer: Any) -> Record:
    if isinstance(transformer, TableEncoder):
        return {"columns": transformer.columns_}
    return {name: getattr(transformer, f"{name}_") for name in _SCALER}


def read_transformer_constants(transformer: Any, fields: Fields, reading: Reading) -> int:
    """The inverse of `transformer_constants`. It returns the number of features that come out."""
    if isinstance(transformer, TableEncoder):
        transformer._adopt(reading, read_constants(fields, reading.kinds))
        return feature_count(transformer.columns_)
    show_columns(transformer, reading)
    for name in _SCALER:
        given = fields.take(name, list, NULL) is not None
        setattr(transformer, f"{name}_", fields.floats(name, reading.width) if given else None)
    return reading.width
