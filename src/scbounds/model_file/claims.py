"""What a model file claims of its model: as records, and recomputed."""

from dataclasses import asdict, dataclass
from typing import Any, Self, TypeVar, get_args, get_type_hints

import pandas as pd

from scbounds.certificate.certificate import Certificate
from scbounds.certificate.certify_metrics import metrics_of
from scbounds.certificate.issuer import Issuer
from scbounds.certificate.metrics import COLUMNS
from scbounds.certificate.rates import RateCertificate
from scbounds.learners.parts import Parts, default_bound
from scbounds.support.records import NULL, Fields, Record, plain
from scbounds.tables.subgroups import ALL, Subgroups

Claim = TypeVar("Claim")


@dataclass(frozen=True, eq=False)
class Claims:
    certificate: Certificate | None = None
    rates: RateCertificate | None = None
    metrics: pd.DataFrame | None = None

    def record(self) -> Record:
        metrics = None
        if self.metrics is not None:
            cells = self.metrics[list(COLUMNS)].astype(object).where(self.metrics.notna(), None)
            metrics = dict(self.metrics.attrs) | {"table": cells.to_dict("records")}
        others = {"certificate": self.certificate, "rates": self.rates}
        return plain(
            {name: claim and asdict(claim) for name, claim in others.items()} | {"metrics": metrics}
        )

    @classmethod
    def read(cls, fields: Fields) -> Self:
        return cls(
            _read_claim(fields.optional_part("certificate"), Certificate),
            _read_claim(fields.optional_part("rates"), RateCertificate),
            _read_metrics(fields.optional_part("metrics")),
        )

    @property
    def has_subgroups(self) -> bool:
        return self.metrics is not None and bool((self.metrics.subgroup != ALL).any())

    def recomputed(self, parts: Parts, issuer: Issuer, subgroups: Subgroups) -> "Claims":
        """The same statements, with every number found afresh."""
        c, r, m = self.certificate, self.rates, None if self.metrics is None else self.metrics.attrs
        return Claims(
            c and issuer.issue(c.bound, c.delta, 0.5 if c.abstain_cost is None else c.abstain_cost),
            r and issuer.rates(r.delta, parts.learner.classes_, r.positive),
            metrics_of(parts, issuer, m["metrics"], subgroups, m["positive"], m["delta"])
            if m
            else None,
        )


def usual_claims(
    parts: Parts, issuer: Issuer, subgroups: Subgroups, delta: float, version: int
) -> Claims:
    """What ``scbounds fit`` claims. It has no choice, so none can have been shopped for."""
    # A target comes with its own bounds on both rates.
    rated = issuer.has_rates and not hasattr(parts.learner, "guarantee_")
    measured = version > 1 and (issuer.has_metrics or bool(subgroups))
    return Claims(
        issuer.issue(default_bound(parts.learner), delta),
        issuer.rates(delta, parts.learner.classes_) if rated else None,
        metrics_of(parts, issuer, None, subgroups, None, delta) if measured else None,
    )


def _read_claim(fields: Fields | None, kind: type[Claim]) -> Claim | None:
    """A claim's fields are its public attributes, whose names stay for good."""
    if fields is None:
        return None
    values = {}
    for name, hint in get_type_hints(kind).items():
        types = get_args(hint) or (hint,)
        if name in fields.record or not hasattr(kind, name):  # Or else it keeps its default.
            values[name] = fields.take(name, *types, *[int] * (float in types))
    return kind(**values)


def _read_metrics(fields: Fields | None) -> pd.DataFrame | None:
    if fields is None:
        return None
    rows: list[Any] = [
        (
            row.text("metric"),
            row.text("subgroup"),
            row.whole("rows"),
            row.take("estimate", float, NULL),
            row.number("bound", 0, 1),
        )
        for row in fields.parts("table")
    ]
    table = pd.DataFrame(rows, columns=list(COLUMNS)).astype({"estimate": float})
    positive = fields.take("positive", str, int, float, bool, NULL)
    table.attrs = {
        "delta": fields.number("delta", 0, 1),
        "positive": positive,
        "metrics": fields.texts("metrics"),
    }
    return table
