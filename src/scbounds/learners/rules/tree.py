"""A small tree on a table's own columns. Each leaf is one rule."""

from collections.abc import Iterator

import msgspec
import numpy as np

from scbounds.learners.trees.stored import check_nodes
from scbounds.plugin import (
    SAME,
    ColumnTypes,
    Flags,
    Floats,
    Indices,
    Part,
    Stored,
    Table,
    check_range,
    check_shape,
)

MOST_RULES = 64


class Question(Part, frozen=True):
    """Is the cell above the threshold or, if a category is named, is it that one? "" is a gap."""

    column: int
    category: str | None
    threshold: float = 0.0
    # The answer that a gap gives to a threshold.
    gap_answer: bool = False

    def answers(self, X: Table) -> Flags:
        cells = X.values[:, self.column]
        if self.category is None:
            return np.where(np.isnan(cells), self.gap_answer, cells > self.threshold)
        if self.column not in X.names:
            return np.isnan(cells)
        same = [self.category in (name, SAME.get(name)) for name in X.names[self.column]]
        return np.array(same)[cells.astype(int)]


# The questions on the way to a leaf, each with its answer.
Path = list[tuple[Question, bool]]


class RuleTree(Stored, frozen=True, tag="rule_tree"):
    """A case goes from node 0 to a leaf by its answers, and gets that leaf's shares as scores.

    A node's children, for the answers no and yes, come after it. A leaf has no question.
    """

    questions: tuple[Question | None, ...]
    children: Indices
    # Each node's class shares, and what an error on each class costs.
    values: Floats = msgspec.field(name="shares")
    costs: Floats
    # The columns that it reads as numbers, even if other rows have words in them.
    as_numbers: tuple[int, ...] = ()

    def leaves(self, X: Table) -> Indices:
        X = X.with_numbers([c for c in self.as_numbers if c in X.names])
        nodes = np.zeros(len(X), np.int64)
        for node, question in enumerate(self.questions):
            if question:
                here = nodes == node
                nodes[here] = self.children[node, question.answers(X)[here].astype(int)]
        return nodes

    def shares(self, X: Table) -> Floats:
        return self.values[self.leaves(X)]

    def scores(self, X: Table) -> Floats:
        return self.shares(X) * self.costs

    def predict(self, X: Table) -> Indices:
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

    def columns_read(self) -> set[int]:
        return {question.column for question in self.questions if question}

    def check(self, column_types: ColumnTypes, classes: int) -> None:
        if not 0 < (nodes := len(self.questions)) < 2 * MOST_RULES:
            raise ValueError("questions are too few or too many")
        check_shape("children", self.children, nodes, 2)
        check_range("children", self.children, nodes, least=-1)
        check_nodes(np.zeros(1, np.int64), *self.children.T)
        if (self.children[:, 0] >= 0).tolist() != list(map(bool, self.questions)):
            raise ValueError("children do not fit the questions")
        check_shape("shares", self.values, nodes, classes)
        check_shape("costs", self.costs, classes)
        check_range("a column", [*self.columns_read(), *self.as_numbers], column_types.width)
        for question in filter(None, self.questions):
            if question.column in self.as_numbers:
                suits = not question.category
            else:
                suits = (
                    question.column in column_types.categorical and question.category is not None
                )
            if not suits:
                raise ValueError("a category does not suit its column")
