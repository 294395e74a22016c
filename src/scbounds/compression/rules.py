"""The classifier behind both the SCM and the decision list: the first rule that fires decides."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from scbounds.compression.row_pool import RowPool
from scbounds.compression.voter import Classifier
from scbounds.utils.arrays import Flags, Floats
from scbounds.utils.distance import METRICS, distances
from scbounds.utils.records import Fields, Record


class Rule(NamedTuple):
    """Fires strictly inside or strictly outside its radius, so never on its border: no ε.

    `centre` and `border` are positions within the compression set.
    """

    centre: int
    border: int
    radius: float
    inside: bool
    output: int

    def fires(self, d: Floats) -> Flags:
        return d < self.radius if self.inside else d > self.radius

    def record(self) -> Record:
        place = {"centre": self.centre, "border": self.border, "radius": self.radius}
        return place | {"inside": self.inside, "output": self.output}

    @classmethod
    def read(cls, fields: Fields, rows: int) -> Self:
        centre, border = (fields.whole(name, 0, rows - 1) for name in ("centre", "border"))
        inside, output = fields.take("inside", bool), fields.sign("output")
        return cls(centre, border, fields.number("radius"), inside, output)


@dataclass(frozen=True, eq=False)
class RuleList(Classifier):
    kind = "rule_list"
    rows: Floats
    rules: list[Rule]
    default: int
    metric: str

    def outputs(self, X: Floats) -> Floats:
        outputs = np.full(len(X), float(self.default))
        table = distances(self.rows[[rule.centre for rule in self.rules]], X, self.metric)
        for rule, d in zip(self.rules[::-1], table[::-1], strict=True):
            np.putmask(outputs, rule.fires(d), rule.output)
        return outputs

    def scores(self, X: Floats) -> Floats:
        """How far a row's distances are from those at which its label would change."""
        scores = np.full(len(X), self.default * (np.inf if self.rules else 1.0))
        table = distances(self.rows[[rule.centre for rule in self.rules]], X, self.metric)
        for rule, d in zip(self.rules[::-1], table[::-1], strict=True):
            depth = rule.radius - d if rule.inside else d - rule.radius
            scores = rule.output * np.maximum(depth, rule.output * scores)
        return np.nan_to_num(scores, posinf=1e300, neginf=-1e300)

    def record(self, pool: RowPool) -> Record:
        return {
            "rows": pool.add(self.rows),
            "rules": [rule.record() for rule in self.rules],
            "default": self.default,
            "metric": self.metric,
        }

    @classmethod
    def read(cls, fields: Fields, pool: RowPool) -> Self:
        rows = pool.copies(fields, "rows")
        rules = [Rule.read(rule, len(rows)) for rule in fields.parts("rules")]
        pool.reserve(max(0, len(rules) - len(rows)), fields.path("rules"))
        return cls(rows, rules, fields.sign("default"), fields.text("metric", METRICS))


def bounded_rule(centre: int, d: Floats, borders: Flags, inside: bool, output: int) -> Rule:
    """The widest rule at this centre that fires on none of the possible borders."""
    (candidates,) = borders.nonzero()
    border = int(candidates[d[borders].argmin() if inside else d[borders].argmax()])
    return Rule(centre, border, float(d[border]), inside, output)
