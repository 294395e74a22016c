"""The table of learners in registry.toml. Reading it imports none of them."""

import importlib
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

# What `scbounds fit` uses. Each format version freezes them in model_file/presets/.
DEFAULT, MEMBERS, PILOT_ROWS = "certified", 100, 30


@dataclass(frozen=True)
class Recipe:
    label: str
    batch: str
    figure: str
    learner: str
    bounds: list[str]
    options: dict[str, Any] = field(default_factory=dict)
    ensemble: str | None = None
    weights: str | None = None
    members: str | None = None
    extension: bool = False
    own_scaling: bool = False
    storable: bool = True
    subsets: dict[str, Any] | None = None

    @property
    def staged(self) -> bool:
        """Whether the first members are an ensemble of their own, whose bound can be plotted."""
        return bool(self.ensemble) and not (self.weights or self.subsets)

    def build(self, members: int, seed: int) -> Any:
        model = _load(self.learner)(**self.options)
        if self.ensemble:
            model = _load(self.ensemble)(model, n_estimators=members)
        if self.members:
            model.set_params(**{self.members: members})
        if self.weights:
            model.set_params(weights=self.weights)
        if self.subsets:
            model = _load("learners.subsampling.Subsampling")(model, voting="best", **self.subsets)
        if hasattr(model, "random_state"):
            model.set_params(random_state=seed)
        return model


def build_for_table(name: str, seed: int, miss_cost: float = 1.0) -> Any:
    """The unfitted model of ``scbounds fit``. Its flags fix every option, so none can be tuned."""
    if name not in OFFERED:
        raise ValueError(f"There is no learner {name!r:.40}. Choose from: {', '.join(OFFERED)}.")
    model = RECIPES[name].build(MEMBERS, seed)
    if miss_cost != 1:
        if name not in (DEFAULT, "rules"):
            raise ValueError("--miss-cost is for --learner certified and --learner rules.")
        model.set_params(miss_cost=miss_cost)
    return model if RECIPES[name].own_scaling else on_pilot_rows(model, PILOT_ROWS, seed)


def on_pilot_rows(model: Any, rows: int, seed: int) -> Any:
    encoder = _load("learners.encoder.TableEncoder")()
    return _load("learners.pilot.PilotPipeline")(encoder, model, size=rows, random_state=seed)


def storable_classes() -> dict[str, type]:
    """The estimators that a model file may name."""
    paths = (path for name in OFFERED for path in (RECIPES[name].learner, RECIPES[name].ensemble))
    return {path.rpartition(".")[2]: _load(path) for path in paths if path}


def _load(path: str) -> Any:
    module, _, name = path.rpartition(".")
    return getattr(importlib.import_module(f"scbounds.{module}"), name)


_ENTRIES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
RECIPES = {name: Recipe(**entry) for name, entry in _ENTRIES.items()}
# The names that `scbounds fit --learner` takes.
OFFERED = [name for name, recipe in RECIPES.items() if recipe.storable]
