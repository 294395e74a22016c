"""The report: one HTML file that needs nothing else."""

import base64
import json
from pathlib import Path
from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from scbounds.experiments.claims import CLAIMS
from scbounds.experiments.published import CELLS, FAR
from scbounds.learners.registry import RECIPES
from scbounds.report.comparison import headline_blocks, set_blocks
from scbounds.report.findings import claim_name, published_blocks, value_text
from scbounds.report.spread import spread_blocks
from scbounds.report.summary import overview_blocks

CAPTIONS = {
    "certificates": "SCMs and RCE networks: single, bagged and boosted. Each certificate is "
    "joined to the test risk that it bounds.",
    "certificates_posteriors": "Other priors for the SCM, and posteriors fitted to the bound.",
    "certificates_others": "Decision lists, perceptrons, SVMs, and two votes made for the claims.",
    "region": "Theorem 10's region. At a cost of 1/2 the two corollaries touch it at the same "
    "point, as the paper's footnote 8 implies.",
    "plane": "An SCM and an RCE network on synthetic points. The RCE network has a ball only for "
    "rows that are not yet covered.",
    **{
        f"ensemble_size_{name}": f"{recipe.label}: bounds and test risks of its first members."
        for name, recipe in RECIPES.items()
        if recipe.staged
    },
}
BEYOND = {
    "comparison": "Each certificate is joined to its test error. The panels have their own scales.",
    "sample_size": "The same on the first rows of each training half. Both axes are logarithmic.",
}


def render(
    tables: dict[str, pd.DataFrame],
    figures: dict[str, Path],
    agreement: dict[str, Any],
    manifest: dict[str, Any],
) -> str:
    templates = Environment(
        loader=PackageLoader("scbounds.report", "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    rows: dict[str, list[dict[str, Any]]] = {}
    for _, row in tables.get("claims", pd.DataFrame()).iterrows():
        rows.setdefault(claim_name(row.claim), []).append({**row, "value": value_text(row)})
    verdicts = [row["verdict"] for findings in rows.values() for row in findings]
    bounds, delta = tables["bounds"], manifest["config"]["delta"]
    published, compared = tables.get("published"), tables.get("comparison")
    return templates.get_template("report.html").render(
        agreement=agreement,
        manifest=manifest,
        config={
            key: json.dumps(value, ensure_ascii=False) for key, value in manifest["config"].items()
        },
        claims={name: claim for name, claim in CLAIMS.items() if name in rows},
        untested=[claim.number for name, claim in CLAIMS.items() if name not in rows],
        findings=rows,
        tally={word: verdicts.count(word) for word in ("holds", "partly", "does not hold")},
        images={
            name: base64.b64encode(path.read_bytes()).decode() for name, path in figures.items()
        },
        captions={name: text for name, text in CAPTIONS.items() if name in figures},
        overview=overview_blocks(tables["overview"], delta),
        spread=spread_blocks(tables["spread"], delta) if "spread" in tables else [],
        comparison=[] if compared is None else headline_blocks(compared, delta),
        comparison_by_set=[] if compared is None else set_blocks(compared, delta),
        beyond={name: text for name, text in BEYOND.items() if name in figures},
        published=[] if published is None else published_blocks(published),
        far=[] if published is None else published.dropna(subset="note").to_dict("records"),
        far_limit=FAR,
        cells_left=len(CELLS) - (0 if published is None else len(published)),
        exceeded=_exceeded(bounds),
        refused=bounds[bounds.status != "ok"]
        .drop_duplicates(["dataset", "learner"])
        .to_dict("records"),
    )


def _exceeded(bounds: pd.DataFrame) -> dict[str, Any]:
    """Where a test risk lies above its certificate, which a reviewer will want to see."""
    over = bounds[bounds.test_risk > bounds.upper]
    return {
        "rows": len(over),
        "of": int(bounds.upper.count()),
        "constant": int((over.mean_size == 0).sum()),
        "splits": list(dict.fromkeys(over.dataset + " (split " + over.split.astype(str) + ")")),
    }
