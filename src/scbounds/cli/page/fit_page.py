"""The page to file, from `fit`, `check` or Python. It holds counts and rules, and no row."""

import datetime
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from scbounds.bounds.checks import check_delta
from scbounds.cli.page.fit_summary import confusion_caption, model_in_words, rules_without_rows
from scbounds.cli.page.metric_text import TextTable, confusion_text, metrics_text
from scbounds.cli.page.withheld import page_rules, small_in
from scbounds.core.model import fitted_model
from scbounds.guarantees.certificate import terms_of
from scbounds.guarantees.certifier import Certifier, checked_certifier
from scbounds.guarantees.model_results import usual_results
from scbounds.guarantees.predictions import Predictions
from scbounds.guarantees.wording import conditions, sentences
from scbounds.model_file.document import Document, library_versions
from scbounds.tables.classes import as_labels
from scbounds.tables.hazards.statements import Statements
from scbounds.tables.subgroups import Subgroups, subgroups_named
from scbounds.utils.arrays import Flags, Floats
from scbounds.utils.atomic import Kind, Output, write_whole
from scbounds.utils.templating import template
from scbounds.utils.warning import quiet

# The side of the ROC plot, in the units of its drawing.
SIDE = 220
# How the template ends, in every release.
_ENDING = rb"Its manual proves what is marked as an extension\.</p>\s*</body>\s*</html>\s*\Z"


def _is_page(path: Path) -> bool:
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - 200))
        return bool(re.search(_ENDING, file.read()))


PAGE = Kind("a page that scbounds wrote", _is_page, holds_rows=False)


@dataclass(frozen=True, kw_only=True)
class Page:
    title: str
    # The main finding first. It stands out in another colour if it is an `alarm`.
    heading: str = "What is guaranteed"
    findings: list[str]
    alarm: bool = False
    model: list[str] = field(default_factory=list)
    rules: list[str] = field(default_factory=list)
    tables: list[TextTable]
    confusion: TextTable
    roc: dict[str, Any] | None
    conditions: list[str]
    # How it was made, and how to check it.
    facts: dict[str, object]

    def html(self) -> str:
        return template("scbounds.cli.page", "fit.html").render(
            page=self, date=datetime.date.today().isoformat()
        )


def write_report(
    model: Any,
    path: str | Path,
    X: ArrayLike,
    y: ArrayLike,
    *,
    metrics: Sequence[str] | None = None,
    by: Any = None,
    positive: Any = None,
    delta: float = 0.05,
    groups: ArrayLike | None = None,
    independent: bool = False,
    keep: Sequence[str] = (),
    overwrite: bool = False,
) -> None:
    """Certify a model, and write the HTML page that ``scbounds fit --report`` would.

    It has the guarantees, their conditions, the model in words, the confusion matrix and, for a
    single voter, the metrics with their intervals. It works offline, holds no training row, and
    withholds subgroups with under five counted rows.

    Parameters
    ----------
    model, X, y : model and array-likes
        As for `certify`.
    path : str or Path
        It is written whole or not at all.
    metrics, by, positive, groups : default=None
        As for `certify_metrics`.
    delta : float in (0, 1], default=0.05
        The chance that each guarantee fails.
    independent : bool, default=False
        As for `certify`.
    keep : list of str, default=()
        As for `certify`.
    overwrite : bool, default=False
        Whether to replace a file that is not such a page.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> from scbounds import SetCoveringMachine, write_report
    >>> X, y = [[t] for t in range(400)], [0] * 340 + [1] * 60
    >>> with TemporaryDirectory() as folder:
    ...     write_report(SetCoveringMachine().fit(X, y), f"{folder}/page.html", X, y)
    """
    check_delta(delta)
    output = Output(Path(path), PAGE, overwrite)
    output.check()
    fitted, subgroups = fitted_model(model), subgroups_named(by, len(as_labels(y)), X)
    positive = fitted.method.positive if positive is None else positive
    certifier = checked_certifier(fitted, X, y, groups, Statements.of(independent, keep))
    with quiet():
        results = usual_results(certifier, subgroups, delta, metrics, positive=positive)
        page = fit_page(Document(certifier.model, results), certifier, subgroups, len(as_labels(y)))
    made = {"estimator": " ".join(repr(fitted.estimator).split())}
    write_whole({output: replace(page, facts=made | page.facts).html()})


def fit_page(document: Document, certifier: Certifier, subgroups: Subgroups, rows: int) -> Page:
    model, results, origin = document.model, document.results, document.origin
    assert results.certificate is not None
    scope, classes = document.scope(origin.unlabelled if origin else 0), model.classes.tolist()
    tables, roc, withheld = [], None, small_in(results.metrics)
    if results.metrics is not None:
        names, positive, delta = (
            results.metrics.attrs[n] for n in ("metrics", "positive", "delta")
        )
        predictions, _ = certifier.outside_rows(positive)
        table = certifier.metrics(names, subgroups, positive, delta, intervals=True)
        tables.append(metrics_text(table, scope, document.headlines, withheld))
        confusion, roc = confusion_of(predictions, confusion_caption(model)), roc_of(predictions)
    else:
        confusion = confusion_text(
            confusion_caption(model), classes, certifier.confusion().tolist()
        )
    terms = "; ".join(f"{name} {value}" for name, value in terms_of(results.certificate).items())
    return Page(
        title=f"Guarantees for a {type(model.estimator).__name__}",
        findings=sentences(document.guarantees, scope),
        model=model_in_words(model),
        rules=page_rules(rules_without_rows(model), withheld),
        tables=tables,
        confusion=confusion,
        roc=roc,
        conditions=conditions(scope),
        facts={"rows": f"{rows:,}", "terms of the error's bound": terms}
        | versions(model.estimator),
    )


def versions(options: Any = None) -> dict[str, object]:
    found = library_versions(options)
    return {"versions": ", ".join(f"{name} {version}" for name, version in found.items())}


def confusion_of(predictions: Predictions, caption: str) -> TextTable:
    counts, classes = predictions.confusion(), predictions.classes
    if predictions.positive == 0:
        counts[:, :2] = counts[:, 1::-1].copy()
        counts, classes = counts[::-1], classes[::-1]
    return confusion_text(caption, classes, counts.tolist())


def roc_of(predictions: Predictions) -> dict[str, Any] | None:
    positives, negatives = predictions.sides()
    if predictions.scores is None or not (positives.any() and negatives.any()):
        return None
    curve = _roc_curve(positives[predictions.answered], predictions.scores[predictions.answered])
    # Whole units of the drawing, so that a large table gives no larger page.
    corners = np.unique(np.rint(SIDE * np.column_stack(curve)).astype(int), axis=0)
    flagged = predictions.predicted == predictions.positive
    alarms, hits = (float(flagged[rows].mean()) for rows in (negatives, positives))
    points = " ".join(f"{x},{SIDE - y}" for x, y in corners.tolist())
    return {"side": SIDE, "points": points, "alarms": alarms, "hits": hits}


def _roc_curve(positive: Flags, scores: Floats) -> tuple[Floats, Floats]:
    """Compute the false-alarm rate and the sensitivity at each threshold."""
    order = np.argsort(-scores, kind="stable")
    ranked, positive = scores[order], positive[order]
    last_of_its_ties = np.append(ranked[1:] != ranked[:-1], True)
    alarms = np.append(0, (~positive).cumsum()[last_of_its_ties])
    hits = np.append(0, positive.cumsum()[last_of_its_ties])
    return alarms / alarms[-1], hits / hits[-1]


def warnings_fact(notes: Sequence[str]) -> dict[str, object]:
    if not notes:
        return {}
    return {"warnings": f"{len(set(notes)):,}, which are withheld since they may quote cells"}
