"""The outputs of many classifiers on many rows, in blocks of bounded size."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from scbounds.compression.voter import Classifier
from scbounds.support.arrays import Floats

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
            yield voters, rows, _outputs(classifiers[voters], X[rows])


def _outputs(classifiers: Sequence[Any], X: Floats) -> Floats:
    """A class may share work among its members, in an `outputs_of` that gives the same bits."""
    kind, *others = set(map(type, classifiers))
    if not others and hasattr(kind, "outputs_of"):
        return kind.outputs_of(classifiers, X)
    return np.array([classifier.outputs(X) for classifier in classifiers], np.float64)
