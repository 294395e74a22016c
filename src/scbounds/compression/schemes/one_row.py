"""Section 4's example: a voter is one row, whose label it outputs within a fixed radius."""

import math
from dataclasses import dataclass
from typing import Self

from scbounds.compression.rules import Rule, RuleList
from scbounds.compression.voter import Message, Scheme, Voter
from scbounds.utils.arrays import Floats, Signs
from scbounds.utils.records import Fields, Record


@dataclass(frozen=True)
class OneRowScheme(Scheme):
    name = "one_row"
    classifier = RuleList
    radius: float

    def reconstruct(self, X: Floats, y: Signs, voter: Voter) -> RuleList:
        (label,) = y.tolist()
        return RuleList(X, [Rule(0, 0, self.radius, False, -label)], label, "euclidean")

    def log_prior(self, m: int, y: Signs, message: Message) -> float:
        if message or len(y) != 1:
            raise ValueError("This voter is one row, and no message.")
        return -math.log(m)

    def record(self) -> Record:
        return {"radius": self.radius}

    @classmethod
    def read(cls, fields: Fields) -> Self:
        return cls(fields.number("radius"))


SCHEME = OneRowScheme
