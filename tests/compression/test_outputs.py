from dataclasses import replace

import numpy as np
import pytest
from support import ON_SCHEMES, disc, seeded

from scbounds.core.own_rows import TrainingSet

VOTES = ["bagged_scm", "bagged_rce", "bagged_pac_bayes_scm", "perceptron_vote", "bagged_svc"]


@pytest.fixture
def shrink_blocks(monkeypatch):
    def shrink():
        monkeypatch.setattr(outputs, "VOTERS", 2)
        monkeypatch.setattr(outputs, "ROWS", 17)
        monkeypatch.setattr(kernel_machine, "BLOCK", 5)
        monkeypatch.setattr(product, "CENTRES", 3)

    return shrink


@pytest.mark.parametrize("name", VOTES)
def test_counting_in_blocks_is_counting_each_voter_outside_its_rows(name, shrink_blocks):
    X, y = disc(60, noise=0.15)
    posterior = seeded(ON_SCHEMES[name]).fit(X, y)._fitted.posterior
    shrink_blocks()
    counts = posterior.counts(TrainingSet(X, y))
    X, y = np.delete(X, posterior.pilot, axis=0), np.delete(y, posterior.pilot)
    for j, voter in enumerate(posterior.voters):
        agreement = np.delete(y * rebuild(posterior.scheme, voter, X, y).outputs(X), voter.rows)
        if posterior.scheme.soft:
            assert counts.errors[j] == pytest.approx((1 - agreement).sum() / 2)
        else:
            assert counts.errors[j] == (agreement < 0).sum()
            assert counts.abstentions[j] == (agreement == 0).sum()


@pytest.mark.parametrize("name", [*VOTES, "gibbs_scm"])
def test_a_tally_in_blocks_has_the_bits_of_one_voter_at_a_time(name, shrink_blocks):
    vote, probes = seeded(ON_SCHEMES[name]).fit(*disc(60))._fitted.vote, disc(50, seed=1)[0]
    each = np.array([classifier.outputs(probes) for classifier in vote.classifiers])
    speaks = np.abs(each) if vote.abstains else 1
    shrink_blocks()
    tally = vote.ballots(probes)
    for total, sign in ((tally.plus, 1), (tally.minus, -1)):
        assert np.array_equal(total, sum(vote.weights[:, None] * ((speaks + sign * each) / 2)))


@pytest.mark.parametrize(
    ("name", "change"), [("rce", {"metric": "chebyshev"}), ("svc", {"gamma": 99.0})]
)
def test_voters_with_other_constants_share_no_table(name, change):
    X, y = disc(60)
    first = seeded(ON_SCHEMES[name]).fit(X, y)._fitted.vote.classifiers[0]
    voters, X = [first, replace(first, **change)], disc(2000, seed=1)[0]
    ((_, _, together),) = outputs.output_blocks(voters, X)
    assert not np.array_equal(*together)
    assert np.array_equal(together, [voter.outputs(X) for voter in voters])


def test_arrays_that_do_not_fit_together_never_reach_a_kernel():
    X, y = disc(60)
    vote = seeded(ON_SCHEMES["gibbs_scm"]).fit(X, y)._fitted.vote
    rule = next(rule for each in vote.classifiers for rule in each.rules)
    with pytest.raises(ValueError, match="for each centre"):
        replace(rule, cumulated=rule.radii).keeps(X)
    with pytest.raises(ValueError, match="one weight for each voter"):
        vote.ballots_under(X, vote.weights[None, 1:])
