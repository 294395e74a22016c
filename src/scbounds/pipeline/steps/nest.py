from pathlib import Path

from scbounds.datasets.splits import Split, read_splits, write_splits

# Enough to place a test error within about 0.005, without predicting on a whole large set.
TEST_ROWS = 5000


def run(splits: Path, sizes: list[int], out: Path) -> None:
    """Cut each training half, which is in shuffled order, to at most each of the sizes."""
    nested = [
        Split(split.train[:size], split.test[:TEST_ROWS])
        for split in read_splits(splits)
        for size in sorted({min(size, len(split.train)) for size in sizes})
    ]
    write_splits(out, nested)
