"""What the last run set out to make, so that `load_run` can open one that stopped early."""

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import Any, Self

from scbounds.utils.atomic import write_own_file

RECORD = "keys/run.json"


@dataclass(frozen=True)
class StartedRun:
    """A run's config, and the files that each output is made from, named from results/."""

    config: dict[str, Any]
    made_from: dict[str, list[str]]

    @classmethod
    def of(
        cls, config: dict[str, Any], made_from: Mapping[Path, Iterable[Path]], results: Path
    ) -> Self:
        named = {
            os.path.relpath(output, results): [os.path.relpath(file, results) for file in inputs]
            for output, inputs in made_from.items()
        }
        return cls(config, named)

    @classmethod
    def read(cls, results: Path) -> Self:
        return cls(**json.loads((results / RECORD).read_text("utf-8")))

    def write(self, results: Path) -> None:
        path, text = results / RECORD, json.dumps(asdict(self), indent=1).encode()
        if not (path.is_file() and path.read_bytes() == text):
            write_own_file(path, text)

    def done(self, results: Path) -> list[Path]:
        """The outputs that are up to date. The others are missing, or left by an earlier run."""

        @cache
        def is_done(name: str) -> bool:
            if not (results / name).exists():
                return False
            made = (results / name).stat().st_mtime_ns
            return all(
                is_done(source) and (results / source).stat().st_mtime_ns <= made
                for source in self.made_from.get(name, [])
            )

        return [results / name for name in self.made_from if is_done(name)]
