"""Evaluate."""

import csv
import json
from pathlib import Path

from scbounds.study.config.additions import Additions
from scbounds.study.fits.dataset_fits import Fits
from scbounds.study.fits.evaluation import COLUMNS, STAGE_COLUMNS, Evaluation
from scbounds.utils.records import Record


def evaluate(
    fits: Path,
    own: str,
    delta: float,
    abstain_cost: float,
    bounds: Path,
    stages: Path,
) -> None:
    """Write a set's bounds and test risks, from its stored fits. `own` is `own_bounds`."""
    stored, additions = Fits.read(fits), Additions.of({"own_bounds": json.loads(own)})
    evaluation = Evaluation(delta, abstain_cost, list(additions.own_bounds.values()))
    learners = {name: stored.learner(name) for name in stored.keys}
    records = [
        {"dataset": stored.dataset, "split": number, "learner": name}
        | {"training_rows": len(split.train)}
        | record
        for number, split in enumerate(stored.splits)
        for name in stored.keys
        for record in evaluation.records(learners[name], stored.outcome(name, number))
    ]
    _write(bounds, COLUMNS, [record for record in records if "members" not in record])
    _write(stages, STAGE_COLUMNS, [record for record in records if "members" in record])


def _write(path: Path, columns: tuple[str, ...], records: list[Record]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, columns, lineterminator="\n")
        writer.writeheader()
        writer.writerows(records)
