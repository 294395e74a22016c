"""The companion papers' error counts, and how far ours lie from them.

These columns of published.csv need a word:

- `config` is the config that the count belongs to. A full run includes the default ones.
- `standard_error` is that of the difference, in errors on `published_tested` rows. It is the root
  of the sum of both sides' variances. Theirs is the square of the published deviation where there
  is one. Otherwise, and always for ours, it is errors · (1 − errors / tested).
- `difference` is ours less theirs, in standard errors. Negative means that we err less.
- `constant_*` is the same for always guessing the larger class of the training rows. Where that is
  close too, agreement says little.
- `scaled_*` is the same with each column scaled to [0, 1] on the training rows.
- `counting_*` is the same when the looser bound of `selection.by_counting_bound` chooses the list.
- `note` names the variants that come close, where the difference exceeds 2 in size.
"""

import math
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

SCOPES = ("default", "full")
# What stands beside each of our counts, and how a note says that it is close to the published one.
VARIANTS = {
    "constant": "",
    "scaled": "with each column scaled to [0, 1]",
    "counting": "when a looser counting bound chooses the list",
}
COLUMNS = (
    *("source", "dataset", "learner", "selection", "config", "protocol"),
    *("published_errors", "published_tested", "our_errors", "our_tested"),
    *("standard_error", "difference", "note"),
    *(f"{name}_{column}" for name in VARIANTS for column in ("errors", "difference")),
)
# In standard errors. A cell further away than this calls for an explanation.
FAR = 2
UNEXPLAINED = "Not explained: no variant comes within two standard errors."


@dataclass(frozen=True)
class Cell:
    """One published error count: on one split if `train` is given, else over ten folds."""

    source: str
    dataset: str
    learner: str
    selection: str
    errors: int
    tested: int
    train: int | None = None
    sd: float | None = None

    @property
    def protocol(self) -> str:
        return "one split" if self.train else "10-fold total"

    @property
    def config(self) -> str:
        needs_download = self.dataset in ("credit", "heart")
        slow = self.learner.startswith("dlm") and self.selection == "cv"
        return "full" if needs_download or slow else "default"


def cells(dataset: str, scope: str) -> list[Cell]:
    """A set's cells. The full scope includes those of the default one."""
    if scope not in SCOPES:
        raise ValueError(f"scope must be one of {SCOPES}, got {scope!r}.")
    return [cell for cell in CELLS if cell.dataset == dataset and scope in (cell.config, "full")]


def compare(cell: Cell, errors: int, tested: int, **variants: int) -> dict[str, Any]:
    """The record for our count of `errors` among `tested` rows, and for each variant's."""
    difference, standard_error = _difference(cell, errors, tested)
    record = {
        "source": cell.source,
        "dataset": cell.dataset,
        "learner": cell.learner,
        "selection": cell.selection,
        "config": cell.config,
        "protocol": cell.protocol,
        "published_errors": cell.errors,
        "published_tested": cell.tested,
        "our_errors": errors,
        "our_tested": tested,
        "standard_error": round(standard_error, 2),
        "difference": difference,
    }
    close = []
    for name, count in variants.items():
        other = _difference(cell, count, tested)[0]
        record |= {f"{name}_errors": count, f"{name}_difference": other}
        if VARIANTS[name] and abs(other) <= FAR:
            close.append(f"The difference is {other:+.1f} {VARIANTS[name]}.")
    return record | {"note": (" ".join(close) or UNEXPLAINED) if abs(difference) > FAR else ""}


def _difference(cell: Cell, errors: int, tested: int) -> tuple[float, float]:
    """Ours less theirs in standard errors, and that standard error.

    Ours is rescaled to the published number of rows, which is the same as comparing rates
    and leaves the standard error in units of published errors.
    """
    scale = cell.tested / tested
    theirs = _binomial_sd(cell.errors, cell.tested) if cell.sd is None else cell.sd
    standard_error = math.hypot(theirs, scale * _binomial_sd(errors, tested))
    # Rounded first, so that a note appears exactly where the printed difference is far.
    return round((scale * errors - cell.errors) / standard_error, 2) + 0.0, standard_error


def _binomial_sd(errors: int, tested: int) -> float:
    return math.sqrt(errors * (1 - errors / tested))


def _read() -> tuple[Cell, ...]:
    document = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return tuple(Cell(t["source"], **entry) for t in document["tables"] for entry in t["cells"])


CELLS = _read()
# For each scope, the sets that have cells in it.
DATASETS = {
    scope: tuple(sorted({cell.dataset for cell in CELLS if cell in cells(cell.dataset, scope)}))
    for scope in SCOPES
}
