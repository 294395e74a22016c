"""`check_scheme`: test the three things that a scheme is trusted for."""

import copy
import math
import sys
from collections.abc import Iterable, Iterator
from itertools import combinations, islice, product
from typing import Any

import numpy as np

from scbounds.bounds.combinatorics import log_choose
from scbounds.core.own_rows import Rows, take
from scbounds.core.scheme import RandomScheme, Scheme, Voter, canonical
from scbounds.core.vote import label_blocks, labels_of
from scbounds.utils.arrays import Indices

# On so few rows, the prior is summed over every voter, for every way to label the rows.
TINY = (1, 2, 3, 4)
# On larger samples, it is summed over the compression sets in order of size, up to this size or
# until this many messages have been tried.
LARGER, LARGEST_SET, MOST_TRIED = 30, 1000, 50_000
# The most messages that are listed for one compression set.
MOST_MESSAGES = 20_000
# The sizes of the compression sets that classifiers are built from, and the rows that they label.
SIZES, PROBES = (0, 1, 2, 3, 4, 6, 10, 20, 40), 12
# So many rows are labelled in reverse order too.
BACKWARDS = 200


def check_scheme(scheme: Scheme, *, columns: int = 2, rows: int | None = None) -> None:
    """Raise unless, on small made-up samples, a scheme meets the conditions of the bounds.

    Its prior must sum to at most 1, it must remember nothing between calls, and its classifiers
    must label each row on its own. `fit` runs this for any scheme that is not from this package.
    It is a test and no proof: a scheme can pass it and still break a condition on other rows.

    Parameters
    ----------
    scheme : Scheme
        The scheme to test.
    columns : int, default=2
        The number of columns of the samples.
    rows : int, default=None
        A number of rows for which to sum the prior, such as that of your table. None is 1,000.

    Raises
    ------
    ValueError
        If a condition fails. The message says which.

    Examples
    --------
    >>> from sklearn.neighbors import KNeighborsClassifier
    >>> from scbounds import Scheme, check_scheme
    >>> class Unpaid(Scheme):
    ...     def reconstruct(self, X, y, message):
    ...         return KNeighborsClassifier(1).fit(X, y)
    ...     def log_prior(self, m, y, message):
    ...         return 0.0
    >>> check_scheme(Unpaid())
    Traceback (most recent call last):
    ValueError: The prior of Unpaid sums to at least 2 over the voters on a sample with m = 1...
    """
    if isinstance(scheme, RandomScheme):
        raise TypeError(
            f"{type(scheme).__name__} counts its own errors, as any RandomScheme does, and no test "
            "can vouch for that. Subclass Scheme, whose errors the kernel counts."
        )
    if not isinstance(scheme, Scheme):
        raise TypeError(f"scheme must be an instance of a subclass of Scheme, got {scheme!r}.")
    scheme = copy.deepcopy(scheme)
    check_class_attributes(scheme)
    if not _has_default_prior(scheme):
        for m, total in _sums_of_prior(scheme, [LARGER, rows or LARGEST_SET]):
            _check_total(scheme, m, total)
    _check_classifiers(scheme, columns)


def is_ours(kind: type, package: str = "scbounds") -> bool:
    """Whether a class is this package's own, which its tests vouch for."""
    # A class may give any name as its module's, so that module must really hold it.
    holds_it = getattr(sys.modules.get(kind.__module__), kind.__name__, None) is kind
    return holds_it and kind.__module__.startswith(f"{package}.")


def check_class_attributes(scheme: Scheme) -> None:
    """Refuse what all copies of a scheme would share, since a search could leave rows in it."""
    for kind in type(scheme).__mro__:
        for name, value in vars(kind).items():
            if isinstance(value, dict | list | set | np.ndarray) and not name.startswith("__"):
                raise ValueError(
                    f"{kind.__name__}.{name} can be changed, and is shared by all voters and the "
                    "search, which voids the bound. Make it a tuple, or set it in __init__."
                )


def check_listed(scheme: Scheme, y: Indices, message: Any) -> None:
    """Refuse a message that `messages` does not list, since its prior was never summed."""
    if _has_default_prior(scheme):
        return
    if len(list(islice(scheme.messages(y.copy()), MOST_MESSAGES + 1))) > MOST_MESSAGES:
        raise ValueError(
            f"{type(scheme).__name__} has more than {MOST_MESSAGES:,} messages for a compression "
            f"set of {len(y)} rows, so its prior cannot be summed. Leave log_prior as it is, and "
            "say in message_sizes(y) how many values each part of a message may take."
        )
    if message not in _messages(scheme, y):
        raise ValueError(
            f"{type(scheme).__name__}.messages does not list {message!r:.60} for a compression set "
            f"of {len(y)} rows. List every message there, and pay for it in log_prior."
        )


def check_paid(scheme: Scheme, y: Indices, own: Indices, message: Any) -> None:
    """Sum the prior over the voters like a proposed one, which `check_scheme` may find too large.

    They have its message, and as many rows of each class. If the m rows in y were sorted by class,
    they would all have one prior.
    """
    in_all, in_own = np.bincount(y), np.bincount(own, minlength=y.max() + 1)
    try:
        log_prior = scheme.log_prior(len(y), np.sort(own), message)
    except ValueError:  # The message may suit the labels in their own order alone.
        return
    log_sets = sum(map(log_choose, in_all.tolist(), in_own.tolist()))
    _check_total(scheme, len(y), math.exp(min(log_sets + log_prior, 700)))


def check_row_by_row(name: str, classifier: Any, X: Rows) -> None:
    """Refuse a classifier whose label for a row depends on its position or its neighbours."""
    together = np.hstack([labels[0] for _, _, labels in label_blocks([classifier], X)])
    # Rows of every predicted class, since a row on its own often gets one fixed label.
    rows = np.concatenate([np.flatnonzero(together == c)[:PROBES] for c in np.unique(together)])
    alone = np.concatenate([labels_of(classifier, take(X, row[None])) for row in rows])
    turned = np.arange(min(len(together), BACKWARDS))[::-1]
    backwards = labels_of(classifier, take(X, turned))
    # One difference may be the rounding of a tie.
    if np.sum(together[rows] != alone) > 1 or np.sum(together[turned] != backwards) > 1:
        raise ValueError(
            f"The label that {name} gives a row depends on the other rows passed with it, on their "
            "order, or on chance, which voids the bound."
        )


def _has_default_prior(scheme: Scheme) -> bool:
    return type(scheme).log_prior is Scheme.log_prior and "log_prior" not in vars(scheme)


def _check_total(scheme: Scheme, m: int, total: float) -> None:
    if not total <= 1 + 1e-9:
        raise ValueError(
            f"The prior of {type(scheme).__name__} sums to at least {total:.4g} over the "
            f"voters on a sample with m = {m:,}, and may sum to 1 at most. It must pay for the "
            "number of rows in the compression set, from 0 on, for which rows they are, and for "
            "the message. For a voter that it does not cover, log_prior must raise ValueError."
        )


def _sums_of_prior(scheme: Scheme, larger: Iterable[int]) -> Iterator[tuple[int, float]]:
    """Numbers of rows, each with the sum of the prior over some or all voters on such a sample."""
    for m in TINY:
        sets = [rows for size in range(m + 1) for rows in combinations(range(m), size)]
        priors = {y: _prior_of_set(scheme, m, y) for d in range(m + 1) for y in _labellings(d)}
        for y in _labellings(m):
            yield m, sum(math.exp(priors[tuple(y[t] for t in rows)]) for rows in sets)
    for m in larger:
        for first in dict.fromkeys((0, 1, m // 2, m - 1, m)):
            yield m, _sum_on_sorted_sample(scheme, m, first)


def _sum_on_sorted_sample(scheme: Scheme, m: int, first: int) -> float:
    """With `first` rows of the first class first, sets of equal class counts have equal labels."""
    total, tried = 0.0, 0
    for size in range(min(m, LARGEST_SET) + 1):
        for a in range(max(0, size - (m - first)), min(size, first) + 1):
            labels = np.repeat([0, 1], [a, size - a])
            logs = [log_prior for _, log_prior in _covered(scheme, m, labels)]
            log_sets = log_choose(first, a) + log_choose(m - first, size - a)
            total += math.exp(min(log_sets + np.logaddexp.reduce([-math.inf, *logs]), 700))
            # A set costs about as much time as ten messages.
            if (tried := tried + 10 + len(logs)) > MOST_TRIED:
                return total
    return total


def _labellings(rows: int) -> Iterator[tuple[int, ...]]:
    return product((0, 1), repeat=rows)


def _prior_of_set(scheme: Scheme, m: int, labels: tuple[int, ...]) -> float:
    """The logarithm of the prior of one compression set, with all of its messages."""
    logs = [log_prior for _, log_prior in _covered(scheme, m, np.array(labels, np.int64))]
    return float(np.logaddexp.reduce([-math.inf, *logs]))


def _covered(scheme: Scheme, m: int, y: Indices) -> Iterator[tuple[Any, float]]:
    """Each message that the prior covers, with the logarithm of that prior."""
    for message in _messages(scheme, y, 1 if _has_default_prior(scheme) else MOST_MESSAGES):
        try:
            yield message, float(scheme.log_prior(m, y.copy(), message))
        except ValueError:
            continue


def _messages(scheme: Scheme, y: Indices, most: int = MOST_MESSAGES) -> list[Any]:
    listed = islice(scheme.messages(y.copy()), most)
    return list(dict.fromkeys(map(canonical, listed)))


def _check_classifiers(scheme: Scheme, columns: int) -> None:
    rng, name = np.random.default_rng(0), type(scheme).__name__
    probes, built = rng.normal(size=(4 * PROBES, columns)), []
    failure: Exception = ValueError("its prior covers no voter")
    for size in SIZES:
        X, y = rng.normal(size=(size, columns)), np.arange(size) % 2
        for message, _ in islice(_covered(scheme, 2 * max(SIZES), y), 1):
            voter = Voter(tuple(range(size)), message)
            try:
                classifier = scheme.reconstruct_at(X.copy(), y.copy(), voter)
                if not hasattr(classifier, "predict"):
                    raise TypeError(
                        f"{name}.reconstruct must return an object with a method predict, and "
                        f"returned {classifier!r:.60}."
                    )
                built.append((X, y, voter, classifier, labels_of(classifier, probes)))
            except (ValueError, IndexError) as error:  # A scheme may need more rows than these.
                failure = error
    if not built:
        raise ValueError(f"{name} built no classifier from up to {max(SIZES)} rows: {failure}")
    for _, _, _, classifier, _ in built[-2:]:
        check_row_by_row(f"a classifier of {name}", classifier, probes)
    for X, y, voter, classifier, labels in built:
        kept = labels_of(classifier, probes)
        again = labels_of(scheme.reconstruct_at(X.copy(), y.copy(), voter), probes)
        if not (np.array_equal(labels, kept) and np.array_equal(labels, again)):
            raise ValueError(
                f"The same rows and message gave {name} another classifier the second time. It "
                "must remember nothing between calls, and any seed in it must be fixed."
            )
