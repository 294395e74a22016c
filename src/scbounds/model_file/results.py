"""The results that a model file holds, from their fields."""

import dataclasses
from functools import cache
from typing import Any, get_type_hints

import msgspec
import pandas as pd

from scbounds.guarantees.certificate import Certificate
from scbounds.guarantees.metric_table import COLUMNS, INTERVAL
from scbounds.guarantees.model_results import ModelResults
from scbounds.guarantees.rates import RateCertificate
from scbounds.model_file import schema
from scbounds.utils.records import Record


def read_results(file: schema.File) -> ModelResults:
    return ModelResults(
        _read_claim(file.certificate, Certificate),
        _read_claim(file.rates, RateCertificate),
        _read_metrics(file.metrics) if file.metrics else None,
    )


def _read_claim(record: Record | None, kind: type) -> Any:
    if record is None:
        return None
    return kind(**msgspec.structs.asdict(schema.typed(record, _schema_of(kind))))


@cache
def _schema_of(kind: type) -> Any:
    """A claim's fields are its public attributes. A file holds the user's statements once."""
    hints, fields = get_type_hints(kind), list[Any]()
    for field in dataclasses.fields(kind):
        if field.name != "stated":
            default = () if field.default is dataclasses.MISSING else (field.default,)
            fields.append((field.name, hints[field.name], *default))
    return msgspec.defstruct(kind.__name__, fields, bases=(schema.Part,), kw_only=True)


def _read_metrics(stored: schema.Metrics) -> pd.DataFrame:
    has_ends = {row.low is not None for row in stored.table}
    has_ends |= {row.high is not None for row in stored.table}
    if len(has_ends) > 1:
        raise ValueError("only some of the metrics have an interval")
    columns = [*COLUMNS, *(INTERVAL if True in has_ends else ())]
    rows = [[getattr(row, name) for name in columns] for row in stored.table]
    table = pd.DataFrame(rows, columns=columns).astype({"estimate": float})
    table.attrs = {"delta": stored.delta, "positive": stored.positive, "metrics": stored.metrics}
    if stored.answered_only:
        table.attrs["answered_only"] = True
    return table
