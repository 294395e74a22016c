"""Pick-to-Learn: its loop is preferent, and it is offered no bound that assumes a prior."""

import json
import math
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.datasets import load_iris
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import check_estimator
from support import coin_flips, disc

from scbounds import (
    Bagging,
    Boosting,
    PickToLearn,
    RCENetwork,
    SetCoveringMachine,
    Voter,
    certify,
    certify_metrics,
    certify_rates,
    evidence_of,
    load,
    save,
)
from scbounds.bounds.combinatorics import log_subset_prior
from scbounds.bounds.preferent import campi_garatti
from scbounds.bounds.registry import BOUNDS
from scbounds.core import picking
from scbounds.core.own_rows import TrainingSet
from scbounds.core.row_order import content_key
from scbounds.core.subsets import Builder
from scbounds.model_file.migrations.reading import RULES
from scbounds.plugin import fitted_model
from scbounds.tables.column_types import ColumnTypes
from scbounds.tables.table import Table

pytestmark = pytest.mark.filterwarnings("ignore::scbounds.GuaranteeWarning")
X, Y = disc(120, noise=0.1)
ESTIMATORS = {
    "svm": None,
    "tree": DecisionTreeClassifier(max_features=1),
    "neighbour": KNeighborsClassifier(1),
    "linear": make_pipeline(StandardScaler(), LogisticRegression()),
    "bagged_scm": Bagging(n_estimators=3),
    "boosted_scm": Boosting(n_estimators=3),
    "bagged_rce": Bagging(RCENetwork(), n_estimators=3),
    "boosted_rce": Boosting(RCENetwork(), n_estimators=3),
}
every_estimator = pytest.mark.parametrize("estimator", ESTIMATORS.values(), ids=ESTIMATORS)


def on_a_grid(seed, classes=2):
    """Few distinct rows, so that scores tie, and duplicates have opposite labels."""
    rng = np.random.default_rng(seed)
    X = rng.integers(5, size=(70, 2)).astype(float)
    noise = rng.integers(classes, size=70) * (rng.random(70) < 0.3)
    return X, (X.sum(axis=1).astype(int) * classes // 9 + noise) % classes


def last_voter(model, X, y, start, others):
    """The loop on this start set, among just these other rows in this order."""
    fitted, rows = fitted_model(model), np.append(start, others)
    data = TrainingSet(fitted.rows(X[rows]), np.unique(y[rows], return_inverse=True)[1])
    method, classes = fitted.method, np.unique(y[rows])
    subsets, costs = tuple(method.scheme.subsets(len(y))), method.costs(classes)
    builder = Builder(
        method.scheme, subsets, method.seed, data, classes, costs, fitted.column_types
    )
    *_, last = picking.voters_in_turn(builder, np.arange(len(start)), method.batches(len(y)))
    return rows[list(last.voter.rows)], classes[last.classifier.predict(fitted.rows(X))]


def is_preferent(estimator, X, y, **options):
    """Shuffle, and drop none, half or all of the rows that are neither picked nor wrong."""
    options = {"start": 6, "batch": 3, "max_picks": 11, "random_state": 0} | options
    model, rng = PickToLearn(estimator, **options).fit(X, y), np.random.default_rng(0)
    start, (own,), predicted = model.start_indices_, model.compression_indices_, model.predict(X)
    kept = np.setdiff1d([*model.picks_, *np.flatnonzero(predicted != y)], start)
    idle = np.setdiff1d(np.arange(len(y)), [*start, *kept])
    assert min(len(model.picks_), len(idle)) > 1
    same = []
    for extra in (idle, idle[::2], idle[:0]):
        rows, labels = last_voter(model, X, y, start, rng.permutation([*kept, *extra]))
        pairs = [(X[rows], X[own]), (y[rows], y[own]), (labels, predicted)]
        same += [np.array_equal(*pair) for pair in pairs]
    return all(same)


@every_estimator
@pytest.mark.parametrize("sample", [(X, Y), on_a_grid(0)], ids=["disc", "ties and duplicates"])
def test_rows_that_are_neither_picked_nor_wrong_change_nothing(estimator, sample):
    assert is_preferent(estimator, *sample)


@pytest.mark.parametrize("name", ["svm", "tree", "bagged_rce"])
def test_nor_with_three_classes_and_a_start_set_of_one(name):
    assert is_preferent(ESTIMATORS[name], *on_a_grid(1, classes=3), start=1)


def test_ties_broken_by_position_fail_the_test_of_preference(monkeypatch):
    monkeypatch.setattr(picking, "content_key", lambda X, row, plain_values: row)
    assert not is_preferent(ESTIMATORS["tree"], *on_a_grid(0))


def test_a_rank_that_reads_other_rows_fails_it_too(monkeypatch):
    monkeypatch.setattr(picking, "_margins", lambda voter, X, y: np.abs(X - X.mean(axis=0))[:, 0])
    assert not is_preferent(ESTIMATORS["tree"], X, Y)


def test_the_picks_alone_give_the_voter_so_the_prior_in_the_evidence_is_paid():
    model = PickToLearn(start=10, batch=4, max_picks=18, random_state=0).fit(X, Y)
    rows, _ = last_voter(model, X, Y, model.start_indices_, np.sort(model.picks_))
    assert np.array_equal(rows, model.compression_indices_[0])
    assert evidence_of(model, X, Y).log_priors.tolist() == [log_subset_prior(110, 18)]


def test_the_order_of_ties_does_not_depend_on_a_type_that_other_rows_gave_a_column():
    frames = [pd.DataFrame({"a": [3, other], "b": ["x", "y"]}) for other in (4, None, "word")]
    words = Table(np.zeros((1, 2)), {0: ["3"], 1: ["x"]}, ColumnTypes(2))
    numbers = Table(np.array([[3.0, 0]]), {1: ["x"]}, ColumnTypes(2))
    assert len({content_key(table, 0)[0] for table in [*frames, words, numbers]}) == 1
    assert content_key(frames[0], 0)[0] != content_key(frames[0], 1)[0]


class Spy(ClassifierMixin, BaseEstimator):
    """Its score is the first column, whatever it is fitted on."""

    fits = []  # noqa: RUF012

    def __init__(self, random_state=None):
        self.random_state = random_state

    def fit(self, X, y):
        self.classes_ = np.unique(y)
        self.fits.append((X.tolist(), self.random_state))
        return self

    def decision_function(self, X):
        return X[:, 0]

    def predict(self, X):
        return self.classes_[(self.decision_function(X) > 0).astype(int)]


def test_the_learner_sees_the_start_set_and_the_worst_rows_in_order_under_one_seed():
    Spy.fits.clear()
    model = PickToLearn(Spy(), start=20, batch=4, max_picks=10, random_state=0).fit(X, Y)
    start = model.start_indices_.tolist()
    worst = [t for t in np.argsort(X[:, 0] * Y).tolist() if t not in start][:10]
    tables, seeds = zip(*Spy.fits, strict=True)
    assert list(tables) == [X[start + worst[:picks]].tolist() for picks in (0, 4, 8, 10)]
    assert (model.picks_.tolist(), len(set(seeds))) == (worst, 1)


@every_estimator
def test_the_certificate_counts_picks_and_rows_still_wrong_outside_the_start_set(estimator):
    X, y = on_a_grid(2)
    model = PickToLearn(estimator, start=20, batch=3, max_picks=6, random_state=1).fit(X, y)
    wrong = np.setdiff1d(np.flatnonzero(model.predict(X) != y), model.compression_indices_[0])
    assert (len(set(model.picks_) - set(model.start_indices_)), len(wrong) > 0) == (6, True)
    assert certify(model, X, y, delta=0.1).upper == campi_garatti(6 + len(wrong), 50, 0.1)


def test_it_ends_when_only_picked_rows_are_wrong():
    X, y = np.zeros((30, 1)), np.arange(30) % 2
    model = PickToLearn(start=2, batch=1, max_picks=1000, random_state=0).fit(X, y)
    assert evidence_of(model, X, y).errors.tolist() == [0]
    assert certify(model, X, y).upper > 0.5


@every_estimator
def test_coin_flips_are_not_certified(estimator):
    X, y = coin_flips(150, 0)
    model = PickToLearn(estimator, start=10, batch=20, max_picks=100, random_state=0).fit(X, y)
    assert certify(model, X, y, delta=0.001).upper >= 0.5


def test_only_a_picked_model_gets_this_bound_and_it_gets_no_other():
    with pytest.raises(ValueError, match="'campi_garatti' does not apply"):
        certify(SetCoveringMachine().fit(X, Y), X, Y, "campi_garatti")
    model = PickToLearn(random_state=0).fit(X, Y)
    for name in BOUNDS.keys() - {"campi_garatti"}:
        with pytest.raises(ValueError, match="These apply: campi_garatti"):
            certify(model, X, Y, name)
    for guarantee in (certify_rates, certify_metrics):
        with pytest.raises(ValueError, match="certifies the error rate over all rows"):
            guarantee(model, X, Y)


class Centred(Spy):
    def decision_function(self, X):
        return X[:, 0] - X[:, 0].mean()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"estimator": Centred()}, "depends on the other rows"),
        ({"estimator": FrozenEstimator(SVC().fit(X, Y))}, "frozen"),
        ({"estimator": SVC(kernel="precomputed")}, "precomputed"),
        ({"start": 120}, "leaves none"),
        ({"start": 1.0}, "start must be"),
        ({"batch": 0}, "batch must be"),
        ({"max_picks": math.nan}, "max_picks must be"),
    ],
)
def test_what_would_void_the_bound_is_refused(options, cause):
    with pytest.raises(ValueError, match=cause):
        PickToLearn(**options, random_state=0).fit(X, Y)


def test_groups_are_refused():
    with pytest.raises(ValueError, match="one row for each subject"):
        PickToLearn().fit(X, Y, groups=np.arange(120) // 2)


def test_the_default_is_scikit_learns_svm_on_scaled_columns():
    options = {"batch": 2, "random_state": 0}
    theirs = PickToLearn(make_pipeline(StandardScaler(), SVC()), **options).fit(X, Y)
    ours = PickToLearn(**options).fit(X, Y)
    (rows,) = ours.compression_indices_
    expected = clone(theirs.estimator).fit(X[rows], Y[rows]).decision_function(X)
    assert ours.decision_function(X) == pytest.approx(expected, abs=1e-2)
    assert np.array_equal(theirs.decision_function(X) > 0, theirs.predict(X) > 0)


def test_the_default_svm_gets_no_more_rows_from_a_huge_table():
    method = PickToLearn(random_state=0).make_method()
    assert method.batches(10**6) == [50] * 16
    assert method.scheme.subsets(10**6)[0].size == 5000


def test_frames_sparse_rows_and_texts_are_picked_from():
    X, y = on_a_grid(3)
    model = PickToLearn(ESTIMATORS["tree"], start=5, batch=2, max_picks=8, random_state=0)
    picks = clone(model).fit(X, y).picks_
    assert np.array_equal(clone(model).fit(pd.DataFrame(X.astype(int)), y).picks_, picks)
    assert len(clone(model).fit(sparse.csr_array(X), y).picks_) == 8
    words = pd.DataFrame({"u": np.where(X[:, 0] > 0, X[:, 0], np.nan), "v": X[:, 1].astype(str)})
    assert len(model.set_params(estimator=None).fit(words, y).picks_) == 8


def test_progress_is_shown_on_request(capsys):
    PickToLearn(batch=1, max_picks=3, verbose=True, random_state=0).fit(X, Y)
    shown = [line.split()[1] for line in capsys.readouterr().err.splitlines()]
    assert shown == ["25%", "50%", "75%", "100%"]


@pytest.mark.parametrize("name", ["svm", "linear", "bagged_rce"])
def test_a_saved_model_verifies_and_one_with_a_pick_left_out_does_not(name, tmp_path):
    (X, y), estimator, path = load_iris(return_X_y=True), ESTIMATORS[name], tmp_path / "model.json"
    model = PickToLearn(estimator, start=10, batch=2, max_picks=6, random_state=0).fit(X, y)
    save(model, path, certificate=certify(model, X, y))
    again = load(path, estimator=estimator, X=X, y=y)
    assert certify(again, X, y) == certify(model, X, y)
    assert np.array_equal((again if estimator else load(path)).predict(X), model.predict(X))
    record = json.loads(path.read_text())
    record["posterior"]["indices"][0].pop()
    path.write_text(json.dumps(record))
    with pytest.raises(ValueError, match=r"posterior\.indices|another model"):
        load(path, estimator=estimator, X=X, y=y)


def test_picks_that_the_loop_did_not_make_are_not_certified():
    model = PickToLearn(random_state=0).fit(X, Y)
    fitted = fitted_model(model)
    fewer = Voter(fitted.posterior.voters[0].rows[: len(model.start_indices_) + 2])
    model.adopt(replace(fitted, posterior=replace(fitted.posterior, voters=(fewer,))))
    with pytest.raises(ValueError, match="not the one that these rows give"):
        certify(model, X, Y)


@pytest.mark.slow
@pytest.mark.parametrize("estimator", [None, DecisionTreeClassifier()])
def test_passes_the_estimator_checks(estimator):
    results = check_estimator(PickToLearn(estimator, batch=0.05, random_state=0), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) >= 45


def test_a_table_that_was_read_by_the_older_rules_is_refused():
    method, older = (
        PickToLearn(random_state=0).make_method(),
        ColumnTypes(X.shape[1], rules=RULES[2]),
    )
    with pytest.raises(ValueError, match="each voter types itself"):
        method.build(TrainingSet(X, Y > 0), np.unique(Y), older, search=None)
