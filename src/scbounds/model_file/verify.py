"""Check a model file against its table, trusting no stored number."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from scbounds.certificate.audit import audit
from scbounds.certificate.certificate import Certificate
from scbounds.certificate.issuer import Issuer
from scbounds.certificate.rates import RateCertificate
from scbounds.learners.parts import Parts, default_bound
from scbounds.model_file.document import Document
from scbounds.model_file.presets import declared_model
from scbounds.support.differences import Difference, compare
from scbounds.support.errors import BAD_VALUE
from scbounds.support.records import Record
from scbounds.tables.cells import key, listed, quoted
from scbounds.tables.checksums import ROW_DIGITS
from scbounds.tables.labels import label_key
from scbounds.tables.user_table import UserTable

# Sums and special functions round differently from one processor to another.
TOLERANCE = 1e-10


@dataclass(frozen=True)
class Verdict:
    differences: list[Difference]
    # Recomputed. None if the checks stopped before it.
    certificate: Certificate | None = None
    rates: RateCertificate | None = None


def verify(document: Document, stored: Certificate, table: UserTable) -> Verdict:
    """A file from `fit` must have its learner's default bound, so that none was shopped for."""
    model, origin, declared = document.model, document.origin, None
    if origin and (found := list(_table(origin.checksums, table))):
        return Verdict(found)
    stored_classes, classes = (list(map(label_key, c)) for c in (model.classes_, table.classes))
    if sorted(stored_classes) != sorted(classes) or (origin and stored_classes != classes):
        what = f"are {listed(model.classes_)}, and the table has {listed(table.classes)}"
        return Verdict([Difference("classes", what)])
    X = model_input(model, table.X)
    if X is None:
        what = f"are not the table's columns: {listed(table.kinds)}"
        return Verdict([Difference("feature_names", what)])
    y = model.classes_[np.where((table.y > 0) == (stored_classes == classes), 1, 0)]
    if origin:
        seed, cost = origin.options["seed"], origin.miss_cost
        declared = declared_model(document.version, origin.learner, seed, miss_cost=cost)
    try:
        issuer = audit(parts := Parts.of(model), X, y, declared)
        if not isinstance(issuer, Issuer):
            return Verdict(issuer)
        name = default_bound(parts.learner) if origin else stored.bound
        cost = 0.5 if stored.abstain_cost is None else stored.abstain_cost
        certificate = issuer.issue(name, stored.delta, cost)
        rates = document.rates and issuer.rates(stored.delta)
    except BAD_VALUE as error:
        what = f"cannot be recomputed: {str(error)[:200].rstrip('.')}"
        return Verdict([Difference("certificate", what)])
    found = list(compare("certificate", asdict(stored), asdict(certificate), TOLERANCE))
    if rates and document.rates:
        found += compare("rates", asdict(document.rates), asdict(rates), TOLERANCE)
    return Verdict(found, certificate, rates)


def model_input(model: Any, columns: Any) -> Any:
    """A data frame's columns in the model's order and spelling, or None if they are not its."""
    if not hasattr(model, "feature_names_in_"):
        return columns.to_numpy() if columns.shape[1] == model.n_features_in_ else None
    found, names = {key(name): name for name in columns}, model.feature_names_in_.tolist()
    if sorted(found) != sorted(map(key, names)):
        return None
    return columns[[found[key(name)] for name in names]].set_axis(names, axis=1)


def _table(stored: Record, table: UserTable) -> Iterator[Difference]:
    before, now = stored["column_checks"], table.checksums["column_checks"]
    if before.keys() != now.keys():
        names = listed(sorted(before.keys() ^ now.keys()))
        yield Difference("the table", f"and the model do not share these columns: {names}")
        return
    rows = [_split(checks["row_checks"]) for checks in (stored, table.checksums)]
    pairs = zip(table.labelled_lines, *rows, strict=False)
    lines = [line for line, first, second in pairs if first != second]
    where = f", first on line {lines[0]}" if lines else ""
    if len(rows[0]) != len(rows[1]):
        what = f"has {len(rows[1])} labelled rows, and the model was fitted on {len(rows[0])}"
        yield Difference("the table", what + (f"; they part on line {lines[0]}" if lines else ""))
    elif lines and sorted(rows[0]) == sorted(rows[1]):
        yield Difference("the table", f"has its rows in another order{where}")
    elif changed := [name for name in now if now[name] != before[name]]:
        columns = (
            f"column {quoted(changed[0])}" if len(changed) == 1 else f"columns {listed(changed)}"
        )
        yield Difference("the table", f"differs in {columns}, on {len(lines)} row(s){where}")
    elif lines or stored["digest"] != table.digest:
        yield Difference("table.digest", f"or table.row_checks is not that of this table{where}")


def _split(checks: str) -> list[str]:
    return [checks[at : at + ROW_DIGITS] for at in range(0, len(checks), ROW_DIGITS)]
