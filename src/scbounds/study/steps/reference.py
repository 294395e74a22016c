"""Use the committed runs without fitting anything: `make redraw` and `make compare`."""

import shutil
import sys
from pathlib import Path

import yaml

from scbounds.study.report.agreement import (
    COMPARED,
    TOLERANCE,
    differences,
    nearest,
    without_additions,
)
from scbounds.study.report.reference import read_json, read_table, unpack, write_json
from scbounds.study.results import read_results
from scbounds.study.runner.jobs import Jobs
from scbounds.utils.errors import DataError


def redraw(reference: Path, config: Path, out: Path) -> None:
    """Write a committed run's tables, figures and report. The config gives the figures' width."""
    from scbounds.study.steps import figures, report, tables

    if not (reference / "manifest.json").exists():
        raise DataError(f"{reference} does not hold the measurements of a run.")
    # The folder may hold the tables of another run, so only those written here are read.
    measured = unpack(reference, out)
    jobs = Jobs(read_json(out / "manifest.json")["config"])
    for name in jobs.typeset():
        shutil.copy(reference / f"{name}.csv", out / "tables")
    derived = [out / f"tables/{name}.csv" for name in (*jobs.summaries(), *jobs.typeset())]
    tables.typeset(derived)
    names = [*jobs.figures(), *jobs.study_figures()]
    drawn = [out / f"figures/{name}.{kind}" for name in names for kind in ("png", "pdf")]
    width = yaml.safe_load(config.read_text("utf-8"))["figure_width"]
    figures.draw([*measured, *derived], width, drawn)
    sentence = f"This page was drawn from the saved results in {reference.as_posix()}/."
    agreement = out / "agreement.json"
    write_json(agreement, {"status": "not compared", "sentence": sentence, "examples": []})
    found = [path for path in (*measured, *derived) if path.parent.name == "tables"]
    report.page(found, drawn, [], agreement, out / "manifest.json", out / "report.html")
    print(f"The report is {out / 'report.html'}, and the figures are beside it.")


def compare(results: Path, reference: Path) -> None:
    """Print each row of a finished run that differs from the reference, and fail if any does."""
    if not (results / "manifest.json").exists():
        raise DataError(f"{results} does not hold a finished run. Run `make` first.")
    config = read_json(results / "manifest.json")["config"]
    if not (found := nearest(config, reference)):
        raise DataError(f"{reference} does not hold a run to compare with.")
    folder, keys = found
    if keys:
        print(f"The config differs in {', '.join(keys)}, so only shared rows are compared.")
    differing, compared = [], 0
    for name in ("bounds", *Jobs(config).typeset()):
        fresh = without_additions(name, read_results(results / f"tables/{name}.csv"))
        committed = read_table(folder, name)
        differing += differences(name, fresh, committed, shared_only=bool(keys))
        compared += len(fresh.merge(committed, on=COMPARED[name][0]))
    summary = f"{len(differing):,} rows differ from {folder} by more than {TOLERANCE:g}"
    print(*differing, f"{summary}. The two runs share {compared:,} rows.", sep="\n")
    if differing or not compared:
        sys.exit(1)
