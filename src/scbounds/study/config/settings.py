"""Read and check a config, with one plain line for each mistake."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from scbounds.learners.registry import LEARNERS
from scbounds.study.config import own_tables, user_code
from scbounds.study.config.convert import convert, unknown_choice
from scbounds.study.config.schema import Config
from scbounds.study.datasets.catalogue import CATALOGUE
from scbounds.study.datasets.mirror import folder_of
from scbounds.utils.errors import DataError

# Each cell is fitted on every split of every set, so a larger grid is surely a mistake.
MOST_CELLS = 200


class ConfigError(ValueError):
    """The config cannot be run."""

    def __init__(self, mistakes: list[str]) -> None:
        super().__init__("\n  ".join(["The config is not valid:", *mistakes]))


def read_settings(config: dict[str, Any], root: Path) -> dict[str, Any]:
    """The whole config in its declared types. A key that it lacks comes from config.yaml.

    A workflow that uses this one as a module passes only the keys that it changes.
    """
    defaults = yaml.safe_load((root / "config/config.yaml").read_text("utf-8"))
    mistakes: list[str] = []
    settings = convert(defaults | config, Config, "", mistakes)
    mistakes = sorted(mistakes) or _beyond_the_types(settings)
    if mistakes:
        raise ConfigError(mistakes)
    return settings


def _beyond_the_types(config: dict[str, Any]) -> list[str]:
    mistakes = [*_names(config), *_own_code(config), *_mirror(config["mirror"])]
    for name, entry in config["tables"].items():
        mistakes += own_tables.mistakes(name, entry)
    if not config["datasets"] and not config["tables"]:
        mistakes.append("datasets: name at least one, or give a table of your own under `tables`.")
    listed = {"learners": config["learners"]}
    datasets = [*CATALOGUE, *config["tables"]]
    for name, overrides in config["per_dataset"].items():
        if name not in datasets:
            mistakes.append(f"per_dataset: {unknown_choice('value', name, datasets)}")
        listed[f"per_dataset.{name}.learners"] = overrides.get("learners")
    if not config["own_learners"]:
        mistakes += [f"{key}: name at least one." for key in listed if listed[key] == []]
    if config["source"] == "bundled" and not config["mirror"]:
        mistakes += [
            f"datasets: {name} is not bundled. Add source=uci, or mirror=<folder or URL>."
            for name in config["datasets"]
            if not CATALOGUE[name].bundled
        ]
    return mistakes


def _names(config: dict[str, Any]) -> Iterator[str]:
    taken = {"tables": [*CATALOGUE], "own_learners": [*LEARNERS], "own_bounds": []}
    for key, ours in taken.items():
        for name in config[key]:
            if name in ours:
                kind = "a UCI set" if key == "tables" else "one of the package's learners"
                yield f"{key}: {name!r} is the name of {kind}. Choose another."
            # A spreadsheet would run such a name as a formula.
            if not name.isprintable() or name.strip()[:1] in ("", "=", "+", "-", "@"):
                yield f"{key}: {name!r} must be one line that does not start with = + - or @."


def _own_code(config: dict[str, Any]) -> Iterator[str]:
    """The mistakes in the entries of a user's code that show without importing it."""
    named = {f"own_bounds.{n}.function": [e["function"]] for n, e in config["own_bounds"].items()}
    for name, entry in config["own_learners"].items():
        named[f"own_learners.{name}.estimator"] = entry.get("estimator", [])
        named[f"own_learners.{name}.weights"] = [entry["weights"]] if "weights" in entry else []
        yield from (f"own_learners.{name}: {each}" for each in _own_learner(entry))
    for key, references in named.items():
        for file in filter(None, map(user_code.file_of, references)):
            if not file.is_file():
                yield f"{key}: there is no file {file} in {Path.cwd()}."


def _own_learner(entry: dict[str, Any]) -> Iterator[str]:
    grid = entry.get("grid", {})
    if not entry.keys() & {"estimator", "like"}:
        yield "give `estimator`, or `like` and the name of one of the package's learners."
    if entry.keys() >= {"subsets", "like"}:
        yield "`subsets` is for an outside estimator, and `like` for the package's learners."
    for option in sorted(grid.keys() & entry.get("options", {})):
        yield f"{option} is in both `options` and `grid`."
    if (cells := math.prod(map(len, grid.values()))) > MOST_CELLS:
        yield f"its grid has {cells:,} cells, and the limit is {MOST_CELLS}."


def _mirror(mirror: str | None) -> Iterator[str]:
    try:
        if mirror and (folder := folder_of(mirror)) and not folder.is_dir():
            yield f"mirror: there is no folder {folder.absolute()}."
    except DataError as error:
        yield f"mirror: {error}"
