"""A model file's guarantees in plain words. Each says which cases it is about."""

from decimal import ROUND_CEILING
from typing import TYPE_CHECKING

from scbounds.certificate.certificate import Certificate, confidence_level, percent
from scbounds.tables.cells import quoted

if TYPE_CHECKING:
    from scbounds.certificate.rates import RateCertificate
    from scbounds.model_file.document import Document

REFIT = "If you fit again and keep the better result, run both with half of the --delta."


def guarantees(document: "Document", unlabelled: int) -> list[str]:
    """The main one comes first. `unlabelled` counts the rows that were left out."""
    certificate, origin = document.certificate, document.origin
    grouped = bool((origin and origin.options.group) or (certificate and certificate.per_subject))
    sentences = [_error_sentence(certificate, grouped, unlabelled)] if certificate else []
    if document.rates:
        sentences.append(_rates_sentence(document.rates, grouped))
    elif origin and origin.options.positive:
        sentences.append(f"The positive class is {quoted(origin.options.positive)}.")
    return sentences


def up(rate: float) -> str:
    return percent(rate, ROUND_CEILING)


def scope(grouped: bool, unlabelled: int) -> tuple[str, str]:
    """Which cases a guarantee covers, and the condition on which it holds."""
    left_out = (
        f"({unlabelled:,} row(s) without one were left out, and cases like them are not covered)"
    )
    if grouped:
        cases = (
            "on one random row of a new subject"
            + f", among rows that get a label {left_out}" * bool(unlabelled)
        )
        return cases, "the subjects are independent, and drawn as the new ones will be"
    cases = "of new cases" + f" that get a label {left_out}" * bool(unlabelled)
    return cases, "the table has one row per independent subject, drawn as the new cases will be"


def _error_sentence(certificate: Certificate, grouped: bool, unlabelled: int) -> str:
    subject = (
        "this model" if certificate.target == "predict" else "the Gibbs classifier (not predict)"
    )
    cost, (cases, condition) = certificate.abstain_cost, scope(grouped, unlabelled)
    counted = "" if cost is None else f", counting an abstention as {cost:g} of an error"
    return (
        f"With {confidence_level(certificate.delta)} confidence, {subject} is wrong "
        f"{'with a chance of' if grouped else 'on'} at most {up(certificate.upper)} "
        f"{cases}{counted}, provided that {condition}."
    )


def _rates_sentence(rates: "RateCertificate", grouped: bool) -> str:
    return (
        f"As a separate guarantee with {confidence_level(rates.delta)} confidence (an extension of "
        f"the paper), it misses at most {up(rates.miss_rate)} of the cases that are "
        f"{quoted(rates.positive)}, the positive class, and raises a false alarm on at most "
        f"{up(rates.false_alarm_rate)} of those that are {quoted(rates.negative)}."
        + " A case is again one random row of a new subject."
        * grouped
    )
