"""The report: one HTML file that needs nothing else."""

import base64
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd

from scbounds.study.claims import CLAIMS, KINDS
from scbounds.study.compared import TUNED_ON
from scbounds.study.config.additions import Additions
from scbounds.study.contents import FIGURES
from scbounds.study.published.cells import CELLS, FAR
from scbounds.study.report import claim_sections, problems
from scbounds.study.report.headlines import Tables, headlines
from scbounds.study.report.numbering import BlockWithSource, Numbering, source_of
from scbounds.study.report.own_table import about
from scbounds.study.tables import comparison, names, own_bounds, votes
from scbounds.study.tables.findings import published_blocks, published_in_words
from scbounds.study.tables.layouts import MEANS
from scbounds.study.tables.summary import Block, overview_blocks, summary_blocks
from scbounds.utils.templating import template


def render(
    tables: Tables,
    figures: dict[str, Path],
    own: dict[str, dict[str, Any]],
    agreement: dict[str, Any],
    manifest: dict[str, Any],
) -> str:
    """The HTML of one run's report. `own` has facts about the user's data.

    With no data but the user's, the page is about those.
    """
    bounds, config = tables["bounds"], manifest["config"]
    every_fit = pd.concat(tables[name] for name in ("bounds", "sample_size") if name in tables)
    context = {
        "agreement": agreement,
        "manifest": manifest,
        "config": config,
        "config_text": {key: json.dumps(item, ensure_ascii=False) for key, item in config.items()},
        "headlines": headlines(tables) if config["datasets"] else [],
        "outcomes": claim_sections.outcomes(tables.get("claims")),
        "tally": claim_sections.tally(tables.get("claims")),
        "tuned": [name for name in config["datasets"] if name in TUNED_ON],
        "own": {name: about(bounds[bounds.dataset == name], facts) for name, facts in own.items()},
        "own_source": source_of(about, "tables/bounds.csv", "page"),
        "grids": _grids(config),
        "coverage": own_bounds.coverage_verdicts(tables.get("own_coverage")),
        "claims": [claim_sections.section(name, tables.get("claims"), config) for name in CLAIMS],
        "claims_source": source_of(claim_sections.section, "tables/claims.csv", "tabulate_studies"),
        "kinds": KINDS,
        "sets": list(tables["summary"].dataset.unique()),
        "tables": _tables(tables, config["delta"]),
        "images": {n: base64.b64encode(path.read_bytes()).decode() for n, path in figures.items()},
        "figures": FIGURES,
        "staged": any(name.startswith("ensemble_size") for name in figures),
        "published": _published(tables["published"]) if "published" in tables else None,
        "exceeded": problems.exceeded(bounds),
        "without_certificate": problems.without_certificate(every_fit),
    }
    page = template(
        "scbounds.study.report", "report.html" if config["datasets"] else "own_report.html"
    )
    draft = Numbering()
    page.render(context, numbers=draft)
    return page.render(context, numbers=Numbering(draft))


def _tables(tables: Tables, delta: float) -> dict[str, list[BlockWithSource]]:
    """Each group of tables that the templates name. One that the run lacks is empty."""

    def own_learners(overview: pd.DataFrame, delta: float) -> list[Block]:
        return overview_blocks(names.of_own_learners(overview), delta)

    def made(name: str, lay_out: Callable[..., list[Block]]) -> list[BlockWithSource]:
        source = source_of(MEANS[name][0], f"tables/{name}.csv", "tabulate")
        blocks = lay_out(tables[name], delta) if name in tables else []
        return [BlockWithSource(block, source) for block in blocks]

    groups = {name: made(name, lay_out) for name, (_, lay_out) in MEANS.items()}
    groups["own_learners"] = made("overview", own_learners)
    groups["comparison"] = made("comparison", comparison.headline_blocks)
    groups["by_set"] = made("comparison", comparison.set_blocks)
    groups["each_set"] = made("summary", _for_a_phone)
    groups["useful"], groups["published"] = [], []
    if "sample_size" in tables:
        source = source_of(votes.useful_blocks, "tables/sample_size.csv", "tabulate_sizes")
        blocks = votes.useful_blocks(votes.by_size(tables["sample_size"]))
        groups["useful"] = [BlockWithSource(block, source) for block in blocks]
    if "published" in tables:
        source = source_of(published_blocks, "tables/published.csv", "tabulate_studies")
        groups["published"] = [
            BlockWithSource(b, source) for b in published_blocks(tables["published"])
        ]
    return groups


def _for_a_phone(summary: pd.DataFrame, delta: float) -> list[Block]:
    """A table for each set, narrow enough to show a certificate beside its test risk."""
    blocks = []
    for caption, cells, _ in summary_blocks(summary, delta):
        of = cells.pop("Risk of")
        cells["Learner"] += (": " + of).where(of == names.TARGETS["gibbs"], "")
        # A cell may then break before its ± and not after it.
        numbers = cells.columns[2:]
        cells[numbers] = cells[numbers].replace("± ", "±\N{NO-BREAK SPACE}", regex=True)
        blocks.append(Block(caption, cells, labels=2))
    return blocks


def _grids(config: dict[str, Any]) -> dict[str, int]:
    """The number of cells of each grid."""
    cells = Additions.of(config).own_learners.values()
    return {cell.entry: cell.cells for cell in cells if cell.cells > 1}


def _published(table: pd.DataFrame) -> dict[str, Any]:
    return {
        "cells": len(table),
        "all_cells": len(CELLS),
        "far": published_in_words(table).dropna(subset="note").to_dict("records"),
        "constant_passes": int((table.constant_difference.abs() <= FAR).sum()),
    }
