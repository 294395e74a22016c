"""How a model reads its table, to and from its fields in a model file."""

import hashlib
import json
from collections.abc import Collection

from scbounds.core.training import Inputs
from scbounds.learners.base.stored import check_range, check_shape
from scbounds.model_file import schema
from scbounds.model_file.migrations.reading import RULES, SPELLING_RULES, version_of
from scbounds.tables.cells import key
from scbounds.tables.column_types import Categories, ColumnTypes, NumberFormat, Profile
from scbounds.tables.digest import Digest
from scbounds.utils.errors import InconsistentModelError
from scbounds.utils.records import Record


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
