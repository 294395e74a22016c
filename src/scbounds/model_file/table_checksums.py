"""Where a table differs from the one that ``scbounds fit`` was given, by its stored checksums."""

from collections.abc import Iterator

from scbounds.core.audit import REORDERED
from scbounds.model_file.migrations.reading import has_unnamed_features
from scbounds.tables.cells import key, listed, quoted
from scbounds.tables.files.checksums import split_rows
from scbounds.tables.files.labelled_rows import LabelledRows, TableOptions, why_left_out
from scbounds.tables.files.parsed_file import ParsedFile
from scbounds.utils.differences import Difference
from scbounds.utils.records import Record


def unshared_columns(stored: Record, file: ParsedFile, options: TableOptions) -> list[str]:
    """The columns that only the table has, or only the model."""
    unused = {key(file.find(name, "--drop")) for name in options.drop}
    if not has_unnamed_features(file.rules):
        unused |= set(map(key, file.unnamed))
    if file.rules.leaves_out_columns:
        unused |= {key(name) for name in file.columns if why_left_out(file, name)}
    return sorted(
        stored["column_checks"].keys()
        ^ (file.names.keys() - (unused - stored["column_checks"].keys()))
    )


def table_differences(stored: Record, table: LabelledRows) -> Iterator[Difference]:
    """The first way in which the table differs, with its line or column."""
    before, now = stored["column_checks"], table.checksums["column_checks"]
    if before.keys() != now.keys():
        names = listed(sorted(before.keys() ^ now.keys()))
        yield Difference("the table", f"and the model do not share these columns: {names}")
        return
    rows = [split_rows(checks) for checks in (stored, table.checksums)]
    pairs = zip(table.lines, *rows, strict=False)
    lines = [line for line, first, second in pairs if first != second]
    where = f", first on line {lines[0]}" if lines else ""
    if len(rows[0]) != len(rows[1]):
        what = f"has {len(rows[1])} labelled rows, and the model was fitted on {len(rows[0])}"
        yield Difference("the table", what + (f"; they part on line {lines[0]}" if lines else ""))
    elif lines and sorted(rows[0]) == sorted(rows[1]):
        yield Difference("the table", f"{REORDERED}{where.replace(', first', ': they part')}")
    elif changed := [name for name in now if now[name] != before[name]]:
        columns = (
            f"column {quoted(changed[0])}" if len(changed) == 1 else f"columns {listed(changed)}"
        )
        yield Difference("the table", f"differs in {columns}, on {len(lines)} row(s){where}")
    elif lines or stored["digest"] != table.digest:
        yield Difference("table.digest", f"or table.row_checks is not that of this table{where}")
