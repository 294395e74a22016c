"""The paper's inequality solved afresh, so that a claim about the library's bounds can fail."""

import math

from scipy.optimize import brentq
from scipy.special import rel_entr


def largest_risk(empirical: float, complexity: float, rows: int, m: int, delta: float) -> float:
    """The largest R with kl(empirical ‖ R) ≤ (complexity + ln((m + 1)/δ)) / rows."""
    budget, top = (complexity + math.log((m + 1) / delta)) / rows, 1 - 1e-15

    def excess(risk: float) -> float:
        return float(rel_entr(empirical, risk) + rel_entr(1 - empirical, 1 - risk)) - budget

    return (
        brentq(excess, empirical, top, xtol=1e-14) if empirical < top and excess(top) > 0 else 1.0
    )
