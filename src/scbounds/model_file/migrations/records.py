"""Bring the fields of a model file up to the current schema, one version at a time.

A step never mends a file. Where it drops a field that repeats another, the two must agree.
"""

from collections.abc import Iterable
from typing import Any

from scbounds.model_file.migrations.reading import FOLDED
from scbounds.model_file.schema import VERSION
from scbounds.tables.cells import key
from scbounds.tables.column_types import CATEGORICAL, NUMERIC
from scbounds.utils.errors import InconsistentModelError
from scbounds.utils.randomness import skipping
from scbounds.utils.records import Record

# The field under which each scheme of models on subsets listed its voters.
ON_SUBSETS = ("menu", "rules", "estimators")


def upgraded(file: Record) -> Record:
    """Change the record of a file of any version, in place, into one of the current version."""
    written = file["version"]
    for version in range(written, VERSION):
        STEPS[version](file)
    for inputs in (file["learner"], *file["pipelines"]):
        if inputs["reading"]["version"] > written:
            raise ValueError("reading is newer than its file")
    return file | {"version": VERSION}


def _from_version_1(file: Record) -> None:
    """It had no record of how a table is read, and at most one column of groups."""
    if table := file.get("table"):
        table["group"] = [] if table["group"] is None else [table["group"]]
        settings = {"miss_cost": table.pop("miss_cost", 1.0)}
        _add(table, settings=settings, keep_spelling=[], unlabelled=0, by=[])
    lenient = table["numeric"] if table else []
    kinds = [{"kind": kind} for kind in file["posterior"]["constants"].get("kinds", ())]
    voters = (voter.get("columns", ()) for voter in file["predictor"].get("menu", ()))
    _add_reading(file["learner"], [kinds, *voters], lenient)
    for pipeline in file["pipelines"]:
        _add_reading(pipeline, [pipeline["transformer"]["fitted"].get("columns", ())], lenient)
    if rates := file.get("rates"):
        rates["negative"], rates["positive"] = file["classes"][:2]


def _add_reading(inputs: Record, encodings: Iterable[Any], lenient: list[str]) -> None:
    """From the lists of `columns` that the file's encoders have, and its flag --numeric."""
    known: dict[int, dict[str, list[str]]] = {}
    for columns in encodings:
        for c, column in enumerate(columns):
            if column["kind"] == CATEGORICAL:
                names = column.get("categories", ())
                known.setdefault(c, {}).update({name: [name] for name in names})
    forced = set(map(_words, lenient))
    numeric = [
        {"column": c, "decimal": None, "unit": "", "text_is_missing": True}
        for c, name in enumerate(inputs["feature_names"] or ())
        if _words(name) in forced
    ]
    categorical = [{"column": c, "rule": FOLDED.name, "spellings": known[c]} for c in sorted(known)]
    reading = {"version": 1, "categorical": categorical, "numeric": numeric}
    _add(inputs, reading=reading, unordered_digest=None, grouped=False)


def _words(name: str) -> tuple[str, ...]:
    return tuple(key(name).replace("_", " ").split())


def _from_version_2(file: Record) -> None:
    """Version 3 added only fields that may be absent."""


def _from_version_3(file: Record) -> None:
    """Each kind of posterior had fields of its own, and a user's statements were not stored."""
    _add(file, stated={"independent": False, "keep": [], "fresh": False})
    if file.get("table"):
        _add(file["table"], keep=[])
    file["learner"]["facts"] = file["learner"].get("facts") or {}
    posterior, predictor = file["posterior"], file["predictor"]
    if posterior["scheme"] == "product":
        products = posterior.pop("products")
        _add(posterior, pilot=[], indices=[[] for _ in products], messages=products)
    elif posterior["scheme"] == "picks":
        posterior["indices"] = [posterior["pilot"] + picks for picks in posterior["indices"]]
    elif posterior["pilot"]:
        # Rows were numbered without the pilot rows.
        numbered = (skipping(posterior["pilot"], _whole(rows)) for rows in posterior["indices"])
        posterior["indices"] = [rows.tolist() for rows in numbered]
    if name := next((name for name in ON_SUBSETS if name in predictor), None):
        _models_on_subsets(file, predictor.pop(name))
    else:
        _classifiers_of_scheme(predictor, posterior)


def _classifiers_of_scheme(predictor: Record, posterior: Record) -> None:
    _agree("predictor.weights", predictor.pop("weights"), posterior["weights"])
    if "tie_share" in predictor:
        _agree("predictor.abstains", predictor.pop("abstains"), posterior["scheme"] == "rce")
        share = predictor.pop("tie_share")
        _add(predictor, class_shares=[1 - share, share])
    for voter in predictor["voters"]:
        if voter["kind"] == "ball":
            # The first class was −1.
            label = {-1: 0, 0: None}.get(voter["label"], voter["label"])
            voter["label"] = _as_int(label)
            _add(voter, rows=[voter.pop("centre")])
        for part in (voter, *voter.get("rules", ())):
            for name in part.keys() & {"default", "output", "sign", "above"}:
                part[name] = _as_int(part[name])


def _models_on_subsets(file: Record, voters: list[Record]) -> None:
    constants, predictor = file["posterior"]["constants"], file["predictor"]
    columns = {each["column"] for each in file["learner"]["reading"]["categorical"]}
    if (kinds := constants.pop("kinds", None)) is not None:
        found = [CATEGORICAL if c in columns else NUMERIC for c in range(len(kinds))]
        _agree("posterior.constants.kinds", kinds, found)
        _agree("posterior.constants.kinds", len(kinds), file["learner"]["features"])
    if "cut" in predictor:
        _add(predictor, threshold=predictor.pop("cut"))
    _add(predictor, voters=[_on_subset(voter, columns) for voter in voters])


def _on_subset(voter: Record, categorical: set[int]) -> Record:
    kind, seen = voter.pop("kind"), voter.pop("seen")
    if kind in ("constant", "estimator"):
        return voter | {"seen": seen, "model": None}
    if kind != "rule_tree":
        _add(voter["model"], kind=kind)
        return {"seen": seen, "model": voter | {"kind": "menu"}}
    # A tree listed only the columns of categories that it reads as numbers.
    numeric = {question["column"] for question in voter["questions"] if question} - categorical
    voter["as_numbers"] = sorted([*voter.get("as_numbers", ()), *numeric])
    voter["questions"] = [question or None for question in voter["questions"]]
    return {"seen": seen, "model": voter | {"kind": kind}}


def _add(record: Record, **fields: Any) -> None:
    """Add fields that this version did not have."""
    if known := record.keys() & fields.keys():
        raise ValueError(f"{min(known)!r} is a surplus field")
    record.update(fields)


def _agree(where: str, repeated: Any, original: Any) -> None:
    if repeated != original:
        raise InconsistentModelError(where, "is not what the rest of the file says")


def _whole(rows: list[Any]) -> list[int]:
    if any(type(row) is not int or row < 0 for row in rows):
        raise ValueError("posterior.indices holds a value that is no position")
    return rows


def _as_int(value: Any) -> Any:
    return int(value) if isinstance(value, float) and value.is_integer() else value


STEPS = {1: _from_version_1, 2: _from_version_2, 3: _from_version_3}
