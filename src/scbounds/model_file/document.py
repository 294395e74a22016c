"""`save` and `load`: one versioned JSON document, and never a pickle."""

import json
import math
from dataclasses import asdict
from importlib import metadata
from pathlib import Path
from typing import Any

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from scbounds.certificate.certificate import Certificate
from scbounds.certificate.rates import RateCertificate
from scbounds.compression.storage import Record
from scbounds.model_file.errors import InconsistentModelError, ModelFileError
from scbounds.model_file.model_record import decode_model, encode_model, plain
from scbounds.support.atomic import atomic_write

FORMAT, VERSION = "scbounds-model", 1
MAX_BYTES = 200_000_000
SCHEMA = Path(__file__).with_suffix(".schema.json")


def save(model: Any, path: str | Path, *, certificate: Certificate | None = None) -> None:
    """Write a fitted model as JSON, atomically. The file contains training rows.

    Parameters
    ----------
    model : a fitted learner, ensemble or ``PilotPipeline`` of this package
        A pipeline's transformer must be a ``TableEncoder`` or a ``StandardScaler``, and
        ``Subsampling`` must be over the menu. Anything else is a TypeError.
    path : str or Path
    certificate : Certificate, optional
        What `certify` gave for this model. With it, ``scbounds verify`` can check a model of
        two classes. For more, call `certify` on the loaded model, which makes the same checks.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> from scbounds import SetCoveringMachine, certify
    >>> X, y = [[t] for t in range(200)], ["low"] * 120 + ["high"] * 80
    >>> model = SetCoveringMachine().fit(X, y)
    >>> with TemporaryDirectory() as folder:
    ...     save(model, f"{folder}/model.json", certificate=certify(model, X, y))
    ...     load(f"{folder}/model.json").predict([[3], [180]]).tolist()
    ['low', 'high']
    """
    write_document(make_document(model, certificate), path)


def load(path: str | Path) -> Any:
    """Read a model that `save` or ``scbounds fit`` wrote. Nothing is refitted, and no code runs.

    The model predicts as it did. Loading checks the file's form and not its claims: pass the
    model and its training rows to `certify`, or run ``scbounds verify``.
    """
    return decode_file(read_document(path), path)


def decode_file(document: Record, path: str | Path) -> Any:
    try:
        return decode_model(document)
    except InconsistentModelError as error:
        raise InconsistentModelError(f"{path}: {error}") from error


def library_versions() -> dict[str, str]:
    names = ("scbounds", "numpy", "scipy", "scikit-learn", "numba")
    return {name: metadata.version(name) for name in names}


def make_document(
    model: Any,
    certificate: Certificate | None,
    table: Record | None = None,
    rates: RateCertificate | None = None,
) -> Record:
    if not isinstance(certificate, Certificate | None):
        raise TypeError(f"certificate must come from certify, got {type(certificate).__name__}.")
    return {
        "format": FORMAT,
        "version": VERSION,
        "libraries": library_versions(),
        "certificate": certificate and plain(asdict(certificate)),
        "rates": rates and asdict(rates),
        "table": table,
        **encode_model(model),
    }


def write_document(document: Record, path: str | Path) -> None:
    text = _layout(document, 0) + "\n"
    if len(text) > MAX_BYTES:
        raise ModelFileError(_too_large(path, len(text)))
    with atomic_write(path) as file:
        file.write(text)


def read_document(path: str | Path) -> Record:
    if (size := Path(path).stat().st_size) > MAX_BYTES:
        raise ModelFileError(_too_large(path, size))
    with Path(path).open("rb") as file:
        data = file.read(MAX_BYTES)
    try:
        document = json.loads(
            data, object_pairs_hook=_unique, parse_float=_finite, parse_constant=_finite
        )
    except (ValueError, RecursionError) as error:
        raise ModelFileError(
            f"{path} is not a model file: it is not valid JSON ({error})."
        ) from error
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise ModelFileError(f"{path} is not a model file: its format is not {FORMAT!r}.")
    if document.get("version") != VERSION:
        raise ModelFileError(
            f"{path} has format version {document.get('version')!r:.20}, and this scbounds reads "
            f"version {VERSION}. Upgrade scbounds."
        )
    validator = Draft202012Validator(json.loads(SCHEMA.read_text(encoding="utf-8")))
    if problem := best_match(validator.iter_errors(document)):
        where = problem.json_path.lstrip("$.") or "the top level"
        raise ModelFileError(f"{path} is damaged at {where}: {problem.message[-200:]}.")
    return document


def _layout(value: Any, depth: int) -> str:
    """A line for each field near the top, so that a person can read the certificate."""
    if not (isinstance(value, dict) and value and depth < 2):
        return json.dumps(value, separators=(",", ":"), allow_nan=False)
    margin = "  " * depth
    fields = (f"{margin}  {json.dumps(name)}: {_layout(v, depth + 1)}" for name, v in value.items())
    return "{\n" + ",\n".join(fields) + f"\n{margin}}}"


def _too_large(path: str | Path, size: int) -> str:
    return (
        f"{path}: a model of {size // 10**6:,} MB is past the limit of {MAX_BYTES // 10**6} MB. "
        "Use fewer columns or rows, or a learner with fewer voters, such as the SCM."
    )


def _unique(pairs: list[tuple[str, Any]]) -> Record:
    # Otherwise a person could read one value while the program uses another.
    if len(record := dict(pairs)) < len(pairs):
        raise ValueError("a field is given twice")
    return record


def _finite(text: str) -> float:
    if not math.isfinite(value := float(text)):
        raise ValueError(f"{text:.20} is not a finite number")
    return value
