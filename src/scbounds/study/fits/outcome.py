"""What is kept of one fit: enough for any bound at any δ, without the model or its rows."""

from dataclasses import dataclass, field

from scbounds.bounds.by_row import RowTables
from scbounds.bounds.evidence import Evidence
from scbounds.bounds.pairs import PairEvidence
from scbounds.core.counts import Counts


@dataclass(frozen=True)
class Stage:
    """A fit's voters under its final weights or, with `members`, under those of its first ones."""

    members: int | None
    # What each of the learner's bounds takes, if that bound applies.
    evidence: dict[str, Evidence | PairEvidence]
    # For predict and for the Gibbs classifier: the rates of errors and abstentions on test rows.
    tested: dict[str, tuple[float, float]]
    # The other columns of bounds.csv that depend on no bound.
    columns: dict[str, float]


@dataclass(frozen=True)
class Outcome:
    # "ok", "refused" by the learner, "skipped" for the table's classes, or "failed".
    status: str
    reason: str = ""
    # The posterior's record as JSON. It stays text until it is needed, which is seldom.
    posterior: str = ""
    # What `evidence_of` gives.
    evidence: Evidence | None = None
    stages: list[Stage] = field(default_factory=list)
    # For one voter on two classes: the counts on the positive rows, and on the others.
    class_counts: tuple[Counts, Counts] | None = None
    # What all its evidence reads by row. The store has the tables only if the fit made them.
    by_row: RowTables | None = None
