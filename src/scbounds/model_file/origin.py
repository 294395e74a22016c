"""How ``scbounds fit`` made a model from its table, so that `verify` can do the same."""

from dataclasses import dataclass
from typing import Any, Self

from scbounds.support.records import NULL, Fields, Record


@dataclass(frozen=True)
class Origin:
    learner: str
    miss_cost: float
    # The arguments of `parse_table`, with the seed and the positive class settled.
    options: dict[str, Any]
    checksums: Record

    def record(self) -> Record:
        return (
            self.options | {"learner": self.learner, "miss_cost": self.miss_cost} | self.checksums
        )

    @classmethod
    def read(cls, fields: Fields) -> Self:
        options: dict[str, Any] = {name: fields.text(name) for name in ("label", "positive")}
        options |= {name: fields.texts(name) for name in ("drop", "numeric", "categorical")}
        options["group"], options["seed"] = fields.take("group", str, NULL), fields.whole("seed")
        options["independent"] = fields.take("independent", bool)
        columns = fields.part("column_checks")
        checksums: Record = {name: fields.text(name) for name in ("digest", "row_checks")}
        checksums["column_checks"] = {name: columns.text(name) for name in columns.record}
        miss_cost = fields.take("miss_cost", int, float, default=1.0)
        return cls(fields.text("learner"), miss_cost, options, checksums)
