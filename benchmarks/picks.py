"""Each Pick-to-Learn preset beside its own learner on all rows, and beside a hold-out of it.

The sets, splits and seeds are those of the default run.
"""

import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from scbounds import GuaranteeWarning, Subsampling, certify
from scbounds.learners.registry import LEARNERS, MEMBERS
from scbounds.study.datasets.catalogue import CATALOGUE
from scbounds.study.datasets.prepare import read_bundled
from scbounds.study.datasets.splits import random_splits
from scbounds.utils.randomness import split_seed

SPLITS, SEED = 10, 2007
COMPARED = ("svm", "bagged_scm", "boosted_scm", "bagged_rce", "boosted_rce")


def rivals(learner: str, seed: int) -> dict[str, Any]:
    picked = LEARNERS[f"pick_{learner}"].build(MEMBERS, seed)
    if learner == "svm":
        whole = make_pipeline(StandardScaler(), SVC())
        held_out = Subsampling(whole, n_estimators=1, voting="best", random_state=seed)
    else:
        whole, held_out = (
            LEARNERS[n].build(MEMBERS, seed) for n in (learner, f"holdout_{learner}")
        )
    return {"picked": picked, "held out": held_out, "whole": whole}


def measurements() -> Iterator[dict[str, Any]]:
    for name in (name for name in CATALOGUE if CATALOGUE[name].bundled):
        table = read_bundled(name)
        for number, split in enumerate(random_splits(len(table.y), SPLITS, SEED)):
            X, y = table.X[split.train], table.y[split.train]
            for learner in COMPARED:
                for way, model in rivals(learner, split_seed(SEED, number)).items():
                    error = 1 - model.fit(X, y).score(table.X[split.test], table.y[split.test])
                    upper = np.nan if way == "whole" else certify(model, X, y).upper
                    yield {
                        "learner": learner,
                        "way": way,
                        "set": name,
                        "error": error,
                        "upper": upper,
                    }


if __name__ == "__main__":
    warnings.simplefilter("ignore", GuaranteeWarning)
    by_set = pd.DataFrame(measurements()).groupby(["learner", "way", "set"]).mean()
    errors = by_set.error.groupby(["learner", "way"]).mean()
    uppers = np.exp(np.log(by_set.upper).groupby(["learner", "way"]).mean())
    print("\n| Preset | Certificate | ÷ a hold-out's | Error above all rows | The hold-out's |")
    print("|---|--:|--:|--:|--:|")
    for learner in COMPARED:
        upper, loss = uppers[learner], errors[learner] - errors[learner, "whole"]
        tightness = f"{upper['picked']:.3f} | {upper['picked'] / upper['held out']:.2f}"
        print(f"| `pick_{learner}` | {tightness} | {loss['picked']:.3f} | {loss['held out']:.3f} |")
