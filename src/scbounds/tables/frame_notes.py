"""What a user of Python should know about how a table was read. None of it voids a bound."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from scbounds.tables.encoding import Cells
from scbounds.tables.files.guesses import doubt_about_text
from scbounds.tables.files.typed import merge_notes
from scbounds.utils.arrays import Indices


def frame_notes(cells: Cells, groups: Indices | None) -> Iterator[str]:
    yield from (note for _, note in merge_notes(cells.reading))
    if groups is not None:
        yield from size_notes(groups)
    for c in cells.names:
        convert = "pandas.to_numeric(..., errors='coerce')"
        if doubt := doubt_about_text(Counter(cells.spelled(c)), convert):
            yield f"{cells.reading.called([c])} {doubt}. As it is, it may teach the model little."


def size_notes(subjects: Indices) -> list[str]:
    sizes = np.bincount(subjects)
    if sizes.min() == sizes.max():
        return []
    return [
        f"Subjects have from {sizes.min()} to {sizes.max():,} rows. The guarantee is about one "
        "random row of a new subject. If hard cases come more often, a larger share of all new "
        "rows is wrong."
    ]
