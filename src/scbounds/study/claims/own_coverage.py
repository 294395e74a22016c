"""A user's bounds in the coverage study, on the very samples of the bounds that they are like.

Each is held to the risk that it claims to bound, and to nothing sharper.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import pandas as pd

from scbounds.bounds.evidence import Evidence
from scbounds.bounds.pairs import PairEvidence
from scbounds.bounds.registry import BOUNDS
from scbounds.core.model import fitted_model
from scbounds.guarantees.certifier import certifier_for
from scbounds.study.claims import tight_worlds as tight
from scbounds.study.claims.coverage import DELTAS, trials
from scbounds.study.claims.verdicts import rate_interval
from scbounds.study.claims.worlds import WORLDS, truth
from scbounds.study.config.additions import OwnBound
from scbounds.study.fits.evaluation import own_bound
from scbounds.utils.randomness import stream
from scbounds.utils.sharing import sharing_voters

COLUMNS = ["bound", "case", "delta", "samples", "violations", "rate", "low", "high"]


class Sample(NamedTuple):
    """What the bound `like` is given on one sample, and the true risk that it has to cover."""

    like: str
    case: str
    evidence: Evidence | PairEvidence
    risk: float


def study(own: list[OwnBound], samples: int, seed: int, abstain_cost: float) -> pd.DataFrame:
    failed: Counter[tuple[str, str, float]] = Counter()
    for source in (_real_learners, _guessers, _knife_edge):
        for sample in source({each.like for each in own}, samples, seed, abstain_cost):
            for each, delta in product(own, DELTAS):
                if each.like == sample.like:
                    bound = own_bound(each, sample.evidence, delta)
                    holds = bound.lower <= sample.risk <= bound.upper
                    failed[each.name, sample.case, delta] += not holds
    rows = [
        (*key, samples, n, n / samples, *rate_interval(n, samples)) for key, n in failed.items()
    ]
    return pd.DataFrame(rows, columns=COLUMNS)


def _real_learners(likes: set[str], samples: int, seed: int, cost: float) -> Iterator[Sample]:
    """Samples from real learners. Only those that have one of these bounds are fitted."""
    for world, chance in WORLDS.items():
        for number in range(samples):
            with sharing_voters():
                for trial in trials(chance, stream(seed, f"{world} {number}")):
                    if wanted := [name for name in trial.bounds if name in likes]:
                        fitted = fitted_model(trial.model.fit(trial.X, trial.y))
                        certifier, true = (
                            certifier_for(fitted, trial.X, trial.y),
                            truth(fitted, chance),
                        )
                        for like in wanted:
                            risk = true.risk(BOUNDS[like].risk_of, cost)
                            case = f"{world}, {trial.learner}"
                            yield Sample(like, case, certifier.evidence(like), risk)


def _guessers(likes: set[str], samples: int, seed: int, cost: float) -> Iterator[Sample]:
    for errors, silent in tight.best_guessers(samples, stream(seed, "tight")):
        for like in sorted(likes & {*tight.ON_GUESSERS}):
            evidence = tight.of_guesser(like, -tight.LOG_VOTERS, errors, silent)
            yield Sample(like, tight.GUESSERS, evidence, tight.guesser_risk(like, cost))


def _knife_edge(likes: set[str], samples: int, seed: int, cost: float) -> Iterator[Sample]:
    """Samples with no KL, on which a Gibbs bound is nearly tight and needs its ln(1/δ)."""
    if wanted := sorted(likes & {*tight.ON_KNIFE_EDGE}):
        for single, pairs in tight.knife_edge_samples(samples, stream(seed, "tight")):
            for like in wanted:
                named = BOUNDS[like]
                risk = tight.HARD if named.risk_of == "predict" else tight.HARD * tight.ERRING
                yield Sample(like, tight.KNIFE_EDGE, pairs if named.on_pairs else single, risk)
