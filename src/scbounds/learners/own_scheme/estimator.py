"""A learner from a user's own scheme and search."""

import copy
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from scbounds.plugin import (
    Floats,
    Indices,
    Kind,
    Learner,
    Member,
    Sample,
    Scheme,
    Search,
    Voter,
    accepted,
)


class SchemeClassifier(Learner):
    """A sample-compression learner from your own reconstruction function and search.

    The kernel rebuilds the voter that the search proposes from that voter's rows alone, and counts
    its errors on the others. So a mistake in the search can only loosen the certificate, as long as
    the scheme shares no global variable with it. The learner works in `Bagging` and `Boosting`,
    and takes numbers and two classes.

    Parameters
    ----------
    scheme : Scheme, default=None
        An instance of your subclass. It is required, and `fit` runs `check_scheme` on it.
    search : callable, default=None
        ``search(X, y, weights)`` returns a `Voter`, and is required too. It gets copies of all
        rows, with the classes as 0 and 1. The weights are 1, except in an ensemble: there they have
        a mean of 1, and are 0 for the rows outside a bag.

    Attributes
    ----------
    classes_ : ndarray of shape (2,)
        The labels, sorted.
    compression_indices_ : list of ndarray
        The rows that define the voter, as positions in the X that `fit` got.
    voter_weights_ : ndarray
        The posterior Q, which is 1 for the one voter.

    References
    ----------
    Laviolette and Marchand (2007), Sections 4 and 6.

    Examples
    --------
    >>> from sklearn.neighbors import KNeighborsClassifier
    >>> from scbounds import Scheme, SchemeClassifier, Voter, certify
    >>> class Nearest(Scheme):
    ...     def reconstruct(self, X, y, message):
    ...         return KNeighborsClassifier(1).fit(X, y)
    >>> def closest_pair(X, y, weights):
    ...     first_of_class_1 = int(y.argmax())
    ...     return Voter(rows=[first_of_class_1 - 1, first_of_class_1])
    >>> X, y = [[t] for t in range(200)], [0] * 120 + [1] * 80
    >>> model = SchemeClassifier(Nearest(), closest_pair).fit(X, y)
    >>> round(certify(model, X, y).upper, 3)
    0.076
    """

    def __init__(self, scheme: Any = None, search: Any = None) -> None:
        self.scheme = scheme
        self.search = search

    def kind(self) -> Kind:
        return "abstaining" if getattr(self.scheme, "abstains", False) else "single"

    def scheme_type(self) -> type[Scheme]:
        if not isinstance(self.scheme, Scheme):
            raise TypeError(
                f"scheme must be an instance of a subclass of Scheme, got {self.scheme!r}."
            )
        return type(self.scheme)

    def make_scheme(self, pilot_rows: Floats) -> Scheme:
        return self.scheme

    def make_search(self, sample: Sample) -> Search:
        if not callable(self.search):
            raise TypeError(f"search must be a function of X, y and weights, got {self.search!r}.")
        # A search that is a method of the scheme could leave rows in it, for the next fit.
        return _UsersSearch(sample.scheme, copy.deepcopy(self.search), sample)


@dataclass
class _UsersSearch(Search):
    scheme: Scheme
    function: Callable[[Floats, Indices, Floats], Voter]
    sample: Sample

    def members(self, counts: Floats) -> list[Member]:
        return [{self.weak_voter(bag): 1.0} for bag in counts]

    def weak_voter(self, weights: Floats) -> Voter:
        X, y = self.sample.X.copy(), self.sample.y.copy()
        return accepted(self.scheme, self.function(X, y, weights / weights.mean()), len(y))
