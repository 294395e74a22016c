"""All the SCMs that the single learner, bagging and boosting found on one split."""

from scbounds.compression.listed import ListedPosterior
from scbounds.study.claims.run import Fit

POOLED = ("scm", "bagged_scm", "boosted_scm")


def pool(fit: Fit) -> ListedPosterior:
    voters = (voter for name in POOLED for voter in fit.posteriors[name].voters)
    return ListedPosterior.merge(fit.posteriors["scm"].scheme, ((voter, 1) for voter in voters))
