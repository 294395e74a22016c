"""A finished run as it is committed: small tables as text, and what drawing needs, compressed."""

import gzip
import json
import shutil
from pathlib import Path
from typing import Any

import pandas as pd

from scbounds.study.results import as_csv, read_results, write_results
from scbounds.study.tables import comparison, votes

# Small enough to read in the repository. The README and the manual quote them.
READABLE = (
    *("claims", "comparison", "overview", "published"),
    *("spread", "story", "summary", "theorems", "unlabelled", "votes"),
)
COMPRESSED = ("bounds", "ensemble_size", "sample_size")


def comparable(config: dict[str, Any]) -> dict[str, Any]:
    """The settings that change our results. Every source gives the same tables, in any order."""
    ignored = {"source", "mirror", "figure_width", "own_learners", "own_bounds"}
    if config["scaling"] == "none":
        ignored.add("pilot_size")
    return {
        key: sorted(value) if isinstance(value, list) else value
        for key, value in sorted(config.items())
        if key not in ignored
    }


def read_json(path: Path) -> dict[str, Any]:
    return json.loads(path.read_text(encoding="utf-8"))


def write_json(path: Path, record: dict[str, Any]) -> None:
    path.write_text(json.dumps(record, indent=1) + "\n", encoding="utf-8")


def read_table(reference: Path, name: str) -> pd.DataFrame:
    suffix = ".csv.gz" if name in COMPRESSED else ".csv"
    return read_results(reference / f"{name}{suffix}")


def keep(results: Path, reference: Path, studies: list[str], figures: list[str]) -> None:
    """Replace a reference by this run. `studies` names the files that its figures read there."""
    (reference / "studies").mkdir(parents=True, exist_ok=True)
    for old in [*reference.glob("*.*"), *reference.glob("studies/*")]:
        old.unlink()
    manifest = read_json(results / "manifest.json")
    # A mirror is a place on someone's machine.
    write_json(
        reference / "manifest.json", manifest | {"config": manifest["config"] | {"mirror": None}}
    )
    write_json(reference / "config.json", comparable(manifest["config"]))
    for table in results.glob("tables/*.csv"):
        if table.stem in READABLE:
            shutil.copy(table, reference)
        elif table.stem in COMPRESSED:
            _compress(as_csv(read_results(table)), reference / f"{table.name}.gz")
        if table.stem == "sample_size":
            nested = read_results(table)
            write_results(votes.by_size(nested), reference / "vote_sizes.csv")
            write_results(comparison.by_size(nested), reference / "contender_sizes.csv")
    for name in studies:
        _compress((results / name).read_bytes(), reference / f"{name}.gz")
    for name in figures:
        shutil.copy(results / f"figures/{name}.png", reference)


def unpack(reference: Path, results: Path) -> list[Path]:
    """Lay out what was measured as a run does, and list those tables. The rest follows."""
    for folder in ("tables", "studies", "figures"):
        (results / folder).mkdir(parents=True, exist_ok=True)
    written = []
    for pattern, folder in (("*.csv.gz", "tables"), ("studies/*.csv.gz", "studies")):
        for packed in reference.glob(pattern):
            written.append(results / folder / packed.stem)
            written[-1].write_bytes(gzip.decompress(packed.read_bytes()))
    shutil.copy(reference / "manifest.json", results)
    return written


def _compress(content: bytes, path: Path) -> None:
    # Without the date, equal results give equal files.
    path.write_bytes(gzip.compress(content, mtime=0))
