"""Commit a finished run to results/reference/, and rewrite the figures that the pages quote.

FOLDER is the run's working directory, by default this checkout. A run of config/full.yaml goes to
results/reference/full/, and no config but that and the default is taken.
With --pages, only refresh the pages, as after a change to a registry.
With --check, change nothing, and fail if a page disagrees with results/reference/.
"""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

import yaml
from page_blocks import FULL, PAGES, REFERENCE, ROOT, refreshed, untouched_votes

from scbounds.study.config.settings import read_settings
from scbounds.study.contents import FIGURES
from scbounds.study.report.reference import comparable, keep, read_json
from scbounds.study.results import write_results
from scbounds.study.runner.jobs import Jobs
from scbounds.study.steps.figures import draw

# The figures that the README and the manual show or link to.
SHOWN = {
    REFERENCE: ["plane", "story"],
    FULL: ["vote_sizes"],
}


def config_of(name: str) -> dict:
    given = yaml.safe_load((ROOT / f"config/{name}.yaml").read_text("utf-8"))
    return comparable(read_settings(given, ROOT))


def commit(results: Path) -> None:
    if not (results / "manifest.json").exists():
        sys.exit(f"{results} does not hold a finished run. Run `make` first.")
    config = read_json(results / "manifest.json")["config"]
    homes = {REFERENCE: config_of("config"), FULL: config_of("full")}
    home = next((folder for folder in homes if homes[folder] == comparable(config)), None)
    if home is None or config["own_learners"] or config["own_bounds"]:
        sys.exit(f"{results} holds a run of neither the default config nor config/full.yaml.")
    studies = [file for name in Jobs(config).study_figures() for file in FIGURES[name].data]
    keep(results, home, studies, SHOWN[home])
    print(f"{home} now holds the run in {results}.")


def draw_headline() -> None:
    """Draw the README's figure from the rows of its table."""
    with tempfile.TemporaryDirectory() as folder:
        table, figure = Path(folder, "story.csv"), Path(folder, "story.png")
        write_results(untouched_votes(), table)
        draw([table], 6.5, [figure])
        shutil.copy(figure, FULL / "headline.png")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=ROOT, metavar="FOLDER")
    parser.add_argument("--check", action="store_true")
    parser.add_argument("--pages", action="store_true")
    given = parser.parse_args()
    if not (given.check or given.pages):
        commit(given.folder / "results")
    if not given.check:
        draw_headline()
    for name, parts in PAGES.items():
        before = (ROOT / name).read_text("utf-8")
        after = refreshed(before, parts)
        if not given.check:
            (ROOT / name).write_text(after, "utf-8")
        elif after != before:
            sys.exit(f"{name} disagrees with results/reference/. Run `make reference`.")
    if read_json(REFERENCE / "config.json") != config_of("config"):
        sys.exit("results/reference/ was made with another config. Run `make reference`.")


if __name__ == "__main__":
    main()
