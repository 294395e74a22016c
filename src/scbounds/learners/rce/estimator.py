"""The reduced Coulomb energy network of Section 8.1."""

from scbounds.bounds.checks import check_choice
from scbounds.learners.balls.neighbours import MAX_ROWS, sort_neighbours
from scbounds.learners.rce.scheme import RCEScheme
from scbounds.learners.rce.search import RCESearch
from scbounds.plugin import Floats, Kind, Learner, Sample, Scheme, options


class RCENetwork(Learner):
    """A vote of balls, each of which predicts its centre's label inside and abstains outside.

    It takes up to 100 classes, and so do `Bagging` and `Boosting` around it.

    Parameters
    ----------
    border : {"other_class", "own_class"}, default="other_class"
        The row on the edge of each closed ball: the nearest row of another class, or the
        furthest row of the centre's class that is nearer than that, if there is one.
    centres : {"all", "uncovered"}, default="all"
        A ball for every row (Duda et al.), or only for rows that no earlier ball of their
        class holds (Reilly et al.).
    metric : {"euclidean", "manhattan", "chebyshev"}, default="euclidean"
        Counts as fixed before seeing the data.

    Attributes
    ----------
    classes_ : ndarray of shape (classes,)
        The labels, sorted.
    compression_indices_ : list of ndarray
        For each voter the rows that define it, as positions in the X that `fit` got.
    voter_weights_ : ndarray
        The posterior Q: each voter's weight.

    References
    ----------
    Laviolette and Marchand (2007), Section 8.1 and footnote 7.

    Examples
    --------
    >>> from scbounds import RCENetwork
    >>> model = RCENetwork().fit([[0], [1], [5], [6]], ["a", "a", "b", "b"])
    >>> model.predict([[-1], [8]]).tolist()
    ['a', 'b']
    >>> model.abstains([[-1], [8], [50]]).tolist()
    [False, False, True]
    """

    def __init__(
        self, *, border: str = "other_class", centres: str = "all", metric: str = "euclidean"
    ) -> None:
        self.border = border
        self.centres = centres
        self.metric = metric

    def kind(self) -> Kind:
        return "abstaining"

    def scheme_type(self) -> type[Scheme]:
        return RCEScheme

    def make_scheme(self, pilot_rows: Floats) -> RCEScheme:
        return RCEScheme(options.metric(self.metric))

    def make_search(self, sample: Sample) -> RCESearch:
        check_choice("border", self.border, ("other_class", "own_class"))
        check_choice("centres", self.centres, ("all", "uncovered"))
        options.check_row_limit(len(sample.y), MAX_ROWS)
        return RCESearch(
            sort_neighbours(sample.X, self.metric, threads=sample.threads),
            sample.signs,
            sample.scheme,
            own_border=self.border == "own_class",
            uncovered_only=self.centres == "uncovered",
        )
