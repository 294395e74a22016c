"""A data-independent vote, on which Theorem 1 runs. For studies only."""

import numpy as np

from scbounds.learners.stumps.scheme import THRESHOLDS, StumpScheme
from scbounds.plugin import (
    CompressedClassifier,
    Counts,
    Floats,
    Kind,
    Proposal,
    Sample,
    Scheme,
    Voter,
    heaviest,
    merged,
    optimal_weights,
)

LABELS = (-1, 1)


class StumpVote(CompressedClassifier):
    """Every stump on a fixed grid, weighted to minimise Theorem 1."""

    def kind(self) -> Kind:
        return "vote"

    def scheme_type(self) -> type[Scheme]:
        return StumpScheme

    def make_scheme(self, pilot_rows: Floats) -> StumpScheme:
        return StumpScheme(features=pilot_rows.shape[1])

    def learn(self, sample: Sample) -> Proposal:
        m, positive, scheme = len(sample.y), sample.y > 0, sample.scheme
        wrong = np.array([((t < sample.X) != positive[:, None]).sum(axis=0) for t in THRESHOLDS]).T
        errors = np.stack([m - wrong, wrong], axis=-1)
        log_prior = scheme.log_prior(m, sample.y[:0], (0, 0, 1))
        counts = Counts(
            m,
            sizes=np.zeros(errors.size, np.int64),
            log_priors=np.full(errors.size, log_prior),
            errors=errors.ravel().astype(float),
            abstentions=np.zeros(errors.size),
        )
        weights = optimal_weights(counts, abstains=False)
        kept = heaviest(weights, share=0.999, most=2000)
        stumps = np.transpose(np.unravel_index(kept, errors.shape)).tolist()
        voters = (Voter((), (feature, number, LABELS[side])) for feature, number, side in stumps)
        return merged(zip(voters, weights[kept], strict=True)).items()
