"""An SCM and an RCE network on two-dimensional data, for drawing."""

from typing import Any

import numpy as np
import pandas as pd

from scbounds.core.model import fitted_model
from scbounds.learners.rce.estimator import RCENetwork
from scbounds.learners.scm.estimator import SetCoveringMachine
from scbounds.utils.arrays import Floats, Signs

ROWS = 300
TICKS = np.linspace(-1.05, 1.05, 500)


def bitten_disc(seed: int) -> tuple[Floats, Signs]:
    """Uniform points, positive on a disc with a smaller disc cut out of its edge."""
    X = np.random.default_rng(seed).uniform(-1, 1, (ROWS, 2))
    inside = (np.hypot(*X.T) < 0.85) & (np.hypot(X[:, 0] - 0.5, X[:, 1] - 0.25) > 0.5)
    return X, np.where(inside, 1, -1).astype(np.int8)


def tables(seed: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each model's rows with their roles and radii, and its outputs on a grid."""
    X, y = bitten_disc(seed)
    scm: Any = SetCoveringMachine(model_type="conjunction").fit(X, y)
    rce: Any = RCENetwork(border="own_class", centres="uncovered").fit(X, y)
    (conjunction,) = fitted_model(scm).vote.classifiers
    rules = [(conjunction.rows[rule.centre], rule.radius) for rule in conjunction.rules]
    balls = [(ball.rows[0], ball.radius) for ball in fitted_model(rce).vote.classifiers]
    rows = [_rows("SCM", scm, rules, X, y), _rows("RCE network", rce, balls, X, y)]
    grid = np.stack(np.meshgrid(TICKS, TICKS), axis=-1).reshape(-1, 2)
    outputs = {
        "SCM": scm.predict(grid),
        "RCE network": np.where(rce.abstains(grid), 0, rce.predict(grid)),
    }
    return pd.concat(rows), pd.concat(_lines(name, each) for name, each in outputs.items())


def _rows(
    name: str, model: Any, circles: list[tuple[Floats, float]], X: Floats, y: Signs
) -> pd.DataFrame:
    centres = [int(np.flatnonzero((centre == X).all(axis=1))[0]) for centre, _ in circles]
    rows = pd.DataFrame({"model": name, "x1": X[:, 0], "x2": X[:, 1], "label": y, "role": "other"})
    rows.loc[np.concatenate(model.compression_indices_), "role"] = "border"
    rows.loc[centres, "role"] = "centre"
    return rows.assign(radius=pd.Series([radius for _, radius in circles], index=centres))


def _lines(name: str, outputs: Signs) -> pd.DataFrame:
    """A letter for each point of a line of the grid: negative, abstains or positive."""
    letters = np.array(list("nap"))[outputs + 1].reshape(len(TICKS), -1)
    return pd.DataFrame({"model": name, "x2": TICKS, "outputs": list(map("".join, letters))})
