"""`Subsampling` and `CertifiedClassifier`."""

import math

import numpy as np
import pandas as pd
import pytest
from scipy.stats import beta
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.datasets import load_iris
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import check_dataframe_column_names_consistency, check_estimator
from support import coin_flips, disc, seeded

from scbounds import (
    CertifiedClassifier,
    RuleClassifier,
    Subsampling,
    certify,
    certify_rates,
    load,
    save,
)
from scbounds.core.own_rows import TrainingSet
from scbounds.core.subsets import Builder
from scbounds.core.training import Training
from scbounds.guarantees.certifier import applicable, certifier_for
from scbounds.learners.menu.scheme import Menu
from scbounds.learners.rules.scheme import Rules
from scbounds.model_file.migrations.first_menu import FirstMenu
from scbounds.plugin import fitted_model
from scbounds.study.fits.holdout import holdout_menu
from scbounds.tables.frames import column_types_of, table_of

# It scales in place, which must not reach the rows of other voters.
PIPELINE = make_pipeline(StandardScaler(copy=False), SVC())
MODELS = {
    "forest": Subsampling(n_estimators=8),
    "tandem": Subsampling(n_estimators=8, bound="tandem", sizes=[0.3, 0.6]),
    "best": Subsampling([PIPELINE, KNeighborsClassifier(1)], n_estimators=4, voting="best"),
    "certified": CertifiedClassifier(),
    "rules": RuleClassifier(),
    "committee": Subsampling("menu", bound="committee"),
}
every_model = pytest.mark.parametrize("model", MODELS.values(), ids=MODELS)


def mixed_table(m=150, seed=0):
    X, y = disc(m, seed)
    colour = np.random.default_rng(seed).choice(["red", "green", None, f"only in {seed}"], m)
    u = np.where(np.arange(m) % 9, X[:, 0], np.nan)
    return pd.DataFrame({"u": u, "v": 1000 * X[:, 1], "colour": colour}), y


@pytest.mark.slow
@pytest.mark.parametrize("name", ["forest", "tandem", "certified", "rules"])
def test_passes_the_estimator_checks(name, monkeypatch):
    # Few voters, and one subset for each model, since the checks fit about a hundred times.
    for scheme in (Menu, Rules):

        def few(self, m, every=scheme.subsets):
            return list({subset.model: subset for subset in every(self, m)}.values())

        monkeypatch.setattr(scheme, "subsets", few)
    model = seeded(MODELS[name])
    if isinstance(model, Subsampling):
        model.set_params(n_estimators=4)
    results = check_estimator(model, on_skip=None)
    assert sum(result["status"] == "passed" for result in results) >= 45
    check_dataframe_column_names_consistency(name, model)


@pytest.mark.slow
@every_model
def test_no_bound_excludes_one_half_on_coin_flips(model):
    for seed in range(4):
        X, y = coin_flips(200, seed)
        fitted = fitted_model(seeded(model, seed).fit(X, y))
        # One count of the errors serves all the bounds.
        certifier = certifier_for(fitted, X, y)
        for bound in applicable(fitted):
            certificate = certifier.certificate(bound, delta=0.001)
            assert certificate.lower <= 0.5 <= certificate.upper, (seed, bound)


@pytest.mark.parametrize(
    ("model", "sample"),
    [
        (MODELS["best"], disc),
        (holdout_menu(), disc),
        (CertifiedClassifier(), mixed_table),
        (RuleClassifier(), mixed_table),
    ],
)
def test_a_voter_is_unchanged_when_every_other_row_changes(model, sample):
    (X, y), probes = sample(90), sample(200, seed=1)[0]
    first = fitted_model(seeded(model).fit(X, y))
    method, parsed = first.method, first.rows(probes)

    def builder_on(X, y):
        table = Training.read(method.reader, method.classes, X, y)
        return Builder.of(
            method, TrainingSet(table.rows, table.y), table.classes, table.column_types
        )

    builder = builder_on(X, y)
    for number in {each.model: number for number, each in enumerate(builder.subsets)}.values():
        rows, (other_X, other_y) = builder.rows(number), sample(90, seed=2)
        own = other_X.iloc if sample is mixed_table else other_X
        own[rows], other_y[rows] = drawn_rows(X, rows), y[rows]
        voter, rebuilt = (
            each.fit([number])[number].classifier
            for each in (builder, builder_on(other_X, other_y))
        )
        assert len(set(voter.predict(parsed))) == 2
        assert np.array_equal(rebuilt.predict(parsed), voter.predict(parsed))


def test_a_cell_is_read_without_regard_to_other_rows():
    first, second = (pd.DataFrame({"flag": [other, True, "no"]}) for other in (1, "no"))
    column_types = column_types_of(second)
    spellings = [table_of(table, column_types).spelled(0)[1] for table in (first, second)]
    assert spellings == ["true", "true"]


def test_true_and_one_are_the_same_category_in_any_container():
    y = np.arange(120) % 2
    frame = pd.DataFrame({"flag": y > 0, "noise": np.random.default_rng(0).normal(size=120)})
    rows = frame.to_numpy().tolist()
    for fitted_on, others in [
        (frame, [frame.astype(float)]),
        ([*rows[:-1], [True, None]], [rows, np.array(rows)]),
    ]:
        model = CertifiedClassifier(random_state=0).fit(fitted_on, y)
        assert [model.score(X, y) for X in (fitted_on, *others)] == [1] * (1 + len(others))


def test_numbers_held_as_objects_are_numbers_and_a_stray_word_is_named():
    X, y = disc(60)
    X[3, 0], frame = np.nan, pd.DataFrame(X.astype(object), columns=["u", "v"])
    frame.loc[3, "u"] = pd.NA
    plain, model = (CertifiedClassifier(random_state=0).fit(table, y) for table in (X, frame))
    assert certify(model, frame, y) == certify(plain, X, y)
    frame.loc[5, "v"] = "?"
    X[5, 1] = np.nan
    assert np.array_equal(model.decision_function(frame), plain.decision_function(X))
    with pytest.raises(ValueError, match="Column 'v' mixes numbers with text such as '\\?'"):
        model.fit(frame, y)
    with pytest.raises(ValueError, match="Column 'v' holds dates"):
        model.fit(frame.assign(v=pd.Timestamp("2020-01-01")), y)


def drawn_rows(X, rows):
    return X.iloc[rows] if hasattr(X, "iloc") else X[rows]


@pytest.mark.parametrize("m", [2, 100, 1999, 2000, 10**6])
def test_the_menus_prior_sums_to_one_and_leaves_rows_to_test_on(m):
    for subsets in (scheme.subsets(m) for scheme in (Menu(), FirstMenu(), Rules(8))):
        assert math.fsum(math.exp(s.log_prior) for s in subsets) == pytest.approx(1, abs=1e-14)
        assert all(0 < subset.size < m for subset in subsets)


@pytest.mark.parametrize("voters", [1, 5])
def test_the_best_voter_has_a_hold_out_interval_at_its_share_of_delta(voters):
    X, y = disc(200)
    model = Subsampling(PIPELINE, n_estimators=voters, voting="best", random_state=0).fit(X, y)
    rows = model.compression_indices_[0]
    by_hand = make_pipeline(StandardScaler(), SVC()).fit(X[rows], y[rows])
    assert np.array_equal(model.predict(X), by_hand.predict(X))
    wrong, labels = np.delete(by_hand.predict(X) != y, rows), np.delete(y, rows)

    def interval(wrong, delta):
        return pytest.approx(beta.ppf(1 - delta / voters, wrong.sum() + 1, (~wrong).sum()))

    assert (len(wrong), certify(model, X, y).upper) == (100, interval(wrong, 0.05))
    rates = certify_rates(model, X, y)
    assert rates.miss_rate == interval(wrong[labels > 0], 0.025)
    assert rates.false_alarm_rate == interval(wrong[labels < 0], 0.025)


def test_the_certified_classifier_pays_for_its_place_on_the_menu():
    X, y = disc(200)
    model = CertifiedClassifier(random_state=0).fit(X, y)
    (number,), certificate = fitted_model(model).posterior.voters[0].message, certify(model, X, y)
    assert certificate.kl == pytest.approx(-Menu().subsets(200)[number].log_prior)
    assert certificate.kl > math.log(7)
    test_X, test_y = disc(5000, seed=1)
    assert 1 - model.score(test_X, test_y) < certificate.upper < 0.3


@pytest.mark.slow
@pytest.mark.parametrize("name", ["forest", "committee"])
def test_the_model_does_not_depend_on_n_jobs(name):
    X, y = disc(120)
    one, two = (seeded(MODELS[name]).set_params(n_jobs=jobs).fit(X, y) for jobs in (1, 2))
    assert np.array_equal(one.weights_, two.weights_)
    assert np.array_equal(one.predict_proba(X), two.predict_proba(X))
    assert one.weights_.max() <= 1 / 3 < 2.99 < one.effective_voters_


@every_model
def test_many_classes_are_predicted_and_certified(model):
    X, y = load_iris(return_X_y=True)
    names = np.array(["c", "a", "b"])[y]
    fitted = seeded(model).fit(X, names)
    assert 1 - fitted.score(X, names) < min(0.1, certify(fitted, X, names).upper)
    with pytest.raises(ValueError, match="does not apply"):
        certify(fitted, X, names, "c_bound")
    with pytest.raises(ValueError, match="on two classes"):
        certify_rates(fitted, X, names)


def test_a_subset_of_one_class_is_a_constant_voter_and_is_not_drawn_again():
    X, y = disc(60)[0], np.arange(60) == 7
    model = Subsampling(LogisticRegression(), sizes=5, weights="uniform", random_state=0).fit(X, y)
    constant = [voter.model is None for voter in fitted_model(model).vote.classifiers]
    assert constant == [7 not in rows for rows in model.compression_indices_]
    assert len(constant) == 100
    assert 80 < sum(constant) < 100


@pytest.mark.parametrize("name", ["certified", "committee"])
def test_a_mixed_table_survives_the_model_file(name, tmp_path):
    (X, y), new = mixed_table(), mixed_table(seed=1)[0]
    model = seeded(MODELS[name]).fit(X, y)
    save(model, tmp_path / "model.json")
    loaded = load(tmp_path / "model.json")
    labels = model.predict(new, on_drift="ignore")
    assert np.array_equal(loaded.predict(new, on_drift="ignore"), labels)
    assert certify(loaded, X, y) == certify(model, X, y)
    assert model.predict(new[:1], on_drift="ignore") == labels[0]


@every_model
def test_other_rows_are_refused(model):
    X, y = disc(60)
    fitted = seeded(model).fit(X, y)
    for other in [(X[::-1], y[::-1]), (X, -y), (X + 1e-9, y)]:
        with pytest.raises(ValueError, match="fitted on"):
            certify(fitted, *other)


class AboveItsBatch(ClassifierMixin, BaseEstimator):
    def fit(self, X, y):
        self.classes_ = np.unique(y)
        return self

    def predict(self, X):
        return self.classes_[(X[:, 0] > X[:, 0].mean()).astype(int)]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"estimators": FrozenEstimator(SVC().fit(*disc()))}, "frozen"),
        (
            {"estimators": GridSearchCV(PIPELINE, {"svc": [FrozenEstimator(SVC().fit(*disc()))]})},
            "frozen",
        ),
        ({"estimators": SVC(kernel="precomputed")}, "precomputed"),
        ({"estimators": AboveItsBatch()}, "depends on the other rows"),
        ({"estimators": LinearRegression()}, "must be scikit-learn classifiers"),
        ({"sizes": 1.0}, "fractions in"),
        ({"sizes": 120}, "leaves none"),
        ({"bound": "theorem3"}, "bound must be"),
        ({"max_weight": 0}, "max_weight"),
        ({"miss_cost": 2}, "voting='best'"),
        ({"bound": "tandem", "n_estimators": 5001}, "at most 5,000"),
    ],
)
def test_what_would_void_the_bound_or_cannot_work_is_named(options, words):
    with pytest.raises((ValueError, TypeError), match=words):
        Subsampling(**{"n_estimators": 3, "random_state": 0} | options).fit(*disc())
