"""What a run was made from, and how long it took."""

import csv
import platform
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

from scbounds.study.datasets.prepared import PreparedData
from scbounds.study.datasets.splits import read_splits
from scbounds.study.report import provenance
from scbounds.utils.randomness import split_seed

PACKAGES = ("snakemake", "numpy", "scipy", "pandas", "scikit-learn", "numba", "matplotlib")


def manifest(
    config: dict[str, Any], tables: list[Path], splits: list[Path], times: list[Path]
) -> dict[str, Any]:
    most_splits = max(len(read_splits(path)) for path in splits)
    return {
        "config": config,
        "version": provenance.version(),
        "commit": provenance.commit(),
        "platform": f"{platform.system()} {platform.machine()}",
        "versions": {"python": platform.python_version()} | {p: _version(p) for p in PACKAGES},
        "data": {path.stem: PreparedData.read(path).digest() for path in tables},
        "seeds": {
            "config": config["seed"],
            "learners_by_split": [split_seed(config["seed"], n) for n in range(most_splits)],
        },
        "rules": rule_times(times),
    }


def rule_times(benchmarks: list[Path]) -> dict[str, dict[str, float]]:
    """Jobs, summed wall-clock seconds and peak memory, from results/times/RULE/JOB.tsv."""
    rules: dict[str, dict[str, float]] = {}
    for path in filter(Path.exists, benchmarks):
        (job, *_) = csv.DictReader(path.read_text("utf-8").splitlines(), delimiter="\t")
        rule = rules.setdefault(path.parent.name, {"jobs": 0, "seconds": 0, "peak_megabytes": 0})
        rule["jobs"] += 1
        # A job that ends before Snakemake has looked at it has no figure.
        memory = job["max_rss"] if job["max_rss"][:1].isdigit() else 0
        rule["seconds"] = round(rule["seconds"] + float(job["s"]), 1)
        rule["peak_megabytes"] = max(rule["peak_megabytes"], round(float(memory)))
    return rules


def _version(package: str) -> str | None:
    try:
        return version(package)
    except PackageNotFoundError:  # Under conda, jobs run without Snakemake.
        return None
