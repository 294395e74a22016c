"""What a page leaves out, since a subgroup of a few rows would show those rows."""

import re
from collections.abc import Iterable

import pandas as pd

from scbounds.tables.cells import ALL

FEWEST_ROWS = 5


def small_subgroups(counts: Iterable[tuple[str, int]]) -> frozenset[str]:
    """Find the subgroups to withhold, from each guarantee's subgroup and its number of rows."""
    listed = list(counts)
    large = {name for name, rows in listed if rows >= FEWEST_ROWS}
    return frozenset(name for name, _ in listed) - large - {ALL}


def small_in(metrics: pd.DataFrame | None) -> frozenset[str]:
    if metrics is None:
        return frozenset()
    return small_subgroups(zip(metrics.subgroup, metrics.rows, strict=True))


def without_counts(metrics: pd.DataFrame, withheld: frozenset[str]) -> set[str]:
    """Pick one more subgroup of each column, or subtraction would give the withheld counts."""
    columns = {_column(name) for name in withheld}
    sizes = metrics.groupby("subgroup").rows.max().drop([ALL, *withheld], errors="ignore")
    smallest: dict[str, str] = {}
    for name in sizes.sort_values(kind="stable").index:
        smallest.setdefault(_column(name), name)
    return {smallest[column] for column in columns & smallest.keys()}


def _column(subgroup: str) -> str:
    return subgroup.partition("=")[0] if "=" in subgroup else ""


def withheld_sentences(subgroups: frozenset[str]) -> list[str]:
    if not subgroups:
        return []
    return [f"{len(subgroups):,} subgroup(s) with under {FEWEST_ROWS} counted rows are withheld."]


def page_rules(rules: list[str], subgroups: frozenset[str]) -> list[str]:
    """Take out the counts of a rule that covers a few rows, and the names of these subgroups."""
    few = re.compile(rf" \(\d wrong of [0-{FEWEST_ROWS - 1}]\)$")
    rules = [few.sub(f" (under {FEWEST_ROWS} rows)", rule) for rule in rules]
    # A subgroup is named as its value, or as "column=value", where either part may hold "=".
    values = {name[at.end() :] for name in subgroups for at in re.finditer("^|=", name)}
    if not values:
        return rules
    named = re.compile(f"(?<!predict )(?:{'|'.join(re.escape(repr(v)) for v in values)})", re.I)
    return [named.sub("(withheld)", rule) for rule in rules]
