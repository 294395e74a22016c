"""The outputs of many classifiers on many rows, in blocks of bounded size."""

from collections.abc import Iterator, Sequence

from scbounds.compression.voter import Classifier
from scbounds.utils.arrays import Floats

# A block takes 8 MB.
VOTERS, ROWS = 128, 8192


def output_blocks(
    classifiers: Sequence[Classifier], X: Floats
) -> Iterator[tuple[slice, slice, Floats]]:
    """Which voters, which rows, and each voter's outputs. A row meets the voters in order."""
    for first_row in range(0, len(X), ROWS):
        rows = slice(first_row, first_row + ROWS)
        for first in range(0, len(classifiers), VOTERS):
            voters = slice(first, first + VOTERS)
            yield voters, rows, classifiers[0].outputs_of(classifiers[voters], X[rows])
