"""Repeat the companion papers' experiments."""

import csv
from pathlib import Path

from scbounds.study.datasets.prepared import PreparedData
from scbounds.study.fits.trusting import trusting_inputs
from scbounds.study.published.cells import COLUMNS, cells, compare
from scbounds.study.published.protocols import count_errors, variant_errors


def reproduce(dataset: str, table: Path, seed: int, scope: str, out: Path) -> None:
    """Write our error counts beside the published ones, for a set's cells in this scope."""
    data = PreparedData.read(table)
    with trusting_inputs():
        records = [
            compare(cell, *count_errors(cell, data, seed), **variant_errors(cell, data, seed))
            for cell in cells(dataset, scope)
        ]
    with out.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, COLUMNS, lineterminator="\n")
        writer.writeheader()
        writer.writerows(records)
