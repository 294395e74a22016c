"""`scbounds verify`."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from scbounds.cli import guarantee, terminal
from scbounds.cli.text import warn
from scbounds.model_file.document import Document, library_versions, read_document
from scbounds.model_file.migrations.release import Release
from scbounds.model_file.verify import Verdict, verify
from scbounds.tables.cells import EXACT, key
from scbounds.tables.files.labelled_rows import TableOptions
from scbounds.tables.files.parsed_file import Layout
from scbounds.tables.hazards.statements import Statements
from scbounds.utils.differences import Difference
from scbounds.utils.errors import InconsistentModelError
from scbounds.utils.records import plain

MOST_DIFFERENCES = 10
CHECKED = (
    "Verified. The random draws, constants, voters, priors, errors and bound were recomputed from "
    "the table, and the stored predictor is the one certified."
)
UNCHECKED = (
    "No program can check that the rows are independent draws, or that this table, seed and "
    "learner were not picked among several tries."
)


def run(
    model_path: Path,
    path: Path,
    layout: Layout,
    label: str | None,
    group: list[str],
    by: list[str],
    stated: Statements,
    as_json: bool,
) -> bool:
    """Verify the model file, report on it, and return whether it holds."""
    document: Document | None
    with terminal.progress("Rebuilding the voters"):
        try:
            document = read_document(model_path)
        except InconsistentModelError as error:
            document, verdict = None, Verdict([Difference(error.where, error.what)])
        else:
            document = replace(document, model=document.model.with_statements(stated))
            options = _options(document, model_path, label, group, by)
            stated = document.stated
            options = replace(options, independent=stated.independent, keep=list(stated.keep))
            verdict = verify(document, path, layout, options)
    warn(verdict.notes)
    if as_json:
        _print_json(document, verdict)
    else:
        _show(document, verdict)
    return not verdict.differences


def _options(
    document: Document, path: Path, label: str | None, group: list[str], by: list[str]
) -> TableOptions:
    has_bounds = any(document.results.record().values()) or document.target
    if not (document.results.certificate if document.origin else has_bounds):
        raise ValueError(f"{path} holds no certificate. Pass one to save, from certify.")
    if origin := document.origin:
        for flag, given, known in (
            ("--group", group, origin.options.group),
            ("--by", by, origin.options.by),
        ):
            if given and {*map(key, given)} != {*map(key, known)}:
                raise ValueError(
                    f"{path} was not fitted with this {flag}. Leave it out, or fit again with it."
                )
        return replace(origin.options, label=label or origin.options.label)
    if not label:
        raise ValueError(f"{path} was saved from Python. Name the labels with --label.")
    if document.model.grouped and not group:
        raise ValueError(f"{path} was fitted with groups. Name them with --group.")
    if group and not document.model.grouped:
        raise ValueError(
            f"{path} was fitted without groups, so its certificate is false if a subject has "
            "several rows. Fit it again with the groups."
        )
    if document.results.has_subgroups != bool(by):
        advice = "no subgroups. Leave out --by" if by else "subgroups. Name their columns with --by"
        raise ValueError(f"The metrics in {path} have {advice}.")
    return TableOptions(label=label, group=group, by=by, seed=0)


def _declared(document: Document | None) -> dict[str, Any]:
    """List what must have been fixed before the data were seen, which no check can show."""
    if document is None:
        return {}
    model, column_types = document.model, document.model.column_types
    columns = {
        "categorical": [column_types.name(c) for c in column_types.categorical],
        "keep_spelling": [
            column_types.name(c)
            for c, each in column_types.categorical.items()
            if each.rule == EXACT
        ],
        "decimal comma": [
            column_types.name(c)
            for c, each in column_types.number_formats.items()
            if each.decimal == ","
        ],
    }
    columns = {name: names for name, names in columns.items() if names}
    if origin := document.origin:
        recorded = origin.record() | {"group": ", ".join(origin.options.group)}
        names = ("learner", "seed", "group", "independent", "drop", "keep", "numeric", "by")
        given = {name: recorded[name] for name in names if recorded[name] or name == "seed"}
        settings = {
            name: value
            for name, value in origin.settings.items()
            if (name, value) != ("miss_cost", 1)
        }
        metrics = Release(document.version).metrics_from_flags(document.results)
        if metrics is not None:
            given["metrics"] = metrics
        return given | columns | settings | ({"positive": recorded["positive"]} if settings else {})
    declared: dict[str, Any] = {"learner": type(model.estimator).__name__}
    if certificate := document.results.certificate:
        declared["bound"] = certificate.bound
    for number, transform in enumerate(model.preprocessors, start=1):
        transformer, size, seed = transform.draw
        declared[f"pipeline {number}"] = f"{transformer!r} on {size} rows, seed {seed}"
    posterior, options = model.posterior, model.estimator.get_params()
    constants = {n: v for n, v in plain(posterior.constants).items() if n != "rows"}
    if model.method.takes_groups:
        constants |= {"seed": model.method.seed, "miss_cost": model.method.miss_cost}
    if pilot := len(posterior.pilot):
        declared["pilot"] = f"{pilot} rows, seed {model.method.seed}"
        # Those that the pilot rows gave were recomputed.
        from_pilot = {name.split("__")[-1] for name, value in options.items() if value == "pilot"}
        constants = {n: v for n, v in constants.items() if n not in from_pilot}
    return declared | columns | constants


def _versions_note(document: Document | None, verdict: Verdict) -> str | None:
    if not (
        document and verdict.differences and all(found.fragile for found in verdict.differences)
    ):
        return None
    then, now = document.libraries or {}, library_versions()
    changed = [name for name in now if name != "scbounds" and then.get(name) != now[name]]
    if not changed:
        return None
    versions = ", ".join(
        f"{name} {then.get(name, 'unknown')} (here {now[name]})" for name in changed
    )
    # The file's text goes into a command, so only what looks like a version does.
    pins = [
        f"{name}=={then[name]}"
        for name in changed
        if re.fullmatch(r"\d[\w.+]*", then.get(name, ""))
    ]
    command = f", as by: pip install {' '.join(pins)}" if pins else "."
    return (
        f"Another library version may explain this. The file says it was written with {versions}. "
        f"Verify it with those installed in a fresh environment{command}"
    )


def _print_json(document: Document | None, verdict: Verdict) -> None:
    found = [f"{each.where} {each.what}" for each in verdict.differences[:MOST_DIFFERENCES]]
    results = (
        guarantee.results_json(verdict.verified)
        if verdict.verified
        else dict.fromkeys(["upper", "rates", "metrics", "guarantee"])
    )
    terminal.print_json(
        results
        | {"verified": not found, "differences": found}
        | {"library_versions_may_explain": bool(note := _versions_note(document, verdict))}
        | {"declared": _declared(document), "warnings": [*verdict.notes, *filter(None, [note])]}
    )


def _show(document: Document | None, verdict: Verdict) -> None:
    if verified := verdict.verified:
        terminal.say(CHECKED, "green")
        terminal.say()
        guarantee.show_guarantees(verified, verdict.unlabelled)
        guarantee.show_metrics(verified)
        guarantee.show_terms(verified.results.certificate)
        terminal.heading("Taken as fixed before the data were seen")
        terminal.grid(None, ((name, _shown(value)) for name, value in _declared(document).items()))
        terminal.say()
        terminal.say(UNCHECKED)
        return
    terminal.say("Not verified.", "bold red")
    for each in verdict.differences[:MOST_DIFFERENCES]:
        terminal.say(f"{each.where} {each.what}", indent=2)
    if (more := len(verdict.differences) - MOST_DIFFERENCES) > 0:
        terminal.say(f"and {more:,} more differences", indent=2)
    if versions := _versions_note(document, verdict):
        terminal.say(versions)


def _shown(value: Any) -> str:
    return ", ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
