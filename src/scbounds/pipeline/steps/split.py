from pathlib import Path

from scbounds.datasets.splits import half_splits, write_splits
from scbounds.datasets.table import Table


def run(table: Path, splits: int, seed: int, max_rows: int, out: Path) -> None:
    """Write the row numbers of each training and test half. A max_rows of 0 is no cap."""
    write_splits(out, half_splits(len(Table.read(table).y), splits, seed, max_rows or None))
