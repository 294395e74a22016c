"""Time a wide table, as JSON: time_wide.py peer|own|huge ROWS COLUMNS binary|real|noisy"""

import json
import resource
import sys
import time
from typing import Any

from problem import PENALTY, RULES, noisy, wide


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
        2**20 if sys.platform == "darwin" else 2**10
    )


def speed(side: str, X: Any, y: Any) -> dict[str, Any]:
    if side == "peer":
        from pyscm import SetCoveringMachineClassifier

        model = SetCoveringMachineClassifier(p=PENALTY, model_type="conjunction", max_rules=RULES)
    else:
        from scbounds import ThresholdSCM

        model = ThresholdSCM(
            penalty=PENALTY, model_type="conjunction", max_rules=RULES, prune=False
        )
    times = []
    # Our fit of markers takes a hundredth of a second, which any hiccup would double.
    while len(times) < 4 or sum(times[1:]) < 2:
        start = time.process_time()
        model.fit(X, y)
        times.append(time.process_time() - start)
    rules = model.model_.rules if side == "peer" else model.equivalent_columns_
    return {"cpu": min(times), "errors": int((model.predict(X) != y).sum()), "rules": len(rules)}


def huge(X: Any, y: Any) -> dict[str, Any]:
    """The default options. Memory includes the libraries."""
    from scbounds import ThresholdSCM, certify

    start = time.perf_counter()
    upper = certify(ThresholdSCM().fit(X, y), X, y).upper
    return {
        "seconds": time.perf_counter() - start,
        "upper": upper,
        "mb": peak_megabytes() - X.nbytes / 2**20,
    }


if __name__ == "__main__":
    side, rows, columns, kind = sys.argv[1:]
    shape = int(rows), int(columns)
    table = noisy(*shape) if kind == "noisy" else wide(*shape, kind == "binary")
    print(json.dumps(huge(*table) if side == "huge" else speed(side, *table)))
