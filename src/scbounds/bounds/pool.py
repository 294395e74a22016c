"""Evidence on voters that were all fitted inside one pool of rows."""

import math
from typing import cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from scbounds.bounds import columns
from scbounds.bounds.by_row import RowTables, Table
from scbounds.bounds.checks import check_count
from scbounds.bounds.evidence import Evidence


class PoolEvidence(Evidence):
    """A posterior over voters that read only a pool of rows, tested on the rows outside it.

    The pool and the list of voters must be fixed before the data. The rows that the voters with
    weight happen to have read will not do as a pool, since the data chose those voters. As an
    :class:`Evidence`, it has the pool as each voter's compression set, and a uniform prior.

    Parameters
    ----------
    weights : array-like
        As for :class:`Evidence`.
    wrong : array-like of bool, of shape (voters, m)
        Which voter errs on which training row. Rows in the pool are not counted.
    pool : array-like of bool, of shape (m,)
        Which rows are in the pool. At least one must be outside it.
    candidates : int
        The length of the whole list, with any voters that were dropped or have no weight.

    Attributes
    ----------
    wrong_weight : ndarray
        For each row outside the pool, the weight of the voters that err on it.

    Examples
    --------
    >>> from scbounds.bounds import PoolEvidence
    >>> wrong, pool = [[True, True, True], [True, True, False]], [True, False, False]
    >>> PoolEvidence(weights=[1, 3], wrong=wrong, pool=pool, candidates=2).wrong_weight.tolist()
    [1.0, 0.25]
    """

    def __init__(
        self, *, weights: ArrayLike, wrong: ArrayLike, pool: ArrayLike, candidates: int
    ) -> None:
        q, table, inside = columns.read_weights(weights), np.asarray(wrong), np.asarray(pool)
        check_count("candidates", candidates, len(q))
        if inside.dtype != bool or inside.ndim != 1 or inside.all():
            raise ValueError("pool must hold true or false for each row, and leave a row out.")
        if table.dtype != bool or table.shape != (len(q), len(inside)):
            raise ValueError(
                f"wrong must hold true or false for each of the {len(q)} voters, on each of the "
                f"{len(inside)} rows."
            )
        by_row = RowTables(lambda: (table, np.broadcast_to(~inside, table.shape)))
        # The bound always reads the tables, so they must outlast a pickle.
        by_row.bits()
        super().__init__(
            m=len(inside),
            weights=q,
            sizes=np.full(len(q), inside.sum()),
            log_priors=np.full(len(q), -math.log(candidates)),
            errors=table[:, ~inside].sum(axis=1),
            by_row=by_row,
        )
        self.candidates = int(candidates)

    @property
    def wrong_weight(self) -> NDArray[np.float64]:
        tested = cast(Table, self.wrong)[:, cast(Table, self.outside)[0]]
        return np.minimum(self.weights @ tested, 1.0)
