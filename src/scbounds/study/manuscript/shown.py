"""What a manuscript's table and figure both show."""

from typing import NamedTuple

import pandas as pd

from scbounds.study.compared import Method
from scbounds.study.tables import names


class Shown(NamedTuple):
    """The means, the chosen rows of bounds.csv, the methods, and the data sets' labels by name."""

    means: pd.DataFrame
    results: pd.DataFrame
    methods: list[Method]
    datasets: dict[str, str]

    @property
    def delta(self) -> float:
        return float(self.results.delta.iloc[0])

    def heading(self, method: Method) -> str:
        """A method's label, with the marks that no label can take away."""
        marks = ["Gibbs"] if method.group == "gibbs" and self.mixes_risks else []
        if not names.is_proved(method.bound):
            marks.append("unproved")
        return f"{method.label} ({', '.join(marks)})" if marks else method.label

    @property
    def mixes_risks(self) -> bool:
        return len({method.group for method in self.methods}) > 1

    @property
    def risk(self) -> str:
        return "Gibbs risk" if all(method.group == "gibbs" for method in self.methods) else "risk"
