"""What each `--learner` meant in each version of the format.

`verify` holds a file to the options in this folder, and not to today's defaults or registry, so
that neither can break a file that a user has. Never edit an entry here. Add one when a learner is
released; until then it has the registry's options.
"""

import json
from pathlib import Path
from typing import Any

from scbounds.core.encoder import TableEncoder
from scbounds.core.pilot import Pilot
from scbounds.learners.base.pilot_pipeline import PilotPipeline
from scbounds.learners.registry import TARGETS, build_for_table
from scbounds.model_file.estimators import read_estimator
from scbounds.model_file.schema import Estimator

FOLDER = Path(__file__).parent


def declared_model(
    version: int, name: str, seed: int, settings: dict[str, Any]
) -> tuple[list[Pilot], Any]:
    """The pilot transform, if any, and the unfitted learner that ``scbounds fit`` made of flags."""
    # Versions 3 and 4 changed no preset.
    path = FOLDER / f"version_{min(version, 2)}.json"
    presets = json.loads(path.read_text(encoding="utf-8"))
    preset = presets.get(f"{name} with a target" if settings.keys() & TARGETS else name)
    if preset is None:
        model = build_for_table(name, seed, **settings)
        if not isinstance(model, PilotPipeline):
            return [], model
        return [Pilot(model.transformer, model.size, seed)], model.estimator
    stored = Estimator(name=preset["class"], options=preset["options"])
    learner, given = read_estimator(stored), settings | {"random_state": seed}
    for name, value in settings.items():
        if name not in learner.get_params() and (name, value) != ("miss_cost", 1):
            raise ValueError(f"{name} is no setting of this learner")
    learner.set_params(**{n: value for n, value in given.items() if n in learner.get_params()})
    size = preset["pilot_rows"]
    return [Pilot(TableEncoder(), size, seed)] if size else [], learner
