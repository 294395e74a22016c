"""All results on one model: as guarantees, as records, and recomputed."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd

from scbounds.core.model import FittedModel
from scbounds.guarantees.certificate import Certificate
from scbounds.guarantees.guarantee import Guarantee
from scbounds.guarantees.metric_table import (
    has_intervals,
    metric_guarantees,
    metrics_record,
)
from scbounds.guarantees.rates import RateCertificate
from scbounds.guarantees.result import Result
from scbounds.guarantees.target import target_certificate
from scbounds.tables.cells import ALL
from scbounds.tables.hazards.statements import Statements
from scbounds.tables.subgroups import Subgroups
from scbounds.utils.differences import TOLERANCE, Difference, compare
from scbounds.utils.records import Record, plain

if TYPE_CHECKING:
    from scbounds.guarantees.certifier import Certifier


def guarantees_of(result: object) -> list[Guarantee]:
    """Turn any of the documented results into its guarantees."""
    if isinstance(result, Result):
        return result.guarantees()
    if isinstance(result, pd.DataFrame):
        return metric_guarantees(result)
    raise TypeError(
        f"guarantees must be a model file or a certify result, got {type(result).__name__}."
    )


@dataclass(frozen=True, eq=False)
class ModelResults:
    """What `certify`, `certify_rates` and `certify_metrics` gave, which a model file holds."""

    certificate: Certificate | None = None
    rates: RateCertificate | None = None
    metrics: pd.DataFrame | None = None

    def record(self) -> Record:
        return plain(
            {
                "certificate": self.certificate and _record(self.certificate),
                "rates": self.rates and _record(self.rates),
                "metrics": None if self.metrics is None else metrics_record(self.metrics),
            }
        )

    def guarantees(self, model: FittedModel) -> list[Guarantee]:
        """List them, with those of the model's own target. The main one comes first."""
        results = (target_certificate(model), self.certificate, self.rates, self.metrics)
        return [each for result in results if result is not None for each in guarantees_of(result)]

    @property
    def stated(self) -> Statements:
        found = Statements() if self.metrics is None else self.metrics.attrs["stated"]
        for result in (self.certificate, self.rates):
            if result is not None:
                found |= result.stated
        return found

    @property
    def has_subgroups(self) -> bool:
        return self.metrics is not None and bool((self.metrics.subgroup != ALL).any())

    def recomputed(self, certifier: "Certifier", subgroups: Subgroups) -> "ModelResults":
        """Make the same statements again, with every number found afresh."""
        certificate, rates, metrics = None, None, None
        if stored := self.certificate:
            cost = 0.5 if stored.abstain_cost is None else stored.abstain_cost
            certificate = certifier.certificate(stored.bound, stored.delta, cost)
        if self.rates:
            rates = certifier.rates(self.rates.delta, self.rates.positive)
        if self.metrics is not None:
            attrs, intervals = self.metrics.attrs, has_intervals(self.metrics)
            metrics = certifier.metrics(
                attrs["metrics"], subgroups, attrs["positive"], attrs["delta"], intervals=intervals
            )
        return ModelResults(certificate, rates, metrics)

    def differences(
        self, recomputed: "ModelResults", model: FittedModel, may_be_looser: bool
    ) -> list[Difference]:
        """Compare every field. With `may_be_looser`, a bound looser than the new one passes."""
        before, now = self.record(), recomputed.record()
        found = [each for n in now for each in compare(n, before[n], now[n], TOLERANCE)]
        if not may_be_looser:
            return found
        pairs = zip(self.guarantees(model), recomputed.guarantees(model), strict=False)
        looser = {old.field for old, new in pairs if old.follows_from(new)}
        return [difference for difference in found if difference.where not in looser]


def usual_results(
    certifier: "Certifier",
    subgroups: Subgroups,
    delta: float,
    metrics: Sequence[str] | None = None,
    intervals: bool = False,
    positive: Any = None,
) -> ModelResults:
    """Compute what ``scbounds fit`` does. Only the metrics are a choice, which `verify` names."""
    certificate, rates, table = (
        certifier.certificate(certifier.model.method.bound, delta),
        None,
        None,
    )
    # A target comes with its own bounds on both rates.
    if certifier.has_rates and not certifier.model.target_bounds:
        rates = certifier.rates(delta, positive)
    if certifier.has_metrics or subgroups or metrics:
        table = certifier.metrics(metrics, subgroups, positive, delta, intervals=intervals)
    return ModelResults(certificate, rates, table)


def _record(result: Certificate | RateCertificate) -> Record:
    """Leave out the user's statements, which a file holds once for all its results."""
    return {name: value for name, value in asdict(result).items() if name != "stated"}
