"""scikit-learn's SVM as a sample-compression learner (Section 5)."""

from typing import Any

from scbounds.learners.svc.scheme import SVCScheme
from scbounds.learners.svc.search import SVCSearch
from scbounds.plugin import Floats, Learner, Sample, Scheme, gram, options

MAX_ROWS = 6_000


class CompressedSVC(Learner):
    """An SVM whose compression set is its support vectors.

    Every training error is a support vector, so on noisy data expect a certificate near 1.
    Every option counts as fixed before seeing the data.

    Parameters
    ----------
    C : float, default=10.0
        What a row on the wrong side of the margin costs.
    kernel : {"rbf", "linear"}, default="rbf"
        The similarity between two rows.
    gamma : "pilot" or float, default="pilot"
        The RBF kernel is exp(−gamma·d²). "pilot" takes 1 / d² at the median distance between
        `pilot_size` random rows, which the bound leaves out.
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
    Laviolette and Marchand (2007), Section 5.

    Examples
    --------
    >>> from scbounds import CompressedSVC
    >>> X, y = [[t] for t in range(200)], [0] * 120 + [1] * 80
    >>> CompressedSVC(random_state=0).fit(X, y).predict([[3], [180]]).tolist()
    [0, 1]
    """

    def __init__(
        self,
        *,
        C: float = 10.0,
        kernel: str = "rbf",
        gamma: str | float = "pilot",
        pilot_size: int = 10,
        random_state: Any = None,
    ) -> None:
        self.C = C
        self.kernel = kernel
        self.gamma = gamma
        self.pilot_size = pilot_size
        self.random_state = random_state

    def count_pilot_rows(self) -> int:
        return options.kernel_pilot_size(self.kernel, self.gamma, self.pilot_size)

    def scheme_type(self) -> type[Scheme]:
        return SVCScheme

    def make_scheme(self, pilot_rows: Floats) -> SVCScheme:
        gamma = options.kernel_gamma(self.gamma, pilot_rows)
        return SVCScheme(options.kernel(self.kernel), gamma, options.positive("C", self.C))

    def make_search(self, sample: Sample) -> SVCSearch:
        options.check_row_limit(len(sample.y), MAX_ROWS)
        table = gram(sample.X, sample.X, sample.scheme.kernel, sample.scheme.gamma)
        return SVCSearch(table, sample.signs, sample.scheme)
