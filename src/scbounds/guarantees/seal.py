"""Which model a claim is about, so that it cannot be saved with another, or with other numbers."""

import hashlib
from typing import TypeVar

import pandas as pd

from scbounds.core.model import FittedModel
from scbounds.guarantees.certificate import Certificate
from scbounds.guarantees.metrics import metrics_record
from scbounds.guarantees.rates import RateCertificate

Claim = TypeVar("Claim", Certificate, RateCertificate, pd.DataFrame)
_NAME = "seal"


def sealed(claim: Claim, model: FittedModel) -> Claim:
    """The seal is no field, so it changes neither equality nor what a model file holds."""
    _notes(claim)[_NAME] = _seal(claim, model)
    return claim


def is_about(claim: Claim, model: FittedModel) -> bool:
    return _NAME in _notes(claim) and _notes(claim)[_NAME] == _seal(claim, model)


def _notes(claim: Claim) -> dict:
    return claim.attrs if isinstance(claim, pd.DataFrame) else vars(claim)


def _seal(claim: Claim, model: FittedModel) -> str:
    content = metrics_record(claim) if isinstance(claim, pd.DataFrame) else claim
    return hashlib.sha256(f"{model.fingerprint} {content!r}".encode()).hexdigest()
