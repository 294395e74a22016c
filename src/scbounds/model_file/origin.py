"""How ``scbounds fit`` made a model from its table, so that `verify` can do the same."""

from dataclasses import dataclass
from typing import Self

from scbounds.learners.registry import SETTINGS
from scbounds.tables.files.user_table import TableOptions
from scbounds.utils.records import NULL, Fields, Record


@dataclass(frozen=True)
class Origin:
    learner: str
    # The learner's options that flags set.
    settings: dict[str, float]
    # With the seed and the positive class settled.
    options: TableOptions
    checksums: Record
    # How many rows were left out because they have no label.
    unlabelled: int = 0

    def record(self) -> Record:
        o = self.options
        roles = {
            "label": o.label,
            "positive": o.positive,
            "drop": o.drop,
            "keep": o.keep,
            "group": o.group,
            "by": o.by,
        }
        types = {
            "numeric": o.numeric,
            "categorical": o.categorical,
            "keep_spelling": o.keep_spelling,
        }
        rest = {"independent": o.independent, "seed": o.seed, "unlabelled": self.unlabelled}
        return (
            roles
            | types
            | rest
            | {"learner": self.learner, "settings": self.settings}
            | self.checksums
        )

    @classmethod
    def read(cls, fields: Fields, version: int) -> Self:
        if version == 1:
            group = [name] if (name := fields.take("group", str, NULL)) is not None else []
            settings = {"miss_cost": fields.take("miss_cost", int, float, default=1.0)}
            exact, unlabelled = [], 0
        else:
            group, given = fields.texts("group"), fields.part("settings")
            settings = {
                name: given.take(name, int, float) for name in SETTINGS if name in given.record
            }
            exact, unlabelled = fields.texts("keep_spelling"), fields.whole("unlabelled")
        options = TableOptions(
            label=fields.text("label"),
            positive=fields.take("positive", str, NULL),
            drop=fields.texts("drop"),
            keep=fields.texts("keep") if version > 3 else [],
            group=group,
            independent=fields.take("independent", bool),
            numeric=fields.texts("numeric"),
            categorical=fields.texts("categorical"),
            keep_spelling=exact,
            by=fields.texts("by") if version > 1 else [],
            seed=fields.whole("seed"),
        )
        columns = fields.part("column_checks")
        checksums: Record = {name: fields.text(name) for name in ("digest", "row_checks")}
        checksums["column_checks"] = {name: columns.text(name) for name in columns.record}
        return cls(fields.text("learner"), settings, options, checksums, unlabelled)
