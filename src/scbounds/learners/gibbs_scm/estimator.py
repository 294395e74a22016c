"""A posterior over exponentially many SCMs, fitted by minimising Theorem 3."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from scbounds.learners.gibbs_scm.scheme import MAX_RULES, GibbsScheme, Product
from scbounds.learners.gibbs_scm.search import ProductSearch
from scbounds.learners.scm.estimator import SetCoveringMachine
from scbounds.learners.scm.scheme import TYPES
from scbounds.plugin import (
    CompressedClassifier,
    Floats,
    Kind,
    Proposal,
    Sample,
    Scheme,
    Voter,
    heaviest,
    optimal_weights,
    options,
    search_of,
)

MAX_ROWS = 3_000


class GibbsSCM(CompressedClassifier):
    """A distribution over all SCMs of a few rules, with its bound in closed form.

    Each rule's centre and border are drawn from a distribution of their own. These, and the
    weights of each type and number of rules, are fitted to minimise Theorem 3 at δ = 0.05.
    The gain over one SCM is in the Gibbs risk: certify with ``bound="theorem3"`` and use
    `predict_gibbs`. `predict` is the vote, which pays the factor of two.

    Parameters
    ----------
    max_rules : int, default=4
        At most 8. It only limits the search; the prior covers any number.
    metric : {"euclidean", "manhattan", "chebyshev"} or a list of them, default="euclidean"
        A list is mixed over and paid for.

    Attributes
    ----------
    classes_ : ndarray of shape (2,)
        The labels, sorted.

    References
    ----------
    Laviolette and Marchand (2007), Theorem 3. The manual's page of proofs has the proof.

    Examples
    --------
    >>> from scbounds import GibbsSCM, SetCoveringMachine, certify
    >>> X, y = [[t] for t in range(200)], [0] * 120 + [1] * 80
    >>> models = GibbsSCM().fit(X, y), SetCoveringMachine().fit(X, y)
    >>> [round(certify(model, X, y, "theorem3").upper, 2) for model in models]
    [0.07, 0.11]
    """

    def __init__(self, *, max_rules: int = 4, metric: str | Sequence[str] = "euclidean") -> None:
        self.max_rules = max_rules
        self.metric = metric

    def kind(self) -> Kind:
        return "vote"

    def scheme_type(self) -> type[Scheme]:
        return GibbsScheme

    def make_scheme(self, pilot_rows: Floats) -> GibbsScheme:
        return GibbsScheme(options.metrics(self.metric))

    def learn(self, sample: Sample) -> Proposal:
        if options.count("max_rules", self.max_rules, 0) > MAX_RULES:
            raise ValueError(f"max_rules must be at most {MAX_RULES}, got {self.max_rules}.")
        options.check_row_limit(len(sample.y), MAX_ROWS)
        machine = SetCoveringMachine(max_rules=self.max_rules, metric=self.metric)
        greedy: Any = search_of(machine, sample.X, sample.y)
        runs = list(greedy.runs(np.ones((1, len(sample.y)))))
        products: list[Product] = []
        for metric, table in greedy.space.tables.items():
            for model_type, sign in TYPES.items():
                starts = [run.steps for run in runs if (run.metric, run.default) == (metric, sign)]
                search = ProductSearch(sample.X, sample.signs == sign, metric, table)
                found = search.factors(starts, self.max_rules)
                products += [Product(model_type, metric, factors) for factors in found]
        voters = [Voter((), product) for product in products]
        counts = sample.scheme.count(voters, (), sample.X, sample.y)
        weights = optimal_weights(counts, abstains=False)
        return [(voters[j], weights[j]) for j in heaviest(weights, share=0.995, most=len(voters))]
