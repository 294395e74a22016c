"""The verdicts and the published comparison as tables of text."""

import pandas as pd

from scbounds.experiments.claims import CLAIMS
from scbounds.report.summary import Block

BY_NUMBER = {str(claim.number): name for name, claim in CLAIMS.items()}


def claim_name(row_id: str) -> str:
    """Row 5b of claims.csv belongs to claim 5."""
    return BY_NUMBER[row_id.rstrip("abcdefgh")]


def value_text(row: pd.Series) -> str:
    return f"{row.value:.3g}" + (f" {row.interval}" if isinstance(row.interval, str) else "")


def claim_blocks(claims: pd.DataFrame) -> list[Block]:
    cells = [
        (row.claim, row.section, row.measure, row.verdict, row.met, value_text(row))
        for _, row in claims.iterrows()
    ]
    columns = ["Claim", "Section", "Measure", "Verdict", "Met on", "Value [95%]"]
    return [Block("The paper's claims", pd.DataFrame(cells, columns=columns), labels=5)]


def published_blocks(published: pd.DataFrame) -> list[Block]:
    blocks = []
    for (source, config), rows in published.groupby(["source", "config"]):
        cells = {
            "Data set": rows.dataset,
            "Learner": rows.learner,
            "Chosen by": rows.selection.replace({"cv": "cross-validation"}),
            "Published": rows.published_errors.astype(str)
            + " / "
            + rows.published_tested.astype(str),
            "Ours": rows.our_errors.astype(str) + " / " + rows.our_tested.astype(str),
            "Difference": rows.difference.map("{:+.1f}".format),
        }
        caption = (
            f"{source}; cells of the {config} config. Errors / rows tested, "
            "and ours less theirs in standard errors"
        )
        blocks.append(Block(caption, pd.DataFrame(cells), labels=3))
    return blocks
