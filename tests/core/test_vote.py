"""Labels, counts and ballots are the same in blocks as for one voter at a time."""

import numpy as np
import pytest
from msgspec.structs import replace
from support import ON_SCHEMES, disc, seeded

from scbounds.core import vote as votes
from scbounds.core.model import fitted_model
from scbounds.learners.base.search import mixed
from scbounds.learners.gibbs_scm import scheme as gibbs
from scbounds.learners.stumps.scheme import Stump
from scbounds.learners.svc import kernel_machine
from scbounds.plugin import ABSTAIN

VOTES = ["bagged_scm", "bagged_rce", "bagged_pac_bayes_scm", "perceptron_vote", "bagged_svc"]


def outputs(classifier, X):
    """As the paper has them: −1 or +1, 0 for no answer, and the mean for a random voter."""
    if hasattr(classifier, "mean_sign"):
        return classifier.mean_sign(X)
    labels = classifier.predict(X)
    return np.where(labels == ABSTAIN, 0, 2 * labels - 1)


@pytest.fixture
def shrink_blocks(monkeypatch):
    def shrink():
        monkeypatch.setattr(votes, "VOTERS", 2)
        monkeypatch.setattr(votes, "ROWS", 17)
        monkeypatch.setattr(kernel_machine, "BLOCK", 5)
        monkeypatch.setattr(gibbs, "CENTRES", 3)

    return shrink


@pytest.mark.parametrize("name", VOTES)
def test_counting_in_blocks_is_counting_each_voter_outside_its_rows(name, shrink_blocks):
    X, y = disc(60, noise=0.15)
    model = fitted_model(seeded(ON_SCHEMES[name]).fit(X, y))
    shrink_blocks()
    counts, posterior = model.counter.counts(model.training_set(X, y)), model.posterior
    for j, (voter, classifier) in enumerate(
        zip(posterior.voters, model.vote.classifiers, strict=True)
    ):
        agreement = np.delete(y * outputs(classifier, X), [*voter.rows, *posterior.pilot])
        if hasattr(classifier, "mean_sign"):
            assert counts.errors[j] == pytest.approx((1 - agreement).sum() / 2)
        else:
            assert counts.errors[j] == (agreement < 0).sum()
            assert counts.abstentions[j] == (agreement == 0).sum()


@pytest.mark.parametrize("name", [*VOTES, "gibbs_scm"])
def test_ballots_in_blocks_have_the_bits_of_one_voter_at_a_time(name, shrink_blocks):
    vote, probes = fitted_model(seeded(ON_SCHEMES[name]).fit(*disc(60))).vote, disc(50, seed=1)[0]
    each = np.array([outputs(classifier, probes) for classifier in vote.classifiers])
    speaks, weights = np.abs(each) if vote.abstains else 1, np.array(vote.weights)[:, None]
    shrink_blocks()
    for total, sign in zip(vote.ballots(probes).weights, (-1, 1), strict=True):
        assert np.array_equal(total, sum(weights * ((speaks + sign * each) / 2)))


@pytest.mark.parametrize(
    ("name", "change"), [("rce", {"metric": "chebyshev"}), ("svc", {"gamma": 99.0})]
)
def test_voters_with_other_constants_share_no_table(name, change):
    X, y = disc(60)
    first = fitted_model(seeded(ON_SCHEMES[name]).fit(X, y)).vote.classifiers[0]
    voters, X = [first, replace(first, **change)], disc(2000, seed=1)[0]
    ((_, _, together),) = votes.label_blocks(voters, X)
    assert not np.array_equal(*together)
    assert np.array_equal(together, [voter.predict(X) for voter in voters])


def test_arrays_that_do_not_fit_together_never_reach_a_kernel():
    X, y = disc(60)
    vote = fitted_model(seeded(ON_SCHEMES["gibbs_scm"]).fit(X, y)).vote
    rule = next(rule for each in vote.classifiers for rule in each.rules)
    with pytest.raises(ValueError, match="for each centre"):
        replace(rule, cumulated=rule.radii).keeps(X)
    with pytest.raises(ValueError, match="one weight for each voter"):
        vote.ballots_under(X, np.array([vote.weights[1:]]))


def test_members_share_out_their_own_weight():
    assert mixed([({"a": 10, "b": 30}, 1), ({"a": 1}, 1)]) == {"a": 0.625, "b": 0.375}


def test_a_voter_without_scores_has_its_label_as_its_score():
    vote = votes.Vote((Stump(0, 0.5, 1),), (1.0,), 2)
    assert vote.scores(np.eye(2)).tolist() == [1, -1]
