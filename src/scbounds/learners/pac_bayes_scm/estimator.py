"""The PAC-Bayes SCM of Section 5.1, learned by the soft greedy algorithm."""

from itertools import product
from typing import Any

from scbounds.learners.pac_bayes_scm.scheme import SoftSCMScheme
from scbounds.learners.pac_bayes_scm.search import SoftSearch
from scbounds.learners.scm.scheme import model_types
from scbounds.plugin import Floats, Kind, Learner, Sample, Scheme, options

MAX_ROWS = 6_000


class PACBayesSCM(Learner):
    """An SCM whose radii are random, each uniform on an interval (Equations 7 and 8).

    The compression set holds the centres only. `predict` is the vote over the radii. Where
    there is a choice, the machine with the smallest Corollary 8 at δ = 0.05 is kept.

    Parameters
    ----------
    model_type : {"auto", "conjunction", "disjunction"}, default="auto"
        A conjunction predicts ``classes_[1]`` where every rule holds. "auto" tries both.
    penalty : "auto" or float, default="auto"
        As in `SetCoveringMachine`, but finite. "auto" tries 0.5, 1, 2 and 4.
    width : "auto" or float, default="auto"
        The width of the intervals by which centres are compared, as a share of the largest
        radius. The best centre's interval is then chosen freely. "auto" tries 0.02 and 0.1.
    max_rules : int, default=5
        The most rules that the search adds. It only limits the search, so it is free to tune.
    max_radius : "pilot" or float, default="pilot"
        The prior's R. A number counts as fixed before seeing the data. "pilot" takes the
        largest distance between `pilot_size` random rows, which the bound leaves out.
    metric : {"euclidean", "manhattan", "chebyshev"}, default="euclidean"
        How distance is measured. It counts as fixed before seeing the data.
    pilot_size : int, default=10
        How many random rows give that constant.
    random_state : int or None, default=None
        Seed of the pilot rows. None draws a fresh one.

    Attributes
    ----------
    classes_ : ndarray of shape (2,)
        The labels, sorted.
    seed_ : int
        The seed that was used.
    compression_indices_ : list of ndarray
        For each voter the rows that define it, as positions in the X that `fit` got.
    voter_weights_ : ndarray
        The posterior Q: each voter's weight.

    References
    ----------
    Laviolette and Marchand (2007), Section 5.1.

    Examples
    --------
    >>> from scbounds import PACBayesSCM, certify
    >>> X, y = [[t] for t in range(200)], [0] * 120 + [1] * 80
    >>> model = PACBayesSCM(max_radius=200).fit(X, y)
    >>> certify(model, X, y, "corollary8").mean_size
    1.0
    """

    def __init__(
        self,
        *,
        model_type: str = "auto",
        penalty: str | float = "auto",
        width: str | float = "auto",
        max_rules: int = 5,
        max_radius: str | float = "pilot",
        metric: str = "euclidean",
        pilot_size: int = 10,
        random_state: Any = None,
    ) -> None:
        self.model_type = model_type
        self.penalty = penalty
        self.width = width
        self.max_rules = max_rules
        self.max_radius = max_radius
        self.metric = metric
        self.pilot_size = pilot_size
        self.random_state = random_state

    def kind(self) -> Kind:
        return "vote"

    def count_pilot_rows(self) -> int:
        return options.count("pilot_size", self.pilot_size, 2) if self.max_radius == "pilot" else 0

    def scheme_type(self) -> type[Scheme]:
        return SoftSCMScheme

    def make_scheme(self, pilot_rows: Floats) -> SoftSCMScheme:
        metric = options.metric(self.metric)
        if self.max_radius == "pilot":
            radius = float(options.pilot_distances(pilot_rows, metric).max())
        else:
            radius = options.positive("max_radius", self.max_radius, other="pilot")
        return SoftSCMScheme(metric, radius)

    def make_search(self, sample: Sample) -> SoftSearch:
        options.check_row_limit(len(sample.y), MAX_ROWS)
        widths = options.grid("width", self.width, (0.02, 0.1))
        if max(widths) > 1:
            raise ValueError(f"width must be at most 1, the whole radius; got {self.width}.")
        penalties = options.grid("penalty", self.penalty, (0.5, 1.0, 2.0, 4.0))
        return SoftSearch(
            sample.X,
            sample.signs,
            sample.scheme,
            list(product(model_types(self.model_type), penalties, widths)),
            options.count("max_rules", self.max_rules, 0),
            sample.threads,
        )
