"""The one list of hazards. The command line, Python and the workflow all go through it."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from scbounds.tables.cells import key, pasteable
from scbounds.tables.hazards import copies, giveaways, ids, subjects
from scbounds.tables.hazards.inspected import Inspected, Sign
from scbounds.tables.hazards.statements import Statements
from scbounds.utils.errors import DataError


class HazardError(DataError):
    """The table shows a sign that its certificate would be false."""


class Hazard(NamedTuple):
    find: Callable[[Inspected], Iterator[Sign]]
    # The statement that overrules it: "independent", or "keep" for the sign's column.
    statement: str
    # Its cure on the command line and in Python. The names in braces are filled in by `_advice`.
    with_flags: str
    in_python: str


_NAME_THE_SUBJECTS = "Pass the subjects to fit as groups=, or keep one random row of each"
HAZARDS = (
    Hazard(
        ids.repeated_id,
        "independent",
        "Pass {group}, once for each column that names the subject",
        _NAME_THE_SUBJECTS,
    ),
    Hazard(
        ids.id_left_blank,
        "independent",
        "Write it on every row, and pass {group}",
        f"Write it on every row. {_NAME_THE_SUBJECTS}",
    ),
    # Before the test for subjects, which would blame the first column that the copies share.
    Hazard(
        copies.copied_rows,
        "independent",
        "If rows were copied to balance the classes, use the table as it was before, with "
        "--miss-cost or --max-miss-rate. If they are one subject's, name its column with --group",
        "If rows were copied to balance the classes, pass them as they were before, and resample "
        "inside the model, as in Subsampling(pipeline, voting='best', n_estimators=10), or set "
        "miss_cost. If they are one subject's, pass groups= to fit",
    ),
    Hazard(
        subjects.unnamed_subject,
        "independent",
        "Pass {group}, or the column that names the subject",
        _NAME_THE_SUBJECTS,
    ),
    Hazard(
        subjects.subject_in_name,
        "independent",
        "Add a column that holds just that start, name it with --group, and pass {drop}",
        f"Cut each cell down to that start, and leave the column out of X. {_NAME_THE_SUBJECTS}",
    ),
    Hazard(
        copies.clumped_rows,
        "independent",
        "Add a column that names each row's subject, and pass it to --group",
        _NAME_THE_SUBJECTS,
    ),
    Hazard(giveaways.copy_of_label, "keep", "Pass {drop}", "Fit again without it"),
    Hazard(giveaways.ids_by_class, "keep", "Pass {drop}", "Fit again without it"),
)


def check_hazards(table: Inspected, stated: Statements, *, with_flags: bool) -> None:
    """Stop at the first hazard that the user has not overruled."""
    kept = set(map(key, stated.keep))
    for hazard in HAZARDS:
        if hazard.statement == "independent" and stated.independent:
            continue
        for sign in hazard.find(table):
            if hazard.statement == "independent" or key(sign.column) not in kept:
                raise HazardError(f"{sign.finding} {_advice(hazard, sign.column, with_flags)}")


def _advice(hazard: Hazard, column: str, with_flags: bool) -> str:
    cure = hazard.in_python
    if with_flags:
        cure = hazard.with_flags.format(
            group=pasteable("--group", column), drop=pasteable("--drop", column)
        )
    if hazard.statement == "independent":
        statement = "--independent" if with_flags else "independent=True"
        return (
            f"Several rows of one subject give a false certificate. {cure}. If the rows are "
            f"independent all the same, state that with {statement}."
        )
    statement = pasteable("--keep", column) if with_flags else f"keep=[{column!r}]"
    return (
        f"The certificate is false if it will not predict as well on new cases. {cure}. If it is "
        f"known before the label is, and does not come from it, state that with {statement}."
    )
