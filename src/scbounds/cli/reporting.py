"""The flags that `fit` and `check` share: what to bound, and where to report it."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, kw_only=True)
class Reporting:
    delta: float
    # None stands for the default ones.
    metrics: list[str] | None
    intervals: bool
    report: Path | None
    overwrite: bool
    as_json: bool
    # With files by their names alone, since a page must not show its author's folders.
    command: str


def metric_names(flags: list[str] | None) -> list[str] | None:
    """Split what each --metrics holds at its commas."""
    if flags is None:
        return None
    return [name.strip().lower() for flag in flags for name in flag.split(",") if name.strip()]
