"""A model file's claims on the terminal, and as JSON."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from scbounds.certificate.certificate import Certificate, terms_of
from scbounds.cli import terminal
from scbounds.report.sentences import guarantees

if TYPE_CHECKING:
    from scbounds.model_file.document import Document


def as_json(certificate: Certificate) -> dict[str, Any]:
    return asdict(certificate) | {"extension": certificate.extension}


def claims_json(document: "Document") -> dict[str, Any]:
    terms = as_json(document.certificate) if document.certificate else {}
    return terms | {"rates": document.rates and asdict(document.rates)}


def show_claims(document: "Document", unlabelled: int) -> None:
    first, *others = guarantees(document, unlabelled)
    terminal.say(first, "bold")
    for sentence in others:
        terminal.say(sentence)


def show_terms(certificate: Certificate | None) -> None:
    if certificate:
        terminal.heading("Terms of the bound")
        terminal.grid(None, terms_of(certificate).items())
