"""Draw. Each output file is named after its figure."""

import importlib
from functools import partial
from pathlib import Path

import pandas as pd

from scbounds.study.contents import FIGURES
from scbounds.study.figures import style
from scbounds.study.results import read_results
from scbounds.study.runner.spread import spread


def draw(tables: list[Path], width: float, out: list[Path]) -> None:
    """Draw figures of these tables, `width` inches wide."""
    read = {path.name: read_results(path) for path in tables if path.suffix == ".csv"}
    spread(partial(_draw_one, read, width, out), list(dict.fromkeys(path.stem for path in out)))


def _draw_one(read: dict[str, pd.DataFrame], width: float, out: list[Path], name: str) -> None:
    drawing = FIGURES[name]
    module, _, function = drawing.function.rpartition(".")
    draw_figure = getattr(importlib.import_module(f"scbounds.study.{module}"), function)
    data = (read[Path(file).name] for file in drawing.data)
    with style.applied(width):
        figure = draw_figure(*data, *drawing.arguments)
        style.save(figure, [path for path in out if path.stem == name])
