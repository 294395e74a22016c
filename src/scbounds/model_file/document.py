"""The model file: one versioned JSON document, and never a pickle."""

import json
import math
import re
import sys
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from importlib import metadata
from pathlib import Path
from typing import Any

import numpy as np

from scbounds.core.model import FittedModel
from scbounds.guarantees.guarantee import Guarantee
from scbounds.guarantees.model_results import ModelResults
from scbounds.guarantees.target import ThresholdCertificate, target_certificate
from scbounds.guarantees.wording import Scope
from scbounds.model_file.estimators import Given
from scbounds.model_file.migrations.records import upgraded
from scbounds.model_file.model_record import model_record, read_model, reading
from scbounds.model_file.origin import Origin
from scbounds.model_file.results import read_results
from scbounds.model_file.schema import FORMAT, VERSION, File, typed
from scbounds.tables.hazards.checklist import HazardError
from scbounds.tables.hazards.statements import Statements
from scbounds.utils.atomic import Kind
from scbounds.utils.errors import InconsistentModelError, ModelFileError
from scbounds.utils.records import Record

# A fitted model's deepest value is 8 levels down, and a float has 308 digits at most.
MAX_BYTES, MAX_DEPTH, MAX_DIGITS = 200_000_000, 16, 300
# Lists, objects and texts. Each may take 3 bytes in a file, and takes 60 or more in memory.
# A fitted model may have more of them, but takes at least this many bytes for each on average.
MAX_PARTS, BYTES_PER_PART = 5_000_000, 6
# The same for values of any kind. Most of a large model is floats, and even "0.0," takes four.
BYTES_PER_VALUE = 3


@dataclass(frozen=True)
class Document:
    """A model with its results. `origin` is None unless ``scbounds fit`` wrote it."""

    model: FittedModel
    results: ModelResults = field(default_factory=ModelResults)
    origin: Origin | None = None
    version: int = VERSION
    libraries: dict[str, str] | None = None

    @property
    def positive(self) -> int | None:
        """The position of the class that the model or its results call positive, if any."""
        rates, metrics = self.results.rates, self.results.metrics
        named = [self.model.method.positive, rates and rates.positive]
        named.append(None if metrics is None else metrics.attrs["positive"])
        classes = self.model.classes.tolist()
        return next((classes.index(name) for name in named if name in classes), None)

    @property
    def target(self) -> ThresholdCertificate | None:
        return target_certificate(self.model)

    @property
    def guarantees(self) -> list[Guarantee]:
        return self.results.guarantees(self.model)

    @property
    def headlines(self) -> list[Guarantee]:
        """The guarantees that are not rows of the table of metrics."""
        return [guarantee for guarantee in self.guarantees if not guarantee.in_table]

    @property
    def stated(self) -> Statements:
        return self.model.stated | (self.origin.options.stated if self.origin else Statements())

    def scope(self, unlabelled: int = 0) -> Scope:
        """Under --group, the paper's learners are given one row of each subject."""
        grouped = self.model.grouped or bool(self.origin and self.origin.options.group)
        return Scope(grouped, unlabelled, self.stated)


def library_versions(options: Any = None) -> dict[str, str]:
    """With those of the libraries that any estimator among these options comes from."""
    names = ["scbounds", "numpy", "scipy", "scikit-learn", "numba"]
    if foreign := set(_packages(options)) - {*names, "sklearn", *sys.stdlib_module_names}:
        installed = metadata.packages_distributions()
        names += sorted({name for package in foreign for name in installed.get(package, ())})
    return {name: metadata.version(name) for name in names}


def _packages(value: Any) -> Iterator[str]:
    if isinstance(value, list | tuple):
        for part in value:
            yield from _packages(part)
    elif hasattr(value, "get_params") and not isinstance(value, type):
        yield from (kind.__module__.partition(".")[0] for kind in type(value).__mro__)
        yield from _packages(list(value.get_params(deep=False).values()))


def _is_model_file(path: Path) -> bool:
    with path.open("rb") as file:
        return bool(re.match(rb'\s*\{\s*"format":\s*"%b"' % FORMAT.encode(), file.read(100)))


MODEL_FILE = Kind("a model file", _is_model_file, holds_rows=True)


def document_text(document: Document, path: str | Path) -> str:
    """What the model file at this path is to hold."""
    if document.model.hazard:
        raise HazardError(document.model.hazard)
    record = {
        "format": FORMAT,
        "version": VERSION,
        "libraries": library_versions(document.model.estimator),
        **document.results.record(),
        "stated": asdict(document.stated),
        "table": document.origin and document.origin.record(),
        **model_record(document.model),
    }
    text = _layout(record, 0) + "\n"
    _check_bytes(path, len(text))
    _check_parts(path, text.encode())
    return text


def read_document(
    path: str | Path, given: Given | None = None, *, options_only: bool = False
) -> Document:
    """With `options_only`, the model predicts alike, and may lack its scikit-learn estimator."""
    record = _parse(path)
    version = record["version"]
    try:
        with reading("the file"):
            file = typed(upgraded(record), File)
            results, origin = read_results(file), Origin.of(file.table) if file.table else None
            stated = Statements.of(file.stated.independent, file.stated.keep, file.stated.fresh)
        model = read_model(file, given or Given(), options_only)
    except InconsistentModelError as error:
        raise InconsistentModelError(error.where, error.what, path) from error
    except ModelFileError as error:
        raise ModelFileError(f"{path}: {error}") from error
    model = model.with_statements(stated | origin.options.stated if origin else stated)
    return Document(model, results, origin, version, file.libraries)


def _parse(path: str | Path) -> Record:
    _check_bytes(path, size := Path(path).stat().st_size)
    with Path(path).open("rb") as file:
        data = file.read(size or MAX_BYTES + 1)  # A pipe has no size.
    _check_bytes(path, len(data))
    _check_parts(path, data)
    try:
        if _depth(data) > MAX_DEPTH:
            raise ValueError(f"it is nested more than {MAX_DEPTH} deep")
        record = json.loads(
            data,
            object_pairs_hook=_unique,
            parse_float=_finite,
            parse_constant=_finite,
            parse_int=_short,
        )
    except (ValueError, RecursionError) as error:
        raise ModelFileError(
            f"{path} is not a model file: it is not valid JSON ({error})."
        ) from error
    if not isinstance(record, dict) or record.get("format") != FORMAT:
        raise _other_format(path)
    if type(record.get("version")) is not int or record["version"] not in range(1, VERSION + 1):
        raise ModelFileError(
            f"{path} has format version {record.get('version')!r:.20}, and this scbounds reads "
            f"up to version {VERSION}. Upgrade scbounds."
        )
    return record


def _layout(value: Any, depth: int) -> str:
    """A line for each field near the top, so that a person can read the certificate."""
    if not (isinstance(value, dict) and value and depth < 2):
        return json.dumps(value, separators=(",", ":"), allow_nan=False)
    margin = "  " * depth
    fields = (f"{margin}  {json.dumps(name)}: {_layout(v, depth + 1)}" for name, v in value.items())
    return "{\n" + ",\n".join(fields) + f"\n{margin}}}"


def _check_bytes(path: str | Path, size: int) -> None:
    if size > MAX_BYTES:
        raise _too_large(path, f"{MAX_BYTES // 10**6} MB")


def _check_parts(path: str | Path, data: bytes) -> None:
    """Count the marks around the parts, so that none has to be built."""
    # Blanks would make the parts seem larger, and so would the zeros of UTF-16.
    bare = data.translate(None, b" \t\r\n\0")
    if len(_only(b'[]{}"', bare)) // 2 > max(MAX_PARTS, len(bare) // BYTES_PER_PART):
        raise _too_large(path, f"{MAX_PARTS:,} nearly empty lists, objects and texts")
    if bare.count(b",") > max(MAX_PARTS, len(bare) // BYTES_PER_VALUE):
        raise _too_large(path, f"{MAX_PARTS:,} values of a single digit")
    # A small file is parsed all the same, to say what is wrong with it.
    if len(bare) > MAX_PARTS and FORMAT.encode() not in bare:
        raise _other_format(path)


def _other_format(path: str | Path) -> ModelFileError:
    return ModelFileError(f"{path} is not a model file: its format is not {FORMAT!r}.")


def _only(marks: bytes, data: bytes) -> bytes:
    return data.translate(None, bytes({*range(256)} - {*marks}))


def _too_large(path: str | Path, limit: str) -> ModelFileError:
    return ModelFileError(
        f"{path}: the model holds more than the limit of {limit}. "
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


def _short(text: str) -> int:
    if len(text) > MAX_DIGITS:
        raise ValueError(f"a number has more than {MAX_DIGITS} digits")
    return int(text)


def _depth(data: bytes) -> int:
    outside_text = re.sub(rb'"(?:[^"\\]++|\\.?)*+"?', b"", data, flags=re.DOTALL)
    brackets = np.frombuffer(_only(b"[]{}", outside_text), np.uint8)
    steps = np.where(np.isin(brackets, [*b"[{"]), np.int8(1), np.int8(-1))
    return int(steps.cumsum(dtype=np.int32).max(initial=0))
