"""The paper's bounds, and extensions of them, as pure functions: numbers in, numbers out.

Every result is rounded to the safe side: upper bounds up, lower bounds down.

>>> evidence = Evidence(m=100, weights=[1], sizes=[2], log_priors=[-10], errors=[3])
>>> round(theorem3(evidence, 0.05).upper, 3)
0.246
"""

from scbounds.bounds.abstention import Region, corollary11, corollary12, theorem10
from scbounds.bounds.binomial import binomial_inverse, binomial_tail_inverse
from scbounds.bounds.catoni_grid import catoni, committee, factor_two_catoni
from scbounds.bounds.chebyshev import chebyshev_cantelli
from scbounds.bounds.dirichlet import dirichlet_margin
from scbounds.bounds.evidence import Evidence
from scbounds.bounds.expected import ExpectedEvidence
from scbounds.bounds.gibbs import corollary8, factor_two, theorem1, theorem3, theorem9
from scbounds.bounds.kl import kl_lower, kl_upper
from scbounds.bounds.maurer import factor_two_maurer, kl_maurer
from scbounds.bounds.pairs import PairEvidence
from scbounds.bounds.pool import PoolEvidence
from scbounds.bounds.preferent import campi_garatti
from scbounds.bounds.result import Bound
from scbounds.bounds.second_order import c_bound, tandem
from scbounds.bounds.single import binomial_tail, theorem7
from scbounds.bounds.split import split_kl
from scbounds.bounds.trinomial import trinomial_upper

__all__ = [
    "Bound",
    "Evidence",
    "ExpectedEvidence",
    "PairEvidence",
    "PoolEvidence",
    "Region",
    "binomial_inverse",
    "binomial_tail",
    "binomial_tail_inverse",
    "c_bound",
    "campi_garatti",
    "catoni",
    "chebyshev_cantelli",
    "committee",
    "corollary8",
    "corollary11",
    "corollary12",
    "dirichlet_margin",
    "factor_two",
    "factor_two_catoni",
    "factor_two_maurer",
    "kl_lower",
    "kl_maurer",
    "kl_upper",
    "split_kl",
    "tandem",
    "theorem1",
    "theorem3",
    "theorem7",
    "theorem9",
    "theorem10",
    "trinomial_upper",
]
