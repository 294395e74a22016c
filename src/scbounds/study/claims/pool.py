"""All the SCMs that the single learner, bagging and boosting found on one split."""

from scbounds.study.claims.run import Fit
from scbounds.study.scheme_vote import SchemeVote

POOLED = ("scm", "bagged_scm", "boosted_scm")


def pool(fit: Fit) -> SchemeVote:
    voters = (voter for name in POOLED for voter in fit.posteriors[name].voters)
    return SchemeVote.uniform(fit.posteriors["scm"].scheme, voters)
