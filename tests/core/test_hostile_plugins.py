"""A plug-in that writes to every array that it can reach gets the same certificate, or an error."""

import contextlib
import copy
import dataclasses
import math
import pickle

import msgspec
import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.neighbors import NearestCentroid
from sklearn.preprocessing import StandardScaler
from support import disc, every_recipe

from scbounds import (
    Bagging,
    CertifiedThreshold,
    PickToLearn,
    PilotPipeline,
    RuleClassifier,
    Scheme,
    SchemeClassifier,
    SetCoveringMachine,
    Subsampling,
    Voter,
    certify,
    check_scheme,
)
from scbounds.learners.pac_bayes_scm.scheme import SoftSCMScheme
from scbounds.learners.registry import LEARNERS
from scbounds.plugin import (
    Picking,
    Stored,
    Subset,
    SubsetClassifier,
    Subsets,
    SubsetScheme,
    Table,
    fitted_model,
    read_for_estimator,
    read_for_menu,
)

X, Y = disc(90, noise=0.1)


def arrays_in(value, seen):
    """Every array that attributes, fields, lists and dictionaries lead to."""
    if id(value) in seen or isinstance(value, type):
        return
    seen[id(value)] = value
    parts = list(getattr(value, "__dict__", {}).values())
    if isinstance(value, np.ndarray):
        yield value
        parts = [value.base]
    elif isinstance(value, msgspec.Struct):
        parts = msgspec.structs.astuple(value)
    elif isinstance(value, list | tuple | dict):
        parts = value.values() if isinstance(value, dict) else value
    for part in parts:
        yield from arrays_in(part, seen)


def scribble(*values):
    """Flip every flag, and put zeros in every other array that can be written to."""
    for value in values:
        if isinstance(value, pd.DataFrame):
            value.iloc[:] = 0.0
    for array in arrays_in(values, {}):
        with contextlib.suppress(ValueError):
            array[...] = array ^ True if array.dtype == bool else 0


def keep_clean(*values):
    pass


def same_certificate(make, rows=X):
    """`make` takes what its plug-ins are to do with all that they get."""
    found = []
    for spoil in (keep_clean, scribble):
        given = rows.copy(), Y.copy()
        model = make(spoil).fit(*given)
        model.predict(given[0])
        found.append(certify(model, *given))
        assert np.array_equal(given[0], rows)
        assert np.array_equal(given[1], Y)
    assert found[0].empirical_error > 0 or found[0].bound == "campi_garatti"
    return found[0] == found[1]


class Means:
    """The class of the nearer mean. It also spoils the answer that it gave last."""

    def __init__(self, spoil):
        self.spoil, self.last = spoil, None

    def fit(self, X, y):
        rows = np.array(X.values if isinstance(X, Table) else X)
        self.classes = np.unique(y)
        self.means = np.array([rows[y == label].mean(axis=0) for label in self.classes])
        self.spoil(X, y)
        return self

    def scores(self, X):
        rows = np.array(X.values if isinstance(X, Table) else X)
        self.spoil(X, self.last)
        return -((rows[:, None] - self.means) ** 2).sum(axis=2)

    def predict(self, X):
        self.last = self.classes[self.scores(X).argmax(axis=1)]
        return self.last


def own_scheme(spoil):
    class Mine(Scheme):
        def reconstruct(self, X, y, message):
            return Means(spoil).fit(X, y)

        def log_prior(self, m, y, message):
            found = super().log_prior(m, y, message) - y.sum()
            spoil(y)
            return found

        def messages(self, y):
            spoil(y)
            return [()]

    def search(X, y, weights):
        rows = [np.argmax(weights * (y == label)) for label in (0, 1)]
        spoil(X, y, weights)
        return Voter(rows)

    return SchemeClassifier(Mine(), search)


@pytest.mark.parametrize("members", [0, 3])
def test_a_scheme_its_search_and_its_classifiers_get_copies(members):
    def make(spoil):
        alone = own_scheme(spoil)
        return Bagging(alone, n_estimators=members, random_state=0) if members else alone

    assert same_certificate(make)


@dataclasses.dataclass
class OnHalves(SubsetScheme):
    name = "halves"
    spoil: object = keep_clean
    log_prior: float = -math.log(3)

    def subsets(self, m):
        return [Subset(0, m // 2, self.log_prior)] * 3

    def fit(self, job, own):
        model = Means(self.spoil).fit(own.X, own.y)
        self.spoil(job, own)
        return model

    def check_voter(self, voter, X):
        self.spoil(X)


class OnSubsets(SubsetClassifier):
    def __init__(self, scheme=None, reader=read_for_menu, picks=False):
        self.scheme, self.reader, self.picks = scheme, reader, picks

    def __sklearn_clone__(self):
        return copy.copy(self)

    def make_method(self):
        shared = {"reader": self.reader, "kind": "single", "seed": 0, "scheme": self.scheme}
        if self.picks:
            return Picking(**shared, bound="campi_garatti", batches=lambda m: [2, 2])
        return Subsets(**shared, bound="binomial_tail")

    def propose(self, offer):
        self.scheme.spoil(offer, offer.mistakes())
        return [(1, 1.0)]

    def take_notes(self, model, data):
        self.scheme.spoil(data.X.values if isinstance(data.X, Table) else data.X, data.y)
        return {}


@pytest.mark.parametrize("picks", [False, True])
@pytest.mark.parametrize("reader", [read_for_menu, read_for_estimator], ids=["cells", "array"])
def test_so_do_a_scheme_on_subsets_its_models_its_search_and_its_notes(reader, picks):
    assert same_certificate(lambda spoil: OnSubsets(OnHalves(spoil), reader, picks))


class Spoiling(ClassifierMixin, BaseEstimator):
    def __init__(self, spoil=None):
        self.spoil = spoil

    def fit(self, X, y):
        self.classes_, self.means_ = np.unique(y), Means(self.spoil).fit(X, y)
        return self

    def predict(self, X):
        return self.means_.predict(X)

    def decision_function(self, X):
        return np.diff(self.means_.scores(X))[:, 0]


class SpoilingScaler(Spoiling):
    def transform(self, X):
        return self.means_.scores(X)


AROUND = {
    "subsets": lambda spoil: Subsampling(Spoiling(spoil), n_estimators=2, random_state=0),
    "target": lambda spoil: CertifiedThreshold(Spoiling(spoil), max_miss_rate=0.5, random_state=0),
    "picks": lambda spoil: PickToLearn(Spoiling(spoil), max_picks=4, batch=2, random_state=0),
    "pilot": lambda spoil: PilotPipeline(
        SpoilingScaler(spoil), SetCoveringMachine(max_rules=1), random_state=0
    ),
}


@pytest.mark.parametrize("rows", [X, pd.DataFrame(X, columns=["u", "v"])], ids=["array", "frame"])
@pytest.mark.parametrize("make", AROUND.values(), ids=AROUND)
def test_so_does_a_users_estimator(make, rows):
    assert same_certificate(make, rows)


def certificate_or_none(model):
    try:
        return certify(model, X, Y)
    except ValueError as error:
        if "was written to" not in str(error) and "not the rows" not in str(error):
            raise
        return None


@every_recipe
def test_writing_to_any_one_array_of_a_fitted_model_cannot_change_its_certificate(name):
    # Arrays that were read-only can be written to once they have been pickled.
    model = pickle.loads(pickle.dumps(LEARNERS[name].build(members=2, seed=0).fit(X, Y), 4))
    honest = certify(model, X, Y)
    arrays = [each for each in arrays_in(model, {}) if each.flags.writeable and each.size]
    for array in arrays[:: 1 + len(arrays) // 12]:
        before = array.copy()
        scribble(array.view())
        assert certificate_or_none(model) in (honest, None)
        array[...] = before


@pytest.mark.parametrize("name", ["scm", "rules", "certified", "gibbs_scm"])
def test_notes_that_move_a_voter_get_no_certificate(name, monkeypatch):
    model = LEARNERS[name].build(members=2, seed=0)
    monkeypatch.setattr(type(model), "take_notes", lambda _, own, data: scribble(own.vote) or {})
    with pytest.raises(ValueError, match="was written to"):
        certify(model.fit(X, Y), X, Y)


def test_nor_does_a_model_whose_scorer_or_bound_on_the_other_class_was_changed():
    model = RuleClassifier(max_miss_rate=0.5, random_state=0).fit(X, Y)
    first, second = (copy.deepcopy(model) for _ in range(2))
    fitted_model(first).target_bounds["false_alarm_rate"] = 0.0
    scribble(fitted_model(second).vote)
    for changed in (first, second):
        with pytest.raises(ValueError, match="was written to"):
            certify(changed, X, Y)


def test_a_users_classifier_is_counted_before_anything_can_fit_it_on_all_rows():
    model = own_scheme(keep_clean).fit(X, Y)
    honest = certify(model, X, Y)
    fitted_model(model).vote.classifiers[0].classifier.predict = lambda rows: Y.clip(0)
    assert certify(model, X, Y) == honest


def test_the_counters_arrays_and_the_pilot_rows_cannot_be_changed_unnoticed():
    counter = fitted_model(Subsampling(NearestCentroid(), n_estimators=2).fit(X, Y)).counter
    for array in (counter.labels, counter.log_priors, counter.counted):
        with pytest.raises(ValueError, match="WRITEABLE"):
            array.flags.writeable = True
    model = PilotPipeline(StandardScaler(), SetCoveringMachine(), random_state=0).fit(X, Y)
    scribble(fitted_model(model).preprocessors[0].pilot)
    assert certificate_or_none(model) is None


def test_a_scheme_on_subsets_cannot_carry_a_model_from_one_voter_to_the_next():
    class Reuses(OnHalves):
        def fit(self, job, own):
            return self.only.fit(own.X, own.y)

    scheme = Reuses()
    scheme.only = Means(keep_clean)
    found, honest = (OnSubsets(each).fit(X, Y) for each in (scheme, OnHalves()))
    assert np.array_equal(found.predict(X), honest.predict(X))


def test_nor_have_a_prior_that_sums_to_more_than_1():
    with pytest.raises(ValueError, match="sum to more than 1"):
        OnSubsets(OnHalves(log_prior=1e-6 - math.log(3))).fit(X, Y)


@pytest.mark.parametrize("module", [__name__, SoftSCMScheme.__module__])
def test_a_users_scheme_may_not_count_its_own_errors(module):
    scheme = type("SoftSCMScheme", (SoftSCMScheme,), {"__module__": module})("euclidean", 1.0)
    for refuse in (check_scheme, lambda scheme: SchemeClassifier(scheme, print).fit(X, Y)):
        with pytest.raises(TypeError, match="counts its own errors"):
            refuse(scheme)


@pytest.mark.parametrize("module", [__name__, Subsets.__module__])
def test_a_user_may_not_write_a_kind_of_method(module):
    model, mine = OnSubsets(OnHalves()), type("Subsets", (Subsets,), {"__module__": module})
    method = mine(**vars(model.make_method()))
    model.make_method = lambda: method
    with pytest.raises(TypeError, match="belongs in the kernel"):
        model.fit(X, Y)


class Positive(Stored, frozen=True, tag="positive"):
    def predict(self, X):
        return X[:, 0] > 0


class VotesOtherwise(Positive, frozen=True):
    def mean_sign(self, X):
        return -np.sign(X[:, 0])


class ReadsItsBlock(Positive, frozen=True):
    @classmethod
    def predict_many(cls, classifiers, X):
        return np.array([X[:, 0] > np.quantile(X[:, 0], 0.9)] * len(classifiers))


@pytest.mark.parametrize(
    ("kind", "problem"), [(VotesOtherwise, "is not counted"), (ReadsItsBlock, "on the other rows")]
)
def test_a_stored_classifier_is_held_to_the_labels_that_it_votes_with(kind, problem):
    class Mine(Scheme):
        stored_as = kind

        def reconstruct(self, X, y, message):
            return kind()

    with pytest.raises((TypeError, ValueError), match=problem):
        SchemeClassifier(Mine(), lambda X, y, weights: Voter(())).fit(X, Y)
