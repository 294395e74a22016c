"""A model file's results on the terminal, and as JSON."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from scbounds.cli import terminal
from scbounds.guarantees.certificate import Certificate, terms_of
from scbounds.guarantees.wording import sentences
from scbounds.tables.cells import quoted

if TYPE_CHECKING:
    from scbounds.model_file.document import Document


def as_json(certificate: Certificate) -> dict[str, Any]:
    return asdict(certificate) | {"extension": certificate.extension}


def results_json(document: "Document") -> dict[str, Any]:
    certificate, record = document.results.certificate, document.results.record()
    others = {"rates": record["rates"], "metrics": record["metrics"]}
    target = {"guarantee": document.target and asdict(document.target)}
    return (as_json(certificate) if certificate else {}) | others | target


def show_guarantees(document: "Document", unlabelled: int) -> None:
    guarantees = document.guarantees
    for number, sentence in enumerate(sentences(guarantees, document.scope(unlabelled))):
        terminal.say(sentence, "" if number else "bold")
    for sentence in document.stated.sentences():
        terminal.say(sentence, "yellow")
    positive = document.origin and document.origin.options.positive
    if positive and not any(guarantee.label is not None for guarantee in guarantees):
        terminal.say(f"The positive class is {quoted(positive)}.")


def show_metrics(document: "Document") -> None:
    from scbounds.cli.page.metric_text import metrics_text

    if (table := document.results.metrics) is not None:
        terminal.table(metrics_text(table, document.scope(), document.headlines))


def show_terms(certificate: Certificate | None) -> None:
    if certificate:
        terminal.heading("Terms of the bound")
        terminal.grid(None, terms_of(certificate).items())
