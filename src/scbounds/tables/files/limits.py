"""How large a user's table may be. docs/files.md lists these limits."""

from scbounds.utils.errors import DataError

MAX_BYTES = 250_000_000
MAX_ROWS = 1_000_000
MAX_COLUMNS = 50_000
MAX_CELLS = 20_000_000

_FEWER_ROWS = "Fit on a random subset of the rows, or predict in parts."


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise DataError(f"It holds more than the limit of {MAX_BYTES // 10**6} MB. {_FEWER_ROWS}")


def check_shape(rows: int, columns: int) -> None:
    """A reader may stop counting at `MAX_ROWS` + 1 columns: transposing would not help by then."""
    if columns > MAX_COLUMNS:
        count = f"{columns:,}" if columns <= MAX_ROWS else f"more than {MAX_ROWS:,}"
        raise DataError(
            f"It has {count} columns, and the limit is {MAX_COLUMNS:,}. Keep fewer, chosen "
            "without looking at these rows. If its cases are in columns, transpose it."
        )
    if rows > MAX_ROWS:
        raise DataError(f"It has more than the limit of {MAX_ROWS:,} rows. {_FEWER_ROWS}")
    check_cells(rows * columns)


def check_cells(cells: int) -> None:
    if cells > MAX_CELLS:
        raise DataError(f"It has more than the limit of {MAX_CELLS:,} cells. {_FEWER_ROWS}")
