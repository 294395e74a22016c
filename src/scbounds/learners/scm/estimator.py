"""The set covering machine of Section 5.1."""

from collections.abc import Sequence

from scbounds.bounds.checks import check_choice
from scbounds.learners.balls.describe import RuleLearner
from scbounds.learners.balls.greedy import AUTO_PENALTIES
from scbounds.learners.balls.space import MEMORY_MB, search_space
from scbounds.learners.scm.scheme import MESSAGE_PRIORS, TYPES, ZETAS, SCMScheme, model_types
from scbounds.learners.scm.search import SCMSearch
from scbounds.plugin import Floats, Sample, Scheme, options


class SetCoveringMachine(RuleLearner):
    """A conjunction or disjunction of balls and holes centred on training rows.

    Rules are added greedily under the paper's Conditions 1 to 3. Where there is a choice,
    the machine with the smallest binomial tail bound at δ = 0.05 is kept.

    Parameters
    ----------
    model_type : {"auto", "conjunction", "disjunction"}, default="auto"
        A conjunction predicts ``classes_[1]`` where every rule holds. The prior pays for
        the type even when it is given.
    penalty : "auto" or float, default="auto"
        The paper's p: what a rule loses for each positive that it rejects, against 1 gained
        for each negative. May be infinite. "auto" tries 0.5, 1, 2, 4 and infinity.
    max_rules : int, default=10
        The most rules that the search adds. It only limits the search, so it is free to tune.
    prune : bool, default=True
        Whether to consider stopping after each rule, or to keep them all.
    metric : {"euclidean", "manhattan", "chebyshev"} or a list of them, default="euclidean"
        A list is searched and paid for. A single metric counts as fixed before seeing
        the data, so do not try several yourself.
    message_prior : {"uniform", "borders"}, default="uniform"
        Section 5.1's one bit per positive row of the compression set, or footnote 6's prior
        on how many of them are only borders. Fix it beforehand.
    zeta : {"inverse_square", "geometric", "uniform"}, default="inverse_square"
        The prior on the size d of the compression set: 6 / (π² (d + 1)²), 2⁻ᵈ / 2 or
        1 / (m + 1). Fix it beforehand.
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
    Marchand and Shawe-Taylor (2002), The set covering machine; Laviolette and Marchand (2007),
    Section 5.1.

    Examples
    --------
    >>> from scbounds import SetCoveringMachine, certify
    >>> X, y = [[t] for t in range(200)], ["low"] * 120 + ["high"] * 80
    >>> model = SetCoveringMachine().fit(X, y)
    >>> model.predict([[3], [180]]).tolist()
    ['low', 'high']
    >>> round(certify(model, X, y).upper, 3)
    0.082
    """

    def __init__(
        self,
        *,
        model_type: str = "auto",
        penalty: str | float = "auto",
        max_rules: int = 10,
        prune: bool = True,
        metric: str | Sequence[str] = "euclidean",
        message_prior: str = "uniform",
        zeta: str = "inverse_square",
        memory_mb: float = MEMORY_MB,
        n_jobs: int | None = None,
    ) -> None:
        self.model_type = model_type
        self.penalty = penalty
        self.max_rules = max_rules
        self.prune = prune
        self.metric = metric
        self.message_prior = message_prior
        self.zeta = zeta
        self.memory_mb = memory_mb
        self.n_jobs = n_jobs

    def scheme_type(self) -> type[Scheme]:
        return SCMScheme

    def make_scheme(self, pilot_rows: Floats) -> SCMScheme:
        check_choice("message_prior", self.message_prior, tuple(MESSAGE_PRIORS))
        check_choice("zeta", self.zeta, tuple(ZETAS))
        return SCMScheme(options.metrics(self.metric), self.zeta, self.message_prior)

    def make_search(self, sample: Sample) -> SCMSearch:
        penalties = options.grid("penalty", self.penalty, AUTO_PENALTIES)
        signs = [TYPES[model_type] for model_type in model_types(self.model_type)]
        return SCMSearch(
            y=sample.signs,
            # A conjunction is a decision list whose rules all output −1.
            settings=[[(sign, {-sign: p}) for p in penalties] for sign in signs],
            max_rules=options.count("max_rules", self.max_rules, 0),
            prune=options.flag("prune", self.prune),
            scheme=sample.scheme,
            space=search_space(sample, sample.scheme.metrics, self.memory_mb, self.n_jobs),
        )
