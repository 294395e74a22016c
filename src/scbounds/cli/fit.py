"""`scbounds fit`."""

import re
import shlex
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.utils import get_tags

from scbounds.bounds.checks import check_count, check_delta
from scbounds.cli import fit_report, guarantee, terminal
from scbounds.cli.cores import fit_on_cores
from scbounds.cli.page.fit_page import Page, fit_page, warnings_fact
from scbounds.cli.page.fit_summary import guessing_sentence, summarise
from scbounds.cli.paths import checked_output, checked_page
from scbounds.cli.reporting import Reporting
from scbounds.cli.text import warn
from scbounds.core.model import FittedModel
from scbounds.core.target import TooFewOfClassError
from scbounds.guarantees.certifier import Certifier, certifier_for
from scbounds.guarantees.metric_table import check_size
from scbounds.guarantees.metrics import chosen_metrics
from scbounds.guarantees.model_results import usual_results
from scbounds.learners.base.options import positive
from scbounds.learners.base.views import takes_groups
from scbounds.learners.registry import DEFAULT, LEARNERS, PILOT_ROWS, TARGETS, build_for_table
from scbounds.model_file.document import MODEL_FILE, Document, document_text
from scbounds.model_file.origin import Origin
from scbounds.model_file.verify import as_fitted
from scbounds.tables.cells import listed, pasteable
from scbounds.tables.files.labelled_rows import LabelledRows, TableOptions, by_columns, parse_table
from scbounds.tables.files.parsed_file import Layout, naming, read_file
from scbounds.tables.labels import require_positive
from scbounds.tables.subgroups import subgroup_notes
from scbounds.tables.table import MOST_CATEGORIES
from scbounds.utils.atomic import Output, write_whole
from scbounds.utils.records import Record

# Rows times features, once categories are expanded: 320 MB for each copy.
MAX_ENCODED_CELLS = 40_000_000
_ON_ONE_CLASS = {"max_miss_rate", "max_false_alarm_rate"}


def run(
    path: Path,
    layout: Layout,
    options: TableOptions,
    reporting: Reporting,
    *,
    learner: str,
    settings: dict[str, Any],
    out: Path,
    details: bool,
    cores: int | None,
) -> None:
    """Fit and certify a model, write its files, and report on it.

    `settings` holds the learner's options that flags may set, with None for those not given.
    """
    check_count("--cores", 1 if cores is None else cores, 1)
    settings = _checked(settings, learner, options, reporting.delta)
    model_file, page_file = _outputs(path, out, reporting)
    with terminal.progress("Reading the table") as step:
        with naming(path):
            whole = _read(path, layout, options, settings)
        estimator = build_for_table(learner, whole.seed, **settings)
        table = as_fitted(whole, takes_groups=takes_groups(estimator))
        step(f"Fitting {learner} on {len(table.y):,} rows")
        _check_table(estimator, table, learner, settings)
        names = chosen_metrics(
            reporting.metrics, len(table.classes), True, "max_error_rate" in settings
        )
        check_size(names, len(table.classes), table.subgroups)
        model = _fit(estimator, table, cores)
        step("Certifying")
        certifier = certifier_for(model, table.X, model.classes[table.y], table.subjects)
        _check_one_voter(certifier, learner, options, reporting)
        chosen = table.classes[1] if len(table.classes) == 2 else None
        options = replace(options, seed=table.seed, positive=chosen)
        document = Document(
            model,
            usual_results(
                certifier,
                table.subgroups,
                reporting.delta,
                reporting.metrics,
                reporting.intervals,
            ),
            Origin(learner, settings, options, whole.checksums, whole.unlabelled),
        )
        summary = summarise(document, table, certifier)
        step("Writing the model file")
        texts = {}
        if page_file:
            facts = {
                "command": reporting.command,
                "check it with": _verify_command(out.name, path.name, layout),
            }
            page = _page(document, table, certifier, summary, facts)
            title = f"Guarantees for predicting “{options.label}” from {path.name}"
            texts[page_file] = replace(page, title=title).html()
        write_whole(texts | {model_file: document_text(document, out)})
    if reporting.as_json:
        settled = {"learner": learner, "seed": table.seed, "positive": options.positive} | settings
        terminal.print_json(
            guarantee.results_json(document) | settled | summary | {"warnings": table.notes}
        )
    else:
        fit_report.show(document, table, summary, len(whole.y))
        if details:
            fit_report.show_details(document, table, summary)
        terminal.say()
        terminal.say(
            f"Wrote {out} (learner {learner}, seed {table.seed}). It contains training rows."
        )
        if reporting.report:
            terminal.say(f"Wrote {reporting.report}, which contains none.")
        terminal.say(f"Check it with: {_verify_command(out, path, layout)}")
    warn(table.notes)


def _read(
    path: Path, layout: Layout, options: TableOptions, settings: dict[str, Any]
) -> LabelledRows:
    file = read_file(path, layout, [options.label])
    table = parse_table(file, options)
    notes, by = table.notes, by_columns(file, options.by)
    # A column that is used to predict may have had the same warning, with advice after it.
    notes += [new for new in subgroup_notes(by) if not any(old.startswith(new) for old in notes)]
    guards_a_class = settings.keys() & _ON_ONE_CLASS or settings["miss_cost"] != 1
    if guards_a_class and options.positive is None and len(table.classes) == 2:
        advice = " or ".join(pasteable("--positive", name) for name in table.classes)
        require_positive(table.classes, advice)
    notes[:] = dict.fromkeys(notes)
    return table


def _verify_command(model: Path | str, table: Path | str, layout: Layout) -> str:
    flags = [f"--{name}={value}" for name, value in asdict(layout).items() if value is not None]
    return shlex.join(["scbounds", "verify", str(model), str(table), *flags])


def _page(
    document: Document, table: LabelledRows, certifier: Certifier, summary: Record, facts: Record
) -> Page:
    page = fit_page(document, certifier, table.subgroups, len(table.y))
    findings = page.findings
    if not document.target:
        findings = [*findings, guessing_sentence(summary, document.model.method.miss_cost)]
    names = [column["name"] for column in summary["columns"]]
    made = {"seed": table.seed, "digest of the table": table.digest, "columns": listed(names, 40)}
    return replace(
        page, findings=findings, facts=facts | made | page.facts | warnings_fact(table.notes)
    )


def _checked(
    settings: dict[str, Any], learner: str, options: TableOptions, delta: float
) -> dict[str, Any]:
    check_delta(delta)
    check_count("--seed", options.seed or 0, 0)
    positive("--miss-cost", settings["miss_cost"])
    settings = {name: value for name, value in settings.items() if value is not None}
    for name in settings.keys() & TARGETS:
        terminal.check_share(name, settings[name])
        settings["delta"] = delta
    build_for_table(learner, 0, **settings)
    return settings


def _outputs(path: Path, out: Path, reporting: Reporting) -> tuple[Output, Output | None]:
    model_file = checked_output(out, MODEL_FILE, reporting.overwrite, path)
    if out.suffix.lower() in (".csv", ".tsv", ".xlsx", ".parquet"):
        raise ValueError(f"--out {out} is named as a table, and a model file is JSON.")
    if not reporting.report:
        return model_file, None
    return model_file, checked_page(reporting.report, reporting.overwrite, path, out)


def _check_one_voter(
    certifier: Certifier, learner: str, options: TableOptions, reporting: Reporting
) -> None:
    flags = {"--by": options.by, "--metrics": reporting.metrics, "--intervals": reporting.intervals}
    if certifier.has_metrics or not (given := [flag for flag in flags if flags[flag]]):
        return
    if certifier.has_picks:
        raise ValueError(
            f"{learner} certifies the error over all rows only, so it takes no {given[0]}."
        )
    raise ValueError(
        f"{given[0]} is for a single classifier, and {learner} is a vote. Leave out --learner."
    )


def _check_table(
    estimator: Any, table: LabelledRows, learner: str, settings: dict[str, Any]
) -> None:
    """Refuse a table that the learner cannot take. Its own errors would not name the flags."""
    _check_size(table, MOST_CATEGORIES if LEARNERS[learner].own_scaling else PILOT_ROWS)
    if (classes := len(table.classes)) == 2:
        return
    if settings.keys() & _ON_ONE_CLASS:
        raise ValueError(
            f"The labels hold {classes} classes, and misses and false alarms need two. Merge them "
            "into two, or use --max-error-rate."
        )
    if not get_tags(estimator).classifier_tags.multi_class:
        raise ValueError(
            f"The labels hold {classes} classes ({listed(table.classes, 5)}), and {learner} takes "
            f"two. Merge them into two, or use --learner {DEFAULT}."
        )
    if settings["miss_cost"] != 1:
        raise ValueError(f"--miss-cost is for two classes, and the labels hold {classes}.")


def _fit(estimator: Any, table: LabelledRows, cores: int | None) -> FittedModel:
    """Fit on the classes' positions, so that their spelling cannot change the model."""
    groups = {} if table.subjects is None else {"groups": table.subjects}
    try:
        model = fit_on_cores(estimator, cores, table.X, table.y, **groups)
    except TooFewOfClassError as error:
        raise TooFewOfClassError(error.sentences, table.classes[error.label]) from None
    whole = all(re.fullmatch(r"0|-?[1-9][0-9]{0,14}", name) for name in table.classes)
    return model.relabelled(np.array([int(name) if whole else name for name in table.classes]))


def _check_size(table: LabelledRows, categories: int) -> None:
    column_types = table.X.column_types
    features = column_types.width + sum(
        min(len(c.spellings), categories) - 1 for c in column_types.categorical.values()
    )
    if features * len(table.y) > MAX_ENCODED_CELLS:
        raise ValueError(
            f"With categories expanded, the table has up to {features:,} features on "
            f"{len(table.y):,} rows, and the limit is {MAX_ENCODED_CELLS:,} cells. Use --drop, or "
            "a random subset of the rows."
        )
