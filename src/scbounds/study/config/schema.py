"""The keys of the config, with their types and ranges. config/config.yaml explains each one."""

from typing import Annotated, Any, Literal, Required, TypedDict

from msgspec import Meta

from scbounds.learners.registry import LEARNERS
from scbounds.study.claims import CLAIMS
from scbounds.study.datasets.catalogue import CATALOGUE

DatasetName: Any = Literal[*CATALOGUE]
LearnerName: Any = Literal[*LEARNERS]
ClaimName: Any = Literal[*CLAIMS]
Count = Annotated[int, Meta(ge=1)]
Rows = Annotated[int, Meta(ge=2)]
Share = Annotated[float, Meta(gt=0, lt=1)]
NOT_EMPTY = Meta(min_length=1)
# It marks a list in which no value may come twice. msgspec has no such constraint.
DISTINCT = Meta(extra={"distinct": True})


class TableEntry(TypedDict, total=False):
    path: str
    url: Annotated[str, Meta(pattern="^https?://")]
    sha256: Annotated[str, Meta(pattern="^[0-9a-fA-F]{64}$")]
    label: Required[str]
    positive: str
    independent: bool
    drop: list[str]
    keep: list[str]
    group: list[str]
    numeric: list[str]
    keep_spelling: list[str]
    categorical: list[str]
    separator: str
    decimal: Literal[".", ","]
    encoding: str
    header: Annotated[int, Meta(ge=0)]
    sheet: str


class Subsets(TypedDict, total=False):
    sizes: Annotated[list[Share], NOT_EMPTY]
    n_estimators: Count


class LearnerEntry(TypedDict, total=False):
    estimator: Annotated[list[str], NOT_EMPTY]
    like: LearnerName
    weights: str
    options: dict[str, Any]
    grid: dict[str, Annotated[list[Any], NOT_EMPTY, DISTINCT]]
    subsets: Subsets


class BoundEntry(TypedDict):
    function: str
    like: str


class PerDataset(TypedDict, total=False):
    learners: Annotated[list[LearnerName], DISTINCT]
    splits: Count
    train_share: Share
    max_rows: Rows
    sample_sizes: Annotated[list[Rows], DISTINCT]


class Config(TypedDict):
    datasets: Annotated[list[DatasetName], DISTINCT]
    tables: dict[str, TableEntry]
    learners: Annotated[list[LearnerName], DISTINCT]
    own_learners: dict[str, LearnerEntry]
    own_bounds: dict[str, BoundEntry]
    splits: Count
    train_share: Share
    members: Count
    seed: Annotated[int, Meta(ge=0)]
    delta: Annotated[float, Meta(gt=0, le=1)]
    abstain_cost: Annotated[float, Meta(ge=0, le=1)]
    scaling: Literal["none", "pilot"]
    pilot_size: Count
    claims: Annotated[list[ClaimName], DISTINCT]
    coverage_samples: Count
    figure_width: Annotated[float, Meta(ge=5, le=12)]
    published: Literal["none", "default", "full"]
    source: Literal["bundled", "uci"]
    mirror: str | None
    per_dataset: dict[str, PerDataset]
