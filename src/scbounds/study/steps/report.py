"""Compare with the reference, record the run, and write the page."""

import json
from pathlib import Path

from scbounds.study.report.reference import read_json, write_json
from scbounds.study.results import read_results


def compare(tables: list[Path], config: str, reference: Path, out: Path) -> None:
    """Compare the tables with the committed ones, and judge the user's bounds. Neither fails."""
    from scbounds.study.report.agreement import COMPARED, agreement
    from scbounds.study.tables.own_bounds import coverage_verdicts

    found = {path.stem: path for path in tables if path.suffix == ".csv"}
    fresh = {name: found[name] for name in COMPARED if name in found}
    study = read_results(found["own_coverage"]) if "own_coverage" in found else None
    judged = {"own_bounds": [verdict.sentence for verdict in coverage_verdicts(study)]}
    write_json(out, agreement(fresh, json.loads(config), reference) | judged)


def manifest(
    config: str, tables: list[Path], splits: list[Path], jobs: list[str], out: Path
) -> None:
    """Record the config, versions, commit, data digests, seeds and time per rule."""
    from scbounds.study.report.manifest import manifest

    times = [out.parent / "times" / f"{job}.tsv" for job in jobs]
    write_json(out, manifest(json.loads(config), tables, splits, times))


def page(
    tables: list[Path],
    figures: list[Path],
    own: list[Path],
    agreement: Path,
    manifest: Path,
    out: Path,
) -> None:
    """Write the report from one run's CSV tables and PNG figures."""
    from scbounds.study.report.page import render

    run = read_json(manifest)
    text = render(
        {path.stem: read_results(path) for path in tables if path.suffix == ".csv"},
        {path.stem: path for path in figures if path.suffix == ".png"},
        dict(zip(run["config"]["tables"], map(read_json, own), strict=True)),
        read_json(agreement),
        run,
    )
    out.write_text(text, encoding="utf-8")
