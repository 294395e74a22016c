"""The rows that a search works on, and the pilot rows that give it constants."""

from dataclasses import dataclass

import numpy as np

from scbounds.support.arrays import Floats, Signs
from scbounds.support.distance import distances
from scbounds.support.randomness import draw_pilot


@dataclass(frozen=True, eq=False)
class Sample:
    """X and y are the m rows that the bound counts. A scheme may read only the other fields."""

    X: Floats
    y: Signs
    pilot: tuple[int, ...]
    pilot_X: Floats
    seed: int
    # How many threads the search may use. No result depends on it.
    threads: int = 1

    def pilot_distances(self, metric: str) -> Floats:
        """The positive distances between pilot rows, or just 1 if there is none."""
        d = distances(self.pilot_X, self.pilot_X, metric)
        d = d[(d > 1e-150) & (d < 1e150)]
        return d if len(d) else np.ones(1)


def set_aside(X: Floats, y: Signs, pilot_size: int, seed: int) -> Sample:
    pilot, rest = draw_pilot(len(y), pilot_size, seed)
    if not len(pilot):
        return Sample(X, y, (), X[pilot], seed)
    return Sample(X[rest], y[rest], tuple(pilot.tolist()), X[pilot], seed)
