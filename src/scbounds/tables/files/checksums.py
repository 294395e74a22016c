"""The digest of a parsed table, with enough detail to say where another table differs."""

import hashlib
import json
import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np

from scbounds.tables.cells import key

# Hexadecimal digits for each row: enough to find a change, and too few to give a row away.
ROW_DIGITS = 4
# Rows are put together this many at a time, which saves a copy of the table.
BLOCK = 4_096


def checksums(columns: Mapping[str, Any]) -> dict[str, Any]:
    """Columns are arrays of numbers or lists of text. Their order does not matter."""
    digests, cells = {}, []
    for name in sorted(columns, key=key):
        values = columns[name]
        if isinstance(values, np.ndarray):
            bits = np.where(np.isnan(values), np.inf, values).astype("<f8", copy=False)
            content = bits.data
            cells.append(bits.view("<u8"))
        else:
            content = memoryview(json.dumps(values).encode())
            codes = {value: zlib.crc32(value.encode()) for value in set(values)}
            cells.append(np.array([codes[value] for value in values], "<u8"))
        digests[key(name)] = hashlib.sha256(content).hexdigest()
    rows = np.empty(len(cells[0]), np.uint32)
    for first in range(0, len(rows), BLOCK):
        block = np.column_stack([column[first : first + BLOCK] for column in cells])
        rows[first : first + BLOCK] = list(
            map(zlib.crc32, block.view(f"V{8 * len(cells)}").ravel().tolist())
        )
    return {
        "digest": hashlib.sha256(json.dumps(digests).encode()).hexdigest(),
        "column_checks": {name: digest[:8] for name, digest in digests.items()},
        "row_checks": rows.astype(f">u{ROW_DIGITS // 2}").tobytes().hex(),
    }


def split_rows(checks: Mapping[str, Any]) -> list[str]:
    text = checks["row_checks"]
    return [text[at : at + ROW_DIGITS] for at in range(0, len(text), ROW_DIGITS)]
