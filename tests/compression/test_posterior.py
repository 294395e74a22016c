import math

import pytest
from support import disc

from scbounds.core.own_rows import TrainingSet
from scbounds.core.scheme import Voter
from scbounds.learners.rce.scheme import RCEScheme, ball_voter

SCHEME = RCEScheme("euclidean")


def test_members_share_out_their_own_weight():
    a, b = ball_voter(0, 1), ball_voter(1, 0)
    posterior = ListedPosterior.mix(SCHEME, [({a: 10, b: 30}, 1), ({a: 1}, 1)])
    assert dict(zip(posterior.voters, posterior.weights, strict=True)) == {a: 0.625, b: 0.375}


@pytest.mark.parametrize("weight", [-1, math.nan, math.inf, 0])
def test_weights_must_make_a_distribution(weight):
    with pytest.raises(ValueError, match="eight"):
        ListedPosterior.merge(SCHEME, [(ball_voter(0, 1), weight)])


@pytest.mark.parametrize("indices", [(1, 0), (1, 1), (-1, 2), (0, 10)])
def test_an_index_set_has_one_spelling(indices):
    with pytest.raises(ValueError, match="not increasing indices"):
        ListedPosterior.merge(SCHEME, [(Voter(indices, (0,)), 1)]).evidence(TrainingSet(*disc(10)))


def test_a_stored_name_can_only_load_a_scheme():
    with pytest.raises(ValueError, match="Unknown reconstruction scheme"):
        scheme_named("..storage")
