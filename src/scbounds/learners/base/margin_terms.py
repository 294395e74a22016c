"""The terms that steer weights for the Dirichlet margin bound, with their gradients in Q."""

import numpy as np
from scipy.special import polygamma

from scbounds.bounds.dirichlet import divergence, margin_loss, support_cost
from scbounds.learners.base.objectives import Terms
from scbounds.utils.arrays import Floats

STEP = 1e-6


def margin_terms(
    wrong: Floats, concentration: float, margin: float, confidence: float, q: Floats
) -> Terms:
    """`wrong` has a line for each voter, and a column for each row outside the pool."""
    voters, rows = wrong.shape
    weight, alpha = q @ wrong, concentration * q
    loss, moved = (margin_loss(weight + step, concentration, margin) for step in (0, STEP))
    nats = support_cost(voters, voters) + divergence(alpha) + confidence
    slopes = [wrong @ (moved - loss) / STEP, concentration * (alpha - 1) * polygamma(1, alpha)]
    # At a high concentration the divergence is about −Σ ln Q / 2, which gives the curvature.
    return Terms([float(loss.mean()), nats / rows], np.array(slopes) / rows, voters / (2 * rows))


def tandem_terms(wrong: Floats, confidence: float, q: Floats) -> Terms:
    """Those of the tandem bound on the same rows, where it needs no table of pairs."""
    voters, rows = wrong.shape
    weight, log_ratio = q @ wrong, np.log(q * voters)
    values = [float(weight @ weight) / rows, (2 * float(q @ log_ratio) + confidence) / rows]
    return Terms(values, 2 * np.array([wrong @ weight, log_ratio]) / rows, 2 / rows)
