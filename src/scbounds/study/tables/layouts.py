"""Every table that is typeset: how it follows from bounds.csv, and how it is laid out."""

from collections.abc import Callable

import pandas as pd

from scbounds.study.tables import (
    comparison,
    findings,
    own_bounds,
    spread,
    summary,
    theorems,
    unlabelled,
    vote_methods,
    votes,
)
from scbounds.study.tables.summary import Block

# The second function also takes δ.
MEANS: dict[str, tuple[Callable[[pd.DataFrame], pd.DataFrame], Callable[..., list[Block]]]] = {
    "summary": (summary.summarise, summary.summary_blocks),
    "overview": (summary.overview, summary.overview_blocks),
    "theorems": (theorems.applied, theorems.theorem_blocks),
    "story": (vote_methods.compare, vote_methods.method_blocks),
    "comparison": (comparison.compare, comparison.comparison_blocks),
    "spread": (spread.compare, spread.spread_blocks),
    "votes": (votes.compare, votes.vote_blocks),
    "unlabelled": (unlabelled.compare, unlabelled.unlabelled_blocks),
    "own_bounds": (own_bounds.compare, own_bounds.own_bound_blocks),
}
# These are joined from the studies' own files.
STUDIES = {"claims": findings.claim_blocks, "published": findings.published_blocks}
