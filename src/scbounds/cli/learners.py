"""The learners that `fit` offers, and the model that each name stands for."""

from typing import Any

import scbounds
from scbounds.learners.registry import RECIPES

DEFAULT = "certified"
NAMES = [name for name, recipe in RECIPES.items() if recipe.storable]
# `verify` holds a model file to these, so changing them needs a new format version.
MEMBERS, PILOT_ROWS = 100, 30


def check(name: str, miss_cost: float) -> None:
    if name not in NAMES:
        raise ValueError(f"There is no learner {name!r:.40}. Choose from: {', '.join(NAMES)}.")
    if name != "certified" and miss_cost != 1:
        raise ValueError("--miss-cost is for --learner certified.")


def build(name: str, seed: int, miss_cost: float = 1.0) -> Any:
    """Unfitted. The arguments fix every option, so none can be tuned unnoticed."""
    check(name, miss_cost)
    model = RECIPES[name].build(MEMBERS, seed)
    if RECIPES[name].on_subsets:  # Each voter encodes the table from its own rows.
        return model.set_params(miss_cost=miss_cost)
    return scbounds.PilotPipeline(
        scbounds.TableEncoder(), model, size=PILOT_ROWS, random_state=seed
    )
