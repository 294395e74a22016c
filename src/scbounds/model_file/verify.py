"""Check a model file against its table, trusting no stored number."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from scbounds.core.audit import NotAsStoredError, audit
from scbounds.guarantees.certifier import Certifier
from scbounds.guarantees.model_results import ModelResults
from scbounds.model_file.document import Document
from scbounds.model_file.migrations.decimal_marks import borrowed_marks, other_decimal_marks
from scbounds.model_file.migrations.release import Release
from scbounds.model_file.subgroup_names import named_as_saved
from scbounds.model_file.table_checksums import table_differences, unshared_columns
from scbounds.tables.cells import listed
from scbounds.tables.column_types import ColumnTypes
from scbounds.tables.files.labelled_rows import (
    LabelledRows,
    TableOptions,
    parse_table,
)
from scbounds.tables.files.parsed_file import Layout, ParsedFile, naming, read_file
from scbounds.tables.files.typed import file_columns
from scbounds.tables.hazards.checklist import HazardError
from scbounds.tables.labels import label_key
from scbounds.tables.subgroups import Subgroups
from scbounds.utils.differences import Difference, compare
from scbounds.utils.errors import BAD_VALUE, DataError
from scbounds.utils.records import plain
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
        if origin and (unshared := unshared_columns(origin.checksums, file, options)):
            what = f"and the model do not share these columns: {listed(unshared)}"
            return Verdict([Difference("the table", what)])
        names = _model_columns(file, column_types, options)
        try:
            table = parse_table(file, options, (names, column_types))
        except HazardError as error:
            what = f"shows a hazard, so fit the model again. {str(error).rstrip('.')}"
            return Verdict([Difference("the table", what)])
        except DataError as error:
            raise DataError(f"With the model's options, fit would refuse it: {error}") from error
    if origin and (found := list(table_differences(origin.checksums, table))):
        return Verdict(found, table.notes)
    with quiet():
        verdict = _verify_model(document, table, options)
    notes = [*table.notes, *verdict.notes, *other_decimal_marks(file, names, column_types)]
    if verdict.verified and not column_types.plain_values:
        fitted_on = as_fitted(
            table, document.model.method.takes_groups and Release(document.version).had_groups
        )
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
            recomputed, certifier.model, may_be_looser=Release(document.version).proved_less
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
    table = as_fitted(table, model.method.takes_groups and Release(document.version).had_groups)
    y = model.classes[[stored.index(name) for name in found]][table.y]
    try:
        if origin and (
            differences := list(Release(document.version).unlike_fit(model, origin, table.seed))
        ):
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


def _recomputed(
    document: Document, certifier: Certifier, subgroups: Subgroups, by: list[str]
) -> ModelResults:
    stored = document.results
    if not (document.origin and stored.certificate):
        saved = [] if stored.metrics is None else list(stored.metrics.subgroup)
        certifier = Release(document.version).certifier(certifier)
        return stored.recomputed(certifier, named_as_saved(subgroups, by, saved))
    delta = document.origin.settings.get("delta", stored.certificate.delta)
    return Release(document.version).results_of_fit(stored, certifier, subgroups, delta)


def _model_columns(file: ParsedFile, column_types: ColumnTypes, options: TableOptions) -> list[str]:
    """A model without column names takes those that have no other role, and maybe --by too."""
    others = [options.label, *options.group]
    if (
        not column_types.names
        and len(file.columns) - len(others) - len(options.by) >= column_types.width
    ):
        others += options.by
    return file_columns(file, column_types, others)
