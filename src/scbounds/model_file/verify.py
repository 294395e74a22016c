"""Check a model file against its table, trusting no stored number."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from scbounds.core.audit import REORDERED, NotAsStoredError, audit
from scbounds.core.pilot import Pilot
from scbounds.guarantees.certifier import Certifier
from scbounds.guarantees.model_results import ModelResults
from scbounds.model_file.document import Document
from scbounds.model_file.estimators import estimator_record
from scbounds.model_file.migrations.decimal_marks import borrowed_marks
from scbounds.model_file.migrations.presets import declared_model
from scbounds.model_file.migrations.reading import version_of
from scbounds.model_file.migrations.results import certifier_of_version, results_of_fit
from scbounds.model_file.origin import Origin
from scbounds.model_file.subgroup_names import named_as_saved
from scbounds.tables.cells import key, listed, quoted
from scbounds.tables.column_types import ColumnTypes
from scbounds.tables.files.checksums import split_rows
from scbounds.tables.files.labelled_rows import (
    LabelledRows,
    TableOptions,
    parse_table,
    why_left_out,
)
from scbounds.tables.files.numbers import NumberColumn
from scbounds.tables.files.parsed_file import Layout, ParsedFile, naming, read_file
from scbounds.tables.files.typed import file_columns
from scbounds.tables.hazards.checklist import HazardError
from scbounds.tables.labels import label_key
from scbounds.tables.subgroups import Subgroups
from scbounds.utils.differences import Difference, compare
from scbounds.utils.errors import BAD_VALUE, DataError
from scbounds.utils.records import Record, plain
from scbounds.utils.warning import quiet


@dataclass(frozen=True)
class Verdict:
    differences: list[Difference]
    notes: list[str] = field(default_factory=list)
    # The document with its results recomputed. None if anything differs.
    verified: Document | None = None
    unlabelled: int = 0


def verify(document: Document, path: Path, layout: Layout, options: TableOptions) -> Verdict:
    """`options` are those of the document's origin, or else name the labels and the groups."""
    column_types, origin = document.model.column_types, document.origin
    with naming(path):
        file = read_file(path, layout, [options.label], column_types.rules)
        # A dropped column may be withheld, as the names of patients would be.
        drop, keep = (list(filter(file.has, names)) for names in (options.drop, options.keep))
        options = replace(options, drop=drop, keep=keep)
        if origin and (unshared := _unshared(origin.checksums, file, options)):
            return Verdict(
                [
                    Difference(
                        "the table", f"and the model do not share these columns: {listed(unshared)}"
                    )
                ]
            )
        names = _model_columns(file, column_types, options)
        try:
            table = parse_table(file, options, (names, column_types))
        except HazardError as error:
            what = f"shows a hazard, so fit the model again. {str(error).rstrip('.')}"
            return Verdict([Difference("the table", what)])
        except DataError as error:
            raise DataError(f"With the model's options, fit would refuse it: {error}") from error
    if origin and (found := list(_table(origin.checksums, table))):
        return Verdict(found, table.notes)
    with quiet():
        verdict = _verify_model(document, table, options)
    notes = [*table.notes, *verdict.notes, *_other_decimal_marks(file, names, column_types)]
    if verdict.verified and not column_types.plain_values:
        fitted_on = as_fitted(table, document.model.method.takes_groups and document.version > 1)
        unsound = list(borrowed_marks(verdict.verified.model, file, names, fitted_on.lines))
        verdict = Verdict(unsound) if unsound else verdict
    return replace(
        verdict, notes=notes, unlabelled=max(table.unlabelled, origin.unlabelled if origin else 0)
    )


def as_fitted(table: LabelledRows, takes_groups: bool) -> LabelledRows:
    """A learner that needs independent rows gets one random row of each subject."""
    return table if takes_groups else table.one_row_each()


def result_differences(
    document: Document, certifier: Certifier, recomputed: ModelResults
) -> list[Difference]:
    """For a model that was rebuilt: where its notes or its results are not the recomputed ones."""
    notes = plain(certifier.model.estimator.take_notes(certifier.model, certifier.data.copy()))
    stored = {name: plain(document.model.notes[name]) for name in notes}
    return [
        *compare("learner.facts", stored, notes),
        *document.results.differences(
            recomputed, certifier.model, may_be_looser=document.version < 3
        ),
    ]


def _verify_model(document: Document, table: LabelledRows, options: TableOptions) -> Verdict:
    model, origin = document.model, document.origin
    stored, found = (
        [label_key(c, model.column_types.rules) for c in each]
        for each in (model.classes, table.classes)
    )
    if sorted(stored) != sorted(found) or (origin and stored != found):
        what = f"are {listed(model.classes)}, and the table has {listed(table.classes)}"
        return Verdict([Difference("classes", what)])
    # In version 1, no learner took groups.
    table = as_fitted(table, model.method.takes_groups and document.version > 1)
    y = model.classes[[stored.index(name) for name in found]][table.y]
    try:
        if origin and (differences := list(_unlike_fit(document, origin, table))):
            return Verdict(differences)
        rebuilt, data = audit(model, table.X, y, table.subjects)
        certifier = Certifier(rebuilt, data)
        results = _recomputed(document, certifier, table.subgroups, options.by)
    except NotAsStoredError as error:
        return Verdict(error.differences)
    except BAD_VALUE as error:
        what = f"cannot be recomputed: {str(error)[:200].rstrip('.')}"
        return Verdict([Difference("certificate", what)])
    if differences := result_differences(document, certifier, results):
        return Verdict(differences)
    return Verdict([], verified=replace(document, model=rebuilt, results=results))


def _unlike_fit(document: Document, origin: Origin, table: LabelledRows) -> Iterator[Difference]:
    """The flags of ``scbounds fit`` fix every option, whatever the file says."""
    model = document.model
    pilots, learner = declared_model(document.version, origin.learner, table.seed, origin.settings)
    stored = [_pilot_record(each.draw) for each in model.preprocessors]
    yield from compare("pipelines", stored, list(map(_pilot_record, pilots)))
    yield from compare("learner", *(plain(estimator_record(e)) for e in (model.estimator, learner)))
    for inputs in model.all_inputs:
        yield from compare(
            "reading.version", version_of(inputs.column_types.rules), document.version
        )
    if document.version > 1 and model.column_types.profile is None:
        yield Difference("reading.profile", "is missing")


def _pilot_record(draw: Pilot) -> Record:
    return {"size": draw.size, "seed": draw.seed, "transformer": repr(draw.transformer)}


def _recomputed(
    document: Document, certifier: Certifier, subgroups: Subgroups, by: list[str]
) -> ModelResults:
    stored = document.results
    if not (document.origin and stored.certificate):
        saved = [] if stored.metrics is None else list(stored.metrics.subgroup)
        certifier = certifier_of_version(certifier, document.version)
        return stored.recomputed(certifier, named_as_saved(subgroups, by, saved))
    delta = document.origin.settings.get("delta", stored.certificate.delta)
    return results_of_fit(stored, document.version, certifier, subgroups, delta)


def _model_columns(file: ParsedFile, column_types: ColumnTypes, options: TableOptions) -> list[str]:
    """A model without column names takes those that have no other role, and maybe --by too."""
    others = [options.label, *options.group]
    if (
        not column_types.names
        and len(file.columns) - len(others) - len(options.by) >= column_types.width
    ):
        others += options.by
    return file_columns(file, column_types, others)


def _other_decimal_marks(
    file: ParsedFile, names: list[str], column_types: ColumnTypes
) -> Iterator[str]:
    """The table may have been saved again, or an older file edited, which no check would show."""
    if version_of(column_types.rules) != 2:
        return
    number_column = column_types.rules.number_column or NumberColumn
    for c, number_format in column_types.number_formats.items():
        marks = number_column(file, names[c], number_format.text_is_missing, "").marks
        if number_format.decimal and marks and number_format.decimal not in marks:
            yield (
                f"The model file gives column {quoted(names[c])} the decimal mark "
                f"{number_format.decimal!r}, and this table has another. New rows get the model's."
            )


def _unshared(stored: Record, file: ParsedFile, options: TableOptions) -> list[str]:
    unused = {key(file.find(name, "--drop")) for name in options.drop}
    if version_of(file.rules) > 1:
        unused |= set(map(key, file.unnamed))
    if file.rules.leaves_out_columns:
        unused |= {key(name) for name in file.columns if why_left_out(file, name)}
    return sorted(
        stored["column_checks"].keys()
        ^ (file.names.keys() - (unused - stored["column_checks"].keys()))
    )


def _table(stored: Record, table: LabelledRows) -> Iterator[Difference]:
    before, now = stored["column_checks"], table.checksums["column_checks"]
    if before.keys() != now.keys():
        names = listed(sorted(before.keys() ^ now.keys()))
        yield Difference("the table", f"and the model do not share these columns: {names}")
        return
    rows = [split_rows(checks) for checks in (stored, table.checksums)]
    pairs = zip(table.lines, *rows, strict=False)
    lines = [line for line, first, second in pairs if first != second]
    where = f", first on line {lines[0]}" if lines else ""
    if len(rows[0]) != len(rows[1]):
        what = f"has {len(rows[1])} labelled rows, and the model was fitted on {len(rows[0])}"
        yield Difference("the table", what + (f"; they part on line {lines[0]}" if lines else ""))
    elif lines and sorted(rows[0]) == sorted(rows[1]):
        yield Difference("the table", f"{REORDERED}{where.replace(', first', ': they part')}")
    elif changed := [name for name in now if now[name] != before[name]]:
        columns = (
            f"column {quoted(changed[0])}" if len(changed) == 1 else f"columns {listed(changed)}"
        )
        yield Difference("the table", f"differs in {columns}, on {len(lines)} row(s){where}")
    elif lines or stored["digest"] != table.digest:
        yield Difference("table.digest", f"or table.row_checks is not that of this table{where}")
