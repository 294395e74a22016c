"""A transformer that is fitted on pilot rows, which the bound then leaves out."""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

import numpy as np
from scipy import sparse
from sklearn.base import clone
from sklearn.frozen import FrozenEstimator
from sklearn.preprocessing import StandardScaler
from sklearn.utils import _safe_indexing, check_array

from scbounds.bounds.checks import check_count
from scbounds.core.encoder import TableEncoder
from scbounds.core.estimator_parts import check_selectors
from scbounds.core.own_rows import Rows, own_table
from scbounds.core.training import Inputs, Training
from scbounds.tables.classes import as_labels, positions_among
from scbounds.tables.column_types import ColumnTypes
from scbounds.tables.digest import Digest
from scbounds.tables.inputs import (
    ROWS,
    read_for_transformer,
    read_numbers,
    read_typed,
    training_digest,
)
from scbounds.tables.own_types import Types
from scbounds.tables.table import Table
from scbounds.utils.arrays import Floats, Indices, Labels
from scbounds.utils.errors import UnsuitableSampleError
from scbounds.utils.randomness import draw_pilot

# The transformers that work cell by cell, each with the attributes that hold what it has learned.
CELL_BY_CELL = {TableEncoder: ("columns",), StandardScaler: ("mean", "var", "scale")}


class Pilot(NamedTuple):
    """An unfitted transformer, and how many rows to draw for it with which seed."""

    transformer: Any
    size: int
    seed: int

    def read(self, X: Any, known: ColumnTypes | None) -> tuple[Rows, ColumnTypes]:
        is_ours = type(self.transformer) is TableEncoder
        return read_typed(X, known) if is_ours else read_for_transformer(X, known)


@dataclass(frozen=True, eq=False)
class Preprocessor:
    """A fitted transformer, with all that is needed to fit it again."""

    draw: Pilot
    inputs: Inputs
    # How many rows it was given, and the positions of the pilot rows among them.
    given: int
    pilot: Indices
    transformer: Any
    # How the transformer takes a table. None for a `TableEncoder`, which types its own cells.
    types: Types | None = None
    row_by_row: bool = False
    # False if it was read from a file, or made by `dataclasses.replace`.
    is_fitted_here: bool = field(default=False, init=False)

    @classmethod
    def fit(cls, draw: Pilot, training: Training) -> tuple[Self, Floats, Labels]:
        """The preprocessor, with the rows and labels that it leaves for a learner."""
        check_count("size", draw.size, 1)
        check_transformer(draw.transformer)
        table, y, labels = training.rows, training.y, training.classes[training.y]
        pilot, rest = draw_pilot(len(y), draw.size, draw.seed)
        if (left := len(np.unique(y[rest]))) < len(training.classes):
            raise UnsuitableSampleError(
                f"The {len(rest)} rows left after the pilot rows hold "
                f"{'one class' if left == 1 else f'{left} classes'} only. Bring more rows of "
                "the rarest class, or use fewer pilot rows."
            )
        transformer, types = clone(draw.transformer), None
        if isinstance(table, Table):
            own = table.take(pilot)
        else:
            check_selectors(transformer)
            own, types = own_table(table, pilot, training.column_types)
        transformer.fit(own, labels[pilot])
        inputs = Inputs(training.column_types, Digest(""))
        fitted = cls(draw, inputs, len(y), pilot, transformer, types)
        if type(transformer) not in CELL_BY_CELL:
            fitted = replace(fitted, row_by_row=fitted._needs_single_rows(table))
        rows = fitted.transform(table)
        fitted = replace(fitted, inputs=training.remembered(fitted.digest(rows, y)))
        object.__setattr__(fitted, "is_fitted_here", True)
        return fitted, rows[rest], labels[rest]

    @property
    def rest(self) -> Indices:
        return np.delete(np.arange(self.given), self.pilot)

    def table(self, X: Any) -> Rows:
        return self.draw.read(X, self.inputs.column_types)[0]

    def transform(self, table: Rows) -> Floats:
        if self.row_by_row:
            return np.vstack([self._apply(_safe_indexing(table, [t])) for t in range(len(table))])
        return self._apply(table)

    def passed_on(self, X: Any, y: Any, classes: Labels) -> tuple[Floats, Labels]:
        """The rows and labels that the learner got, or an error if X and y are any other rows."""
        rows, labels = self.transform(self.table(X)), as_labels(y)
        self.inputs.digest.require(self.digest(rows, positions_among(labels, classes)))
        return rows[self.rest], labels[self.rest]

    def digest(self, transformed: Floats, y: Indices) -> Digest:
        """The digest of all rows, as the transformer gave them."""
        return training_digest(read_numbers, transformed, y, self.inputs.column_types)

    def constants(self) -> dict[str, Any]:
        """What a transformer that works cell by cell has learned."""
        names = CELL_BY_CELL[type(self.transformer)]
        return {name: getattr(self.transformer, f"{name}_") for name in names}

    def _apply(self, table: Rows) -> Floats:
        rows = self.transformer.transform(self.types.table(table) if self.types else table)
        dense = rows.toarray() if sparse.issparse(rows) else rows
        return check_array(dense, input_name="X", **ROWS)

    def _needs_single_rows(self, table: Rows) -> bool:
        """Whether a row's features depend, in their last bits, on the rows passed with it.

        Matrix products do that, and would move a row across the border that it defines.
        """
        batches = [*self.pilot[:, None], *np.array_split(self.rest, 2)]
        together = self._apply(table)[np.concatenate(batches)]
        parts = [self._apply(_safe_indexing(table, batch)) for batch in batches if len(batch)]
        # The ragged case is a transformer whose number of features depends on the batch.
        apart = np.vstack(parts) if len({part.shape[1] for part in parts}) == 1 else np.empty(0)
        scale = np.abs(together).max(axis=0)
        if together.shape != apart.shape or (np.abs(together - apart) > 1e-6 * (1 + scale)).any():
            raise ValueError(
                "The transformer's output for a row depends on the other rows passed with it, "
                "which voids the bound. Use one that learns its constants in fit, such as "
                "StandardScaler."
            )
        return not np.array_equal(together, apart)


def check_transformer(transformer: Any) -> None:
    if not (hasattr(transformer, "get_params") and hasattr(transformer, "fit")):
        raise TypeError(f"transformer must be a scikit-learn transformer, got {transformer!r}.")
    parts = [transformer, *transformer.get_params(deep=True).values()]
    if any(isinstance(part, FrozenEstimator) for part in parts):
        raise ValueError(
            "A frozen transformer may have been fitted on these very rows, which voids the "
            "bound. Pass it unfitted. If it was fitted on other data, apply it to X beforehand."
        )
