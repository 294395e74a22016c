"""A voter, and the scheme that turns it into a classifier (Section 4 of the paper)."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from itertools import product
from numbers import Integral
from typing import Any, ClassVar, NamedTuple

from scbounds.bounds.combinatorics import log_subset_prior
from scbounds.core.counts import ExpectedCounts
from scbounds.utils.arrays import Floats, Indices

# Whole numbers and words, in tuples that may be nested.
Message = Any
# What a classifier predicts where it gives no answer.
ABSTAIN = -1


class Voter(NamedTuple):
    """A compression set and a message, from which a `Scheme` builds one classifier.

    Parameters
    ----------
    rows : iterable of int
        Positions in the X that the search got. They are a set, so any order goes in the message.
    message : tuple of int and str, default=()
        Whatever else the scheme needs. Tuples may be nested.

    Examples
    --------
    >>> from scbounds import Voter
    >>> Voter(rows=(3, 17, 40)).message
    ()
    """

    rows: Any
    message: Message = ()


class Scheme(ABC):
    """A reconstruction function with its prior. Subclass it, and pass it to `SchemeClassifier`.

    Only `reconstruct` is required. A scheme is trusted for three things, which `check_scheme`
    tests: its prior sums to at most 1, it remembers nothing between calls, and its classifiers
    label each row on its own. Its attributes count as fixed before the data were seen.

    Attributes
    ----------
    abstains : bool
        Whether its classifiers may predict −1 to give no answer. They may then take more than two
        classes too, and the bounds are those of the paper's Section 8.

    Examples
    --------
    >>> from sklearn.neighbors import KNeighborsClassifier
    >>> from scbounds import Scheme, check_scheme
    >>> class Nearest(Scheme):
    ...     def reconstruct(self, X, y, message):
    ...         return KNeighborsClassifier(1).fit(X, y)
    >>> check_scheme(Nearest())
    """

    abstains: ClassVar[bool] = False
    # The `Stored` class of its classifiers. Without one, a model file holds each voter's rows.
    stored_as: ClassVar[Any] = None

    @abstractmethod
    def reconstruct(self, X: Floats, y: Indices, message: Message) -> Any:
        """Build one voter's classifier.

        Parameters
        ----------
        X : ndarray of shape (rows, columns)
            A copy of the voter's own rows, in the order of the table.
        y : ndarray of shape (rows,)
            Their classes, as 0 and 1.
        message : tuple
            The voter's message.

        Returns
        -------
        classifier
            Anything whose ``predict(X)`` gives 0 or 1 for each row. A ``decision_function`` is
            used for scores, if it has one.
        """

    def log_prior(self, m: int, y: Indices, message: Message) -> float:
        """The natural logarithm of one voter's prior.

        The default is the paper's Equation 2, ζ(d) / C(m, d) for d rows, shared equally among the
        messages that `message_sizes` allows.

        Parameters
        ----------
        m : int
            The number of rows that the bound counts.
        y : ndarray of shape (rows,)
            The classes of the voter's own rows.
        message : tuple
            The voter's message.

        Returns
        -------
        float

        Raises
        ------
        ValueError
            If the prior does not cover this voter.
        """
        sizes = self.message_sizes(y)
        is_covered = isinstance(message, tuple) and len(message) == len(sizes)
        if not is_covered or any(
            part not in range(n) for part, n in zip(message, sizes, strict=True)
        ):
            raise ValueError(
                f"The default prior does not pay for the message {message!r:.60}. Say in "
                "message_sizes(y) how many values each of its parts may take."
            )
        return log_subset_prior(m, len(y)) - math.fsum(map(math.log, sizes))

    def message_sizes(self, y: Indices) -> Sequence[int]:
        """For each part of a message, how many values it may take, counting from 0.

        The default prior pays for these itself. With none, the only message is ``()``.

        Parameters
        ----------
        y : ndarray of shape (rows,)
            The classes of the voter's own rows.

        Returns
        -------
        list of int
        """
        return []

    def messages(self, y: Indices) -> Iterable[Message]:
        """List every message that may go with a compression set, if you override `log_prior`.

        `check_scheme` sums the prior over them, and a voter may have at most 20,000.

        Parameters
        ----------
        y : ndarray of shape (rows,)
            The classes of the voter's own rows.

        Returns
        -------
        iterable of tuple
        """
        return product(*map(range, self.message_sizes(y)))

    def reconstruct_at(self, X: Floats, y: Indices, voter: Voter) -> Any:
        """The same as `reconstruct`, for a scheme that reads its rows' positions too."""
        return self.reconstruct(X, y, voter.message)


def canonical(message: Message) -> Message:
    """A copy of a message in its one spelling. To a prior, 1 and True are the same."""
    if isinstance(message, Integral):
        return int(message)
    # An empty text would pass for an empty tuple, and so be a second name for one voter.
    if isinstance(message, str) and message:
        return str(message)
    if not isinstance(message, list | tuple):
        raise ValueError(f"A message holds whole numbers and words, and got {message!r:.40}.")
    return tuple(part if type(part) is int else canonical(part) for part in message)


class RandomScheme(Scheme):
    """A scheme whose voter is a distribution over classifiers, with its counts in closed form.

    The kernel cannot count expected errors, so all of such a scheme is trusted code. In place of
    `predict`, its classifiers have ``mean_sign(X)``: the mean of a random label of −1 or +1.
    """

    # Whether a voter is a distribution over compression sets too, and so is shown all rows.
    reads_all_rows: ClassVar[bool] = False
    # The type of its messages in a model file.
    message_type: ClassVar[Any]

    @abstractmethod
    def canonical(self, message: Message) -> Message:
        """A copy of a message in its one spelling."""

    @abstractmethod
    def count(
        self, voters: Sequence[Voter], classifiers: Sequence[Any], X: Floats, y: Indices
    ) -> ExpectedCounts:
        """Each voter's expected errors outside its compression set, and ln P less its KL term."""
