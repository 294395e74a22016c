"""A small tree on a table's own columns. Each leaf is one rule."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from scbounds.compression.trees.stored import check_nodes
from scbounds.tables.encoding import Cells
from scbounds.tables.reading import NUMERIC, SAME
from scbounds.utils.arrays import Flags, Floats, Indices
from scbounds.utils.records import NULL, Fields, Record


class Question(NamedTuple):
    """Is the cell above the threshold or, if a category is named, is it that one? "" is a gap."""

    column: int
    category: str | None
    threshold: float = 0.0
    # The answer that a gap gives to a threshold.
    gap_answer: bool = False

    def answers(self, X: Cells) -> Flags:
        cells = X.values[:, self.column]
        if self.category is None:
            return np.where(np.isnan(cells), self.gap_answer, cells > self.threshold)
        if self.column not in X.names:
            return np.isnan(cells)
        same = [self.category in (name, SAME.get(name)) for name in X.names[self.column]]
        return np.array(same)[cells.astype(int)]


# The questions on the way to a leaf, each with its answer.
Path = list[tuple[Question, bool]]


@dataclass(frozen=True, eq=False)
class RuleTree:
    """A node's children, for the answers no and yes, come after it. A leaf has no question."""

    kind = "rule_tree"
    questions: tuple[Question | None, ...]
    children: Indices
    # Each node's class shares, and what an error on each class costs.
    values: Floats
    costs: Floats
    # The table's columns of categories in which its own rows held only numbers.
    as_numbers: tuple[int, ...] = ()

    def leaves(self, X: Cells) -> Indices:
        X, nodes = X.with_numbers(self.as_numbers), np.zeros(len(X), np.int64)
        for node, question in enumerate(self.questions):
            if question:
                here = nodes == node
                nodes[here] = self.children[node, question.answers(X)[here].astype(int)]
        return nodes

    def shares(self, X: Cells) -> Floats:
        return self.values[self.leaves(X)]

    def scores(self, X: Cells) -> Floats:
        return self.shares(X) * self.costs

    def predict(self, X: Cells) -> Indices:
        return self.scores(X).argmax(axis=1)

    def rules(self) -> Iterator[tuple[int, Path, int]]:
        """Each leaf, the way to it, and its class."""
        pending: list[tuple[int, Path]] = [(0, [])]
        while pending:
            node, path = pending.pop()
            if question := self.questions[node]:
                pending += [(self.children[node, a], [*path, (question, bool(a))]) for a in (1, 0)]
            else:
                yield node, path, int((self.values[node] * self.costs).argmax())

    def record(self) -> Record:
        names = ("column", "category", "threshold", "gap_answer")
        questions = [dict(zip(names, q, strict=True)) if q else {} for q in self.questions]
        nodes = {"questions": questions, "children": self.children, "shares": self.values}
        return {"kind": self.kind, **nodes, "costs": self.costs, "as_numbers": self.as_numbers}

    @classmethod
    def read(cls, fields: Fields, kinds: list[str], classes: int, most_rules: int) -> Self:
        fields.text("kind", [cls.kind])
        as_numbers = fields.take("as_numbers", list, default=[])
        worded = [c for c, kind in enumerate(kinds) if kind != NUMERIC and c in as_numbers]
        fields.require("as_numbers", as_numbers == worded, "are not columns of categories")
        kinds = [NUMERIC if c in worded else kind for c, kind in enumerate(kinds)]
        questions = tuple(
            _read_question(p, kinds) if p.record else None for p in fields.parts("questions")
        )
        n = len(questions)
        fields.require("questions", 0 < n < 2 * most_rules, "are too few or too many")
        children = fields.wholes("children", n, 2, least=-1, below=n)
        check_nodes(np.zeros(1, np.int64), *children.T)
        fields.require(
            "children",
            (children[:, 0] >= 0).tolist() == list(map(bool, questions)),
            "do not fit the questions",
        )
        return cls(
            questions,
            children,
            fields.floats("shares", n, classes),
            fields.floats("costs", classes),
            tuple(worded),
        )


def _read_question(fields: Fields, kinds: list[str]) -> Question:
    column, category = fields.whole("column", 0, len(kinds) - 1), fields.take("category", str, NULL)
    suits = not category if kinds[column] == NUMERIC else category is not None
    fields.require("category", suits, "does not suit its column")
    return Question(column, category, fields.number("threshold"), fields.take("gap_answer", bool))
