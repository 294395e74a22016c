"""Check a config against the schema, with one plain line for each mistake."""

import copy
import difflib
import math
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import yaml
from jsonschema import Draft202012Validator, ValidationError

from scbounds.learners.registry import RECIPES
from scbounds.study.claims import CLAIMS
from scbounds.study.config import own_tables, user_code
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
    """A workflow that uses this one as a module passes only the keys that it changes."""
    defaults, schema = (
        yaml.safe_load((root / name).read_text("utf-8"))
        for name in ("config/config.yaml", "workflow/schemas/config.yaml")
    )
    return checked(defaults | config, schema)


def checked(config: dict[str, Any], schema: dict[str, Any]) -> dict[str, Any]:
    """The config with its values in their declared types."""
    schema = copy.deepcopy(schema)
    schema["$defs"]["dataset"]["enum"] = list(CATALOGUE)
    schema["$defs"]["learner"]["enum"] = list(RECIPES)
    schema["$defs"]["claim"]["enum"] = list(CLAIMS)
    config = _typed(config, schema)
    own = config["tables"] if isinstance(config["tables"], dict) else {}
    schema["$defs"]["any_dataset"]["enum"] = [*CATALOGUE, *map(str, own)]
    mistakes = sorted(map(_describe, Draft202012Validator(schema).iter_errors(config)))
    mistakes = mistakes or _beyond_the_schema(config)
    if mistakes:
        raise ConfigError(mistakes)
    return config


def _beyond_the_schema(config: dict[str, Any]) -> list[str]:
    mistakes = [*_names(config), *_own_code(config), *_mirror(config["mirror"])]
    for name, entry in config["tables"].items():
        mistakes += own_tables.mistakes(name, entry)
    if not config["datasets"] and not config["tables"]:
        mistakes.append("datasets: name at least one, or give a table of your own under `tables`.")
    listed = {"learners": config["learners"]}
    for name, overrides in config["per_dataset"].items():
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
    taken = {"tables": [*CATALOGUE], "own_learners": [*RECIPES], "own_bounds": []}
    for key, ours in taken.items():
        for name in config[key]:
            if name in ours:
                kind = "a UCI set" if key == "tables" else "one of the package's learners"
                yield f"{key}: {name!r} is the name of {kind}. Choose another."
            # A spreadsheet would run such a name as a formula.
            if not name.isprintable() or name.strip()[:1] in ("", "=", "+", "-", "@"):
                yield f"{key}: {name!r} must be one line that does not start with = + - or @."


def _own_code(config: dict[str, Any]) -> Iterator[str]:
    """What can be said without importing it."""
    named = {f"own_bounds.{n}.function": [e["function"]] for n, e in config["own_bounds"].items()}
    for name, entry in config["own_learners"].items():
        named[f"own_learners.{name}.estimator"] = entry.get("estimator", [])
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


def _typed(value: Any, schema: Any) -> Any:
    """Nested --config values arrive as text, and so does 1e-3 in YAML."""
    if not isinstance(schema, dict):
        return value
    kind = schema.get("type")
    if kind == "object" and isinstance(value, dict):
        known, other = schema.get("properties", {}), schema.get("additionalProperties")
        return {key: _typed(item, known.get(key, other)) for key, item in value.items()}
    if kind == "array" and isinstance(value, str | int | float | list):
        items = value if isinstance(value, list) else [value]
        return [_typed(item, schema.get("items")) for item in items]
    if kind == "string" and isinstance(value, int | float):
        return str(value)  # A label or a column may be called 1, or yes.
    if kind == "boolean" and str(value).lower() in ("true", "false"):
        return str(value).lower() == "true"
    if kind in ("number", "integer") and isinstance(value, str | float):
        try:
            number = float(value)
        except ValueError:
            return value
        if not math.isfinite(number):
            return str(value)  # NaN would pass every range check.
        return int(number) if kind == "integer" and number.is_integer() else number
    return value


def _describe(error: ValidationError) -> str:
    place = ".".join(str(key) for key in error.absolute_path if isinstance(key, str))
    message = error.message
    rules: Any = error.schema
    given: Any = error.instance
    if error.validator == "additionalProperties":
        unknown = [key for key in given if key not in rules["properties"]]
        message = " ".join(unknown_choice("key", key, rules["properties"]) for key in unknown)
    elif error.validator == "enum":
        message = unknown_choice("value", given, rules["enum"])
    return f"{place}: {message}" if place else message


def unknown_choice(what: str, given: Any, choices: Iterable[str]) -> str:
    close = difflib.get_close_matches(str(given), list(choices), n=1)
    advice = f"Did you mean {close[0]!r}?" if close else f"Choose from: {', '.join(choices)}."
    return f"unknown {what} {given!r}. {advice}"
