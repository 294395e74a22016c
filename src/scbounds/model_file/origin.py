"""How ``scbounds fit`` made a model from its table, so that `verify` can do the same."""

from dataclasses import dataclass
from typing import Self

from scbounds.learners.registry import SETTINGS
from scbounds.model_file import schema
from scbounds.tables.files.labelled_rows import TableOptions
from scbounds.utils.records import Record

FLAGS = (
    "label",
    "positive",
    "drop",
    "keep",
    "group",
    "by",
    "numeric",
    "categorical",
    "keep_spelling",
    "independent",
    "seed",
)
CHECKSUMS = ("digest", "row_checks", "column_checks")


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
        flags = {name: getattr(self.options, name) for name in FLAGS}
        learner = {"learner": self.learner, "settings": self.settings}
        return flags | {"unlabelled": self.unlabelled} | learner | self.checksums

    @classmethod
    def of(cls, table: schema.Origin) -> Self:
        if surplus := table.settings.keys() - SETTINGS.keys():
            raise ValueError(f"{min(surplus)!r:.40} is no setting")
        options = TableOptions(**{name: getattr(table, name) for name in FLAGS})
        checksums = {name: getattr(table, name) for name in CHECKSUMS}
        return cls(table.learner, table.settings, options, checksums, table.unlabelled)
