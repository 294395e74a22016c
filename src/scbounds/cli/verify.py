"""`scbounds verify`."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from scbounds.cli import guarantee, inputs, terminal
from scbounds.learners.parts import Parts
from scbounds.model_file.document import Document, library_versions, read_document
from scbounds.model_file.verify import Verdict, verify
from scbounds.support.differences import Difference
from scbounds.support.errors import DataError, InconsistentModelError
from scbounds.support.records import Record
from scbounds.tables.cells import key
from scbounds.tables.columns import CATEGORICAL
from scbounds.tables.sheet import Layout, Sheet, naming, read_sheet
from scbounds.tables.user_table import UserTable, parse_table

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
    model_path: Path, path: Path, layout: dict[str, Any], label: str | None, as_json: bool
) -> bool:
    """Whether the certificate holds."""
    with terminal.progress("Reading the model and the table") as step:
        try:
            document = read_document(model_path)
        except InconsistentModelError as error:
            where, what = str(error).removeprefix(f"{model_path}: ").rstrip(".").split(" ", 1)
            _report(Document(None), Verdict([Difference(where, what)]), {}, [] if as_json else None)
            return False
        recorded = document.origin.options if document.origin else None
        if document.certificate is None:
            raise ValueError(f"{model_path} holds no certificate. Pass one to save, from certify.")
        if not (label := label or (recorded["label"] if recorded else None)):
            raise ValueError(f"{model_path} was saved from Python. Name the labels with --label.")
        with naming(path):
            sheet = read_sheet(path, Layout(**layout), [label])
            table = _table(sheet, label, document.model, recorded)
        step("Rebuilding the voters")
        verdict = verify(document, document.certificate, table)
    terminal.warn(table.notes)
    declared = _declared(document, document.certificate.bound)
    _report(document, verdict, declared, table.notes if as_json else None)
    return not verdict.differences


def _table(sheet: Sheet, label: str, model: Any, recorded: Record | None) -> UserTable:
    if recorded is None:
        label = sheet.find(label, "--label")
        kinds = inputs.column_kinds(model, sheet, label)
        drop = [name for name in sheet.columns if name not in (*kinds, label)]
        categorical = [name for name in kinds if kinds[name] == CATEGORICAL]
        return parse_table(sheet, label=label, drop=drop, categorical=categorical, independent=True)
    names = ("positive", "group", "seed", "independent", "numeric", "categorical")
    # A dropped column may be withheld, as the names of patients would be.
    drop = [name for name in recorded["drop"] if key(name) in sheet.names]
    try:
        return parse_table(
            sheet, label=label, drop=drop, **{name: recorded[name] for name in names}
        )
    except DataError as error:
        raise DataError(f"With the model's options, fit would refuse it: {error}") from error


def _declared(document: Document, bound: str) -> dict[str, Any]:
    """What must have been fixed before the data were seen, which no check can show."""
    if origin := document.origin:
        recorded, cost = origin.record(), origin.miss_cost
        names = ("learner", "seed", "group", "independent", "drop", "numeric", "categorical")
        given = {name: recorded[name] for name in names if recorded[name] or name == "seed"}
        return given | ({"miss_cost": cost, "positive": recorded["positive"]} if cost != 1 else {})
    parts = Parts.of(document.model)
    learner, posterior = parts.learner, parts.posterior.record()
    declared: dict[str, Any] = {"learner": type(learner).__name__, "bound": bound}
    for number, pipeline in enumerate(parts.pipelines, start=1):
        declared[f"pipeline {number}"] = (
            f"{pipeline.transformer!r} on {pipeline.size} rows, seed {pipeline.seed_}"
        )
    constants = posterior["constants"]
    if kinds := constants.get("kinds"):
        columns = getattr(learner, "feature_names_in_", range(1, len(kinds) + 1))
        text = [str(n) for n, k in zip(columns, kinds, strict=True) if k == CATEGORICAL]
        declared |= {"categorical": text} if text else {}
        return declared | {"seed": learner.seed_, "miss_cost": learner.miss_cost}
    if pilot := len(posterior.get("pilot", ())):
        declared["pilot"] = f"{pilot} rows, seed {learner.seed_}"
        # Those that the pilot rows gave were recomputed.
        constants = {n: v for n, v in constants.items() if getattr(learner, n, None) != "pilot"}
    return declared | constants


def _versions_note(document: Document, verdict: Verdict) -> str | None:
    if not (verdict.differences and all(found.fragile for found in verdict.differences)):
        return None
    then = document.libraries or {}
    changed = [
        f"{name} {then.get(name, 'unknown')} (here {now})"
        for name, now in library_versions().items()
        if then.get(name) != now
    ]
    if not changed:
        return None
    return (
        f"Another library version may explain this. The file says it was written with "
        f"{', '.join(changed)}. Verify it with those installed."
    )


def _report(
    document: Document, verdict: Verdict, declared: dict[str, Any], json_notes: list[str] | None
) -> None:
    found = [f"{difference.where} {difference.what}" for difference in verdict.differences]
    certificate, rates = (None, None) if found else (verdict.certificate, verdict.rates)
    versions = _versions_note(document, verdict)
    if json_notes is not None:
        terminal.print_json(
            (guarantee.as_json(certificate) if certificate else {"upper": None})
            | {"rates": rates and asdict(rates)}
            | {"verified": not found, "differences": found[:MOST_DIFFERENCES]}
            | {
                "library_versions_may_explain": bool(versions),
                "declared": declared,
                "warnings": json_notes,
            }
        )
    elif certificate:
        terminal.say(CHECKED, "green")
        terminal.say()
        terminal.say(guarantee.sentence(certificate), "bold")
        if rates:
            terminal.say(guarantee.rates_sentence(rates, document.model.classes_))
        guarantee.show_terms(certificate)
        terminal.heading("Taken as fixed before the data were seen")
        terminal.grid(None, ((name, _shown(value)) for name, value in declared.items()))
        terminal.say()
        terminal.say(UNCHECKED)
    else:
        terminal.say("Not verified.", "bold red")
        for line in found[:MOST_DIFFERENCES]:
            terminal.say(line, indent=2)
        if len(found) > MOST_DIFFERENCES:
            terminal.say(f"and {len(found) - MOST_DIFFERENCES:,} more differences", indent=2)
        if versions:
            terminal.say(versions)


def _shown(value: Any) -> str:
    return ", ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
