"""`scbounds verify`."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from scbounds.certificate.differences import Difference
from scbounds.cli import guarantee, inputs, learners, terminal
from scbounds.compression.storage import Record, encode
from scbounds.learners.subset_base import SubsetClassifier
from scbounds.model_file.document import library_versions, read_document
from scbounds.model_file.errors import InconsistentModelError
from scbounds.model_file.model_record import decode_model, layers
from scbounds.model_file.verify import Verdict, verify
from scbounds.support.errors import DataError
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
        document = read_document(model_path)
        recorded = document["table"]
        if document["certificate"] is None:
            raise ValueError(f"{model_path} holds no certificate. Pass one to save, from certify.")
        if not (label := label or (recorded and recorded["label"])):
            raise ValueError(f"{model_path} was saved from Python. Name the labels with --label.")
        try:
            model = decode_model(document)
        except InconsistentModelError as error:
            where, what = str(error).rstrip(".").split(" ", 1)
            verdict, notes, declared = Verdict([Difference(where, what)]), [], {}
        else:
            with naming(path):
                table = _table(read_sheet(path, Layout(**layout), [label]), label, model, recorded)
            step("Rebuilding the voters")
            expected = recorded and learners.build(
                recorded["learner"], recorded["seed"], recorded.get("miss_cost", 1.0)
            )
            verdict, notes = verify(document, model, table, expected), table.notes
            declared = _declared(document, model)
    terminal.warn(notes)
    _report(document, verdict, declared, notes if as_json else None)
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


def _declared(document: Record, model: Any) -> dict[str, Any]:
    """What must have been fixed before the data were seen, which no check can show."""
    if recorded := document["table"]:
        names = ("learner", "seed", "group", "independent", "drop", "numeric", "categorical")
        given = {name: recorded[name] for name in names if recorded[name] or name == "seed"}
        cost = recorded.get("miss_cost", 1)
        return given | ({"miss_cost": cost, "positive": recorded["positive"]} if cost != 1 else {})
    pipelines, learner = layers(model)
    declared = {"learner": type(learner).__name__, "bound": document["certificate"]["bound"]}
    for number, pipeline in enumerate(pipelines, start=1):
        declared[f"pipeline {number}"] = (
            f"{pipeline.transformer!r} on {pipeline.size} rows, seed {pipeline.seed_}"
        )
    if isinstance(learner, SubsetClassifier):
        columns = getattr(learner, "feature_names_in_", range(1, learner.n_features_in_ + 1))
        text = [str(n) for n, k in zip(columns, learner._kinds, strict=True) if k == CATEGORICAL]
        declared |= {"categorical": text} if text else {}
        return declared | {"seed": learner.seed_, "miss_cost": learner.miss_cost}
    if pilot := learner._pilot_size():
        declared["pilot"] = f"{pilot} rows, seed {learner.seed_}"
    constants = encode(learner._posterior)["constants"]
    derived = ("gamma", "max_radius") if pilot else ()
    return declared | {name: value for name, value in constants.items() if name not in derived}


def _versions_note(document: Record, verdict: Verdict) -> str | None:
    if not (verdict.differences and all(found.fragile for found in verdict.differences)):
        return None
    then = document["libraries"]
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
    document: Record, verdict: Verdict, declared: dict[str, Any], json_notes: list[str] | None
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
            terminal.say(guarantee.rates_sentence(rates, document["classes"]))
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
