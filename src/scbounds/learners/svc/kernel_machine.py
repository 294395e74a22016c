"""The classifier behind the perceptron and the SVM, held as plain arrays."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from scbounds.plugin import ColumnTypes, Floats, Indices, Kernel, Stored, check_shape, gram

# Rows per block, so that the table of kernel values stays small.
BLOCK = 256


class KernelMachine(Stored, frozen=True, tag="kernel_machine"):
    """+1 where `intercept` plus `coefficients` times the kernel with `rows` is positive."""

    solved = ("coefficients", "intercept")
    rows: Floats
    coefficients: Floats
    intercept: float
    kernel: Kernel
    gamma: float

    def predict(self, X: Floats) -> Indices:
        return self.predict_many([self], X)[0]

    def decision_function(self, X: Floats) -> Floats:
        return self._scores_of([self], X)[0]

    @classmethod
    def predict_many(cls, classifiers: Sequence[Self], X: Floats) -> Indices:
        return (cls._scores_of(classifiers, X) > 0).astype(np.int64)

    def check(self, column_types: ColumnTypes, classes: int) -> None:
        check_shape("coefficients", self.coefficients, len(self.rows))

    @classmethod
    def _scores_of(cls, machines: Sequence[Self], X: Floats) -> Floats:
        """Machines of one sample share most of their rows, and so their kernel values."""
        first = machines[0]
        if any((each.kernel, each.gamma) != (first.kernel, first.gamma) for each in machines):
            return np.array([machine.decision_function(X) for machine in machines])
        rows, columns = _distinct_rows([machine.rows for machine in machines])
        scores = np.empty((len(machines), len(X)))
        for start in range(0, len(X), BLOCK):
            block = slice(start, start + BLOCK)
            table = gram(X[block], rows, first.kernel, first.gamma)
            for score, machine, own in zip(scores, machines, columns, strict=True):
                terms = table.take(own, axis=1)
                terms *= machine.coefficients
                # Each row is summed on its own, so its sign cannot depend on the other rows.
                score[block] = terms.sum(axis=1) + machine.intercept
        return scores


def _distinct_rows(tables: list[Floats]) -> tuple[Floats, list[Indices]]:
    """The rows of all tables, each once, and where each table's are among them."""
    rows = np.concatenate(tables)
    places: dict[bytes, int] = {}
    as_bytes = np.ascontiguousarray(rows).view(f"V{rows.itemsize * rows.shape[1]}").ravel().tolist()
    numbers = np.array([places.setdefault(row, len(places)) for row in as_bytes], np.int64)
    distinct = np.empty((len(places), rows.shape[1]))
    distinct[numbers] = rows
    return distinct, np.split(numbers, np.cumsum([len(table) for table in tables[:-1]], dtype=int))
