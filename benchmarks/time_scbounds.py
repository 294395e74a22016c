"""Time this package in a fresh process: time_scbounds.py TASK MODEL ROWS. Prints JSON."""

import json
import resource
import sys
import time
from statistics import median
from typing import Any

from problem import MEMBERS, PENALTY, RULES, SEED, sample
from sklearn.tree import DecisionTreeClassifier

from scbounds import (
    Bagging,
    Boosting,
    CertifiedClassifier,
    CompressedSVC,
    DecisionListMachine,
    GibbsSCM,
    KernelPerceptron,
    PACBayesSCM,
    RCENetwork,
    RuleClassifier,
    SetCoveringMachine,
    Subsampling,
    ThresholdSCM,
    certify,
)

REPEATS = 15


def warmed(model: Any) -> Any:
    """Compile, or load the compiled loops, before any clock starts."""
    X, y = sample(100, 10)
    certify(model.fit(X, y), X, y)
    return model


def bagged(learner: Any) -> Any:
    return Bagging(learner, n_estimators=MEMBERS, random_state=SEED)


# Threads where a learner has them. Processes are left out, since their memory would go uncounted.
MODELS = {
    "one SCM": lambda: SetCoveringMachine(n_jobs=2),
    "100 bagged SCMs": lambda: bagged(SetCoveringMachine(n_jobs=2)),
    "100 boosted SCMs": lambda: Boosting(SetCoveringMachine(penalty=1, max_rules=2, n_jobs=2)),
    "DecisionListMachine": lambda: DecisionListMachine(n_jobs=2),
    "RCENetwork": RCENetwork,
    "PACBayesSCM": lambda: PACBayesSCM(random_state=SEED),
    "GibbsSCM": GibbsSCM,
    "KernelPerceptron": lambda: KernelPerceptron(random_state=SEED),
    "CompressedSVC": lambda: CompressedSVC(random_state=SEED),
    "Subsampling": lambda: Subsampling(random_state=SEED),
    "ThresholdSCM": ThresholdSCM,
    "RuleClassifier": lambda: RuleClassifier(random_state=SEED),
    "CertifiedClassifier": lambda: CertifiedClassifier(random_state=SEED),
}


def speed(name: str, rows: int) -> dict[str, Any]:
    """The peer's settings, with one thread and with two."""
    # Only here, since the other tasks also run on the last release.
    from scbounds.core.model import fitted_model

    X, y = sample(rows, 10)
    fixed = {"model_type": "conjunction", "penalty": PENALTY, "max_rules": RULES, "prune": False}
    learners = (SetCoveringMachine(n_jobs=n_jobs, **fixed) for n_jobs in (1, 2))
    one, two = (warmed(bagged(each) if name == "bagged" else each) for each in learners)
    times: dict[str, list[float]] = {"cpu": [], "one": [], "two": []}
    for _ in range(REPEATS):
        for label, model in (("one", one), ("two", two)):
            cpu, start = time.process_time(), time.perf_counter()
            model.fit(X, y)
            times[label].append(time.perf_counter() - start)
            if model is one:
                times["cpu"].append(time.process_time() - cpu)
    return {
        "cpu": median(times["cpu"]),
        # Within each pair of fits, since a shared machine's speed drifts.
        "gain": median(a / b for a, b in zip(times["one"], times["two"], strict=True)),
        "same": fitted_model(one).fingerprint == fitted_model(two).fingerprint,
        "errors": int((one.predict(X) != y).sum()),
        "rules": min(len(voter.rules) for voter in fitted_model(one).vote.classifiers),
    }


def scale(name: str, rows: int) -> dict[str, Any]:
    # Only here, as in `speed`.
    from scbounds.utils.errors import UnsuitableSampleError

    X, y = sample(rows, 20)
    model = warmed(MODELS[name]())
    start = time.perf_counter()
    try:
        model.fit(X, y)
    except UnsuitableSampleError:
        return {"refused": time.perf_counter() - start}
    fitted = time.perf_counter()
    upper = certify(model, X, y).upper
    times = {"fit": fitted - start, "certify": time.perf_counter() - fitted}
    # Linux counts kilobytes, and macOS bytes.
    unit = 2**20 if sys.platform == "darwin" else 2**10
    return times | {"upper": upper, "mb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / unit}


def whole(names: str, rows: int) -> dict[str, Any]:
    """For each model, the least processor time of a few runs of fit, certify and predict."""
    X, y = sample(rows, 20)
    found = {}
    for name in MODELS if names == "all" else [names]:
        model, times = warmed(MODELS[name]()), []
        while len(times) < REPEATS and sum(times) < 1:
            start = time.process_time()
            upper = certify(model.fit(X, y), X, y).upper
            model.predict(X)
            times.append(time.process_time() - start)
        found[name] = {"cpu": min(times), "upper": upper}
    return found


def pairs(bound: str, rows: int) -> dict[str, Any]:
    """A thousand small trees, so that the pairs take the time and not the fitting."""
    X, y = sample(rows, 10)
    tree = DecisionTreeClassifier(max_depth=8, max_features=3)
    model = Subsampling(tree, sizes=0.1, n_estimators=1000, bound=bound, random_state=SEED)
    times = [time.perf_counter()]
    model.fit(X, y)
    times.append(time.perf_counter())
    upper = certify(model, X, y).upper
    times.append(time.perf_counter())
    return {"fit": times[1] - times[0], "certify": times[2] - times[1], "upper": upper}


if __name__ == "__main__":
    task, name, rows = sys.argv[1:]
    tasks = {"speed": speed, "scale": scale, "whole": whole, "pairs": pairs}
    print(json.dumps(tasks[task](name, int(rows))))
