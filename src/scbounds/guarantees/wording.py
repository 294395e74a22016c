"""Guarantees in plain words, for the terminal, `print` and the page. No bound rests on these."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from scbounds.guarantees.delta import joint_delta
from scbounds.guarantees.guarantee import TABLE, Guarantee, Label
from scbounds.tables.cells import quoted
from scbounds.tables.hazards.statements import Statements
from scbounds.utils.percent import confidence_level, down, up

PHRASES = {
    "error": "is wrong on {bound} of new cases",
    "gibbs_error": "is wrong on {bound} of new cases",
    "miss_rate": "misses {bound} of the cases that are {label}, the positive class",
    "false_alarm_rate": "raises a false alarm on {bound} of the cases that are {label}",
    "error_rate": "is wrong on {bound} of the cases that it answers",
    "answered": "answers {bound} of the cases",
}


class Scope(NamedTuple):
    """Which cases a model's guarantees are about."""

    per_subject: bool = False
    # How many training rows were left out because they have no label.
    unlabelled: int = 0
    stated: Statements = Statements()


def sentences(guarantees: Sequence[Guarantee], scope: Scope) -> list[str]:
    """Write a sentence for each statement, and then one on the confidence of all together."""
    statements = {name: list(own) for name, own in groupby(guarantees, lambda g: g.statement)}
    has_table = statements.pop(TABLE, None) is not None
    abstains = any(guarantee.measure == "answered" for guarantee in guarantees)
    found: list[str] = []
    for own in statements.values():
        confidence, promise = confidence_level(own[0].delta), _promise(own, scope, abstains)
        if found:
            found.append(f"As a separate guarantee with {confidence} confidence, {promise}.")
        else:
            covered = f"{promise}{_left_out(scope)}, provided that {_proviso(scope)}"
            found.append(f"With {confidence} confidence, {covered}.")
        if own[0].is_upper and all(guarantee.bound == 1 for guarantee in own):
            found[-1] += " This upper bound is vacuous."
    if statements and (has_table or len(statements) > 1):
        found.append(_together(joint_delta(guarantees), has_table))
    return found


def conditions(scope: Scope) -> list[str]:
    """What every guarantee assumes, and no program can check."""
    draws = "subjects are" if scope.per_subject else "table has one row per subject, and these are"
    return [
        f"The {draws} independent draws, as new cases will be. Another site, period or way of "
        "measuring is not covered.",
        "No scaling, feature selection or tuning was done on these rows beforehand.",
        "The learner, its options, its seed and the bound were chosen before any result was seen.",
        "The model's own predictions are used. Another threshold on its scores is not covered.",
        *scope.stated.sentences(),
    ]


def printed(guarantees: Sequence[Guarantee], scope: Scope, details: str = "") -> str:
    """What `print` shows of a certificate."""
    assumed = ["Assumed, and not checked:", *(f"  {each}" for each in conditions(scope))]
    paragraphs = ["\n".join(sentences(guarantees, scope)), details, "\n".join(assumed)]
    return "\n\n".join(filter(None, paragraphs))


def bound_text(guarantee: Guarantee) -> str:
    """Write the bound as a percentage, which is never rounded in the guarantee's favour."""
    if not guarantee.is_upper:
        return f"at least {down(guarantee.bound)}"
    if guarantee.lower >= 1e-4:
        return f"at least {down(guarantee.lower)} and at most {up(guarantee.bound)}"
    return f"at most {up(guarantee.bound)}"


def _promise(own: list[Guarantee], scope: Scope, abstains: bool) -> str:
    first, subject = own[0], "this model"
    if first.measure == "gibbs_error":
        subject = "the Gibbs classifier (not predict)"
    elif first.measure == "error" and abstains:
        subject = "this model, made to answer every case,"
    phrases = (PHRASES[g.measure].format(bound=bound_text(g), label=_shown(g.label)) for g in own)
    promise = f"{subject} {', and '.join(phrases)}"
    if scope.per_subject:
        promise += ", on one random row of a new subject"
    if first.abstain_cost is not None:
        promise += f", counting an abstention as {first.abstain_cost:g} of an error"
    return f"{promise} (an extension of the paper)" if first.extension else promise


def _shown(label: Label) -> str:
    return quoted(label) if isinstance(label, str) else str(label)


def _left_out(scope: Scope) -> str:
    if not scope.unlabelled:
        return ""
    return (
        f", counting only cases that get a label ({scope.unlabelled:,} row(s) without one "
        "were left out, and cases like them are not covered)"
    )


def _proviso(scope: Scope) -> str:
    if scope.per_subject:
        return "the subjects are independent, and drawn as the new ones will be"
    return "the table has one row per independent subject, drawn as the new cases will be"


def _together(delta: float, has_table: bool) -> str:
    what = "All of this, with the table of metrics," if has_table else "All of this"
    if delta == 1:
        return f"{what} need not hold together, since the chances of failure add up to 1."
    return f"{what} holds together with {confidence_level(delta)} confidence."
