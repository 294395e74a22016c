"""MAPIE's false alarms, as JSON, in the peers' environment: peer_thresholds.py SCORES TARGET"""

import json
import sys
import warnings
from pathlib import Path
from typing import Any

import numpy as np
from mapie.risk_control import BinaryClassificationController

METHODS = {"MAPIE, default": "bonferroni_holm", "MAPIE, `fixed_sequence`": "fixed_sequence"}


def false_alarms(held: Any, negatives: Any, y: Any, target: float, method: str) -> float:
    """The rows are the forest's scores themselves, so that both sides have the very same scorer."""
    controller = BinaryClassificationController(
        lambda scores: np.column_stack([1 - np.ravel(scores), np.ravel(scores)]),
        "recall",
        1 - target,
        confidence_level=0.95,
        fwer_method=method,
    ).calibrate(np.array(held)[:, None], np.array(y))
    if controller.best_predict_param is None:
        return 1.0
    return float(np.mean(controller.predict(np.array(negatives)[:, None])))


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # It warns whenever it finds no threshold.
    problems, target = json.loads(Path(sys.argv[1]).read_text()), float(sys.argv[2])
    print(
        json.dumps(
            {name: [false_alarms(*p, target, m) for p in problems] for name, m in METHODS.items()}
        )
    )
