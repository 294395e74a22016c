"""The verdicts and the published comparison as tables of text."""

import pandas as pd

from scbounds.experiments.claims import CLAIMS
from scbounds.report.summary import Block

BY_NUMBER = {str(claim.number): name for name, claim in CLAIMS.items()}


KINDS = {"paper": "claim of the paper", "identity": "identity", "ours": "our question"}


def claim_name(row_id: str) -> str:
    """Row 5b of claims.csv belongs to claim 5."""
    return BY_NUMBER[row_id.rstrip("abcdefgh")]


def value_text(row: pd.Series) -> str:
    return f"{row.value:.3g}" + (f" {row.interval}" if isinstance(row.interval, str) else "")


def result_sentence(rows: pd.DataFrame) -> str:
    """One claim's result in words, or "" if the run lacks a row that the sentence needs."""
    values: dict[str, object] = {}
    for _, row in rows.iterrows():
        letter = row.claim.lstrip("0123456789") or "a"
        values |= {letter: row.value, f"{letter}_met": row.met}
    try:
        return CLAIMS[claim_name(rows.claim.iloc[0])].result.format(**values).replace(" -", " −")
    except KeyError:
        return ""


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
    caption = "The paper's claims and our own questions. Intervals cover these tables only"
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
            f"{source}; cells of the {config} config. Errors / rows tested, "
            "and the difference in standard errors. The last columns give the errors, and that "
            "difference, of always guessing one class and of variants of our protocol"
        )
        blocks.append(Block(caption, pd.DataFrame(cells), labels=3))
    return blocks


def _variant(rows: pd.DataFrame, name: str) -> list[str]:
    pairs = zip(rows[f"{name}_errors"], rows[f"{name}_difference"], strict=True)
    return ["" if pd.isna(errors) else f"{errors:.0f} ({far:+.1f})" for errors, far in pairs]
