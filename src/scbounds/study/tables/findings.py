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
    columns = ["Test", "Section", "Kind", "Measure", "Verdict", "Met on", "Value [95%]"]
    caption = (
        "Tests of the paper's claims and of our own questions, each named by its claim's number "
        "and a letter. Only a claim of the paper counts for or against it. A verdict counts the "
        "data sets that meet the criterion, and the value pools them. The criteria were set after "
        "seeing results"
    )
    return [Block(caption, pd.DataFrame(cells, columns=columns), labels=6)]


def published_in_words(published: pd.DataFrame) -> pd.DataFrame:
    """The rows of published.csv with their learners, and how those were chosen, as in prose."""
    return published.assign(
        learner=published.learner.replace({"svm": "SVM", "scm": "SCM", "dlm": "DLM,"}, regex=True),
        selection=published.selection.replace({"cv": "cross-validation", "bound": "its bound"}),
    )


def published_blocks(published: pd.DataFrame) -> list[Block]:
    blocks = []
    for source, rows in published_in_words(published).groupby("source"):
        cells = {
            "Data set": rows.dataset,
            "Learner": rows.learner,
            "Chosen by": rows.selection,
            "Published": rows.published_errors.astype(str)
            + " / "
            + rows.published_tested.astype(str),
            "Ours": rows.our_errors.astype(str) + " / " + rows.our_tested.astype(str),
            "Difference": rows.difference.map("{:+.1f}".format),
            "Guessing": _variant(rows, "constant"),
            "Scaled": _variant(rows, "scaled"),
        }
        if rows.counting_errors.notna().any():
            cells["Looser bound"] = _variant(rows, "counting")
        caption = (
            f"Test errors that {source} published, beside ours: errors / rows tested, and the "
            "difference in standard errors. The last columns give the errors, and that difference, "
            "if we always guess one class, scale each column to [0, 1], or let a looser "
            "bound choose the model"
        )
        blocks.append(Block(caption, pd.DataFrame(cells), labels=3))
    return blocks


def _variant(rows: pd.DataFrame, name: str) -> list[str]:
    pairs = zip(rows[f"{name}_errors"], rows[f"{name}_difference"], strict=True)
    return ["" if pd.isna(errors) else f"{errors:.0f} ({far:+.1f})" for errors, far in pairs]
