"""What a user should know about how a table was read. None of it voids a bound."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from scbounds.tables.cells import quoted
from scbounds.tables.column_types import ColumnTypes
from scbounds.tables.files.guesses import doubt_about_text
from scbounds.tables.table import Table
from scbounds.utils.arrays import Indices


def frame_notes(table: Table, groups: Indices | None) -> Iterator[str]:
    """The notes on a data frame or an array."""
    yield from (note for _, note in merge_notes(table.column_types))
    if groups is not None:
        yield from size_notes(groups)
    for c in table.names:
        convert = "pandas.to_numeric(..., errors='coerce')"
        if doubt := doubt_about_text(Counter(table.spelled(c)), convert):
            column = table.column_types.called([c])
            yield f"{column} {doubt}. As it is, it may teach the model little."


def size_notes(subjects: Indices) -> list[str]:
    """A note if some subjects have more rows than others."""
    sizes = np.bincount(subjects)
    if sizes.min() == sizes.max():
        return []
    return [
        f"Subjects have from {sizes.min()} to {sizes.max():,} rows. The guarantee is about one "
        "random row of a new subject. If hard cases come more often, a larger share of all new "
        "rows is wrong."
    ]


def merge_notes(column_types: ColumnTypes) -> Iterator[tuple[int, str]]:
    """Each column in which spellings were merged, with a sentence on it."""
    for c, categories in column_types.categorical.items():
        if merged := categories.merged:
            column = column_types.called([c])
            yield c, f"{column} has spellings that were read as one: {merged_text(merged)}."


def merged_text(merged: list[list[str]]) -> str:
    more = f"; and {len(merged) - 3:,} more" if len(merged) > 3 else ""
    return "; ".join(" and ".join(map(quoted, spellings[:4])) for spellings in merged[:3]) + more
