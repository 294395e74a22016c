"""Prepare and split."""

from pathlib import Path

from scbounds.study.datasets.prepare import read_bundled, read_original
from scbounds.study.datasets.prepared import PreparedData
from scbounds.study.datasets.splits import Split, random_splits, read_splits, write_splits

# Enough to place a test error within about 0.005, without predicting on a whole large set.
TEST_ROWS = 5000


def prepare(dataset: str, originals: list[Path], out: Path) -> None:
    """Write a set's table from its originals or, if it has none, from the bundled copy."""
    # Snakemake keeps a hidden file in the folder.
    fetched = originals and any(originals[0].glob("[!.]*"))
    table = read_original(dataset, originals[0]) if fetched else read_bundled(dataset)
    table.write(out)


def split(table: Path, splits: int, seed: int, max_rows: int, share: float, out: Path) -> None:
    """Write the row numbers of each split's training and test rows. A max_rows of 0 is no cap."""
    rows = len(PreparedData.read(table).y)
    write_splits(out, random_splits(rows, splits, seed, max_rows or None, share))


def nest(splits: Path, sizes: list[int], out: Path) -> None:
    """Cut each split's training rows, which are in shuffled order, to each of the sizes.

    A size that takes them all gives the split itself, whose fits are shared with the main run.
    """
    nested = []
    for number, split in enumerate(read_splits(splits)):
        smaller = sorted(size for size in sizes if size < len(split.train))
        nested += [Split(split.train[:size], split.test[:TEST_ROWS]) for size in smaller]
        if len(smaller) < len(sizes):
            nested.append(Split(split.train, split.test, repeats=number))
    write_splits(out, nested)
