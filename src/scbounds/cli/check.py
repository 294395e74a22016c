"""`scbounds check`: bounds from fresh rows, for any model's predictions or for a model file."""

import math
import secrets
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from scbounds.bounds.checks import check_count, check_delta
from scbounds.cli import terminal
from scbounds.cli.new_rows import CheckFlags, NewTable, read_new_rows
from scbounds.cli.page import fit_page
from scbounds.cli.page.finding_text import Findings
from scbounds.cli.page.fit_summary import model_in_words, rules_without_rows
from scbounds.cli.page.metric_text import TextTable, difference_text, metrics_text
from scbounds.cli.page.withheld import page_rules, small_in, small_subgroups
from scbounds.cli.paths import checked_page
from scbounds.cli.reporting import Reporting
from scbounds.cli.text import warn
from scbounds.guarantees.contradiction import NewRows, put_to_the_test
from scbounds.guarantees.delta import alarm_chance
from scbounds.guarantees.difference import difference_table
from scbounds.guarantees.metric_table import metric_table, metrics_record
from scbounds.guarantees.metrics import chosen_metrics
from scbounds.guarantees.wording import Scope
from scbounds.model_file.check import saved_subgroups
from scbounds.model_file.document import Document, read_document
from scbounds.tables.cells import listed, quoted
from scbounds.tables.files.parsed_file import Layout, naming, read_file
from scbounds.tables.hazards.statements import Statements
from scbounds.tables.rules import TODAY
from scbounds.utils.atomic import write_whole
from scbounds.utils.records import Record, plain
from scbounds.utils.warning import quiet

# The exit statuses. 2 is that of a mistake.
STANDS, CONTRADICTED, INCOMPLETE = 0, 1, 3
CONDITION = (
    "These bounds hold only if the rows are independent, are drawn as future cases will be, and "
    "played no part in fitting, tuning or choosing the model."
)


@dataclass(frozen=True)
class Checked:
    flags: CheckFlags
    table: NewTable
    metrics: pd.DataFrame
    difference: pd.DataFrame | None
    # None without a model file.
    findings: Findings | None

    @property
    def contradicted(self) -> bool:
        return bool(self.findings and self.findings.contradicted)

    @property
    def status(self) -> int:
        if self.contradicted:
            return CONTRADICTED
        return INCOMPLETE if self.findings and self.findings.untested else STANDS


def run(
    model_path: Path | None,
    path: Path,
    layout: Layout,
    flags: CheckFlags,
    reporting: Reporting,
    monitor: bool,
) -> int:
    """Check the table, report on it, and return the exit status."""
    _refuse_clashes(flags, bool(model_path), monitor)
    check_delta(reporting.delta)
    inputs = filter(None, [path, model_path])
    page_file = (
        checked_page(reporting.report, reporting.overwrite, *inputs) if reporting.report else None
    )
    document = read_document(model_path) if model_path else None
    if monitor and document and not document.guarantees:
        raise ValueError(f"{model_path} holds no guarantee to monitor. Pass one to save.")
    flags = _with_defaults(flags, document)
    with naming(path), quiet():
        rules = document.model.column_types.rules if document else TODAY
        table = read_new_rows(read_file(path, layout, [flags.label or ""], rules), flags, document)
        metrics = _metrics(table, flags, reporting, reporting.intervals)
        findings = _findings(document, table, flags, reporting.delta, monitor) if document else None
    other = table.against
    difference = (
        None if other is None else difference_table(table.predictions, other, reporting.delta)
    )
    result = Checked(flags, table, metrics, difference, findings)
    if page_file:
        with_intervals = replace(result, metrics=_metrics(table, flags, reporting, True))
        write_whole(
            {page_file: _page(with_intervals, document, path.name, reporting.command).html()}
        )
    if reporting.as_json:
        terminal.print_json(_record(result))
    else:
        # A monitor is run again and again, and the metrics hold for one look.
        _show(result, with_metrics=not monitor or bool(reporting.intervals or reporting.metrics))
        if reporting.report:
            terminal.say(f"Wrote {reporting.report}.")
    warn(table.file.notes)
    return result.status


def _refuse_clashes(flags: CheckFlags, has_model: bool, monitor: bool) -> None:
    check_count("--seed", flags.seed or 0, 0)
    has_threshold = flags.threshold is not None
    if has_model and (flags.predicted or flags.scores or flags.abstains or has_threshold):
        raise ValueError(
            "A model file gives its own predictions and scores. Leave out those flags."
        )
    if monitor and not has_model:
        raise ValueError("--monitor tests a model's guarantees. Name its file before the table.")
    if has_threshold and (flags.predicted or not flags.scores):
        raise ValueError("--threshold makes predictions from --scores, in place of --predicted.")
    if not math.isfinite(flags.threshold or 0):
        raise ValueError(f"--threshold takes a finite number, and got {flags.threshold}.")


def _with_defaults(flags: CheckFlags, document: Document | None) -> CheckFlags:
    """Fill in the flags that a model file knows. Its seed keeps each look's draw alike."""
    seed = secrets.randbits(32)
    if document and document.origin:
        known = document.origin.options
        flags = replace(
            flags,
            label=flags.label or known.label,
            group=flags.group or known.group,
            independent=flags.independent or known.independent,
        )
        seed = known.seed or 0
    elif document:
        seed = document.model.method.seed
    if document and not flags.group and document.model.grouped:
        raise ValueError("This model's guarantees are per subject. Name the subjects with --group.")
    if not flags.label:
        raise ValueError("Name the column of true labels with --label.")
    return replace(flags, seed=seed if flags.seed is None else flags.seed)


def _metrics(
    table: NewTable, flags: CheckFlags, reporting: Reporting, intervals: bool
) -> pd.DataFrame:
    predictions = table.predictions
    scored, abstains = predictions.scores is not None, predictions.abstains is not None
    names = chosen_metrics(reporting.metrics, len(predictions.classes), scored, abstains)
    return metric_table(
        predictions, names, table.subgroups(flags.by), reporting.delta, intervals=intervals
    )


def _findings(
    document: Document, table: NewTable, flags: CheckFlags, delta: float, monitor: bool
) -> Findings:
    by = document.origin.options.by if document.origin else flags.by
    subgroups = table.subgroups(by) if all(map(table.file.has, by)) else {}
    named = saved_subgroups(subgroups, document.guarantees, bool(document.origin))
    new = NewRows(table.predictions, named, table.votes)
    found = put_to_the_test(document.guarantees, new, delta, monitor)
    advice = ""
    if not all(finding.testable for finding in found):
        advice = f"Add the column(s) {listed(by)}." if by else "Name their subgroups with --by."
    lines = [table.file.lines[row] for row in table.rows.tolist()]
    return Findings(found, delta, monitor, lines, advice, table.predictions.positive_class)


def _record(result: Checked) -> Record:
    findings, difference = result.findings, result.difference
    tests = findings.each if findings else []
    record = {
        "rows": len(result.table.rows),
        "metrics": plain(metrics_record(result.metrics)),
        "seed": result.flags.seed if result.flags.group else None,
        "contradicted": result.contradicted if tests else None,
        "untested": len(findings.untested) if findings else 0,
        "tests": findings.records() if findings else [],
        "warnings": list(dict.fromkeys(result.table.file.notes)),
    }
    if findings and tests:
        record["alarm_chance"] = alarm_chance([each.guarantee for each in tests], findings.delta)
    if difference is not None:
        rows = difference.astype(object).where(difference.notna(), None).to_dict("records")
        record["against"] = plain(difference.attrs | {"table": rows})
    return record


def _tables(
    result: Checked, with_metrics: bool, withheld: frozenset[str] = frozenset()
) -> list[TextTable]:
    scope, tables = Scope(per_subject=bool(result.flags.group)), []
    if result.findings and result.findings.each:
        tables.append(result.findings.text())
    if with_metrics:
        tables.append(metrics_text(result.metrics, scope, withheld=withheld))
    if result.difference is not None:
        tables.append(difference_text(result.difference, result.flags.against or "", scope))
    return tables


def _conditions(result: Checked) -> list[str]:
    flags, predictions, found = result.flags, result.table.predictions, [CONDITION]
    if flags.threshold is not None:
        found.append(
            f"A score of {flags.threshold} or more counts as {quoted(predictions.classes[1])}. "
            "That threshold must have been fixed before these rows were seen."
        )
    found += Statements(flags.independent, fresh=flags.fresh).sentences()
    if flags.group:
        found.append("One row of each subject was drawn at random, so all of its rows must be in.")
    if result.findings and result.findings.monitored:
        found.append("Only the tests may be repeated. Any metrics hold for one planned look.")
    return found


def _show(result: Checked, with_metrics: bool) -> None:
    if result.findings:
        answer, *rest = result.findings.verdict()
        terminal.say(answer, "bold" if result.status == STANDS else "bold red")
        for sentence in rest:
            terminal.say(sentence)
    for text in _tables(result, with_metrics):
        terminal.table(text)
    terminal.say()
    terminal.say(" ".join(_conditions(result)))


def _page(result: Checked, document: Document | None, name: str, command: str) -> fit_page.Page:
    predictions, file, rows = (
        result.table.predictions,
        result.table.file,
        f"{len(result.table.rows):,}",
    )
    facts: dict[str, object] = {"command": command, "rows": rows}
    if result.flags.group:
        facts["seed"] = result.flags.seed
    plain_finding = f"The metrics below are those of the model's predictions on {rows} rows."
    withheld = small_in(result.metrics)
    saved = small_in(document.results.metrics) if document else frozenset()
    if findings := result.findings:
        saved |= small_subgroups((each.guarantee.subgroup, each.rows) for each in findings.each)
        result = replace(result, findings=replace(findings, withheld=saved))
    rules = rules_without_rows(document.model) if document else []
    return fit_page.Page(
        title=f"A check of predictions of “{result.flags.label}” on {name}",
        heading="What was found",
        findings=result.findings.verdict() if result.findings else [plain_finding],
        alarm=result.status != STANDS,
        model=model_in_words(document.model) if document else [],
        rules=page_rules(rules, withheld | saved),
        tables=_tables(result, with_metrics=True, withheld=withheld),
        confusion=fit_page.confusion_of(predictions, "The rows of this check."),
        roc=fit_page.roc_of(predictions),
        conditions=_conditions(result),
        facts=facts | fit_page.versions() | fit_page.warnings_fact(file.notes),
    )
