"""Ties a result to its model, so that it cannot be saved with another, or with other numbers."""

import hashlib
from typing import TypeVar

import pandas as pd

from scbounds.core.model import FittedModel
from scbounds.guarantees.certificate import Certificate
from scbounds.guarantees.metric_table import metrics_record
from scbounds.guarantees.rates import RateCertificate

AnyResult = TypeVar("AnyResult", Certificate, RateCertificate, pd.DataFrame)
_NAME = "fingerprint"


def tied_to_model(result: AnyResult, model: FittedModel) -> AnyResult:
    """Note a digest of both on the result. It is no field, so equality and files do not see it."""
    _notes(result)[_NAME] = _fingerprint(result, model)
    return result


def is_about(result: AnyResult, model: FittedModel) -> bool:
    return _NAME in _notes(result) and _notes(result)[_NAME] == _fingerprint(result, model)


def _notes(result: AnyResult) -> dict:
    return result.attrs if isinstance(result, pd.DataFrame) else vars(result)


def _fingerprint(result: AnyResult, model: FittedModel) -> str:
    content = metrics_record(result) if isinstance(result, pd.DataFrame) else result
    return hashlib.sha256(f"{model.fingerprint} {content!r}".encode()).hexdigest()
