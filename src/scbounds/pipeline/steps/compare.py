import json
from pathlib import Path

from scbounds.report.agreement import agreement


def run(tables: list[Path], config: str, reference: Path, out: Path) -> None:
    """Compare the fresh tables with the committed ones. Disagreeing does not fail the run."""
    result = agreement({path.stem: path for path in tables}, json.loads(config), reference)
    out.write_text(json.dumps(result, indent=1) + "\n", encoding="utf-8")
