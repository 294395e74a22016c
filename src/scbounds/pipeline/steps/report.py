"""Compare with the reference, record the run, and write the page."""

import json
from pathlib import Path
from typing import Any

from scbounds.experiments.results import read_results


def compare(tables: list[Path], config: str, reference: Path, out: Path) -> None:
    """Compare the fresh tables with the committed ones. Disagreeing does not fail the run."""
    from scbounds.report.agreement import COMPARED, agreement

    fresh = {path.stem: path for path in tables if path.suffix == ".csv" and path.stem in COMPARED}
    _write(out, agreement(fresh, json.loads(config), reference))


def manifest(
    config: str, tables: list[Path], splits: list[Path], jobs: list[str], root: Path, out: Path
) -> None:
    """Record the config, versions, commit, data digests, seeds and time per rule."""
    from scbounds.report.manifest import manifest

    times = [out.parent / "times" / f"{job}.tsv" for job in jobs]
    _write(out, manifest(json.loads(config), tables, splits, times, root))


def page(
    tables: list[Path],
    figures: list[Path],
    own: list[Path],
    agreement: Path,
    manifest: Path,
    out: Path,
) -> None:
    """Write the report from the CSV tables and the PNG figures."""
    from scbounds.report.page import render

    run = _read(manifest)
    text = render(
        {path.stem: read_results(path) for path in tables if path.suffix == ".csv"},
        {path.stem: path for path in figures if path.suffix == ".png"},
        dict(zip(run["config"]["tables"], map(_read, own), strict=True)),
        _read(agreement),
        run,
    )
    out.write_text(text, encoding="utf-8")


def _read(path: Path) -> dict[str, Any]:
    return json.loads(path.read_text(encoding="utf-8"))


def _write(path: Path, record: dict[str, Any]) -> None:
    path.write_text(json.dumps(record, indent=1) + "\n", encoding="utf-8")
