"""Blocks as Markdown. Text stays text."""

import re
from collections.abc import Iterable

import pandas as pd

from scbounds.study.tables.summary import Block


def markdown(blocks: Iterable[Block]) -> str:
    return "\n".join(f"**{_markdown_text(b.caption)}**\n\n{markdown_table(b)}\n" for b in blocks)


def markdown_table(block: Block) -> str:
    header, *body = ([_markdown_text(cell) for cell in row] for row in rows_of(block.cells))
    rule = [":--"] * block.labels + ["--:"] * (len(header) - block.labels)
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, rule, *body])


def rows_of(cells: pd.DataFrame) -> list[list[str]]:
    rows = [cells.columns, *cells.to_numpy()]
    return [[" ".join(str(cell).split()) for cell in row] for row in rows]


def _markdown_text(text: str) -> str:
    # An underscore inside a word is not emphasis, and reads better unescaped.
    return re.sub(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", text)
