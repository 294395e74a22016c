"""The seed reaches all of a user's estimator, and a resampler has a place in it."""

import numpy as np
import pytest
from sklearn.base import BaseEstimator
from sklearn.calibration import CalibratedClassifierCV
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, KFold, ShuffleSplit
from sklearn.pipeline import Pipeline
from sklearn.tree import ExtraTreeClassifier
from support import disc

from scbounds import SetCoveringMachine, Subsampling, certify, load, save

X, Y = disc(150)
UNSEEDED = {
    "splitter": GridSearchCV(
        ExtraTreeClassifier(), {"max_depth": [3, 4, 5]}, cv=KFold(2, shuffle=True)
    ),
    "grid": GridSearchCV(
        Pipeline([("last", LogisticRegression())]), {"last": [ExtraTreeClassifier()]}, cv=2
    ),
    "calibrator": CalibratedClassifierCV(ExtraTreeClassifier(), cv=ShuffleSplit(2, test_size=0.5)),
}


def best_of(estimator):
    return Subsampling(estimator, n_estimators=2, voting="best", random_state=1)


@pytest.mark.parametrize("estimator", UNSEEDED.values(), ids=UNSEEDED)
def test_one_seed_gives_one_model_which_loads_again(estimator, tmp_path):
    before, (first, second) = repr(estimator), (best_of(estimator).fit(X, Y) for _ in range(2))
    assert np.array_equal(first.predict_proba(X), second.predict_proba(X))
    scores = [
        getattr(m.estimator_, "cv_results_", {}).get("mean_test_score") for m in (first, second)
    ]
    assert np.array_equal(*scores)
    save(first, tmp_path / "model.json")
    loaded = load(tmp_path / "model.json", estimator=estimator, X=X, y=Y)
    assert np.array_equal(loaded.predict(X), first.predict(X))
    assert repr(estimator) == before


def test_a_splitter_keeps_a_seed_of_its_own():
    search = GridSearchCV(
        LogisticRegression(), {"C": [1]}, cv=KFold(2, shuffle=True, random_state=7)
    )
    assert best_of(search).fit(X, Y).estimator_.cv.random_state == 7


class Copies(BaseEstimator):
    def fit_resample(self, X, y):
        rows = np.repeat(np.arange(len(y)), np.where(y == y.max(), 4, 1))
        return X[rows], y[rows]


class Resampling(Pipeline):
    """As that of imbalanced-learn, it resamples in `fit` alone."""

    def fit(self, X, y):
        self[-1].fit(*self[0].fit_resample(X, y))
        return self

    def predict(self, X):
        return self[-1].predict(X)


@pytest.mark.filterwarnings("ignore::scbounds.GuaranteeWarning")
@pytest.mark.parametrize("last", [SetCoveringMachine(), ExtraTreeClassifier()])
def test_the_advice_for_a_resampler_gives_a_certificate_that_holds(last):
    pipeline = Resampling([("copies", Copies()), ("last", last)])
    coins = (np.random.default_rng(0).random(len(X)) < 0.5).astype(int)
    with pytest.raises(ValueError, match=r"Subsampling\(pipeline, voting='best'\)"):
        certify(pipeline.fit(X, coins), X, coins)
    model = Subsampling(pipeline, voting="best", n_estimators=3, random_state=0)
    assert certify(model.fit(X, coins), X, coins).upper > 0.5
    assert certify(model.fit(X, Y), X, Y).upper < 0.4
