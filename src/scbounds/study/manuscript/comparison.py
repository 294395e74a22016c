"""What `load_run(…).compare` returns."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import pandas as pd

from scbounds.study.fits.dataset_fits import Fits
from scbounds.study.manuscript.choices import chosen_datasets, chosen_methods
from scbounds.study.manuscript.paired import MEASURES, paired_means
from scbounds.study.manuscript.shown import Shown
from scbounds.study.manuscript.table import float_table
from scbounds.study.tables import names
from scbounds.study.tables.side_by_side import rows_of

# In inches.
COLUMN, NARROWEST, WIDEST = 3.25, 2.5, 12


class Comparison:
    """Chosen methods on chosen data sets, ready for a manuscript.

    Attributes
    ----------
    means : DataFrame
        A row for each data set and method, with the mean of `upper` and of `test_risk` over
        splits. Each has its `_std`, and its `_p` against the least mean for the same `target`.
    """

    def __init__(
        self,
        results: pd.DataFrame,
        fits: Mapping[str, Fits],
        methods: Mapping[str, Sequence[str]],
        datasets: Mapping[str, str] | Iterable[str] | None,
    ) -> None:
        labels = chosen_datasets(results, datasets)
        results = results[results.dataset.isin(list(labels))]
        chosen = chosen_methods(results, methods)
        parts = []
        for name in labels:
            rows, split = results[results.dataset == name], fits[name].splits[0]
            if rows_of(rows, chosen).empty:
                raise ValueError(f"No chosen method has a certificate on {name}. Leave it out.")
            parts.append(paired_means(rows, chosen, len(split.test) / len(split.train)))
        self.means = pd.concat(parts, ignore_index=True)
        self.means["unproved"] = ~self.means.bound.map(names.is_proved)
        self._shown = Shown(self.means, results, chosen, labels)

    def table(
        self,
        path: str | Path,
        *,
        measure: str = "upper",
        caption: str = "",
        digits: int = 3,
        width: float = COLUMN,
    ) -> None:
        """Write a LaTeX float that needs only `booktabs`. That of NAME.tex is labelled tab:NAME.

        Parameters
        ----------
        path : str or Path
            The file to write, ending in .tex.
        measure : {"upper", "test_risk"}, default="upper"
            The bounds, which are rounded up, or the test risks.
        caption : str, default=""
            Plain text. It goes before the sentences that explain the table.
        digits : int, default=3
            Decimal places, from 1 to 6.
        width : float, default=3.25
            The inches that it may take in a 10-point article. Above 4, it spans both columns.
        """
        path = _checked(path, (".tex",), width)
        if measure not in MEASURES:
            raise ValueError(f'measure must be "upper" or "test_risk", and got {measure!r}.')
        if digits not in range(1, 7):
            raise ValueError(f"digits must be a whole number from 1 to 6, and got {digits!r}.")
        if not isinstance(caption, str):
            raise ValueError(f"caption must be text, and got {caption!r}.")
        label = "tab:" + re.sub(r"[^A-Za-z0-9_.-]", "-", path.stem)
        text = float_table(self._shown, measure, caption, label, int(digits), width)
        path.write_text(text, encoding="utf-8")

    def figure(self, path: str | Path, *, width: float = COLUMN) -> None:
        """Draw the bounds and test risks in 8-point type. A PDF embeds its fonts.

        Parameters
        ----------
        path : str or Path
            The file to write, ending in .pdf or .png.
        width : float, default=3.25
            In inches, from 2.5 to 12.
        """
        # Only the extra `workflow` installs matplotlib.
        from scbounds.study.manuscript.figure import write_figure

        write_figure(self._shown, _checked(path, (".pdf", ".png"), width), width)


def _checked(path: str | Path, endings: tuple[str, ...], width: float) -> Path:
    if Path(path).suffix not in endings:
        raise ValueError(f"The file's name must end in {' or '.join(endings)}, and got {path}.")
    if not isinstance(width, int | float) or not NARROWEST <= width <= WIDEST:
        raise ValueError(f"width must be from {NARROWEST} to {WIDEST} inches, and got {width!r}.")
    return Path(path)
