import importlib
import json
import string
from pathlib import Path

import pandas as pd

from scbounds.experiments.claims import CLAIMS
from scbounds.experiments.run import Outputs

COLUMNS = ["claim", "section", "measure", "value", "interval", "verdict", "met", "criterion"]


def run(
    claim: str,
    bounds: list[Path],
    names: str,
    tables: list[Path],
    splits: list[Path],
    posteriors: list[Path],
    seed: int,
    samples: int,
    measurements: Path,
    verdicts: Path,
) -> None:
    """Run one claim's study, and write its measurements and its rows of claims.csv."""
    module, entry = importlib.import_module(f"scbounds.experiments.claims.{claim}"), CLAIMS[claim]
    table = module.study(
        Outputs(
            next(iter(bounds), None), json.loads(names), tables, splits, posteriors, seed, samples
        )
    )
    findings = module.findings(table) if len(table) else []
    rows = [
        finding._asdict()
        | {
            "claim": f"{entry.number}{letter if len(findings) > 1 else ''}",
            "section": entry.section,
            "interval": "[{:.3g}, {:.3g}]".format(*finding.interval) if finding.interval else "",
        }
        for letter, finding in zip(string.ascii_lowercase, findings, strict=False)
        if finding
    ]
    # A table without rows still needs a header to be read.
    frames = [
        table if len(table) else pd.DataFrame(columns=["dataset"]),
        pd.DataFrame(rows, columns=COLUMNS),
    ]
    for frame, path in zip(frames, (measurements, verdicts), strict=True):
        frame.to_csv(path, index=False, float_format="%.6g", lineterminator="\n")
