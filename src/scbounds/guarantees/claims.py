"""All that is claimed of one model: as guarantees, as records, and recomputed."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, cast

import pandas as pd

from scbounds.core.model import FittedModel
from scbounds.guarantees.certificate import Certificate, error_guarantees
from scbounds.guarantees.certify_metrics import metrics_of
from scbounds.guarantees.guarantee import Guarantee
from scbounds.guarantees.issuer import Issuer
from scbounds.guarantees.metrics import (
    has_intervals,
    metric_guarantees,
    metrics_record,
)
from scbounds.guarantees.rates import RateCertificate, rate_guarantees
from scbounds.guarantees.target import target_certificate, target_guarantees
from scbounds.tables.cells import ALL
from scbounds.tables.hazards.statements import Statements
from scbounds.tables.subgroups import Subgroups
from scbounds.utils.differences import TOLERANCE, Difference, compare
from scbounds.utils.records import Record, plain


@dataclass(frozen=True, eq=False)
class Claims:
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
        """With those of the model's own target. The main one comes first."""
        found = []
        if target := target_certificate(model):
            found += target_guarantees(target)
        if self.certificate:
            found += error_guarantees(self.certificate)
        if self.rates:
            found += rate_guarantees(self.rates)
        if self.metrics is not None:
            found += metric_guarantees(self.metrics)
        return found

    @property
    def stated(self) -> Statements:
        found = Statements() if self.metrics is None else self.metrics.attrs["stated"]
        for claim in (self.certificate, self.rates):
            if claim is not None:
                found |= claim.stated
        return found

    @property
    def has_subgroups(self) -> bool:
        return self.metrics is not None and bool((self.metrics.subgroup != ALL).any())

    @property
    def metric_flags(self) -> tuple[list[str] | None, bool]:
        """What --metrics and --intervals said, if ``scbounds fit`` made these claims."""
        if self.metrics is None:
            return None, False
        return self.metrics.attrs["metrics"], has_intervals(self.metrics)

    def recomputed(self, issuer: Issuer, subgroups: Subgroups, version: int) -> "Claims":
        """The same statements, with every number found afresh, as that format version did."""
        certificate, rates, metrics = None, None, None
        if stored := self.certificate:
            cost = 0.5 if stored.abstain_cost is None else stored.abstain_cost
            certificate = issuer.issue(stored.bound, stored.delta, cost)
        if self.rates:
            rates = issuer.rates(self.rates.delta, self.rates.positive)
        if self.metrics is not None:
            names, positive, delta = map(self.metrics.attrs.get, ("metrics", "positive", "delta"))
            options = {"intervals": has_intervals(self.metrics), "as_version_2": version < 3}
            metrics = metrics_of(issuer, names, subgroups, positive, cast(float, delta), **options)
        return Claims(certificate, rates, metrics)

    def differences(
        self, recomputed: "Claims", model: FittedModel, may_be_looser: bool
    ) -> list[Difference]:
        """An older release may have claimed less than this one can, which is no fault."""
        before, now = self.record(), recomputed.record()
        found = [each for n in now for each in compare(n, before[n], now[n], TOLERANCE)]
        if not may_be_looser:
            return found
        pairs = zip(self.guarantees(model), recomputed.guarantees(model), strict=False)
        looser = {old.field for old, new in pairs if old.follows_from(new)}
        return [difference for difference in found if difference.where not in looser]


def usual_claims(
    issuer: Issuer,
    subgroups: Subgroups,
    delta: float,
    version: int,
    metrics: Sequence[str] | None = None,
    intervals: bool = False,
    positive: Any = None,
) -> Claims:
    """What ``scbounds fit`` claims. Only the metrics can be chosen, and `verify` names them."""
    # A target comes with its own bounds on both rates.
    rated = issuer.has_rates and not issuer.model.target_bounds
    measured = version > 1 and (issuer.has_metrics or bool(subgroups or metrics))
    options = {"intervals": intervals, "as_version_2": version < 3}
    return Claims(
        issuer.issue(issuer.model.method.bound, delta),
        issuer.rates(delta, positive) if rated else None,
        metrics_of(issuer, metrics, subgroups, positive, delta, **options) if measured else None,
    )


def _record(claim: Certificate | RateCertificate) -> Record:
    """A file holds the user's statements once, for all its claims."""
    return {name: value for name, value in asdict(claim).items() if name != "stated"}
