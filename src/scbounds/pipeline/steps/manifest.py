import json
from pathlib import Path

from scbounds.report.manifest import manifest


def run(
    config: str, tables: list[Path], splits: list[Path], times: list[Path], root: Path, out: Path
) -> None:
    """Record the config, versions, commit, data digests, seeds and time per rule."""
    record = manifest(json.loads(config), tables, splits, times, root)
    out.write_text(json.dumps(record, indent=1) + "\n", encoding="utf-8")
