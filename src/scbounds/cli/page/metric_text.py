"""Tables of metrics as text, for the terminal and the page."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import pandas as pd

from scbounds.cli.page.withheld import withheld_sentences, without_counts
from scbounds.guarantees.guarantee import Guarantee
from scbounds.guarantees.metric_table import has_intervals, metric_guarantees
from scbounds.guarantees.metrics import metric_named
from scbounds.guarantees.wording import Scope, bound_text
from scbounds.tables.cells import ALL, quoted
from scbounds.utils.percent import confidence_level, down, up

# With more classes, a confusion matrix only says how often each was right.
MOST_CLASSES = 8
# Columns are numbered if there are more classes, or if a name is longer, so that the matrix fits.
MOST_NAMED, LONGEST_NAME = 3, 10


class TextTable(NamedTuple):
    title: str
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[object]]
    # How many of the first columns hold words. The others hold figures.
    words: int = 1
    # The column of figures that matters most, which the page stresses. A matrix has none.
    main: int | None = None


def metrics_text(
    table: pd.DataFrame,
    scope: Scope,
    beside: Sequence[Guarantee] = (),
    withheld: frozenset[str] = frozenset(),
) -> TextTable:
    """Lay out a table of metrics, without the subgroups in `withheld`.

    `beside` has the guarantees that are printed as sentences.
    """
    header = ["metric", "subgroup", "count", "estimate", "guarantee"]
    if has_intervals(table):
        header.insert(4, f"{confidence_level(table.attrs['delta'])} interval")
    rows = [
        [
            g.metric.words,
            row.subgroup,
            *_estimate(row),
            *_interval(table, row),
            bound_text(g),
        ]
        for row, g in zip(list[Any](table.itertuples()), metric_guarantees(table), strict=True)
        if row.subgroup not in withheld
    ]
    if bare := without_counts(table, withheld):
        blank = ["withheld", *[""] * (len(header) - 4)]
        rows = [[*row[:2], *blank, row[-1]] if row[1] in bare else row for row in rows]
    sentences = [*_what_holds(table, beside), *_which_cases(table, scope, beside)]
    caption = " ".join([*sentences, *_estimates(table), *withheld_sentences(withheld)])
    if bare:
        caption += " So are the counts of another, which would give theirs by subtraction."
    words = 2
    if (table.subgroup == ALL).all():
        header, rows, words = [header[0], *header[2:]], [[r[0], *r[2:]] for r in rows], 1
    return TextTable("Metrics", caption, header, rows, words, main=len(header) - 1)


def _is_auc(name: str) -> bool:
    return metric_named(name).kind == "auc"


def _estimate(row: Any) -> tuple[str, str]:
    if math.isnan(row.estimate):
        return f"{row.rows:,} rows", "none"
    if _is_auc(row.metric):
        return f"{row.rows:,} rows", f"{row.estimate:.2%}"
    return f"{round(row.estimate * row.rows):,} of {row.rows:,}", f"{row.estimate:.2%}"


def _interval(table: pd.DataFrame, row: Any) -> list[str]:
    if not has_intervals(table):
        return []
    ends = f"{down(row.low)} to {up(row.high)}"
    return [f"about {ends}" if _is_auc(row.metric) else ends]


def _what_holds(table: pd.DataFrame, beside: Sequence[Guarantee]) -> list[str]:
    confidence = f"{confidence_level(table.attrs['delta'])} confidence (an extension of the paper)"
    if len(table) == 1:
        sentences = [f"This guarantee holds with {confidence}."]
        why = "A sentence above may differ, if it states a target or covers two rates."
    else:
        sentences = [f"These {len(table):,} guarantees share {confidence}, which loosens each."]
        why = "That is why a sentence above has another bound on the same rate."
    return [*sentences, why] if beside else sentences


def _which_cases(table: pd.DataFrame, scope: Scope, beside: Sequence[Guarantee] = ()) -> list[str]:
    sentences, positive = [], table.attrs["positive"]
    if positive is not None:
        sentences.append(f"The positive class is {quoted(positive)}.")
    if table.attrs.get("answered_only"):
        sentences.append("Rates and the AUC count only the cases that get an answer.")
    elif any(each.answered_only for each in beside):
        sentences.append("They are those of the model when it is made to answer every case.")
    if scope.per_subject:
        sentences.append("A case is one random row of a new subject.")
    return sentences


def _estimates(table: pd.DataFrame) -> list[str]:
    sentences, aucs = [], table[table.metric.map(_is_auc)]
    if table.attrs.get("optimistic"):
        sentences.append(
            "The model was chosen on these rows, so the estimates are optimistic. The guarantees "
            "pay for that."
        )
    if not has_intervals(table):
        return sentences
    sentences.append("An interval ends elsewhere, since it is two-sided and stands alone.")
    if len(aucs) < len(table):
        paid = table.attrs.get("optimistic")
        method = "and pays for that choice too" if paid else "by Clopper and Pearson's method"
        sentences.append(f"A rate's is exact, {method}.")
    if len(aucs):
        sentences.append("The AUC's is DeLong's, which is approximate and no guarantee.")
        if (aucs.low == aucs.high).any():
            sentences.append("Where it has no width, it is too narrow to be used.")
    return sentences


def difference_text(table: pd.DataFrame, other: str, scope: Scope) -> TextTable:
    confidence = confidence_level(table.attrs["delta"])
    method = (
        f"A difference is the model's metric less that of {quoted(other)}, in percentage points. "
        f"Each interval is exact, and has {confidence} confidence alone."
    )
    header = ("metric", "rows", "only the model errs", "only the other", "difference", "interval")
    rows = [
        (
            row.metric,
            *(f"{count:,}" for count in (row.rows, row.only_model, row.only_other)),
            "none" if math.isnan(row.estimate) else f"{100 * row.estimate:.2f}",
            f"{down(row.low).rstrip('%')} to {up(row.high).rstrip('%')}",
        )
        for row in list[Any](table.itertuples())
    ]
    caption = " ".join([method, *_which_cases(table, scope)])
    return TextTable(f"Against {quoted(other)}", caption, header, rows, main=len(header) - 1)


def confusion_text(caption: str, classes: Sequence[object], counts: list[list[int]]) -> TextTable:
    """Lay out a confusion matrix.

    Of two classes, the second is positive. A further column counts cases without an answer.
    """
    count, unanswered = len(classes), ["no answer"] if len(counts[0]) > len(classes) else []
    # The names are whole, since two long ones may differ only at their ends.
    names = [f"truly {str(name)!r}" for name in classes]
    if count > MOST_CLASSES:
        header = ["right", "wrong"]
        rows = [[own[c], sum(own[:count]) - own[c], *own[count:]] for c, own in enumerate(counts)]
        order = list(range(count))
    else:
        order = [1, 0] if count == 2 else list(range(count))
        header = [f"predicted {quoted(classes[c])}" for c in order]
        if count > MOST_NAMED or max(len(str(name)) for name in classes) > LONGEST_NAME:
            header = [f"({place + 1})" for place in range(count)]
            names = [f"({order.index(c) + 1}) {name}" for c, name in enumerate(names)]
            caption += " Each column is a predicted class, numbered as the rows are."
        rows = [[*(counts[c][p] for p in order), *counts[c][count:]] for c in order]
    names = [names[c] for c in order]
    if count == 2:
        names[0] += " (positive)"
    named = [[name, *(f"{n:,}" for n in row)] for name, row in zip(names, rows, strict=True)]
    return TextTable("Confusion matrix", caption, ["", *header, *unanswered], named)
