"""A certificate in plain words."""

from dataclasses import asdict
from decimal import ROUND_CEILING
from typing import Any

from scbounds.certificate.certificate import Certificate, confidence_level, percent, terms_of
from scbounds.cli import terminal
from scbounds.tables.cells import quoted


def sentence(certificate: Certificate) -> str:
    subject = (
        "this model" if certificate.target == "predict" else "the Gibbs classifier (not predict)"
    )
    cost = certificate.abstain_cost
    counted = "" if cost is None else f", counting an abstention as {cost:g} of an error"
    return (
        f"With {confidence_level(certificate.delta)} confidence, {subject} is wrong on at most "
        f"{percent(certificate.upper, ROUND_CEILING)} of new cases{counted}, provided that "
        "the table has one row per independent subject, drawn as the new cases will be."
    )


def rates_sentence(rates: Any, classes: Any) -> str:
    negative, positive = (quoted(str(name)) for name in classes)
    return (
        f"As a separate guarantee with {confidence_level(rates.delta)} confidence (an extension of "
        f"the paper), it misses at most {percent(rates.miss_rate, ROUND_CEILING)} of the cases "
        f"that are {positive}, and raises a false alarm on at most "
        f"{percent(rates.false_alarm_rate, ROUND_CEILING)} of those that are {negative}."
    )


def as_json(certificate: Certificate) -> dict[str, Any]:
    return asdict(certificate) | {"extension": certificate.extension}


def show_terms(certificate: Certificate) -> None:
    terminal.heading("Terms of the bound")
    terminal.grid(None, terms_of(certificate).items())
