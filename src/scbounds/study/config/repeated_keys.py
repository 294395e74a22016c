"""Find a key that a config gives twice. Snakemake would silently take the last."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import yaml

from scbounds.study.config.settings import ConfigError


def check_keys_are_given_once(files: Iterable[str | Path], arguments: Iterable[str]) -> None:
    """Stop at a key that one file, or --config, gives twice. One may override another."""
    given = [argument.partition("=") for argument in arguments]
    found = [(key, "--config") for key in _repeated(key for key, _, _ in given)]
    for key, _, value in given:
        # Snakemake takes a value that is not YAML as text.
        with suppress(yaml.YAMLError):
            found += [(f"{key}.{inner}", "--config") for inner in _repeated_in(value)]
    for file in filter(Path.is_file, map(Path, files)):
        found += [(key, str(file)) for key in _repeated_in(file.read_text("utf-8"))]
    if found:
        lines = (f"{key}: it is given twice in {place}. Keep one." for key, place in found)
        raise ConfigError(list(dict.fromkeys(lines)))


def _repeated_in(text: str) -> Iterator[str]:
    # JSON is YAML, except that it may be indented by tabs.
    return _repeated_below(yaml.compose(text.expandtabs(1), yaml.SafeLoader))


def _repeated_below(node: yaml.Node | None) -> Iterator[str]:
    if isinstance(node, yaml.MappingNode):
        yield from _repeated(str(key.value) for key, _ in node.value)
        for key, value in node.value:
            yield from (f"{key.value}.{inner}" for inner in _repeated_below(value))
    elif isinstance(node, yaml.SequenceNode):
        for item in node.value:
            yield from _repeated_below(item)


def _repeated(keys: Iterable[str]) -> list[str]:
    return [key for key, count in Counter(keys).items() if count > 1]
