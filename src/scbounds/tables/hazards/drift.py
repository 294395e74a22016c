"""Are new rows far from the training rows? A certificate is only about rows like those."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
from scipy.special import bdtrc

from scbounds.tables.cells import listed
from scbounds.tables.column_types import MAX_CATEGORIES, SAME, ColumnTypes, Profile
from scbounds.tables.hazards.profile import finite_numbers, typical_sizes
from scbounds.tables.table import Table
from scbounds.utils.arrays import Flags, Floats

# A table like the training table should be stopped about this seldom.
CHANCE = 1e-4
# Units of one quantity mostly differ by a larger factor than this.
FACTOR = 30
# This many of a column's categories, from the commonest on, count as common.
COMMON = 10
# More gaps or unknown categories count once they take this further share of the rows.
MUCH = 0.25


def drift_signs(table: Table, types: ColumnTypes, read: set[int] | None) -> list[str]:
    """A sentence on each gross change in the columns that a model `read`s. None is all of them."""
    if (profile := types.profile) is None or not len(table):
        return []
    counts = np.ones(types.width, bool)
    if read is not None:
        counts = np.isin(np.arange(types.width), list(read))
    gaps, signs = table.gaps().sum(axis=0), list[str]()
    share = gaps / len(table)
    grown = counts & _unlikely(gaps, len(table), profile.gaps + 1 / profile.rows)
    for c in types.categorical:
        if counts[c]:
            signs += _category_signs(table, types, c, has_more_gaps=grown[c])
    if len(empty := np.flatnonzero(grown & (share > profile.gaps + MUCH))):
        signs.append(
            f"{types.called(empty)}: far more cells are missing than in training "
            f"({share[empty[0]]:.0%} against {profile.gaps[empty[0]]:.0%})."
        )
    values = finite_numbers(table)
    if len(far := np.flatnonzero(counts & _far(values, profile))):
        c = far[0]
        signs.append(
            f"{types.called(far)}: the values are far from those in training "
            f"({np.nanmin(values[:, c]):.4g} to {np.nanmax(values[:, c]):.4g}, against "
            f"{profile.low[c]:.4g} to {profile.high[c]:.4g}). Check the units."
        )
    return signs


def _category_signs(table: Table, types: ColumnTypes, c: int, has_more_gaps: bool) -> Iterator[str]:
    assert types.profile is not None
    known, seen = types.categorical[c], Counter(table.spelled(c))
    del seen[""]
    unknown = sorted(name for name in seen if not {name, SAME.get(name)} & known.spellings.keys())
    count = np.array([sum(seen[name] for name in unknown)])
    # At worst, each known category was a new one when it first came up in training.
    chance = (len(known.spellings) + 1) / types.profile.rows
    is_whole_list = any(known.spellings) and len(known.spellings) < MAX_CATEGORIES
    if is_whole_list and count > MUCH * len(table) and _unlikely(count, len(table), chance):
        yield (
            f"{types.called([c])} has categories that the model does not know on {count[0]:,} "
            f"rows: {listed(unknown, 5)}. It knows "
            f"{listed(map(known.shown, filter(None, known.spellings)), 5)}."
        )
    lost = [name for name in list(known.spellings)[:COMMON] if name and name not in seen]
    if has_more_gaps and lost and seen:
        yield (
            f"{types.called([c])} no longer has the common category {known.quoted(lost[0])}, and "
            "has more gaps. If pandas took that word for a gap, read the file with "
            "keep_default_na=False and na_values=['']."
        )


@np.errstate(over="ignore", invalid="ignore")
def _far(values: Floats, profile: Profile) -> Flags:
    low, high, present = profile.low, profile.high, (~np.isnan(values)).sum(axis=0)
    beyond, span = np.fmax(low - values, values - high), np.where(high > low, high - low, np.inf)
    outside = (beyond > 0).sum(axis=0)
    # A row like those in training is the least or the largest of them all with this chance.
    shifted = (2 * outside > present) & _unlikely(outside, present, 4 / (profile.rows + 1))
    # The least of a few training rows says little about how small a value can be.
    shrunk = (high > low) & (values > 0) & (values < low / FACTOR) & (profile.rows >= 100)
    remote = (beyond > 10 * span) | shrunk
    typical = typical_sizes(values)
    rescaled = (typical * FACTOR < profile.typical) & (
        np.fmax.reduce(abs(values)) < profile.typical
    )
    rescaled &= (abs(values) > 0).sum(axis=0) >= 20
    return (
        shifted | rescaled | (2 * remote.sum(axis=0) > present) | (beyond > 1000 * span).any(axis=0)
    )


def _unlikely(counts: Floats, trials: Floats | int, chance: Floats | float) -> Flags:
    return bdtrc(counts - 1, trials, np.clip(chance, 0, 1)) < CHANCE / len(counts)
