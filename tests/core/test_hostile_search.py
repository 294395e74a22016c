"""Whatever a search returns or writes, it gets a valid certificate or an error."""

import contextlib
import dataclasses
import math

import numpy as np
import pytest
from sklearn.preprocessing import StandardScaler
from support import PICKING, coin_flips, disc, every_search

from scbounds import CompressedSVC, PilotPipeline, SetCoveringMachine, certify
from scbounds.core.model import fitted_model
from scbounds.core.scheme import Voter
from scbounds.learners.registry import LEARNERS
from scbounds.learners.scm.scheme import SCMScheme

X, Y = disc(90, noise=0.1)
REFUSALS = (ValueError, TypeError, AttributeError, IndexError)


def fitted_with(name, search, X=X, y=Y):
    """`search` takes the learner's honest one, and what the kernel offers."""
    model = LEARNERS[name].build(members=3, seed=0)
    kind = type(model)

    # The search runs on a clone, which keeps the class and no attribute.
    class Hostile(kind):
        def propose(self, offer):
            return search(super().propose, offer)

    model.__class__ = Hostile
    return model.fit(X.copy(), y.copy())


def scribble(value, seen=None):
    """Write to every array, list and frozen field that can be reached from the value."""
    seen = set() if seen is None else seen
    if id(value) in seen:
        return
    seen.add(id(value))
    if isinstance(value, np.ndarray):
        with contextlib.suppress(ValueError):  # Some are read-only.
            value[...] = 0
    elif isinstance(value, list | tuple | dict):
        for part in value.values() if isinstance(value, dict) else value:
            scribble(part, seen)
    elif dataclasses.is_dataclass(value):
        for name, part in list(vars(value).items()):
            scribble(part, seen)
            if isinstance(part, int | float | str):
                object.__setattr__(value, name, type(part)(1))


def watched(offer, shown):
    """The offer, with all that it hands out kept in `shown`."""
    shown.append(offer)
    if not hasattr(offer, "mistakes"):
        return offer
    return offer._replace(mistakes=lambda: shown.append(offer.mistakes()) or shown[-1])


@every_search
def test_writing_to_what_it_got_and_repeating_voters_gains_nothing(name):
    shown, honest = [], certify(fitted_with(name, lambda search, offer: search(offer)), X, Y)

    def vandal(search, offer):
        proposal = list(search(watched(offer, shown)))
        scribble(shown)
        shown.append(proposal)
        # A product is a distribution already, so listing one twice is refused.
        return proposal if name == "gibbs_scm" else proposal * 8

    model = fitted_with(name, vandal)
    scribble(shown[-1])
    found = certify(model, X, Y)
    assert (found.upper, found.kl) == pytest.approx((honest.upper, honest.kl), rel=1e-9)
    assert found.empirical_error == pytest.approx(honest.empirical_error)


@every_search
def test_a_search_that_plants_the_labels_certifies_no_better_than_a_coin(name):
    def cheat(search, offer):
        if hasattr(offer, "mistakes"):
            true = offer.mistakes()
            flawless = dataclasses.replace(true, wrong=true.wrong & False)
            return search(offer._replace(mistakes=lambda: flawless))
        with contextlib.suppress(TypeError):  # A table by columns cannot be written to.
            offer.X[:] = offer.y[:, None]
        return search(offer)

    X, y = coin_flips(90, 0)
    assert certify(fitted_with(name, cheat, X, y), X, y, delta=0.001).upper >= 0.5


def with_weight(weight):
    return lambda proposal: [(voter, weight) for voter, _ in proposal]


def with_voter(voter):
    return lambda proposal: [(voter, 1.0)]


JUNK = [
    *map(with_weight, (-1.0, 0.0, math.nan, math.inf)),
    *map(with_voter, (-1, 10**6, 0.5, None, "0", Voter((0.0, 1), (0,)), Voter((-1,), ()))),
    with_voter(Voter((0, 1000), (0,))),
    lambda proposal: [],
]


@every_search
def test_junk_is_refused(name):
    honest = []
    fitted_with(name, lambda search, offer: honest.extend(search(offer)) or honest)
    for junk in JUNK:
        with pytest.raises(REFUSALS):
            certify(fitted_with(name, lambda *_, junk=junk: junk(honest)), X, Y)


@pytest.mark.parametrize("name", PICKING)
def test_no_search_has_a_say_in_the_picks(name):
    fitted_with(name, lambda *_: pytest.fail("The kernel asked a search for its picks."))


class Unequal(int):
    __hash__ = object.__hash__

    def __eq__(self, other):
        return self is other


@pytest.mark.parametrize(
    "spelling",
    [
        Voter((Unequal(0), 1), (0,)),
        Voter((0, 1), (Unequal(0),)),
        Voter([1, 0, 0], [False]),
        Voter(np.arange(2), (np.int8(0),)),
    ],
)
def test_a_second_spelling_of_a_voter_is_the_same_voter(spelling):
    voter = Voter((0, 1), (0,))
    model = fitted_with("rce", lambda *_: [(voter, 1.0), (spelling, 1.0)])
    assert fitted_model(model).posterior.voters == (voter,)


@pytest.mark.parametrize(
    ("name", "voter"), [("rce", Voter((0, 1), (0.0,))), ("dlm", Voter((), ("", 1)))]
)
def test_or_it_is_refused(name, voter):
    with pytest.raises(ValueError, match="A message holds whole numbers and words"):
        fitted_with(name, lambda *_: [(voter, 1.0)])


def test_a_learner_cannot_slip_in_another_prior(monkeypatch):
    class Free(SCMScheme):
        def log_prior(self, m, y, message):
            return 0.0

    free = Free(("euclidean",), "inverse_square", "uniform")
    monkeypatch.setattr(SetCoveringMachine, "make_scheme", lambda *_: free)
    with pytest.raises(TypeError, match="must be a SCMScheme"):
        SetCoveringMachine().fit(X, Y)
    monkeypatch.setattr(SetCoveringMachine, "scheme_type", lambda _: Free)
    with pytest.raises(ValueError, match="The prior of Free sums to"):
        SetCoveringMachine().fit(X, Y)


def test_nor_a_reading_that_sees_all_rows():
    method = fitted_model(SetCoveringMachine().fit(X, Y)).method

    def scaled(X, known):
        return method.reader(X / X.std(axis=0), known)

    with pytest.raises(TypeError, match="belongs in the kernel"):
        dataclasses.replace(method, reader=scaled)


def test_pilot_rows_reach_neither_the_search_nor_the_count():
    shown = []
    model = fitted_with("svc", lambda search, offer: search(watched(offer, shown)))
    pilot = list(fitted_model(model).posterior.pilot)
    assert np.array_equal(shown[0].X, np.delete(X, pilot, axis=0))
    assert (len(pilot), certify(model, X, Y).m) == (10, 80)


def test_a_vote_that_a_learner_swapped_in_is_not_certified():
    model = CompressedSVC(random_state=0).fit(X, Y)
    other = CompressedSVC(C=1000, random_state=0).fit(X, Y)
    model._fitted = dataclasses.replace(model._fitted, vote=other._fitted.vote)
    with pytest.raises(ValueError, match="not the one that these rows give"):
        certify(model, X, Y)


def test_a_pipeline_whose_learner_also_got_the_pilot_rows_is_not_certified():
    model = PilotPipeline(StandardScaler(), SetCoveringMachine(), random_state=0).fit(X, Y)
    model.estimator_.fit(model.transformer_.transform(X), Y)
    with pytest.raises(ValueError, match="not the rows"):
        certify(model, X, Y)


@pytest.mark.parametrize(
    ("name", "voters"),
    [("svc", [Voter((0,)), Voter((1,))]), ("rules", [0, 1])],
    ids=["on a scheme", "on subsets"],
)
def test_a_learner_of_one_voter_cannot_propose_two(name, voters):
    with pytest.raises(ValueError, match="must propose one voter, and proposed 2"):
        fitted_with(name, lambda *_: [(voter, 0.5) for voter in voters])
