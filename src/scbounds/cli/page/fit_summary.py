"""What `scbounds fit` tells beside the guarantees, as plain values."""

from typing import Any

import numpy as np

from scbounds.bounds.registry import Assumption
from scbounds.core.model import FittedModel
from scbounds.guarantees.certifier import Certifier
from scbounds.learners.balls.rule_list import RuleList
from scbounds.learners.base.pilot_pipeline import estimator_of
from scbounds.learners.base.views import column_constants, drawn_voters, rule_kind
from scbounds.model_file.document import Document
from scbounds.tables.cells import listed, quoted
from scbounds.tables.column_types import CATEGORICAL, NumberFormat
from scbounds.tables.files.labelled_rows import LabelledRows
from scbounds.tables.table import UNUSED
from scbounds.utils.records import Record

CELLS = ("true_negatives", "false_positives", "false_negatives", "true_positives")


def summarise(document: Document, table: LabelledRows, certifier: Certifier) -> Record:
    model, confusion = document.model, certifier.confusion()
    binary = len(table.classes) == 2
    return {
        "classes": table.classes,
        "negative": table.classes[0] if binary else None,
        "rows": len(table.y),
        "unlabelled": table.unlabelled,
        **_against_guessing(
            document,
            table.y[certifier.counter.counted] if model.grouped else table.y,
        ),
        "voters_from_menu": drawn_voters(model),
        "picks": _picks(certifier) if certifier.has_picks else None,
        "confusion": dict(zip(CELLS, confusion.ravel().tolist(), strict=True)) if binary else None,
        "confusion_matrix": confusion.tolist(),
        "rules": _rules(model, table),
        "columns": _columns(model, table),
    }


def guessing_sentence(summary: Record, miss_cost: float) -> str:
    verdict = "This certificate " + ("beats" if summary["beats_guessing"] else "does not beat")
    guess = f"always guessing {quoted(summary['guess'])}"
    if miss_cost == 1:
        return (
            f"{verdict} {guess}, which is wrong on {summary['guessing_error']:.2%} of these rows."
        )
    return (
        f"With a miss costing {miss_cost:g} and a false alarm 1, and the classes as common as in "
        f"this table, those rates cost at most {summary['cost']:.3f} for each case. {verdict} "
        f"{guess}, which costs {summary['guessing_cost']:.3f}."
    )


def treatment(column: Record) -> str:
    """What the model does with one of the summary's columns."""
    if column.get("ignored"):
        return "ignored, since it is empty on the model's own rows"
    if "categories" not in column:
        mark = "; decimal comma" if column["decimal"] == "," else ""
        if "scale" not in column:
            return f"as it is{mark}"
        return f"divided by {column['scale']:.4g}; gaps get {column['fill']:.6g}{mark}"
    known, others = ([name or "missing" for name in column[k]] for k in ("categories", "others"))
    return listed(known, 6) + (f"; not told apart: {listed(others, 3)}" if others else "")


def _against_guessing(document: Document, y: Any) -> Record:
    """Compare the bounds with the guess of least cost: with equal costs, the largest class."""
    shares, cost = np.bincount(y, minlength=2) / len(y), document.model.method.miss_cost
    found: Record = {"guessing_error": float(1 - shares.max())}
    if cost == 1 or document.results.rates is None:
        beats = bool(
            document.results.certificate
            and document.results.certificate.upper < found["guessing_error"]
        )
        return found | {
            "guess": str(document.model.classes[shares.argmax()]),
            "beats_guessing": beats,
        }
    guesses = np.array([cost * shares[1], shares[0]])
    bounded = float(
        guesses @ [document.results.rates.miss_rate, document.results.rates.false_alarm_rate]
    )
    found |= {"guess": str(document.model.classes[guesses.argmin()]), "cost": bounded}
    return found | {
        "guessing_cost": float(guesses.min()),
        "beats_guessing": bool(bounded < guesses.min()),
    }


def _picks(certifier: Certifier) -> Record:
    counts = certifier.counts
    picked, wrong = int(counts.sizes[0]), int(counts.errors[0])
    return {"start": len(certifier.data.y) - counts.m, "picked": picked, "still_wrong": wrong}


def _columns(model: FittedModel, table: LabelledRows) -> list[Record]:
    """Describe each column, with the constants of the model's encoder or first voter."""
    column_types, constants = model.column_types, column_constants(model)
    if model.preprocessors:
        constants = model.preprocessors[0].transformer.columns_
    columns, missing = [], table.X.gaps().sum(axis=0).tolist()
    for c, kind in enumerate(column_types.kinds):
        own = constants[c] if constants else {"kind": kind}
        column = {"name": column_types.name(c), "missing": missing[c]} | own | {"kind": kind}
        if own["kind"] == UNUSED:
            column["ignored"] = True
        elif own["kind"] == CATEGORICAL:
            categories = column_types.categorical[c]
            every = sorted(set(table.X.spelled(c)))
            known = column.get("categories", every)
            column["categories"] = [name and categories.shown(name) for name in known]
            column["others"] = [
                name and categories.shown(name) for name in every if name not in known
            ]
        else:
            column["decimal"] = column_types.number_formats.get(c, NumberFormat()).decimal
        columns.append(column)
    return columns


def balls_of(model: FittedModel) -> RuleList | None:
    """Its one voter, if that has rules on the distances to training rows."""
    return model.vote.classifiers[0] if rule_kind(model) == "balls" else None


def rules_without_rows(model: FittedModel) -> list[str]:
    """List a model's rules on columns. Those of balls would show the rows at their centres."""
    if rule_kind(model) != "columns":
        return []
    return estimator_of(model).describe().splitlines()


def _rules(model: FittedModel, table: LabelledRows) -> list[str] | None:
    if not (machine := balls_of(model)):
        return rules_without_rows(model) or None
    lines = [table.lines[row] for row in (model.compression_sets() or [])[0]]
    label = dict(zip((-1, 1), map(quoted, table.classes), strict=True))
    rules = [
        f"{'else if' if number else 'if'} a case is "
        f"{'nearer to' if rule.inside else 'further from'} "
        f"line {lines[rule.centre]} than line {lines[rule.border]} is "
        f"(distance {rule.radius:.4g}), predict {label[rule.output]}"
        for number, rule in enumerate(machine.rules)
    ]
    return [*rules, f"{'else' if rules else 'always'} predict {label[machine.default]}"]


def model_in_words(model: FittedModel) -> list[str]:
    voters = drawn_voters(model)
    if not voters:
        return [_compressed_in_words(model)]
    kinds = " or ".join(dict.fromkeys(voter["model"] for voter in voters))
    what = f"It consists of {kinds}, fitted on {voters[0]['rows']:,} random rows"
    if len(voters) > 1:
        what = f"It is a weighted vote of {len(voters):,} voters: {kinds}, fitted on random rows"
    sentences = [f"{what} (an extension of the paper)."]
    if (among := voters[0]["among"]) > 1:
        sentences.append(f"The bound pays for the choice among {among} that were fixed beforehand.")
    if model.target_bounds:
        setting = "how sure it must be to answer" if model.method.abstains else "its threshold"
        sentences.append(f"The other rows set {setting}.")
    return sentences


def _compressed_in_words(model: FittedModel) -> str:
    name, sets = type(model.estimator).__name__, model.compression_sets()
    if sets is None:
        return f"It is a {name}: a vote of all its voters, with weights in closed form."
    if Assumption.PREFERENT in model.assumptions:
        return (
            f"Pick-to-Learn (an extension of the paper) fitted it on {len(sets[0]):,} rows: a "
            "random start, and those that it got wrong on the way."
        )
    if len(sets) > 1:
        rows = np.mean(list(map(len, sets)))
        return (
            f"It is a weighted vote of {len(sets):,} voters ({name}), each defined by {rows:.1f} "
            "training rows on average."
        )
    sentence = f"It is one classifier ({name}), which {len(sets[0]):,} training row(s) define."
    if balls_of(model):
        return f"{sentence} Its rules are distances to them."
    return sentence


def confusion_caption(model: FittedModel) -> str:
    if model.compression_sets() is None:
        return "Training rows, those that voters are drawn from included."
    if len(model.vote.weights) > 1:
        return "Training rows, each outside the compression sets of those that vote on it."
    if Assumption.PREFERENT in model.assumptions:
        return "Training rows that were not picked. They flatter the model: the picks were errors."
    counted = ", one of each subject" if model.grouped else ""
    return f"Training rows that the model was not built from{counted}."
