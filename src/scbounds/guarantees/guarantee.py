"""A guarantee as a value: what is bounded, among which cases, at which δ, and by which number."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal

from scbounds.tables.cells import ALL

Label = str | int | float | bool | None
# The statement whose guarantees are shown as a table, and not as sentences.
METRICS = "metrics"
# The measures that are bounded from above. For all others, larger is better.
AT_MOST = frozenset({"error", "gibbs_error", "miss_rate", "false_alarm_rate", "error_rate"})


@dataclass(frozen=True, kw_only=True)
class Guarantee:
    # One of AT_MOST, "answered", or a metric's name. "error_rate" is among the cases answered.
    measure: str
    bound: float
    # The guarantees of one `statement` hold together, except with probability `delta`.
    statement: str
    delta: float
    # Where a model file keeps the bound.
    field: str
    # The class that the measure is about, if any, and the cases that it is among.
    label: Label = None
    subgroup: str = ALL
    # Whether it counts only the cases that get an answer, or is about how many do.
    answered_only: bool = False
    extension: bool = True
    # Of the error alone: a bound from below, and what an abstention adds to it.
    lower: float = 0.0
    abstain_cost: float | None = None

    @property
    def is_upper(self) -> bool:
        return self.measure in AT_MOST

    @property
    def in_table(self) -> bool:
        return self.statement == METRICS

    def follows_from(self, other: "Guarantee") -> bool:
        """Whether this bound on the same measure is no tighter than the other."""
        return other.bound <= self.bound <= 1 if self.is_upper else 0 <= self.bound <= other.bound


def joint_delta(guarantees: Iterable[Guarantee]) -> float:
    """The most that the chance can be that any of them fails."""
    deltas = {guarantee.statement: guarantee.delta for guarantee in guarantees}
    # By way of their shortest spellings, so that three times 0.05 is 0.15.
    return min(1.0, float(sum(Decimal(repr(delta)) for delta in deltas.values())))
