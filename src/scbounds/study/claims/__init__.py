"""The paper's claims. A module per claim has `study`, which measures, and `findings`, which judges.

Reading this table imports none of them.
"""

import string
import tomllib
from dataclasses import dataclass, field
from pathlib import Path

# What a row of claims.csv may be, in words. Only the first kind counts for or against the paper.
KINDS = {
    "paper": "a claim of the paper",
    "hope": "a hope of the paper",
    "identity": "true by construction",
    "support": "a further test of a claim that is counted once, or of the reason given for it",
    "misprint": "the effect of a misprint",
    "ours": "our own question",
}


@dataclass(frozen=True)
class Claim:
    """One claim of the paper. claims.toml explains the fields."""

    number: int
    section: str
    kinds: list[str]
    learners: list[str] = field(default_factory=list)
    reads: str = "nothing"
    by_split: bool = False

    @property
    def rows(self) -> dict[str, str]:
        """The kind of each row, by its name in claims.csv, such as 5b."""
        letters = string.ascii_lowercase if len(self.kinds) > 1 else [""]
        return {f"{self.number}{a}": kind for a, kind in zip(letters, self.kinds, strict=False)}

    @property
    def kind(self) -> str:
        """The kind of the rows that answer the question."""
        return next(kind for kind in KINDS if kind in self.kinds)


_ENTRIES = tomllib.loads(Path(__file__).with_name("claims.toml").read_text(encoding="utf-8"))
CLAIMS = {name: Claim(**entry) for name, entry in _ENTRIES.items()}
