"""Copy a finished default run into results/reference/, and the pages' figures from there.

With --full FOLDER, copy the full config's run in that working directory instead.
With --check, change nothing, and fail if a page disagrees with results/reference/.
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import pandas as pd
import yaml

from scbounds.experiments.claims import CLAIMS
from scbounds.experiments.results import read_results
from scbounds.pipeline.settings import checked
from scbounds.report.agreement import COMPARED, comparable
from scbounds.report.comparison import FOREST, OURS, contending, headline_blocks, overall
from scbounds.report.findings import claim_name, value_text
from scbounds.report.markup import markdown, markdown_table
from scbounds.report.summary import Block

ROOT = Path(__file__).parents[1]
RESULTS = ROOT / "results"
REFERENCE = RESULTS / "reference"
FULL = REFERENCE / "full"
TABLES = ("claims", "comparison", "overview", "published", "spread")
FIGURES = ("certificates", "claim_averaging", "claim_coverage", "comparison", "plane")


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
    shutil.copy(results / "figures/sample_size.png", FULL)
    sizes = contending(read_results(results / "tables/sample_size.csv"))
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


def verdicts() -> str:
    rows, previous = [], None
    for _, row in read_results(REFERENCE / "claims.csv").iterrows():
        claim = CLAIMS[claim_name(row.claim)]
        statement = "" if claim is previous else f"§{claim.section}: {claim.statement}"
        rows.append((row.claim, statement, row.measure, row.verdict, value_text(row)))
        previous = claim
    columns = ["", "Claim", "Measure", "Verdict", "Value [95%]"]
    return markdown_table(Block("", pd.DataFrame(rows, columns=columns), labels=4))


def headline() -> str:
    spread = read_results(REFERENCE / "spread.csv")
    gain, loss = (
        spread[ratio].prod() ** (1 / len(spread))
        for ratio in ("ratio_theorem3", "ratio_binomial_tail")
    )
    return (
        f"Under Theorem 3, `GibbsSCM` certifies below the single SCM on "
        f"{(spread.ratio_theorem3 < 1).sum()} of the {len(spread)} sets, by {1 - gain:.1%} in "
        f"geometric mean.\nIts ratio to the single SCM's binomial tail is {loss:.3f}."
    )


def extensions_headline() -> str:
    means = overall(read_results(REFERENCE / "comparison.csv"))
    ours, forest, committee = (means.loc[name] for name in (OURS, FOREST, "Menu committee"))
    return (
        f"On the nine default sets, `CertifiedClassifier` certifies at {ours.forest:.2f} times the "
        f"bound of a hold-out forest,\nin geometric mean, with a test error of "
        f"{ours.test_error:.3f} against {forest.test_error:.3f}. A committee of three certifies "
        f"at\n{committee.outside:.2f} times the bound of a MajorityVoteBounds forest."
    )


def comparison() -> str:
    """The default sets come from the default run, which the full run repeats."""
    default, full = (read_results(folder / "comparison.csv") for folder in (REFERENCE, FULL))
    table = pd.concat([default, full[~full.dataset.isin(default.dataset)]], ignore_index=True)
    return markdown(headline_blocks(table, default_config()["delta"])).rstrip("\n") + "\n"


def rule_graph() -> str:
    """Snakemake's own graph, without `all` and the edges that the manifest repeats."""
    with tempfile.TemporaryDirectory() as folder:
        options = ["--snakefile", ROOT / "Snakefile", "--directory", folder]
        command = [sys.executable, "-m", "snakemake", *options, "--rulegraph", "mermaid-js"]
        graph = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    names = dict(re.findall(r"(id\d+)\[(\w+)\]", graph))
    edges = {(names[a], names[b]) for a, b in re.findall(r"(id\d+) --> (id\d+)", graph)}
    edges = {
        (a, b) for a, b in edges if b != "all" and not (b == "page" and (a, "manifest") in edges)
    }
    sources = sorted({a for a, _ in edges})
    lines = [f"  {s} --> {' & '.join(sorted(b for a, b in edges if a == s))}" for s in sources]
    return "\n".join(["```mermaid", "flowchart LR", *lines, "```"])


PAGES = {
    "README.md": (verdicts, headline, extensions_headline, rule_graph),
    "docs/extensions.md": (comparison,),
}


def refreshed(text: str, parts: tuple[Callable[[], str], ...]) -> str:
    for part in parts:
        start, end = f"<!-- {part.__name__} -->\n", f"<!-- /{part.__name__} -->"
        head, rest = text.split(start)
        text = f"{head}{start}{part()}\n{rest[rest.index(end) :]}"
    return text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    parser.add_argument("--full", type=Path, metavar="FOLDER")
    given = parser.parse_args()
    if given.full:
        copy_full_run(given.full / "results")
    elif not given.check:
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
