"""How δ is shared out among bounds that must hold together, and added up across guarantees.

A bound's *level* is the chance that it fails. Each function here gives levels that add up to at
most the δ that it is given. `tails.py` then multiplies a level by the prior of what was chosen.

Two shares are elsewhere, since they are spent before there is a guarantee to state: among the
cut-offs that a model tries when it abstains (`core/threshold.py`), and within Catoni's bound.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import TYPE_CHECKING

from scbounds.guarantees.guarantee import Guarantee
from scbounds.tables.cells import ALL

if TYPE_CHECKING:  # It loads pandas, which `scbounds bound` has no use for.
    from scbounds.tables.subgroups import Subgroups

# The share of δ for how often just one of two models errs. The rest is for which of them that is.
FOR_DISCORDANCE = 0.1


def level_of_each_rate(delta: float) -> float:
    """The miss rate and the false-alarm rate take half each."""
    return delta / 2


def level_of_each_end(delta: float) -> float:
    """The two ends of an interval take half each."""
    return delta / 2


def deltas_of_a_difference(delta: float) -> tuple[float, float]:
    """Split δ between the intervals for how often just one model errs, and for which one."""
    return FOR_DISCORDANCE * delta, (1 - FOR_DISCORDANCE) * delta


def level_on_all_rows(delta: float, metrics: int, subgroups: "Subgroups") -> float:
    """A table's metrics on all rows share δ equally, or half of it if there are subgroups."""
    return delta / metrics / (2 if subgroups else 1)


def levels_in_subgroups(delta: float, metrics: int, subgroups: "Subgroups") -> dict[str, float]:
    """Share the other half equally among the columns, and each column's among its subgroups.

    The result is the level of one metric in one subgroup, by column. A subgroup without rows gets
    a vacuous bound, which cannot fail, so it takes no share.
    """
    with_rows = Counter[str]()
    for (column, _), rows in subgroups.items():
        with_rows[column] += bool(rows.any())
    columns = len(with_rows)
    return {
        column: delta / metrics / max(1, 2 * columns * count) for column, count in with_rows.items()
    }


def levels_of_tests(delta: float, guarantees: Sequence[Guarantee]) -> list[float]:
    """Share δ among tests on new rows. Those on all cases keep half, if others are on subgroups."""
    on_all_cases = [guarantee.subgroup == ALL for guarantee in guarantees]
    counts = Counter(on_all_cases)
    return [delta / len(counts) / counts[kind] for kind in on_all_cases]


def joint_delta(guarantees: Iterable[Guarantee]) -> float:
    """Bound the chance that any of the guarantees fails. Those of one statement share a δ."""
    return _total({guarantee.statement: guarantee.delta for guarantee in guarantees}.values())


def alarm_chance(guarantees: Iterable[Guarantee], delta: float) -> float:
    """Bound the chance of a contradiction on rows like the training rows.

    Either the test fails, at its δ, or a guarantee was false from the start.
    """
    return _total([delta, joint_delta(guarantees)])


def _total(deltas: Iterable[float]) -> float:
    # By way of their shortest spellings, so that three times 0.05 is 0.15.
    return min(1.0, float(sum(Decimal(repr(delta)) for delta in deltas)))
