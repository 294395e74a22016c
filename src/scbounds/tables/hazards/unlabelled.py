"""Signs that unlabelled rows are not further independent draws, like the training rows."""

import zlib
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from scbounds.tables.column_types import ColumnTypes
from scbounds.tables.hazards import copies, ids
from scbounds.tables.hazards.checklist import HazardError
from scbounds.tables.hazards.drift import drift_signs
from scbounds.tables.hazards.inspected import Inspected
from scbounds.tables.hazards.overlap import Checks, overlap
from scbounds.tables.inputs import as_table


def check_new(training: Any, unlabelled: Any, column_types: ColumnTypes) -> None:
    """Stop at the training rows, and at rows far from them. Both come from the model's reader."""
    if overlap(*(_row_checks(rows, column_types) for rows in (training, unlabelled))):
        raise HazardError(
            "The unlabelled rows include training rows. The model has read those, so the "
            "certificate could be too small. Pass only rows that played no part in the fit."
        )
    cells = as_table(unlabelled, column_types)
    if cells is not None and (signs := drift_signs(cells, column_types, None)):
        raise HazardError(
            f"{' '.join(signs)} The unlabelled rows must be drawn as the training rows were, or "
            "the certificate could be too small."
        )


def check_independent(unlabelled: Inspected) -> None:
    """Stop at repeated rows or ids, which would count as more evidence than they are."""
    for sign in chain(ids.repeated_id(unlabelled), copies.copied_rows(unlabelled)):
        raise HazardError(
            f"Among the unlabelled rows: {sign.finding} Several rows of one subject give a false "
            "certificate. Keep one random row of each. If the rows are independent all the same, "
            "state that with independent=True."
        )


def _row_checks(rows: Any, column_types: ColumnTypes) -> Checks:
    """A checksum of each row. Numbers count in single precision, so that a cast hides nothing."""
    if sparse.issparse(rows):
        rows = sparse.csr_array(rows, dtype=np.float32, copy=True)
        rows.sum_duplicates()
        rows.eliminate_zeros()
        entries = np.column_stack([rows.indices, rows.data]).astype(float)
        checks = [zlib.crc32(row.tobytes()) for row in np.split(entries, rows.indptr[1:-1])]
        return np.array(checks).astype(np.uint16)
    if (cells := as_table(rows, column_types)) is None:
        frame = pd.DataFrame(rows).map(str)
    else:
        with np.errstate(over="ignore"):
            numbers = np.where(np.isnan(cells.values), np.inf, cells.values).astype(np.float32)
        frame = pd.DataFrame(numbers + 0)
        for c in cells.names:
            frame[c] = cells.spelled(c)
    return pd.util.hash_pandas_object(frame, index=False).to_numpy().astype(np.uint16)
