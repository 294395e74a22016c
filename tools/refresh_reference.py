"""Copy a finished default run into results/reference/, and the pages' figures from there.

With --full FOLDER, copy the full config's run in that working directory instead.
With --pages, only refresh the pages, as after a change to a registry.
With --check, change nothing, and fail if a page disagrees with results/reference/.
"""

import argparse
import json
import shutil
import sys
from pathlib import Path

import yaml
from page_blocks import FULL, PAGES, REFERENCE, ROOT, refreshed

from scbounds.experiments.results import read_results
from scbounds.pipeline.settings import checked
from scbounds.report.agreement import COMPARED, comparable
from scbounds.report.comparison import contending
from scbounds.report.votes import by_size

RESULTS = ROOT / "results"
TABLES = ("claims", "comparison", "overview", "published", "spread", "votes")
FIGURES = ("certificates", "claim_averaging", "claim_coverage", "comparison", "gaps", "plane")


def config_of(*names: str) -> dict:
    def read(path: str) -> dict:
        return yaml.safe_load((ROOT / path).read_text("utf-8"))

    merged = {key: value for name in names for key, value in read(f"config/{name}.yaml").items()}
    return comparable(checked(merged, read("workflow/schemas/config.yaml")))


def default_config() -> dict:
    return config_of("config")


def copy_full_run(results: Path) -> None:
    config = comparable(json.loads((results / "manifest.json").read_text("utf-8"))["config"])
    if config != config_of("config", "full"):
        sys.exit(f"{results} does not hold a run of config/full.yaml.")
    FULL.mkdir(exist_ok=True)
    for name in (*TABLES, "summary"):
        shutil.copy(results / f"tables/{name}.csv", FULL)
    for name in ("sample_size", "vote_sizes"):
        shutil.copy(results / f"figures/{name}.png", FULL)
    nested = read_results(results / "tables/sample_size.csv")
    by_size(nested).to_csv(
        FULL / "vote_sizes.csv", index=False, float_format="%.6g", lineterminator="\n"
    )
    sizes = contending(nested)
    means = sizes.groupby(["dataset", "m", "contender"], sort=False)[["upper", "test_risk"]].mean()
    means.sort_index().to_csv(FULL / "sample_size.csv", float_format="%.6g", lineterminator="\n")


def copy_run() -> None:
    config = comparable(json.loads((RESULTS / "manifest.json").read_text("utf-8"))["config"])
    if config != default_config():
        sys.exit("results/ does not hold the default run. Run `make` first.")
    REFERENCE.mkdir(exist_ok=True)
    (REFERENCE / "config.json").write_text(json.dumps(config, indent=1) + "\n", "utf-8")
    keys, columns = COMPARED["bounds"]
    bounds = read_results(RESULTS / "tables/bounds.csv")[keys + columns].round(6)
    bounds.to_csv(REFERENCE / "bounds.csv", index=False, lineterminator="\n")
    for name in TABLES:
        shutil.copy(RESULTS / f"tables/{name}.csv", REFERENCE)
    for name in FIGURES:
        shutil.copy(RESULTS / f"figures/{name}.png", REFERENCE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    parser.add_argument("--pages", action="store_true")
    parser.add_argument("--full", type=Path, metavar="FOLDER")
    given = parser.parse_args()
    if given.full:
        copy_full_run(given.full / "results")
    elif not (given.check or given.pages):
        copy_run()
    for name, parts in PAGES.items():
        before = (ROOT / name).read_text("utf-8")
        after = refreshed(before, parts)
        if not given.check:
            (ROOT / name).write_text(after, "utf-8")
        elif after != before:
            sys.exit(f"{name} disagrees with results/reference/. Run `make reference`.")
    if json.loads((REFERENCE / "config.json").read_text("utf-8")) != default_config():
        sys.exit("results/reference/ was made with another config. Run `make reference`.")


if __name__ == "__main__":
    main()
