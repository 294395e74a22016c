"""A file for each job, among the results, that says what its outputs were made from.

Snakemake watches neither `src/` nor, once `.snakemake/` is gone, a rule's params. So each job gets
its key as one more input, which is written again only when it has changed. The default profile
turns off Snakemake's other reasons to run a job again.
"""

import json
import re
import secrets
from collections.abc import Callable, Iterable
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from scbounds.study.keys import Code
from scbounds.study.runner import KEY_SUFFIX
from scbounds.utils.atomic import write_own_file

STEP = re.compile(r"step (\w+)\.\w+")
# What these steps fetch is pinned by its checksum, whichever code fetched it.
PINNED = ("download",)


class KeyFiles:
    """The keys of one run. `scratch` is a folder outside the results."""

    def __init__(self, datasets: list[str], scratch: Path) -> None:
        self._datasets, self._code = datasets, Code()
        # An input that is always new. It stands in for a changed key that is not to be written.
        self._changed = scratch / f"changed{KEY_SUFFIX}"
        # By rule and data set: each job's rule and step, and the input that is its key.
        self._jobs: dict[tuple[str, str], tuple[Any, str]] = {}
        self._inputs: dict[tuple[str, str], str | None] = {}
        # The files that this config's rules can make, and those of the jobs that the targets need.
        self.possible: set[Path] = set()
        self.needed: set[Path] = set()
        # For each output, its job's key and the inputs that the rule names.
        self.made_from: dict[Path, list[Path]] = {}

    def attach(self, rules: Iterable[Any], first: Callable[[], None]) -> None:
        """Give a key to each of Snakemake's rules that runs a step, so that none can forget it.

        `first` is called before a key is handed out, and has to call `update` once.
        """
        for rule in rules:
            if rule.output and (step := STEP.match(rule.shellcmd or "")):
                self._attach(rule, step[1], first)

    def update(self, writes: bool) -> None:
        """Write the keys that have changed. Without `writes`, as in a dry run, only find them.

        All are written at once, since Snakemake lists a folder once, and would miss a later file.
        """
        self._changed.write_text(secrets.token_hex(8), encoding="utf-8")
        for (name, dataset), (rule, step) in self._jobs.items():
            self._inputs[name, dataset] = self._current(rule, dataset, step, writes)

    def _attach(self, rule: Any, step: str, first: Callable[[], None]) -> None:
        for dataset in self._datasets if rule.has_wildcards() else [""]:
            if rule.is_producer(str(_files(rule, dataset)[0])):
                self._jobs[rule.name, dataset] = rule, step
                self.possible.update(_files(rule, dataset))

        def key(wildcards: Any) -> str:
            first()
            dataset = wildcards.get("dataset", "")
            self.needed.update(_files(rule, dataset))
            return self._inputs.get((rule.name, dataset)) or str(self._changed)

        rule.set_input(key=key)

    def _current(self, rule: Any, dataset: str, step: str, writes: bool) -> str | None:
        """The job's key, if the file is up to date, or has been brought up to date."""
        wildcards = SimpleNamespace(dataset=dataset)
        inputs = [_value(each, wildcards) for each in rule.input if each is not rule.input.key]
        params = [_value(each, wildcards) for each in rule.params]
        made_from = {"command": rule.shellcmd, "input": inputs, "params": params}
        modules = [] if step in PINNED else [f"scbounds.study.steps.{step}"]
        key = self._code.key(modules, json.dumps(made_from, default=str), every_learner=True)
        text = json.dumps(made_from | {"key": key}, indent=1, default=str).encode()
        # Where this workflow is another's module, the log has a prefix that an input must not have.
        prefix, _, job = _filled(rule.log[0], dataset).rpartition("results/logs/")
        name = f"results/keys/{job.removesuffix('.log')}{KEY_SUFFIX}"
        path = Path(prefix + name)
        named = [Path(_filled(file, dataset)) for file in rule.input if not callable(file)]
        self.made_from |= {Path(_filled(file, dataset)): [path, *named] for file in rule.output}
        if not (path.is_file() and path.read_bytes() == text):
            if not writes:
                return None
            write_own_file(path, text)
        return name


def _value(given: Any, wildcards: Any) -> Any:
    """An input or a param, which a rule may give as a function of the wildcards."""
    return given(wildcards) if callable(given) else given


def _files(rule: Any, dataset: str) -> list[Path]:
    return [Path(_filled(file, dataset)) for file in rule.products()]


def _filled(pattern: Any, dataset: str) -> str:
    return str(pattern.apply_wildcards({"dataset": dataset}))
