import math

import numpy as np
import pytest
from support import disc, outputs

from scbounds import certify
from scbounds.learners.one_row.estimator import OneRowVote
from scbounds.learners.stumps.estimator import StumpVote
from scbounds.plugin import fitted_model

X, y = disc(200)


def test_stumps_run_theorem1_and_find_a_threshold_on_the_grid():
    labels = X[:, 1] > 0.3
    model = StumpVote().fit(X, labels)
    certificate = certify(model, X, labels, "theorem1")
    assert certificate.upper == certify(model, X, labels, "theorem3").upper < 0.1
    assert (certificate.mean_size, model.score(X, labels)) == (0, 1)


def test_one_row_voters_use_every_row_at_no_kl():
    model = OneRowVote(radius=0.5).fit(X, y)
    certificate = certify(model, X, y, "theorem3")
    assert (certificate.voters, certificate.mean_size) == (200, 1)
    assert certificate.kl == pytest.approx(0, abs=1e-12)
    near = np.array([math.dist(X[0], row) <= 0.5 for row in X])
    assert np.array_equal(
        outputs(fitted_model(model).vote.classifiers[0], X), np.where(near, y[0], -y[0])
    )
