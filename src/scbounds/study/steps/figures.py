"""Draw. Each output file is named after its figure."""

from pathlib import Path

from scbounds.study.contents import FIGURES
from scbounds.study.figures import certificates, ensemble_size, plane, region, style
from scbounds.study.figures import claims as claim_figures
from scbounds.study.figures import comparison as comparison_figures
from scbounds.study.figures import own_bounds as own_figures
from scbounds.study.figures import story as story_figure
from scbounds.study.figures import votes as vote_figures
from scbounds.study.results import read_results

# Imported by name, so that a change to any of them is known to concern this step.
MODULES = {
    module.__name__.removeprefix("scbounds.study."): module
    for module in (
        *(certificates, claim_figures, comparison_figures, ensemble_size, own_figures),
        *(plane, region, story_figure, vote_figures),
    )
}


def draw(tables: list[Path], width: float, out: list[Path]) -> None:
    """Draw figures of these tables, `width` inches wide."""
    style.set_width(width)
    read = {path.name: read_results(path) for path in tables if path.suffix == ".csv"}
    for name in dict.fromkeys(path.stem for path in out):
        drawing = FIGURES[name]
        module, _, function = drawing.function.rpartition(".")
        data = (read[Path(file).name] for file in drawing.data)
        figure = getattr(MODULES[module], function)(*data, *drawing.arguments)
        style.save(figure, [path for path in out if path.stem == name])
