"""Convert a config to its declared types, with one plain line for each mistake.

msgspec converts and checks the values. It stops at its first mistake, and its message leaves out
the keys of a mapping, such as a table's name. So it is given one value at a time.
"""

import difflib
import re
from collections.abc import Iterable
from typing import Annotated, Any, Literal, Required, get_args, get_origin, is_typeddict

import msgspec

from scbounds.study.config.schema import DISTINCT

TYPE_NAMES = {"float": "a number", "int": "a whole number", "str": "text", "bool": "true or false"}
TYPE_NAMES |= {"array": "a list", "object": "keys with values", "str | null": "text or null"}


def convert(value: Any, kind: Any, place: str, mistakes: list[str]) -> Any:
    """Return the value as this kind, and add what is wrong with it to `mistakes`."""
    bare, *marks = get_args(kind) if get_origin(kind) is Annotated else [kind]
    if is_typeddict(bare) and isinstance(value, dict):
        return _entry(value, bare, place, mistakes)
    if get_origin(bare) is dict and isinstance(value, dict):
        mistakes += [f"{place}: put {key!r} in quotes." for key in value if type(key) is not str]
        inner = get_args(bare)[1]
        return {key: convert(value[key], inner, f"{place}.{key}", mistakes) for key in value}
    if get_origin(bare) is list and isinstance(value, list | str | int | float):
        # One value stands for a list of one, as in `drop: id`.
        given = value if isinstance(value, list) else [value]
        value = [convert(item, get_args(bare)[0], place, mistakes) for item in given]
        if DISTINCT in marks:
            repeated = (item for at, item in enumerate(value) if item in value[:at])
            mistakes += [f"{place}: {item!r} is listed twice." for item in repeated]
        # Its items have been checked, and its length is left.
        kind = Annotated[list, *marks] if marks else list
    if get_origin(bare) is Literal and value not in get_args(bare):
        mistakes.append(f"{place}: {unknown_choice('value', value, get_args(bare))}")
        return value
    if bare is str and isinstance(value, int | float):
        value = str(value)  # A label or a column may be called 1, or yes.
    try:
        # Nested --config values arrive as text, and so does 1e-3 in YAML.
        converted = msgspec.convert(value, kind, strict=False)
    except msgspec.ValidationError as error:
        mistakes.append(f"{place}: {_expected(error)}, and got {value!r}.")
        return value
    # A whole number is written back as it was given.
    return value if bare is float and type(value) is int else converted


def unknown_choice(what: str, given: Any, choices: Iterable[str]) -> str:
    """Say that a key or a value is unknown, and name the nearest choice, or else all of them."""
    close = difflib.get_close_matches(str(given), list(choices), n=1)
    advice = f"Did you mean {close[0]!r}?" if close else f"Choose from: {', '.join(choices)}."
    return f"unknown {what} {given!r}. {advice}"


def _entry(given: dict[Any, Any], kind: Any, place: str, mistakes: list[str]) -> dict[str, Any]:
    """Convert a mapping whose keys are declared."""
    prefix, entry = f"{place}: " if place else "", {}
    kinds = {
        key: get_args(field)[0] if get_origin(field) is Required else field
        for key, field in kind.__annotations__.items()
    }
    mistakes += [f"{prefix}`{key}` is missing." for key in kind.__required_keys__ - given.keys()]
    for key, value in given.items():
        if key in kinds:
            entry[key] = convert(value, kinds[key], f"{place}.{key}" if place else key, mistakes)
        else:
            mistakes.append(prefix + unknown_choice("key", key, kinds))
    return entry


def _expected(error: msgspec.ValidationError) -> str:
    """Reword a message such as "Expected `int`, got `str`" as "expected a whole number"."""
    wanted = str(error).partition(", got ")[0].replace("Expected", "expected")
    return re.sub("`(.*?)`", lambda found: TYPE_NAMES.get(found[1], found[1]), wanted)
