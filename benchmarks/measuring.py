"""What the tables share: a fresh process for each figure, the last release, and Markdown."""

import json
import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

HERE = Path(__file__).parent
RELEASE = "ec63773"
SCALES = (1_000, 10_000, 100_000)


@contextmanager
def released() -> Iterator[Path]:
    """A folder with the files of the last release."""
    with TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", RELEASE], cwd=HERE.parent)
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        yield Path(folder)


def measure(python: Path | str, script: str, *arguments: object, **variables: str) -> Any:
    # Idle BLAS threads would count as processor time.
    environment = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"} | variables
    command = [str(part) for part in (python, HERE / script, *arguments)]
    return json.loads(subprocess.check_output(command, env=environment))


def line(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*names: str) -> None:
    print()
    line(*names)
    line(":--", *["--:"] * (len(names) - 1))
