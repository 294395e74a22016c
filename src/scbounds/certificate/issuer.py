"""The named bounds: whose risk each one bounds, and which posteriors it covers."""

from collections.abc import Callable
from dataclasses import asdict
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from scbounds import bounds
from scbounds.bounds import Bound, Evidence
from scbounds.bounds.names import ON_PAIRS
from scbounds.certificate.certificate import Certificate
from scbounds.certificate.rates import RateCertificate, class_rates, has_rates
from scbounds.compression.counts import Counts
from scbounds.compression.mistakes import Mistakes, PairCounts


class Entry(NamedTuple):
    target: str
    needs: str
    evaluate: Callable[..., Bound]


def _lossy_theorem9(evidence: Evidence, delta: float) -> Bound:
    # Also without errors: picking the form after seeing them would be picking a prior.
    return bounds.theorem9(evidence.compress_errors(), delta)


MENU = {
    "theorem1": Entry("gibbs", "no compression", bounds.theorem1),
    "theorem3": Entry("gibbs", "decides", bounds.theorem3),
    "theorem7": Entry("predict", "one voter", bounds.theorem7),
    "binomial_tail": Entry("predict", "one voter", bounds.binomial_tail),
    "corollary8": Entry("gibbs", "one index set", bounds.corollary8),
    "theorem9": Entry("gibbs", "exact counts", _lossy_theorem9),
    "factor_two": Entry("predict", "decides", bounds.factor_two),
    "corollary11": Entry("gibbs", "abstains", bounds.corollary11),
    "corollary12": Entry("predict", "abstains", bounds.corollary12),
    "kl_maurer": Entry("gibbs", "decides", bounds.kl_maurer),
    "factor_two_maurer": Entry("predict", "decides", bounds.factor_two_maurer),
    "catoni": Entry("gibbs", "decides", bounds.catoni),
    "factor_two_catoni": Entry("predict", "decides", bounds.factor_two_catoni),
    "committee": Entry("predict", "decides", bounds.committee),
    "tandem": Entry("predict", "exact counts", bounds.tandem),
    "c_bound": Entry("predict", "exact counts on two classes", bounds.c_bound),
}


def applicable(posterior: Any) -> list[str]:
    traits = posterior.traits
    return [name for name, entry in MENU.items() if entry.needs in traits]


class Issuer:
    """The named bounds of one posterior on its sample. Each kind of count is made once."""

    def __init__(self, posterior: Any, X: Any, y: Any, mistakes: Mistakes | None = None) -> None:
        """Pass `mistakes` if the rebuilt voters have been run on the sample already."""
        self.posterior, self._sample, self._mistakes = posterior, (X, y), mistakes

    @cached_property
    def counts(self) -> Counts:
        return self._mistakes.counts() if self._mistakes else self.posterior.counts(*self._sample)

    @cached_property
    def pairs(self) -> PairCounts:
        return self._all_mistakes().pairs()

    def issue(
        self, name: str, delta: float, abstain_cost: float = 0.5, weights: Any = None
    ) -> Certificate:
        """With `weights`, for the same voters under another posterior."""
        names = applicable(self.posterior)
        if name not in names:
            problem = "does not apply to this model" if name in [*MENU] else "is not a known bound"
            raise ValueError(f"{name!r} {problem}. These apply: {', '.join(names)}.")
        entry, counted = MENU[name], self.pairs if name in ON_PAIRS else self.counts
        evidence = counted.evidence(
            np.array(self.posterior.weights if weights is None else weights)
        )
        cost = [abstain_cost] if entry.evaluate is bounds.corollary11 else []
        return Certificate(
            **asdict(entry.evaluate(evidence, delta, *cost)),
            bound=name,
            target=entry.target,
            abstain_cost=float(abstain_cost) if cost else None,
        )

    def rates(self, delta: float) -> RateCertificate:
        if not has_rates(self.posterior):
            raise ValueError(
                "Miss and false-alarm rates are certified for one deterministic voter on two "
                "classes, such as a CertifiedClassifier or a SetCoveringMachine."
            )
        pilot = list(getattr(self.posterior, "pilot", ()))
        return class_rates(self._all_mistakes(), np.delete(self._sample[1], pilot), delta)

    def _all_mistakes(self) -> Mistakes:
        return self._mistakes or self.posterior.mistakes(*self._sample)
