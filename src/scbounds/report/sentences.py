"""A model file's guarantees in plain words. Each says which cases it is about."""

import math
from typing import TYPE_CHECKING

from scbounds.certificate.certificate import Certificate
from scbounds.certificate.metrics import COLUMNS
from scbounds.learners.parts import Parts
from scbounds.learners.threshold_certificate import ThresholdCertificate, clauses_of
from scbounds.support.percent import confidence_level, down, up
from scbounds.tables.cells import quoted

if TYPE_CHECKING:
    import pandas as pd

    from scbounds.certificate.rates import RateCertificate
    from scbounds.model_file.document import Document

NAMES = {"ppv": "positive predictive value", "npv": "negative predictive value", "auc": "AUC"}
REFIT = "If you fit again and keep the better result, run both with half of the --delta."


def guarantees(document: "Document", unlabelled: int) -> list[str]:
    """The main one comes first. `unlabelled` counts the rows that were left out."""
    certificate, rates, target = document.claims.certificate, document.claims.rates, document.target
    grouped, origin = is_grouped(document), document.origin
    sentences = _target_sentences(target, grouped, unlabelled) if target else []
    if certificate and target:
        forced = "Made to answer every case, it" if target.error_rate else "Over both classes, it"
        sentences.append(
            f"{forced} is wrong on at most {up(certificate.upper)} of the cases, which is a third "
            f"guarantee with {confidence_level(certificate.delta)} confidence."
        )
    elif certificate:
        sentences.append(_error_sentence(certificate, grouped, unlabelled))
    if rates:
        sentences.append(_rates_sentence(rates, grouped))
    elif origin and origin.options.positive and not (target and target.positive is not None):
        sentences.append(f"The positive class is {quoted(origin.options.positive)}.")
    return sentences


def is_grouped(document: "Document") -> bool:
    return (
        bool(document.origin and document.origin.options.group) or Parts.of(document.model).grouped
    )


def metrics_caption(table: "pd.DataFrame", grouped: bool) -> str:
    positive = table.attrs["positive"]
    return (
        f"All of these hold together with {confidence_level(table.attrs['delta'])} confidence (an "
        "extension of the paper), so each is wider than it would be alone."
        + f" The positive class is {quoted(positive)}." * (positive is not None)
        + " A case is one random row of a new subject." * grouped
    )


def metric_rows(table: "pd.DataFrame") -> list[tuple[str, str, str, str, str]]:
    """Each metric's name, subgroup, rows, estimate and bound as text."""
    rows = []
    for metric, subgroup, count, estimate, bound in table[list(COLUMNS)].to_numpy():
        claim = f"at most {up(bound)}" if metric == "error" else f"at least {down(bound)}"
        seen = "no rows" if math.isnan(estimate) else f"{estimate:.2%}"
        rows.append((NAMES.get(metric, metric), subgroup, f"{count:,}", seen, claim))
    return rows


def _target_sentences(target: ThresholdCertificate, grouped: bool, unlabelled: int) -> list[str]:
    (first, second), (cases, condition) = clauses_of(target), scope(grouped, unlabelled)
    confidence = confidence_level(target.delta)
    covered = f" These are rates {cases}." * bool(grouped or unlabelled)
    return [
        f"With {confidence} confidence, this model {first}, provided that {condition}.{covered}",
        f"As a separate guarantee with {confidence} confidence, it {second}. Both are extensions "
        "of the paper.",
    ]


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
