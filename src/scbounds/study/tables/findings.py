"""The verdicts and the published comparison as tables of text."""

import pandas as pd

from scbounds.study.claims import KINDS
from scbounds.study.tables.summary import Block


def value_text(row: pd.Series) -> str:
    return f"{row.value:.3g}" + (f" {row.interval}" if isinstance(row.interval, str) else "")


def claim_blocks(claims: pd.DataFrame) -> list[Block]:
    cells = [
        (
            row.claim,
            row.section,
            KINDS[row.kind],
            row.measure,
            row.verdict,
            row.met,
            value_text(row),
        )
        for _, row in claims.iterrows()
    ]
    columns = ["Claim", "Section", "Kind", "Measure", "Verdict", "Met on", "Value [95%]"]
    caption = (
        "The paper's claims and our own questions. Only a claim of the paper counts for or against "
        "it. A verdict counts the data sets that meet the criterion, and the value pools them. The "
        "criteria were set after seeing results"
    )
    return [Block(caption, pd.DataFrame(cells, columns=columns), labels=6)]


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
            "Constant": _variant(rows, "constant"),
            "Scaled": _variant(rows, "scaled"),
        }
        if rows.counting_errors.notna().any():
            cells["Counting bound"] = _variant(rows, "counting")
        caption = (
            f"Test errors that {source} published, beside ours, for the {config} config. "
            "Errors / rows tested, "
            "and the difference in standard errors. The last columns give the errors, and that "
            "difference, of always guessing one class and of variants of our protocol"
        )
        blocks.append(Block(caption, pd.DataFrame(cells), labels=3))
    return blocks


def _variant(rows: pd.DataFrame, name: str) -> list[str]:
    pairs = zip(rows[f"{name}_errors"], rows[f"{name}_difference"], strict=True)
    return ["" if pd.isna(errors) else f"{errors:.0f} ({far:+.1f})" for errors, far in pairs]
