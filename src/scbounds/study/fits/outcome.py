"""What is kept of one fit: enough for any bound at any δ, without the model or its rows."""

from dataclasses import dataclass, field
from typing import Any, cast

from scbounds.bounds.by_row import RowTables
from scbounds.bounds.evidence import Evidence
from scbounds.bounds.pairs import PairEvidence
from scbounds.bounds.registry import PROVED
from scbounds.bounds.surrogate import SurrogateEvidence
from scbounds.core.counts import Counts, Mistakes, check_paired
from scbounds.utils.arrays import Flags

AnyEvidence = Evidence | PairEvidence | SurrogateEvidence


@dataclass(frozen=True)
class Stage:
    """A fit's voters under its final weights or, with `members`, under those of its first ones."""

    members: int | None
    # What each of the learner's bounds takes, if that bound applies.
    evidence: dict[str, AnyEvidence]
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
    # The bounds whose assumptions the model meets, whether or not its learner reports them.
    applicable: tuple[str, ...] = ()

    def evidence_for(self, bound: str) -> Any:
        """What a bound takes under the final weights. A ValueError says why it does not apply."""
        if bound in self.stages[0].evidence:
            return self.stages[0].evidence[bound]
        named, plain = PROVED[bound], self.evidence
        if plain is None or bound not in self.applicable:
            raise ValueError(f"{bound} is for {named.needs.value}.")
        if named.on_pairs:
            check_paired(len(plain.weights))
            outside, wrong = cast(Flags, plain.outside), cast(Flags, plain.wrong)
            return Mistakes(outside, wrong, plain.log_priors).pairs().evidence(plain.weights)
        return plain.compress_errors() if named.lossy else plain
