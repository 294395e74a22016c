"""The test that a user's classifier must pass before a guarantee rests on its scores."""

import numpy as np

from scbounds.core.compression import Reconstructed
from scbounds.core.own_rows import Rows, take
from scbounds.core.vote import Vote

# Rows that are predicted one at a time, to see whether the others matter.
PROBES = 6


def check_scores(vote: Vote, X: Rows) -> None:
    """Refuse a single voter whose score for a row depends on the rows passed with it."""
    classifier = getattr(vote.classifiers[0], "scorer", vote.classifiers[0])
    # The scores of this package's own models are tested once and for all.
    if not isinstance(classifier, Reconstructed) and getattr(classifier, "digest", None) is None:
        return
    together = vote.scores(X)
    rows = np.linspace(0, len(together) - 1, PROBES).astype(np.int64)
    alone = np.concatenate([vote.scores(take(X, row[None])) for row in rows])
    if not np.allclose(together[rows], alone, rtol=1e-4, atol=1e-4 * np.abs(together).mean()):
        raise ValueError(
            "The score that this classifier gives a row depends on the other rows passed with it, "
            "or on chance, which voids the bound."
        )
