"""The last lines that a run prints."""

import json
from pathlib import Path


def announce(agreement: Path, page: Path, started: float) -> None:
    """Print the agreement and the report's path, if this run wrote them. Old ones may be stale."""
    if agreement.exists() and agreement.stat().st_mtime >= started:
        result = json.loads(agreement.read_text(encoding="utf-8"))
        print("\n  ".join([result["sentence"], *result["examples"]]))
        for sentence in result["own_bounds"]:
            print(sentence)
    if page.exists() and page.stat().st_mtime >= started:
        print(f"The report is {page}")
