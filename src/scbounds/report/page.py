"""The report: one HTML file that needs nothing else."""

import base64
import json
from pathlib import Path
from typing import Any

import pandas as pd

from scbounds.experiments.claims import CLAIMS
from scbounds.experiments.published import CELLS, FAR
from scbounds.learners.registry import RECIPES
from scbounds.report import votes
from scbounds.report.comparison import headline_blocks, set_blocks
from scbounds.report.findings import (
    KINDS,
    claim_name,
    published_blocks,
    result_sentence,
    value_text,
)
from scbounds.report.headlines import headlines
from scbounds.report.own_table import about
from scbounds.report.spread import spread_blocks
from scbounds.report.summary import overview_blocks
from scbounds.report.templating import template

CAPTIONS = {
    "certificates": "SCMs and RCE networks: single, bagged and boosted. Each certificate is "
    "joined to the test risk that it bounds.",
    "certificates_posteriors": "Other priors for the SCM, and posteriors fitted to the bound.",
    "certificates_others": "Decision lists, perceptrons, SVMs, and two votes made for the claims.",
    "certificates_rules": "Rules on single columns, which are extensions of the paper.",
    "region": "Theorem 10's region. At a cost of 1/2 the two corollaries touch it at the same "
    "point, as the paper's footnote 8 implies.",
    "plane": "An SCM and an RCE network on synthetic points. The RCE network has a ball only for "
    "rows that are not yet covered.",
    **{
        f"ensemble_size_{name}": f"{recipe.label}: bounds and test risks of its first members."
        for name, recipe in RECIPES.items()
        if recipe.staged
    },
    "gaps": "Why a vote's certificate is so far above its test error. The paper bounds the Gibbs "
    "classifier, which asks one random member for each row and so errs more than the vote. The "
    "bound then adds its terms for the sample's size and the members' complexity, and is doubled.",
    "vote_sizes": "A certificate is useful once it is below the error of always guessing.",
    "comparison": "Each certificate is joined to its test error. The panels have their own scales.",
    "sample_size": "The same on the first rows of each training half. Both axes are logarithmic.",
}


def render(
    tables: dict[str, pd.DataFrame],
    figures: dict[str, Path],
    own: dict[str, dict[str, Any]],
    agreement: dict[str, Any],
    manifest: dict[str, Any],
) -> str:
    """`own` has the facts of each of the user's tables. With only those, the page is about them."""
    bounds, config = tables["bounds"], manifest["config"]
    published, delta = tables.get("published"), config["delta"]
    layouts = {
        "overview": overview_blocks,
        "spread": spread_blocks,
        "votes": votes.vote_blocks,
        "comparison": headline_blocks,
    }
    blocks = {
        name: lay_out(tables[name], delta) if name in tables else []
        for name, lay_out in layouts.items()
    }
    blocks["by_set"] = set_blocks(tables["comparison"], delta) if "comparison" in tables else []
    nested = tables.get("sample_size")
    blocks["useful"] = [] if nested is None else votes.useful_blocks(votes.by_size(nested))
    blocks["published"] = [] if published is None else published_blocks(published)
    return template("report.html" if config["datasets"] else "own_report.html").render(
        agreement=agreement,
        manifest=manifest,
        config=config,
        config_text={key: json.dumps(value, ensure_ascii=False) for key, value in config.items()},
        headlines=headlines(tables),
        own={name: about(bounds[bounds.dataset == name], facts) for name, facts in own.items()},
        claims=_claims(tables.get("claims")),
        all_claims=CLAIMS,
        blocks=blocks,
        images={
            name: base64.b64encode(path.read_bytes()).decode() for name, path in figures.items()
        },
        captions=CAPTIONS,
        far=[] if published is None else published.dropna(subset="note").to_dict("records"),
        constant_passes=0
        if published is None
        else int((published.constant_difference.abs() <= FAR).sum()),
        cells=0 if published is None else len(published),
        all_cells=len(CELLS),
        exceeded=_exceeded(bounds),
        refused=bounds[bounds.status != "ok"]
        .drop_duplicates(["dataset", "learner"])
        .to_dict("records"),
    )


def _claims(table: pd.DataFrame | None) -> dict[str, dict[str, Any]]:
    """Each claim's sentence and rows, with the paper's own rows first."""
    if table is None:
        return {}
    claims = {}
    for name, rows in table.groupby(table.claim.map(claim_name), sort=False):
        ranked = sorted(
            (row for _, row in rows.iterrows()), key=lambda row: [*KINDS].index(row.kind)
        )
        listed = [{**row, "value": value_text(row), "kind_text": KINDS[row.kind]} for row in ranked]
        claims[str(name)] = {"result": result_sentence(rows), "rows": listed}
    return claims


def _exceeded(bounds: pd.DataFrame) -> dict[str, Any]:
    """Where a test risk lies above its certificate, which a reviewer will want to see."""
    made = bounds.dropna(subset="upper")
    over = made.test_risk > made.upper
    counts = over.groupby([made.learner, made.bound]).agg(["sum", "size"])
    by_learner = counts[counts["sum"] > 0].sort_values("sum", ascending=False, kind="stable")
    return {
        "rows": int(over.sum()),
        "of": len(made),
        "constant": int((made.mean_size[over] == 0).sum()),
        "learners": {
            f"{RECIPES[learner].label}, {bound}": f"{count} of {size}"
            for (learner, bound), count, size in by_learner.itertuples()
        },
    }
