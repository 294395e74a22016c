"""The one result: what is bounded, among which cases, by which number, and at which δ."""

from dataclasses import dataclass

from scbounds.guarantees.metrics import HEADLINES, Metric, metric_named
from scbounds.tables.cells import ALL

Label = str | int | float | bool | None
# The statement whose guarantees are shown as a table, and not as sentences.
TABLE = "metrics"


@dataclass(frozen=True, kw_only=True)
class Guarantee:
    """One bound. Whatever words, compares or tests a result first turns it into these."""

    # The name of a row of the table of metrics, or else of one of HEADLINES.
    measure: str
    bound: float
    # The guarantees of one `statement` hold together, except with probability `delta`.
    statement: str
    delta: float
    # Where a model file keeps the bound.
    field: str
    # The class that a headline is about, or the table's positive class.
    label: Label = None
    subgroup: str = ALL
    # Whether it counts only the cases that get an answer, or is about how many do.
    answered_only: bool = False
    extension: bool = True
    # Of the error alone: a bound from below, and what an abstention adds to it.
    lower: float = 0.0
    abstain_cost: float | None = None

    @property
    def in_table(self) -> bool:
        return self.statement == TABLE

    @property
    def metric(self) -> Metric:
        return metric_named(self.measure) if self.in_table else HEADLINES[self.measure]

    @property
    def is_upper(self) -> bool:
        return self.metric.is_upper

    @property
    def limit(self) -> float:
        """The most that the share of bad cases, or 1 less the AUC, may be."""
        return self.bound if self.is_upper else min(1.0, 1 - self.bound)

    def follows_from(self, other: "Guarantee") -> bool:
        """Whether this bound on the same measure is no tighter than the other."""
        if self.is_upper:
            return other.bound <= self.bound <= 1
        return 0 <= self.bound <= other.bound
