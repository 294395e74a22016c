"""Draw. Each output file is named after its figure."""

import importlib
from pathlib import Path

from scbounds.study.contents import FIGURES
from scbounds.study.figures import style
from scbounds.study.results import read_results


def draw(tables: list[Path], width: float, out: list[Path]) -> None:
    """Draw figures of these tables, `width` inches wide."""
    style.set_width(width)
    read = {path.name: read_results(path) for path in tables if path.suffix == ".csv"}
    for name in dict.fromkeys(path.stem for path in out):
        drawing = FIGURES[name]
        module, _, function = drawing.function.rpartition(".")
        draw_figure = getattr(importlib.import_module(f"scbounds.study.{module}"), function)
        data = (read[Path(file).name] for file in drawing.data)
        figure = draw_figure(*data, *drawing.arguments)
        style.save(figure, [path for path in out if path.stem == name])
