"""Evaluate."""

import csv
from pathlib import Path

from scbounds.datasets.splits import read_splits
from scbounds.datasets.table import Table
from scbounds.experiments import evaluation, posterior_file
from scbounds.experiments.evaluation import COLUMNS, STAGE_COLUMNS
from scbounds.experiments.trusting import trusting_inputs
from scbounds.learners.registry import RECIPES
from scbounds.support.records import Record
from scbounds.support.sharing import sharing_voters


def evaluate(
    dataset: str,
    table: Path,
    splits: Path,
    posteriors: list[Path],
    learners: list[str],
    delta: float,
    abstain_cost: float,
    bounds: Path,
    stages: Path,
) -> None:
    """Rebuild a set's voters from the posterior files, and write their bounds and test risks."""
    data = Table.read(table)
    trained = {k: v for path in posteriors for k, v in posterior_file.read(path).items()}
    records: list[Record] = []
    for number, split in enumerate(read_splits(splits)):
        with sharing_voters(), trusting_inputs():
            for name in learners:
                key = {"dataset": dataset, "split": number, "learner": name}
                found = evaluation.evaluate(
                    trained[name][number], data, split, RECIPES[name], delta, abstain_cost
                )
                records += [key | record for record in found]
    _write(bounds, COLUMNS, [record for record in records if "members" not in record])
    _write(stages, STAGE_COLUMNS, [record for record in records if "members" in record])


def _write(path: Path, columns: tuple[str, ...], records: list[Record]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, columns, lineterminator="\n")
        writer.writeheader()
        writer.writerows(records)
