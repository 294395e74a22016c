"""The fields of a model file and their types. docs/model_file.md says what each means.

The fields of each kind of classifier are those of its `Stored` class, in its learner's folder.
"""

from typing import Annotated, Any, Literal, TypeVar, get_args

import msgspec
import numpy as np
from msgspec import Meta, field

from scbounds.utils.arrays import Floats, Indices
from scbounds.utils.records import Record

FORMAT, VERSION = "scbounds-model", 4

Count = Annotated[int, Meta(ge=0)]
Positive = Annotated[int, Meta(ge=1, le=2**53)]
Share = Annotated[float, Meta(ge=0, le=1)]
Label = str | int | float | bool
Kind = TypeVar("Kind")


class Part(msgspec.Struct, forbid_unknown_fields=True):
    """A field that nothing reads could tell a person what the program does not do."""


class Stated(Part):
    independent: bool
    keep: list[str]
    fresh: bool


class Metric(Part):
    metric: str
    subgroup: str
    rows: Count
    estimate: float | None
    bound: Share
    low: Share | None = None
    high: Share | None = None


class Metrics(Part):
    delta: Share
    positive: Label | None
    metrics: list[str]
    table: list[Metric]
    answered_only: bool = False


class Origin(Part):
    """The flags of ``scbounds fit``, and checksums of its table."""

    label: str
    positive: str | None
    drop: list[str]
    keep: list[str]
    group: list[str]
    by: list[str]
    numeric: list[str]
    categorical: list[str]
    keep_spelling: list[str]
    independent: bool
    seed: Count
    unlabelled: Count
    learner: str
    settings: dict[str, int | float]
    digest: str
    # These two say where a table differs. A row has four hexadecimal digits.
    row_checks: str
    column_checks: dict[str, str]


class CategoricalColumn(Part):
    column: Count
    rule: str
    spellings: dict[str, list[str]]


class NumericColumn(Part):
    column: Count
    decimal: Literal[".", ","] | None
    unit: str
    text_is_missing: bool


class Profile(Part):
    rows: Positive
    low: Floats
    high: Floats
    typical: Floats
    gaps: Floats


class ColumnTypes(Part):
    version: Annotated[int, Meta(ge=1, le=VERSION)]
    categorical: list[CategoricalColumn]
    numeric: list[NumericColumn]
    # A checksum of the spellings and notations, since a table may be saved again in others.
    check: str | None = None
    profile: Profile | None = None


class Inputs(Part):
    features: Annotated[int, Meta(ge=1, le=100_000_000)]
    feature_names: list[str] | None
    digest: str
    unordered_digest: str | None
    grouped: bool
    reading: ColumnTypes


class Estimator(Part):
    name: str = field(name="class")
    options: Record


class Transformer(Estimator):
    fitted: Record


class Scaler(Part):
    mean: Floats | None
    var: Floats | None
    scale: Floats | None


class Pipeline(Inputs):
    size: Positive
    seed: Count
    rows: Count
    pilot: Indices
    transformer: Transformer


class Learner(Inputs):
    name: str = field(name="class")
    options: Record
    members: int | None
    facts: Record


class TargetOnClass(Part):
    target: Literal["miss_rate", "false_alarm_rate"]
    positive: Literal[0, 1]
    delta: Share
    miss_rate: Share
    false_alarm_rate: Share


class TargetOnAnswers(Part):
    target: Literal["error_rate"]
    positive: None
    delta: Share
    error_rate: Share
    answered: Share


class Posterior(Part):
    """The voters as compression sets and messages.

    A message of the Gibbs SCM is a product of distributions over pairs of rows. For a voter on a
    subset, the constants name the edition, and the message is the voter's number. With the scheme
    "picks", `pilot` is the start set, and `indices` are that set and then the picks in their order.
    """

    scheme: str
    constants: Record
    pilot: tuple[Count, ...]
    indices: list[tuple[Count, ...]]
    messages: list[Any]
    weights: tuple[Annotated[float, Meta(gt=0)], ...]


class OwnRows(Part):
    """A voter of a user's scheme."""

    rows: Floats
    labels: Indices


class OnSubset(Part):
    """A voter that predicts one of the classes that it has `seen`. A tie goes to the first."""

    seen: tuple[Count, ...]
    # None for a constant, and for a user's estimator, which has a digest in its place.
    model: Record | None
    digest: str | None = None


class Predictor(Part, omit_defaults=True):
    voters: list[Record]
    # For a scheme's voters: the shares that break a tie, and the training rows that they name.
    class_shares: tuple[Share, ...] | None = None
    rows: Floats | None = None
    # With a target: on the score or, for a model that abstains, on its confidence.
    threshold: float | None = None


class File(Part, kw_only=True):
    format: str
    version: int
    libraries: dict[str, str]
    # Their fields are the public attributes of `Certificate` and `RateCertificate`.
    certificate: Record | None = None
    rates: Record | None = None
    metrics: Metrics | None = None
    stated: Stated
    table: Origin | None = None
    classes: Annotated[list[Label], Meta(min_length=2, max_length=100)]
    pipelines: Annotated[list[Pipeline], Meta(max_length=20)]
    learner: Learner
    # These two are read once the learner is known.
    posterior: Record
    predictor: Record


def typed(record: Any, kind: type[Kind]) -> Kind:
    """JSON values as this type, or a ValueError that says which field does not fit."""
    return msgspec.convert(record, kind, dec_hook=_array)


def _array(kind: Any, value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return value
    if not isinstance(value, list):
        raise ValueError("Expected `array`")
    dtype = np.dtype(get_args(get_args(kind)[1])[0])
    # Objects first: one long string among many numbers would otherwise widen them all.
    cells = np.array(value, object)
    allowed: Any = {"f": {int, float}, "i": {int}, "b": {bool}}[dtype.kind]
    if not set(map(type, cells.flat)) <= allowed:
        raise ValueError("The array holds a value of the wrong type")
    return cells.astype(dtype)
