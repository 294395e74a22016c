"""Subjects under any name: rows that share a value in some column also share their label."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
from scipy.special import bdtr

from scbounds.tables.cells import MANY, folded_category, number, quoted
from scbounds.tables.hazards.inspected import Inspected, Sign
from scbounds.utils.arrays import Floats, Indices

# A table of independent rows should be stopped this seldom, however many columns it has.
CHANCE = 1e-3
# Among a million rows, a sample of this many still holds hundreds of pairs.
SAMPLE = 30_000
# Columns are tested in blocks of about this many cells.
BLOCK = 2**18
# With fewer values than this, a column that settles the label is a category and not an id.
FEWEST_SUBJECTS = 8
# The last part of a name such as E07_3, which numbers the rows of one subject.
_ENDING = re.compile(r"[\W_][^\W_]+$|(?<=\d)[^\W\d_]+\d*$")


def unnamed_subject(table: Inspected) -> Iterator[Sign]:
    """A column whose equal cells nearly always have equal labels."""
    rows = table.rows[:SAMPLE]
    for name, cells in table.others.items():
        ranks = _ranks([cells[row] for row in rows.tolist()])
        for _, counts in _suspects(table, ranks[None]):
            yield Sign(f"Column {quoted(name)} seems to name subjects: {counts}.", name)
    if (features := table.features) is None:
        return
    step = 1 + BLOCK // len(rows)
    for first in range(0, features.shape[1], step):
        block = features.values[:, first : first + step].T.take(rows, axis=1)
        for c in features.names.keys() & range(first, first + step):
            block[c - first] = _ranks(features.names[c])[block[c - first].astype(int)]
        for c, counts in _suspects(table, block):
            name = features.column_types.name(first + c)
            yield Sign(f"Column {quoted(name)} seems to name subjects: {counts}.", name)


def subject_in_name(table: Inspected) -> Iterator[Sign]:
    """Each row has a name of its own, and the start of that name is its subject."""
    rows, texts = table.rows[:SAMPLE].tolist(), dict(table.others)
    if (features := table.features) is not None:
        for c, names in features.names.items():
            if len(names) >= 2 * MANY:
                texts[features.column_types.name(c)] = table.feature_as_text(c)
    for name, cells in texts.items():
        if number(example := cells[rows[0]]) or not _ENDING.search(example):
            continue
        starts = [_ENDING.sub("", cells[row]) for row in rows]
        for _, counts in _suspects(table, _ranks(starts)[None]):
            yield Sign(
                f"In column {quoted(name)}, the start of a cell seems to name a subject, as "
                f"{quoted(starts[0])} does in {quoted(example)}: {counts}.",
                name,
            )


def _suspects(table: Inspected, columns: Floats) -> Iterator[tuple[int, str]]:
    """The positions of those `columns` whose equal cells agree too well in their labels."""
    y = table.y[table.rows[:SAMPLE]]
    width = len(table.others) + (0 if table.features is None else table.features.shape[1])
    ranked = np.sort(columns)
    repeats = ranked[:, 1:] == ranked[:, :-1]
    values = (repeats[:, 1:] & ~repeats[:, :-1]).sum(axis=1) + repeats[:, :1].sum(axis=1)
    # No subject has half of the rows, as the 0 in a column of amounts may.
    half = len(y) // 2
    is_spread = ~(ranked[:, half:] == ranked[:, : len(y) - half]).any(axis=1)
    tested = is_spread & (values >= FEWEST_SUBJECTS) & (repeats.sum(axis=1) >= MANY)
    for c in np.flatnonzero(tested).tolist():
        pairs, differ, expected = _pairs(columns[c], y, all_rows=values[c] < MANY)
        expected = min(expected, table.unlike)
        # A few categories may well predict the label, but they seldom settle it.
        most = 0 if values[c] < MANY else expected * pairs / 4
        if differ <= most and bdtr(differ, pairs, expected) < CHANCE / width:
            yield (
                c,
                f"of {pairs:,} pairs of rows that share one, {differ:,} differ in their label, "
                f"where about {expected * pairs:,.0f} would by chance",
            )


def _pairs(column: Floats, y: Indices, all_rows: bool) -> tuple[int, int, float]:
    """Pair off rows with equal cells: one pair of each value, or else as many as there are.

    It gives the number of pairs, how many differ in their label, and how often rows with
    neighbouring values do. A strong predictor passes, since those share their label as well.
    """
    order = np.argsort(column, kind="stable")
    ranked, labels = column[order], y[order]
    # Each row's place among those with its value.
    place = np.arange(len(ranked)) - np.searchsorted(ranked, ranked)
    seconds = np.flatnonzero((place == 1) & ~np.isnan(ranked))
    # Two classes meet once along any predictor that settles the label.
    changes = int(np.sum(labels[seconds[:-1]] != labels[seconds[1:] - 1])) - int(y.max())
    beside = max(0, changes) / len(seconds)
    if all_rows:
        seconds = np.flatnonzero((place % 2 == 1) & ~np.isnan(ranked))
    return len(seconds), int(np.sum(labels[seconds] != labels[seconds - 1])), beside


def _ranks(cells: Sequence[str]) -> Floats:
    """Numbers in their order, and then words in theirs. A gap is NaN."""
    keys = {
        cell: (found.value("."), "") if (found := number(cell)) else (np.inf, folded_category(cell))
        for cell in set(cells)
    }
    ranks = {key: rank for rank, key in enumerate(sorted({*keys.values()} - {(np.inf, "")}))}
    return np.array([ranks.get(keys[cell], np.nan) for cell in cells])
