"""Printing for people. Nothing passed here is read as markup."""

import json
import shutil
import sys
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from rich.console import Console
from rich.padding import Padding
from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn
from rich.table import Table
from rich.text import Text

from scbounds.cli.text import printable
from scbounds.utils.progress import watching

if TYPE_CHECKING:
    from scbounds.cli.page.metric_text import TextTable

# Fitting a longer table to the terminal's width would take seconds.
MOST_WRAPPED_ROWS = 200


def say(text: str = "", style: str = "", indent: int = 0) -> None:
    """Print text: wrapped on a terminal, and as one line anywhere else."""
    margin, line = " " * indent, printable(text)
    lines = [margin + line]
    if sys.stdout.isatty() and line:
        width = max(20, min(shutil.get_terminal_size().columns, 100))
        lines = textwrap.wrap(
            line,
            width,
            initial_indent=margin,
            subsequent_indent=2 * margin,
            break_on_hyphens=False,
            break_long_words=False,
        )
    Console(soft_wrap=True).print(Text("\n".join(lines), style))


def heading(text: str) -> None:
    say()
    say(text, "bold")


def grid(header: Sequence[str] | None, rows: Iterable[Sequence[object]]) -> None:
    table = Table(box=None, show_header=header is not None, pad_edge=False, header_style="dim")
    for name in header or ():
        table.add_column(Text(printable(name)), overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    console = Console(width=None if sys.stdout.isatty() else 160)
    with console.capture() as captured:
        console.print(Padding(table, (0, 0, 0, 2), expand=False))
    print("\n".join(line.rstrip() for line in captured.get().splitlines()))


def table(text: "TextTable") -> None:
    heading(text.title)
    say(text.caption, indent=2)
    if len(text.rows) <= MOST_WRAPPED_ROWS:
        grid(text.header, text.rows)
        return
    cells = [list(map(printable, row)) for row in (text.header, *text.rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print(" ", "  ".join(map(str.ljust, row, widths)).rstrip())


def flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def check_share(name: str, share: float) -> None:
    if not 1e-9 <= share < 1:
        raise ValueError(
            f"{flag(name)} takes a share between 0 and 1, such as 0.1, and got {share:g}."
        )


def print_json(record: dict[str, Any]) -> None:
    print(json.dumps(record, indent=2, allow_nan=False))


@contextmanager
def progress(first: str) -> Iterator[Callable[[str], None]]:
    """Shows the step in hand, a bar and the time, on a terminal only. Yields the step's setter."""
    columns = (
        SpinnerColumn(),
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TimeElapsedColumn(),
    )
    if not sys.stderr.isatty():
        yield lambda step: None
        return
    with Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
    ) as shown:
        task = shown.add_task(first, total=None)
        with watching(lambda share: shown.update(task, total=1, completed=share)):
            yield lambda step: shown.update(task, description=printable(step), refresh=True)
