"""The decision list machine of Marchand and Sokolova (2005), in its constrained form."""

from itertools import product
from typing import Any

from scbounds.bounds.checks import check_choice
from scbounds.learners.balls.describe import RuleLearner
from scbounds.learners.balls.greedy import AUTO_PENALTIES
from scbounds.learners.balls.space import MEMORY_MB, search_space
from scbounds.learners.decision_list.scheme import DecisionListScheme
from scbounds.learners.decision_list.search import DecisionListSearch
from scbounds.plugin import Floats, Sample, Scheme, options


class DecisionListMachine(RuleLearner):
    """An ordered list of balls and holes, in which the first rule that fires decides.

    Where there is a choice, the list with the smallest binomial tail bound at δ = 0.05 is kept.

    Parameters
    ----------
    features : {"balls", "balls_and_holes"}, default="balls"
        Holes allow more lists, and each rule then costs a longer message.
    penalty : "auto", float, or a pair of them, default="auto"
        What a rule loses for each row that it gets wrong, against 1 gained for each that it
        gets right. A pair is for rows of ``classes_[0]`` and of ``classes_[1]``. May be
        infinite. "auto" tries 0.5, 1, 2, 4 and infinity for each class.
    max_rules : int, default=10
        The most rules that the search adds. It only limits the search, so it is free to tune.
    prune : bool, default=True
        Whether to consider stopping after each rule, or to keep them all.
    metric : {"euclidean", "manhattan", "chebyshev"}, default="euclidean"
        Counts as fixed before seeing the data.
    memory_mb : float, default=128
        The most that the tables of neighbours may take, at 3 bytes for each pair of rows. The
        default holds all pairs of 6,688 rows. Beyond its budget the search tries a fixed random
        subset of the centres, and then of the rows. The certificate still counts every row.
    n_jobs : int or None, default=None
        Threads; −1 is one for each core. None is one, or those of the ensemble. The model
        does not depend on it.

    Attributes
    ----------
    classes_ : ndarray of shape (2,)
        The labels, sorted.
    compression_indices_ : list of ndarray
        For each voter the rows that define it, as positions in the X that `fit` got.
    voter_weights_ : ndarray
        The posterior Q: each voter's weight.

    References
    ----------
    Marchand and Sokolova (2005), Learning with decision lists of data-dependent features.

    Examples
    --------
    >>> from scbounds import DecisionListMachine
    >>> X, y = [[t] for t in range(100)], ["low"] * 60 + ["high"] * 40
    >>> print(DecisionListMachine().fit(X, y).describe())
    With euclidean distance:
      if the distance to row 0 is below 60 (that of row 60), predict 'low'
      else predict 'high'
    where
      row 0: x0=0
      row 60: x0=60
    """

    def __init__(
        self,
        *,
        features: str = "balls",
        penalty: str | float | tuple[str | float, str | float] = "auto",
        max_rules: int = 10,
        prune: bool = True,
        metric: str = "euclidean",
        memory_mb: float = MEMORY_MB,
        n_jobs: int | None = None,
    ) -> None:
        self.features = features
        self.penalty = penalty
        self.max_rules = max_rules
        self.prune = prune
        self.metric = metric
        self.memory_mb = memory_mb
        self.n_jobs = n_jobs

    def scheme_type(self) -> type[Scheme]:
        return DecisionListScheme

    def make_scheme(self, pilot_rows: Floats) -> DecisionListScheme:
        check_choice("features", self.features, ("balls", "balls_and_holes"))
        holes = self.features == "balls_and_holes"
        return DecisionListScheme(options.metric(self.metric), holes)

    def make_search(self, sample: Sample) -> DecisionListSearch:
        pair: Any = self.penalty
        if not (isinstance(pair, list | tuple) and len(pair) == 2):
            pair = (pair, pair)
        grids = [options.grid("penalty", penalty, AUTO_PENALTIES) for penalty in pair]
        # The output +1 is wrong on rows of the first class.
        settings = [(1, {1: first, -1: second}) for first, second in product(*grids)]
        return DecisionListSearch(
            y=sample.signs,
            settings=[settings],
            max_rules=options.count("max_rules", self.max_rules, 0),
            prune=options.flag("prune", self.prune),
            scheme=sample.scheme,
            space=search_space(sample, (self.metric,), self.memory_mb, self.n_jobs),
        )
