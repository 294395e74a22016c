"""The workflow's table of learners. Reading it imports none of them."""

import importlib
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Recipe:
    label: str
    family: str
    figure: str
    learner: str
    bounds: list[str]
    options: dict[str, Any] = field(default_factory=dict)
    ensemble: str | None = None
    weights: str | None = None
    members: str | None = None
    on_subsets: bool = False
    storable: bool = True

    @property
    def staged(self) -> bool:
        """Whether the first members are an ensemble of their own, whose bound can be plotted."""
        return bool(self.ensemble) and not self.weights

    @property
    def modules(self) -> list[str]:
        paths = filter(None, [self.learner, self.ensemble])
        modules = [f"scbounds.{path.rpartition('.')[0]}" for path in paths]
        return modules + ["scbounds.experiments.subset_runs"] * self.on_subsets

    @property
    def model(self) -> str:
        """Everything here that training reads, so that a new label retrains nothing."""
        return repr((self.learner, self.options, self.ensemble, self.weights, self.members))

    def build(self, members: int, seed: int) -> Any:
        model = _load(self.learner)(**self.options)
        if self.ensemble:
            model = _load(self.ensemble)(model, n_estimators=members)
        if self.members:
            model.set_params(**{self.members: members})
        if self.weights:
            model.set_params(weights=self.weights)
        if hasattr(model, "random_state"):
            model.set_params(random_state=seed)
        return model


def _load(path: str) -> Any:
    module, _, name = path.rpartition(".")
    return getattr(importlib.import_module(f"scbounds.{module}"), name)


_ENTRIES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
RECIPES = {name: Recipe(**entry) for name, entry in _ENTRIES.items()}
