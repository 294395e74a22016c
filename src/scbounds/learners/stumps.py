"""A data-independent vote, on which Theorem 1 runs. For studies only."""

import numpy as np

from scbounds.compression.counts import Counts
from scbounds.compression.listed import ListedPosterior
from scbounds.compression.posterior import Posterior
from scbounds.compression.schemes.stump import THRESHOLDS, StumpScheme
from scbounds.compression.voter import Voter
from scbounds.learners.compressed import CompressedClassifier
from scbounds.model.plan import Kind, Sample
from scbounds.search.weights import heaviest, optimal_weights
from scbounds.utils.arrays import Floats

LABELS = (-1, 1)


class StumpVote(CompressedClassifier):
    """Every stump on a fixed grid, weighted to minimise Theorem 1."""

    def _kind(self) -> Kind:
        return "vote"

    def _scheme(self, pilot_rows: Floats) -> StumpScheme:
        return StumpScheme(features=pilot_rows.shape[1])

    def _learn(self, sample: Sample) -> Posterior:
        m, positive, scheme = len(sample.y), sample.y > 0, sample.scheme
        wrong = np.array([((t < sample.X) != positive[:, None]).sum(axis=0) for t in THRESHOLDS]).T
        errors = np.stack([m - wrong, wrong], axis=-1)
        zeros = np.zeros(errors.size)
        log_prior = scheme.log_prior(m, sample.y[:0], (0, 0, 1))
        counts = Counts(m, zeros.astype(np.int64), zeros + log_prior, errors.ravel() + zeros, zeros)
        weights = optimal_weights(counts, abstains=False)
        kept = heaviest(weights, share=0.999, most=2000)
        stumps = np.transpose(np.unravel_index(kept, errors.shape)).tolist()
        voters = (Voter((), (feature, number, LABELS[side])) for feature, number, side in stumps)
        return ListedPosterior.merge(scheme, zip(voters, weights[kept], strict=True))
