"""The wording of each claim, from claim_text.toml."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class ClaimText:
    """How a claim is worded and drawn. claim_text.toml explains the fields."""

    question: str
    asks: list[str]
    result: str
    caption: str
    plot: str
    says: dict[str, str] = field(default_factory=dict)
    axis: str = ""
    x_axis: str = ""
    series: dict[str, str] = field(default_factory=dict)
    line: float | None = None
    missing: str = "No data set gave the measurements that are needed."


_ENTRIES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
TEXTS = {name: ClaimText(**entry) for name, entry in _ENTRIES.items()}
