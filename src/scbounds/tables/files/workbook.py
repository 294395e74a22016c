"""Excel workbooks, with their merged cells, hidden cells and formulas."""

import io
import re
from typing import Any
from xml.etree import ElementTree
from zipfile import ZipFile

from python_calamine import CalamineWorkbook, SheetVisibleEnum

from scbounds.tables.cells import Exact, key, listed, quoted
from scbounds.tables.files import limits
from scbounds.tables.files.columns import as_text, stop_or_warn
from scbounds.tables.files.formats import readable
from scbounds.tables.files.grid import Grid
from scbounds.utils.errors import DataError

_RESAVE = "Open the workbook in a spreadsheet, recalculate it, and save it."
# The column and the row of each cell that has more than a style.
_FILLED = re.compile(rb"""<(?:\w+:)?c\b[^>]*? r=["']([A-Z]+)(\d+)[^>]*+(?<!/)>(?!</)""")


def read_workbook(
    data: bytes, sheet: str | None, wanted: set[str], version: int, notes: list[str]
) -> Grid:
    with readable("an xlsx workbook"):
        archive, book = ZipFile(io.BytesIO(data)), CalamineWorkbook.from_filelike(io.BytesIO(data))
        parts, pages = _parts(archive), {}
        shown = {s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible}
        for title in parts:
            if key(title) == key(sheet) if sheet is not None else title in shown or version < 4:
                _check_extent(title, archive.read(parts[title]))
                pages[title] = book.get_sheet_by_name(title)
        scores = {title: _names_found(page, wanted) for title, page in pages.items()}
        if len(best := [title for title in pages if scores[title] == max(scores.values())]) != 1:
            raise DataError(f"Choose one of its sheets with --sheet: {listed(parts)}.")
        page = pages[best[0]]
        rows = [list(map(_text, row)) for row in page.to_python(skip_empty_area=False)]
        # Models of these versions know a carriage return by the way that Excel escapes it.
        if version < 3 and any(b"_x000D_" in archive.read(part) for part in archive.filelist):
            rows = [[c.replace("\r", "_x000D_") if "\r" in c else c for c in row] for row in rows]
        grid = Grid(list(enumerate(rows, start=1)))
        if version > 1:
            for (first, column), (last, _) in page.merged_cell_ranges or ():
                if last > first:
                    grid.merged.append((first + 1, last + 1, column))
            _read_layout(archive, parts[best[0]], grid, version, notes)
    return grid


def _parts(archive: ZipFile) -> dict[str, str]:
    """Where each worksheet is in the archive, by its title."""
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {
        link.get("Id"): "xl/" + link.attrib["Target"].removeprefix("/xl/")
        for link in links
        if link.attrib["Type"].endswith("/worksheet")
    }
    return {
        sheet.attrib["name"]: targets[value]
        for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
        for name, value in sheet.items()
        if name.endswith("}id") and value in targets
    }


def _check_extent(title: str, xml: bytes) -> None:
    """The reader fills the whole rectangle, and the size that a sheet records may be wrong."""
    letters, last = set(), 0
    for cell in _FILLED.finditer(xml):
        letters.add(cell[1])
        last = max(last, int(cell[2]))
    column = max(letters, key=lambda name: (len(name), name), default=b"A")
    try:
        limits.check_shape(last - 1, _column_number(column))
    except DataError as error:
        reach = f"Its sheet {quoted(title)} reaches column {column.decode()} and row {last:,}."
        raise DataError(f"{reach} {error} Or delete stray cells, or pass --sheet.") from None


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**place for place, letter in enumerate(letters[::-1]))


def _names_found(page: Any, wanted: set[str]) -> int:
    tops = [{key(_text(cell)) for cell in row} for row in page.to_python(nrows=100)]
    return max((len(wanted & cells) for cells in tops if cells - {""}), default=-1)


def _text(value: Any) -> str:
    """A workbook holds whole numbers as floats, and a long id must not get an exponent."""
    is_whole = isinstance(value, float) and value.is_integer() and abs(value) < 1e20
    return as_text(int(value) if is_whole else value)


def _read_layout(archive: ZipFile, part: str, grid: Grid, version: int, notes: list[str]) -> None:
    """What the reader leaves out: hidden cells, formulas, errors such as #N/A, and long ids."""
    results: dict[str, set[str | None]] = {}
    line = 0
    for _, element in ElementTree.iterparse(archive.open(part)):
        tag = element.tag.rpartition("}")[2]
        if tag == "col" and _is_hidden(element, "width"):
            grid.hidden.update(range(int(element.attrib["min"]) - 1, int(element.attrib["max"])))
        elif tag == "row":
            line = int(element.get("r", line + 1))
            if _is_hidden(element, "ht"):
                grid.hidden_lines.add(line)
            element.clear()
        elif tag == "c":
            kind, value = element.get("t", "n"), element.findtext("{*}v", "")
            is_long = version > 3 and kind == "n" and len(value) > 15 and value.isdecimal()
            if (is_long or kind == "e") and (at := re.match(r"(\D+)(\d+)", element.get("r", ""))):
                _, cells = grid.rows[int(at[2]) - 1]
                cells[_column_number(at[1].encode()) - 1] = Exact(value) if is_long else value
            elif element.find("{*}f") is not None:
                # A formula may give empty text, but any other kind of result has a value.
                result = value or ("" if kind == "str" else None)
                results.setdefault(element.get("r", "").rstrip("0123456789"), set()).add(result)
    # A program that cannot compute formulas asks the next spreadsheet to do so.
    uncomputed = b'fullCalcOnLoad="1"' in archive.read("xl/workbook.xml")
    for name, found in results.items():
        if None in found or (uncomputed and found <= {"0", ""}):
            raise DataError(f"The formulas in its column {name} have no stored results. {_RESAVE}")
    # Such a program stores 0 for every formula, and the next one may keep that.
    if set().union(*results.values()) == {"0"}:
        problem = f"Every formula in it gives 0, as if it had never been computed. {_RESAVE}"
        stop_or_warn(f"{problem} If 0 is right, replace the formulas by it.", version, notes)


def _is_hidden(element: ElementTree.Element, size: str) -> bool:
    return element.get("hidden") in ("1", "true") or float(element.get(size, 1)) == 0
