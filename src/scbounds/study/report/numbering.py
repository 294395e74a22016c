"""Numbers for a page's figures and tables, in the order in which the page places them."""

from collections.abc import Callable
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from scbounds.study.contents import FIGURES
from scbounds.study.tables.summary import Block


class Source(NamedTuple):
    """What made a figure or a table: a rule of the workflow, files under results/, a function."""

    rule: str
    data: str
    function: str


class BlockWithSource(NamedTuple):
    block: Block
    source: Source


class Numbering:
    """The numbers on one page. It is rendered twice, since a link may come before its figure."""

    def __init__(self, earlier: "Numbering | None" = None) -> None:
        self.figures: dict[str, Source] = {}
        self.tables: list[Source] = []
        self._known: list[str] = list(earlier.figures) if earlier else []

    def place_figure(self, name: str) -> int:
        drawing = FIGURES[name]
        self.figures[name] = Source(drawing.rule, ", ".join(drawing.data), drawing.function)
        return len(self.figures)

    def place_table(self, source: Source) -> int:
        self.tables.append(source)
        return len(self.tables)

    def of_figure(self, name: str) -> int | None:
        """A figure's number, or None if the page does not show it."""
        return self._known.index(name) + 1 if name in self._known else None

    def sources(self) -> list[tuple[str, str, Source]]:
        """Labels, anchors and sources. Neighbouring tables from one source share a row."""
        rows = [
            (f"Figure {number}", f"figure-{name}", source)
            for number, (name, source) in enumerate(self.figures.items(), start=1)
        ]
        for source, run in groupby(enumerate(self.tables, start=1), key=itemgetter(1)):
            first, *rest = (number for number, _ in run)
            label = f"Tables {first} to {rest[-1]}" if rest else f"Table {first}"
            rows.append((label, f"table-{first}", source))
        return rows


def source_of(function: Callable[..., Any], data: str, rule: str) -> Source:
    module = function.__module__.removeprefix("scbounds.study.")
    return Source(rule, data, f"{module}.{function.__name__}")
