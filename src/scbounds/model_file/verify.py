"""Check a model file against its table, trusting no stored number."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from scbounds.certificate.audit import audit
from scbounds.certificate.certificate import Certificate
from scbounds.certificate.certify import certify_as_fitted, rates_as_fitted
from scbounds.certificate.differences import Difference, compare
from scbounds.certificate.rates import RateCertificate
from scbounds.compression.storage import Record
from scbounds.model_file.model_record import BAD_VALUE, plain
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


def verify(document: Record, model: Any, table: UserTable, declared: Any = None) -> Verdict:
    """`model` is the document's, and `declared` is as for `audit`.

    With `declared`, the bound must also be the default one, so that none was shopped for.
    """
    if document["table"] and (found := list(_table(document["table"], table))):
        return Verdict(found)
    stored_classes, classes = (list(map(label_key, c)) for c in (model.classes_, table.classes))
    if sorted(stored_classes) != sorted(classes) or (
        document["table"] and stored_classes != classes
    ):
        what = f"are {listed(model.classes_)}, and the table has {listed(table.classes)}"
        return Verdict([Difference("classes", what)])
    X = model_input(model, table.X)
    if X is None:
        what = f"are not the table's columns: {listed(table.kinds)}"
        return Verdict([Difference("feature_names", what)])
    y = model.classes_[np.where((table.y > 0) == (stored_classes == classes), 1, 0)]
    stored = document["certificate"]
    cost = 0.5 if stored["abstain_cost"] is None else stored["abstain_cost"]
    try:
        if found := audit(model, X, y, declared):
            return Verdict(found)
        name = stored["bound"] if declared is None else None
        certificate = certify_as_fitted(model, X, y, name, stored["delta"], cost)
        claimed = document.get("rates")
        rates = rates_as_fitted(model, X, y, stored["delta"]) if claimed else None
    except BAD_VALUE as error:
        what = f"cannot be recomputed: {str(error)[:200].rstrip('.')}"
        return Verdict([Difference("certificate", what)])
    found = list(compare("certificate", stored, plain(asdict(certificate)), TOLERANCE))
    found += compare("rates", claimed, rates and asdict(rates), TOLERANCE)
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
