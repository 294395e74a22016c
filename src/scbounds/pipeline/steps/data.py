"""Download, prepare and split."""

from pathlib import Path

from scbounds.datasets.splits import Split, half_splits, read_splits, write_splits
from scbounds.datasets.table import Table

# Enough to place a test error within about 0.005, without predicting on a whole large set.
TEST_ROWS = 5000


def download(dataset: str, mirror: str, out: Path) -> None:
    """Fetch a set's original files into a folder. An empty mirror means the UCI repository."""
    from scbounds.datasets.download import download

    download(dataset, out, mirror or None)


def prepare(dataset: str, originals: list[Path], out: Path) -> None:
    """Write a set's table from its folder of originals or, given none, from the bundled copy."""
    from scbounds.datasets.prepare import read_bundled, read_original

    table = read_original(dataset, originals[0]) if originals else read_bundled(dataset)
    table.write(out)


def split(table: Path, splits: int, seed: int, max_rows: int, out: Path) -> None:
    """Write the row numbers of each training and test half. A max_rows of 0 is no cap."""
    write_splits(out, half_splits(len(Table.read(table).y), splits, seed, max_rows or None))


def nest(splits: Path, sizes: list[int], out: Path) -> None:
    """Cut each training half, which is in shuffled order, to at most each of the sizes."""
    nested = [
        Split(split.train[:size], split.test[:TEST_ROWS])
        for split in read_splits(splits)
        for size in sorted({min(size, len(split.train)) for size in sizes})
    ]
    write_splits(out, nested)
