"""The paper's claims. A module per claim has `study`, which measures, and `findings`, which judges.

Reading this table imports none of them.
"""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Claim:
    """claims.toml explains the fields."""

    number: int
    section: str
    statement: str
    result: str
    kinds: list[str]
    caption: str
    plot: str
    axis: str = ""
    series: dict[str, str] = field(default_factory=dict)
    x_axis: str = ""
    learners: list[str] = field(default_factory=list)
    reads: str = "nothing"


_ENTRIES = tomllib.loads(Path(__file__).with_name("claims.toml").read_text(encoding="utf-8"))
CLAIMS = {name: Claim(**entry) for name, entry in _ENTRIES.items()}
