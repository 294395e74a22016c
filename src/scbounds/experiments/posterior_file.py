"""The file between training and evaluation: for each learner, one record per split."""

import json
from pathlib import Path
from typing import Any

from scbounds.support.errors import DataError

FORMAT = 2

Trained = dict[str, list[dict[str, Any]]]


def write(path: Path, learners: Trained) -> None:
    content = {"format": FORMAT, "learners": learners}
    path.write_text(
        json.dumps(content, separators=(",", ":"), default=lambda array: array.tolist()) + "\n",
        encoding="utf-8",
    )


def read(path: Path) -> Trained:
    try:
        content = json.loads(path.read_text(encoding="utf-8"))
        if content["format"] == FORMAT:
            return content["learners"]
        cause = f"it has format {content['format']}, and this version reads {FORMAT}"
    except (ValueError, KeyError, TypeError) as error:
        cause = f"it is damaged ({error})"
    raise DataError(f"Cannot read {path}: {cause}. Delete it, and run the workflow again.")
