"""Estimators' options, and fitted transformers, as plain JSON values."""

import math
from typing import Any

import numpy as np
from sklearn.preprocessing import StandardScaler

from scbounds.compression.storage import Record
from scbounds.learners.bagging import Bagging
from scbounds.learners.boosting import Boosting
from scbounds.learners.certified import CertifiedClassifier
from scbounds.learners.decision_list import DecisionListMachine
from scbounds.learners.encoder import TableEncoder
from scbounds.learners.gibbs_scm import GibbsSCM
from scbounds.learners.perceptron import KernelPerceptron
from scbounds.learners.rce import RCENetwork
from scbounds.learners.scm import SetCoveringMachine
from scbounds.learners.soft_scm import PACBayesSCM
from scbounds.learners.subsampling import Subsampling
from scbounds.learners.svc import CompressedSVC
from scbounds.model_file.predictor import floats

# A file can name these classes and no others, so loading it runs none of its own code.
LEARNERS = (
    *(SetCoveringMachine, RCENetwork, DecisionListMachine, PACBayesSCM, GibbsSCM),
    *(KernelPerceptron, CompressedSVC, Bagging, Boosting, CertifiedClassifier, Subsampling),
)
TRANSFORMERS = (TableEncoder, StandardScaler)


def encode_estimator(estimator: Any, allowed: tuple[type, ...] = LEARNERS) -> Record:
    if type(estimator) not in allowed:
        raise TypeError(
            f"{type(estimator).__name__} cannot be stored as plain arrays. In its place a model "
            f"file holds one of: {', '.join(kind.__name__ for kind in allowed)}."
        )
    options = estimator.get_params(deep=False)
    if "random_state" in options:
        # The seed that was drawn takes the place of None or a generator.
        seed = getattr(estimator, "seed_", options["random_state"])
        options["random_state"] = seed if isinstance(seed, int | np.integer) else None
    return {
        "class": type(estimator).__name__,
        "options": {name: _encode_option(value) for name, value in options.items()},
    }


def decode_estimator(record: Record, allowed: tuple[type, ...] = LEARNERS) -> Any:
    for kind in allowed:
        if kind.__name__ == record["class"]:
            return kind(**{name: _decode_option(v) for name, v in record["options"].items()})
    raise ValueError(f"{record['class']!r} is not a class that may stand there")


def encode_transformer(transformer: Any) -> Record:
    record = encode_estimator(transformer, TRANSFORMERS)
    if isinstance(transformer, TableEncoder):
        return record | {"fitted": {"columns": transformer.columns_}}
    return record | {"fitted": {n: getattr(transformer, f"{n}_") for n in ("mean", "var", "scale")}}


def decode_transformer(record: Record) -> Any:
    transformer, fitted = decode_estimator(record, TRANSFORMERS), record["fitted"]
    if isinstance(transformer, TableEncoder):
        transformer.columns_ = fitted["columns"]
        return transformer
    for name in ("mean", "var", "scale"):
        setattr(transformer, f"{name}_", None if fitted[name] is None else floats(fitted[name]))
    return transformer


def _encode_option(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return list(map(_encode_option, value))
    if hasattr(value, "get_params"):
        return encode_estimator(value)
    return "infinity" if value == math.inf else value


def _decode_option(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_decode_option, value))
    if isinstance(value, dict):
        return decode_estimator(value)
    return math.inf if value == "infinity" else value
