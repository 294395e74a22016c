"""The classifier behind the perceptron and the SVM, held as plain arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from scbounds.compression.row_pool import RowPool
from scbounds.compression.voter import Classifier
from scbounds.utils.arrays import Floats, Indices
from scbounds.utils.distance import KERNELS, gram
from scbounds.utils.records import Fields, Record

# Rows per block, so that the table of kernel values stays small.
BLOCK = 256


@dataclass(frozen=True, eq=False)
class KernelMachine(Classifier):
    kind = "kernel_machine"
    rows: Floats
    coefficients: Floats
    intercept: float
    kernel: str
    gamma: float
    # Machines from a file share its rows, and each names its own among them by position.
    positions: Indices | None = None

    def support(self) -> Floats:
        return self.rows if self.positions is None else self.rows[self.positions]

    def outputs(self, X: Floats) -> Floats:
        return self.outputs_of([self], X)[0]

    def scores(self, X: Floats) -> Floats:
        return self._scores_of([self], X)[0]

    @classmethod
    def outputs_of(cls, machines: Sequence[Self], X: Floats) -> Floats:
        return np.where(cls._scores_of(machines, X) > 0, 1.0, -1.0)

    @classmethod
    def _scores_of(cls, machines: Sequence[Self], X: Floats) -> Floats:
        """Machines of one sample share most of their rows, and so their kernel values."""
        first = machines[0]
        if any((each.kernel, each.gamma) != (first.kernel, first.gamma) for each in machines):
            return np.array([machine.scores(X) for machine in machines])
        rows, columns = first.rows, [m.positions for m in machines if m.positions is not None]
        if len(columns) < len(machines):
            rows, columns = _distinct_rows([machine.support() for machine in machines])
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

    def record(self, pool: RowPool) -> Record:
        return {
            "rows": pool.add(self.support()),
            "coefficients": self.coefficients,
            "intercept": self.intercept,
            "kernel": self.kernel,
            "gamma": self.gamma,
        }

    @classmethod
    def read(cls, fields: Fields, pool: RowPool) -> Self:
        positions = pool.positions(fields, "rows")
        return cls(
            pool.rows,
            fields.floats("coefficients", len(positions)),
            fields.number("intercept"),
            fields.text("kernel", KERNELS),
            fields.number("gamma"),
            positions,
        )


def _distinct_rows(tables: list[Floats]) -> tuple[Floats, list[Indices]]:
    """The rows of all tables, each once, and where each table's are among them."""
    rows = np.concatenate(tables)
    places: dict[bytes, int] = {}
    as_bytes = np.ascontiguousarray(rows).view(f"V{rows.itemsize * rows.shape[1]}").ravel().tolist()
    numbers = np.array([places.setdefault(row, len(places)) for row in as_bytes], np.int64)
    distinct = np.empty((len(places), rows.shape[1]))
    distinct[numbers] = rows
    return distinct, np.split(numbers, np.cumsum([len(table) for table in tables[:-1]], dtype=int))
