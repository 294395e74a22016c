"""A type that pandas inferred from all rows tells a voter nothing about the rows that test it."""

import io

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder

from scbounds import (
    CertifiedClassifier,
    CertifiedThreshold,
    PickToLearn,
    PilotPipeline,
    RuleClassifier,
    SetCoveringMachine,
    Subsampling,
    TableEncoder,
    ThresholdSCM,
    certify,
)
from scbounds.core.model import fitted_model

pytestmark = pytest.mark.filterwarnings("ignore::scbounds.GuaranteeWarning")


def odd_cells(rng, rows, usual, odd, columns=200):
    """Each positive row has one odd cell, in a random column. Negative rows have none."""
    y = rng.integers(0, 2, rows)
    cells = np.full((rows, columns), usual, object)
    cells[np.flatnonzero(y), rng.integers(0, columns, y.sum())] = odd
    return pd.DataFrame(cells, columns=[f"q{j}" for j in range(columns)]), y


def through_csv(frame):
    return pd.read_csv(io.StringIO(frame.to_csv(index=False)))


def as_categories(frame):
    return frame.astype("category")


def through_parquet(frame):
    pytest.importorskip("pyarrow")
    return pd.read_parquet(io.BytesIO(as_categories(frame).to_parquet()))


def any_odd(frame):
    return (frame.isna() | frame.isin(["No", "lost"])).any(axis=1).to_frame().astype(float)


def by_dtype(**selector):
    """It looks for odd cells in just the columns whose dtype it selects."""
    columns = make_column_transformer(
        (FunctionTransformer(any_odd), make_column_selector(**selector)),
        (FunctionTransformer(lambda frame: np.zeros((len(frame), 1))), [0]),
    )
    return make_pipeline(columns, LogisticRegression(C=100))


def best_of(estimator):
    return Subsampling(estimator, n_estimators=2, voting="best", random_state=1)


NOT_PLAIN = {"dtype_exclude": ["bool", "number"]}
CASES = {
    "spellings": ("no", "No", as_categories, CertifiedClassifier(random_state=1)),
    "spellings in Parquet": ("yes", "YES", through_parquet, RuleClassifier(random_state=1)),
    "gaps, subsets": (False, None, through_csv, best_of(by_dtype(**NOT_PLAIN))),
    "gaps, picks": (
        False,
        None,
        through_csv,
        PickToLearn(by_dtype(**NOT_PLAIN), batch=2, max_picks=4, random_state=1),
    ),
    "words, subsets": (0, "lost", through_csv, best_of(by_dtype(**NOT_PLAIN))),
    "words": (0, "lost", through_csv, CertifiedClassifier(random_state=1)),
    "words beside true": (True, "lost", through_csv, RuleClassifier(random_state=1)),
    "words, pilot rows": (
        0,
        "lost",
        through_csv,
        PilotPipeline(TableEncoder(), SetCoveringMachine(), random_state=1),
    ),
    "words, thresholds": (0, "lost", through_csv, ThresholdSCM()),
}


@pytest.mark.parametrize(("usual", "odd", "typed", "model"), CASES.values(), ids=CASES)
def test_the_certificate_holds_on_fresh_rows(usual, odd, typed, model):
    rng = np.random.default_rng(1)
    (X, y), (fresh, labels) = (odd_cells(rng, rows, usual, odd) for rows in (100, 400))
    X = typed(X)
    error = np.mean(fitted_model(model.fit(X, y)).predict(typed(fresh)) != labels)
    assert 0.2 < error <= certify(model, X, y).upper


@pytest.mark.parametrize("model", [RuleClassifier(random_state=0), ThresholdSCM()])
def test_a_word_in_a_new_row_of_a_numeric_column_is_a_gap(model):
    x = np.random.default_rng(0).integers(0, 9, 200)
    model.fit(pd.DataFrame({"dose": pd.Categorical(x)}), x > 4)
    new = through_csv(pd.DataFrame({"dose": [1, 7.5, "lost", None]}))
    low, high, word, gap = model.predict(new)
    assert (low, high, word) == (False, True, gap)


def test_a_rule_on_true_and_false_says_so():
    flag = np.random.default_rng(0).random(200) < 0.5
    model = RuleClassifier(random_state=0).fit(pd.DataFrame({"smoker": flag}), flag)
    assert "if smoker is 'True'" in model.describe()
    assert model.predict(pd.DataFrame({"smoker": ["TRUE", "0"]})).tolist() == [True, False]


class Witness(ClassifierMixin, BaseEstimator):
    def fit(self, X, y):
        self.table_, self.classes_ = X, np.unique(y)
        return self

    def predict(self, X):
        self.asked_ = X
        return np.full(len(X), self.classes_[0])


def test_a_users_estimator_gets_a_fresh_table_of_plain_values():
    columns = {
        "whole": [1, 2],
        "flag": [True, False],
        "code": pd.Categorical([3, 4], categories=[3, 4, 5]),
        "numeral": ["1.50", "TRUE"],
        "word": pd.Categorical(["007", "a"]),
        "day": pd.to_datetime(["2020-01-01", None]),
    }
    X = pd.DataFrame(columns).iloc[[0, 1] * 20].set_axis(range(100, 140))
    model = best_of(Witness()).fit(X, [0, 0, 1, 1] * 10)
    table = model.estimator_.table_
    assert table.index.tolist() == list(range(len(table)))
    assert [dtype.kind for dtype in table.dtypes] == [*"ffffOM"]
    assert (set(table.numeral), set(table.word)) == ({1.5, 1.0}, {"7", "a"})
    assert table.word.dtype == pd.Series(["a"]).dtype
    fitted_model(model).predict(X[:1].assign(whole="many", word=7.0))
    assert np.isnan(model.estimator_.asked_.whole[0])
    assert model.estimator_.asked_.word.tolist() == ["7"]


@pytest.mark.parametrize(
    ("cells", "dtype"), [([1, 2], float), (["1", "2.5"], float), (["1", "long word"], object)]
)
def test_and_so_it_does_of_an_array(cells, dtype):
    model = best_of(Witness()).fit(np.array(cells * 20)[:, None], [0, 0, 1, 1] * 10)
    assert model.estimator_.table_.dtype == dtype


@pytest.mark.parametrize("wanted", ["category", bool, ["int64"]])
def test_a_step_that_would_lose_its_columns_stops_the_fit(wanted):
    X = pd.DataFrame({"colour": pd.Categorical(["red", "blue"] * 30)})

    def steps(**selector):
        return make_column_transformer((OneHotEncoder(), make_column_selector(**selector)))

    for make in (
        lambda step: best_of(make_pipeline(step, LogisticRegression())),
        lambda step: PilotPipeline(step, SetCoveringMachine(), random_state=0),
    ):
        with pytest.raises(ValueError, match="dtype_exclude='number'"):
            make(steps(dtype_include=wanted)).fit(X, X.colour)
        assert make(steps(dtype_exclude="number")).fit(X, X.colour).score(X, X.colour) == 1


def test_a_frozen_model_gets_frames_as_it_was_trained_on_them():
    X = pd.DataFrame({"ward": pd.Categorical([1, 2] * 50)})
    codes = FunctionTransformer(lambda frame: frame.ward.cat.codes.to_frame())
    frozen = FrozenEstimator(make_pipeline(codes, LogisticRegression()).fit(X, X.ward == 2))
    model = CertifiedThreshold(frozen, max_miss_rate=0.2).fit(
        X, X.ward == 2, fresh=True, keep=["ward"]
    )
    assert model.score(X, X.ward == 2) == 1
