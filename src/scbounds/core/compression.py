"""The paper's setting: a search picks a voter's rows and message, and the prior pays for both."""

import copy
import math
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from scbounds.bounds.registry import Assumption
from scbounds.core.check import (
    check_class_attributes,
    check_listed,
    check_paid,
    check_row_by_row,
    check_scheme,
    is_ours,
)
from scbounds.core.counter import Counter, ExpectationCounter
from scbounds.core.method import Method, Search, assumptions_of_exact_voters
from scbounds.core.own_rows import Rows, TrainingSet, handed_over
from scbounds.core.posterior import Posterior, Proposal, merged_weights, summing_to_one
from scbounds.core.scheme import RandomScheme, Scheme, Voter, canonical
from scbounds.core.vote import Vote, check_labels, labels_of
from scbounds.tables.classes import few_classes, two_classes
from scbounds.tables.column_types import ColumnTypes
from scbounds.utils.arrays import Floats, Indices, Labels, Signs, signs_of
from scbounds.utils.randomness import draw_pilot

# The users' schemes that have passed `check_scheme`: the class, its attributes and a table's shape.
_CHECKED: set[tuple[Any, ...]] = set()


@dataclass(frozen=True, eq=False)
class Sample:
    """What a search is given: its own copies of the m counted rows, and of the scheme."""

    X: Rows
    y: Indices
    scheme: Any
    seed: int
    # How many threads the search may use. No result depends on it.
    threads: int = 1

    @property
    def signs(self) -> Signs:
        return signs_of(self.y)


@dataclass(frozen=True, eq=False)
class Reconstructed:
    """A classifier that no model file can hold, with the rows from which it can be built again."""

    rows: Floats
    labels: Indices
    classifier: Any

    def predict(self, X: Floats) -> Any:
        return self.classifier.predict(X)

    def decision_function(self, X: Floats) -> Any:
        if hasattr(self.classifier, "decision_function"):
            return self.classifier.decision_function(X)
        return 2.0 * self.predict(X) - 1


@dataclass(frozen=True, kw_only=True)
class Compression(Method):
    """Voters are compression sets with messages, under one scheme."""

    scheme_type: type[Scheme]
    # It gives the scheme its constants, and is shown the pilot rows alone.
    make_scheme: Callable[[Floats], Scheme]
    pilot_size: int = 0

    @property
    def lists_rows(self) -> bool:
        return not getattr(self.scheme_type, "reads_all_rows", False)

    def classes(self, labels: Labels) -> Labels:
        """Voters that abstain may name any of many classes (the paper's footnote 7)."""
        return few_classes(labels) if self.abstains else two_classes(labels)

    def build(
        self, data: TrainingSet, classes: Labels, column_types: ColumnTypes, search: Search
    ) -> tuple[Posterior, Counter]:
        pilot, counted = draw_pilot(len(data.y), self.pilot_size, self.seed)
        X, y = (data.X[counted], data.y[counted]) if len(pilot) else (data.X, data.y)
        pilot_rows = data.X[pilot] if len(pilot) else np.empty((0, X.shape[1]))
        # Nobody else has this copy, so a search cannot leave anything in it.
        scheme = copy.deepcopy(self.make_scheme(pilot_rows))
        if type(scheme) is not self.scheme_type or scheme.abstains != self.abstains:
            raise TypeError(f"The learner's scheme must be a {self.scheme_type.__name__}.")
        if is_users := not is_ours(type(scheme)):
            _check_once(scheme, X.shape)

        proposal = search(Sample(handed_over(X), y.copy(), copy.deepcopy(scheme), self.seed))
        weights = merged_weights((accepted(scheme, v, len(y)), w) for v, w in proposal)
        if self.kind == "single" and len(weights) > 1:
            raise ValueError(f"The search must propose one voter, and proposed {len(weights)}.")
        proposed, q = tuple(weights), summing_to_one(weights.values())
        if is_users:
            check_class_attributes(scheme)
            for rows, message in proposed:
                check_listed(scheme, y[list(rows)], message)
                check_paid(scheme, y, y[list(rows)], message)
        counter = counter_of(scheme, proposed, q, X, y, counted)
        if not scheme.stored_as:
            counter = replace(counter, labels=_all_labels(counter.vote, data.X))
        if is_users:
            check_row_by_row(
                f"a classifier of {type(scheme).__name__}", counter.vote.classifiers[0], X
            )
        name, constants = described(scheme)
        return Posterior(name, constants, tuple(pilot.tolist()), counter.voters, q), counter

    def proposal(self, posterior: Posterior) -> Proposal:
        """A search numbers only the rows that are left after the pilot rows."""
        pilot = np.array(posterior.pilot, np.int64)
        return [
            (Voter((np.array(rows, np.int64) - pilot.searchsorted(rows)).tolist(), message), weight)
            for (rows, message), weight in zip(posterior.voters, posterior.weights, strict=True)
        ]

    def assumptions(self, posterior: Posterior, classes: int) -> set[Assumption]:
        if self.abstains:
            return {Assumption.ABSTAINS}
        assumptions, sets = {Assumption.DECIDES}, {voter.rows for voter in posterior.voters}
        if not issubclass(self.scheme_type, RandomScheme):
            assumptions = assumptions_of_exact_voters(len(posterior.voters), classes)
        if self.lists_rows and len(sets) == 1:
            assumptions.add(Assumption.ONE_INDEX_SET)
        if self.lists_rows and sets == {()}:
            assumptions.add(Assumption.NO_COMPRESSION)
        return assumptions


def _all_labels(vote: Vote, X: Rows) -> Indices:
    """Asked for at once, since the kernel cannot tell if a user's classifier changes later."""
    found = np.empty((len(vote.classifiers), len(X)), np.min_scalar_type(-vote.classes))
    for j, classifier in enumerate(vote.classifiers):
        labels = labels_of(classifier, X)
        check_labels(labels, vote.classes, vote.abstains)
        found[j] = labels
    return found


def described(scheme: Scheme) -> tuple[str, dict[str, Any]]:
    """A scheme's name, and those of its attributes that are plain values."""
    constants = {name: value for name, value in vars(scheme).items() if _is_plain(value)}
    return getattr(type(scheme), "name", type(scheme).__name__), constants


def _is_plain(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return all(map(_is_plain, value))
    return math.isfinite(value) if isinstance(value, float) else isinstance(value, int | str | None)


def counter_of(
    scheme: Scheme,
    proposed: Sequence[Voter],
    weights: Sequence[float],
    X: Rows,
    y: Indices,
    counted: Indices | None = None,
) -> Counter:
    """Build these voters from the m rows in X and y, which lie at `counted` in the training set.

    A search may call this on its own copy of the rows, to see what the kernel will count.
    """
    m, voters = len(y), tuple(proposed)
    if counted is None:
        counted = np.arange(m)
    elif counted[-1] >= m:
        places = counted.tolist()
        voters = tuple(Voter(tuple(places[t] for t in rows), message) for rows, message in voters)
    # Priors come first, since they refuse a message that reconstruction could not read.
    priors = [scheme.log_prior(m, y[list(rows)], message) for rows, message in proposed]
    log_priors = np.array(priors, float)
    if not isinstance(scheme, RandomScheme) and not np.logaddexp.reduce(log_priors) <= 1e-9:
        raise ValueError("The priors of these voters alone sum to more than 1, or are no numbers.")
    if -math.inf in priors:
        raise ValueError("The search proposed a voter that the prior has not paid for.")
    classifiers = tuple(reconstruct(scheme, voter, X, y) for voter in proposed)
    classes = max(2, int(y.max()) + 1)
    shares = tuple((np.bincount(y, minlength=classes) / m).tolist())
    vote = Vote(classifiers, tuple(weights), classes, scheme.abstains, shares)
    if isinstance(scheme, RandomScheme):
        terms = (vote, voters, log_priors, counted)
        return ExpectationCounter(*terms, scheme=scheme, proposed=tuple(proposed))
    if hasattr(classifiers[0], "mean_sign"):
        raise TypeError("A vote would call this classifier's mean_sign, which is not counted.")
    return Counter(vote, voters, log_priors, counted)


def reconstruct(scheme: Scheme, voter: Voter, X: Rows, y: Indices) -> Any:
    """Build a voter's classifier, handing the scheme a copy of its rows and nothing else."""
    if isinstance(scheme, RandomScheme) and scheme.reads_all_rows:
        return scheme.reconstruct_at(X.copy(), y.copy(), voter)
    rows = np.array(voter.rows, np.int64)
    return from_own_rows(scheme, voter, X[rows], y[rows])


def from_own_rows(scheme: Scheme, voter: Voter, X: Rows, y: Indices) -> Any:
    """The same, where X and y are a copy of the voter's own rows already."""
    if not is_ours(type(scheme)):
        # In a copy, a user's scheme can remember nothing of one voter for the next.
        scheme = copy.deepcopy(scheme)
    if scheme.stored_as:
        return scheme.reconstruct_at(X, y, voter)
    return Reconstructed(X, y, scheme.reconstruct_at(X.copy(), y.copy(), voter))


def accepted(scheme: Scheme, voter: Any, m: int) -> Voter:
    """A copy, in its one spelling, of what a search returned, which may be anything."""
    if not isinstance(voter, Voter):
        raise TypeError(
            f"A search must return a Voter, such as Voter(rows=[3, 17]), and returned a "
            f"{type(voter).__name__}."
        )
    try:
        rows = sorted(set(map(operator.index, voter.rows)))
    except TypeError:
        raise ValueError(
            "A voter's rows must be positions, as numpy.flatnonzero(mask) gives, and got "
            f"{voter.rows!r:.60}."
        ) from None
    if rows and not 0 <= rows[0] <= rows[-1] < m:
        raise ValueError(f"A voter's rows must be positions from 0 to {m - 1}, got {rows!r:.60}.")
    spell = scheme.canonical if isinstance(scheme, RandomScheme) else canonical
    return Voter(tuple(rows), spell(voter.message))


def _check_once(scheme: Scheme, shape: tuple[int, int]) -> None:
    """A study fits one scheme thousands of times."""
    attributes = vars(scheme)
    key = (type(scheme), repr(attributes), shape)
    if key not in _CHECKED:
        check_scheme(scheme, rows=shape[0], columns=shape[1])
    # The text of an array or of an object does not show all that it holds.
    if all(map(_is_plain, attributes.values())):
        _CHECKED.add(key)
