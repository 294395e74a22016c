"""Excel workbooks, with their merged cells, hidden cells and formulas."""

import io
import re
from typing import Any
from xml.etree import ElementTree
from zipfile import ZipFile

from python_calamine import CalamineWorkbook, SheetVisibleEnum

from scbounds.tables.cells import Exact, key, listed, quoted
from scbounds.tables.files import limits
from scbounds.tables.files.columns import as_text
from scbounds.tables.files.formats import readable
from scbounds.tables.files.rows import Rows
from scbounds.tables.files.text_rows import TextRows
from scbounds.utils.errors import DataError

_RESAVE = "Open the workbook in a spreadsheet, recalculate it, and save it."
# The column and the row of each cell that has more than a style.
_FILLED = re.compile(rb"""<(?:\w+:)?c\b[^>]*? r=["']([A-Z]+)(\d+)[^>]*+(?<!/)>(?!</)""")


class Workbook:
    """An xlsx file. calamine reads its values, and the rest is taken from its XML."""

    def __init__(self, data: bytes) -> None:
        with readable("an xlsx workbook"):
            self.archive = ZipFile(io.BytesIO(data))
            self.book = CalamineWorkbook.from_filelike(io.BytesIO(data))
            self.parts = _parts(self.archive)

    def read(self, sheet: str | None, wanted: set[str]) -> TextRows:
        """The rows of the sheet of this name, or else of the one with the most wanted names."""
        with readable("an xlsx workbook"):
            titles = self.visible_titles()
            if sheet is not None:
                titles = [title for title in self.parts if key(title) == key(sheet)]
            pages = {}
            for title in titles:
                _check_extent(title, self.archive.read(self.parts[title]))
                pages[title] = self.book.get_sheet_by_name(title)
            scores = {title: _names_found(page, wanted) for title, page in pages.items()}
            best = [title for title in pages if scores[title] == max(scores.values())]
            if len(best) != 1:
                raise DataError(f"Choose one of its sheets with --sheet: {listed(self.parts)}.")
            page = pages[best[0]]
            text_rows = TextRows(Rows.of(enumerate(self.rows(page), start=1)))
            self.add_layout(page, text_rows)
        return text_rows

    def visible_titles(self) -> list[str]:
        every = self.book.sheets_metadata
        shown = {sheet.name for sheet in every if sheet.visible == SheetVisibleEnum.Visible}
        return [title for title in self.parts if title in shown]

    def rows(self, page: Any) -> list[list[str]]:
        return [list(map(_text, row)) for row in page.to_python(skip_empty_area=False)]

    def add_layout(self, page: Any, text_rows: TextRows) -> None:
        """Add what the values do not show: merged and hidden cells, errors, and long ids."""
        for (first, column), (last, _) in page.merged_cell_ranges or ():
            if last > first:
                text_rows.merged.append((first + 1, last + 1, column))
        # The stored results of the formulas in each column. None is a formula without one.
        results: dict[str, set[str | None]] = {}
        line = 0
        for _, element in ElementTree.iterparse(self.archive.open(self.parts[page.name])):
            tag = element.tag.rpartition("}")[2]
            if tag == "col" and _is_hidden(element, "width"):
                text_rows.hidden.update(
                    range(int(element.attrib["min"]) - 1, int(element.attrib["max"]))
                )
            elif tag == "row":
                line = int(element.get("r", line + 1))
                if _is_hidden(element, "ht"):
                    text_rows.hidden_lines.add(line)
                element.clear()
            elif tag == "c":
                kind, value = element.get("t", "n"), element.findtext("{*}v", "")
                stored = self.stored_text(kind, value)
                if stored is not None and (at := re.match(r"(\D+)(\d+)", element.get("r", ""))):
                    cells = text_rows.rows.view(int(at[2]) - 1)
                    cells[_column_number(at[1].encode()) - 1] = stored
                elif element.find("{*}f") is not None:
                    # A formula may give empty text, but any other kind of result has a value.
                    result = value or ("" if kind == "str" else None)
                    results.setdefault(element.get("r", "").rstrip("0123456789"), set()).add(result)
        self._refuse_missing_results(results)
        self.refuse_only_zeros(results)

    def stored_text(self, kind: str, value: str) -> str | None:
        """The text of an error such as #N/A, or of an id too long for a float. Otherwise None."""
        if kind == "n" and len(value) > 15 and value.isdecimal():
            return Exact(value)
        return value if kind == "e" else None

    def _refuse_missing_results(self, results: dict[str, set[str | None]]) -> None:
        # A program that cannot compute formulas asks the next spreadsheet to do so.
        uncomputed = b'fullCalcOnLoad="1"' in self.archive.read("xl/workbook.xml")
        for name, found in results.items():
            if None in found or (uncomputed and found <= {"0", ""}):
                raise DataError(
                    f"The formulas in its column {name} have no stored results. {_RESAVE}"
                )

    def refuse_only_zeros(self, results: dict[str, set[str | None]]) -> None:
        """Refuse formulas that all give 0, as a program that cannot compute them stores."""
        if set().union(*results.values()) == {"0"}:
            raise DataError(
                f"Every formula in it gives 0, as if it had never been computed. {_RESAVE} If 0 is "
                "right, replace the formulas by it."
            )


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
    """Refuse a sheet whose cells reach past the limits. The size that it records may be wrong."""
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
    """A cell as text. Whole numbers come as floats, and a long id must not get an exponent."""
    is_whole = isinstance(value, float) and value.is_integer() and abs(value) < 1e20
    return as_text(int(value) if is_whole else value)


def _is_hidden(element: ElementTree.Element, size: str) -> bool:
    return element.get("hidden") in ("1", "true") or float(element.get(size, 1)) == 0
