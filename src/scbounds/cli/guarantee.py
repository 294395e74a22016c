"""A model file's claims on the terminal, and as JSON."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from scbounds.certificate.certificate import Certificate, terms_of
from scbounds.cli import terminal

if TYPE_CHECKING:
    import pandas as pd

    from scbounds.model_file.document import Document


def as_json(certificate: Certificate) -> dict[str, Any]:
    return asdict(certificate) | {"extension": certificate.extension}


def claims_json(document: "Document") -> dict[str, Any]:
    certificate, record = document.claims.certificate, document.claims.record()
    others = {"rates": record["rates"], "metrics": record["metrics"]}
    target = {"guarantee": document.target and asdict(document.target)}
    return (as_json(certificate) if certificate else {}) | others | target


def show_claims(document: "Document", unlabelled: int) -> None:
    from scbounds.report.sentences import guarantees

    for number, sentence in enumerate(guarantees(document, unlabelled)):
        terminal.say(sentence, "" if number else "bold")


def show_metrics(table: "pd.DataFrame | None", grouped: bool) -> None:
    from scbounds.report.sentences import metric_rows, metrics_caption

    if table is not None:
        terminal.heading("Metrics")
        terminal.say(metrics_caption(table, grouped), indent=2)
        terminal.grid(("metric", "subgroup", "rows", "estimate", "guarantee"), metric_rows(table))


def show_terms(certificate: Certificate | None) -> None:
    if certificate:
        terminal.heading("Terms of the bound")
        terminal.grid(None, terms_of(certificate).items())
