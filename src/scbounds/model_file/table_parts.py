"""How a model reads its table, and its preprocessors, to and from their fields in a model file."""

import hashlib
import json
from collections.abc import Collection
from typing import Any

from sklearn.base import clone

from scbounds.core.encoder import TableEncoder
from scbounds.core.pilot import CELL_BY_CELL, Pilot, Preprocessor
from scbounds.core.training import Inputs
from scbounds.learners.base.stored import check_constants, check_range, check_shape
from scbounds.model_file import schema
from scbounds.model_file.estimators import check_storable, read_estimator
from scbounds.model_file.migrations.reading import RULES, SPELLING_RULES, version_of
from scbounds.tables.cells import key
from scbounds.tables.column_types import Categories, ColumnTypes, NumberFormat, Profile
from scbounds.tables.digest import Digest
from scbounds.tables.inputs import show_columns
from scbounds.tables.own_types import GivenTypes, OwnTypes
from scbounds.tables.table import feature_count
from scbounds.utils.errors import InconsistentModelError
from scbounds.utils.records import Record

TRANSFORMERS = {kind.__name__: kind for kind in CELL_BY_CELL}


def inputs_record(inputs: Inputs) -> Record:
    column_types, digest = inputs
    profile = column_types.profile and column_types.profile._asdict()
    return {
        "features": column_types.width,
        "feature_names": column_types.names,
        "digest": digest.rows,
        "unordered_digest": digest.unordered,
        "grouped": digest.grouped,
        "reading": _column_types_record(column_types) | {"profile": profile},
    }


def read_inputs(stored: schema.Inputs, declared: Collection[str], where: str) -> Inputs:
    """`declared` names the columns that ``scbounds fit`` was told are categories."""
    width, names, record = stored.features, stored.feature_names, stored.reading
    if names is not None and len(names) != width:
        raise ValueError("features is not the number of their names")
    columns = [each.column for each in record.categorical] + [
        each.column for each in record.numeric
    ]
    check_range("a column of reading", columns, width)
    named = set(map(key, declared))
    column_types = ColumnTypes(
        width,
        names,
        {each.column: _read_categories(each) for each in record.categorical},
        {e.column: NumberFormat(e.decimal, e.unit, e.text_is_missing) for e in record.numeric},
        _read_profile(record.profile, width) if record.profile else None,
        RULES[record.version],
        frozenset(c for c, name in enumerate(names or ()) if key(name) in named),
    )
    if record.check != _column_types_record(column_types).get("check"):
        raise InconsistentModelError(
            f"{where}.reading",
            "was changed: its check does not fit its version, decimal marks, units and spellings",
        )
    return Inputs(column_types, Digest(stored.digest, stored.unordered_digest, stored.grouped))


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
        read_estimator(stored.transformer, TRANSFORMERS),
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


def _column_types_record(column_types: ColumnTypes) -> Record:
    """The fields that say how to read each column.

    A table may be saved again with other decimal marks, so only the `check` can show an edit.
    """
    record = {
        "version": version_of(column_types.rules),
        "categorical": [
            {"column": c, "rule": rule.name, "spellings": spellings}
            for c, (rule, spellings) in column_types.categorical.items()
        ],
        "numeric": [
            {"column": c, **each._asdict()} for c, each in column_types.number_formats.items()
        ],
    }
    if column_types.voters_type_columns:
        record["check"] = hashlib.sha256(json.dumps(record).encode()).hexdigest()[:16]
    return record


def _read_categories(stored: schema.CategoricalColumn) -> Categories:
    if (rule := SPELLING_RULES.get(stored.rule)) is None:
        raise ValueError(f"rule may not be {stored.rule!r:.40}")
    # Rules are printed in these spellings, so they must mean what they stand for.
    for name, spellings in stored.spellings.items():
        if spellings != [name] and set(map(rule.category, spellings)) != {name}:
            raise ValueError("spellings are not those of their categories")
    return Categories(rule, stored.spellings)


def _read_profile(stored: schema.Profile, width: int) -> Profile:
    profile = Profile(stored.rows, stored.low, stored.high, stored.typical, stored.gaps)
    for name in Profile._fields[1:]:
        check_shape(f"profile.{name}", getattr(profile, name), width)
    return profile
