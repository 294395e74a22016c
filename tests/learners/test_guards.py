"""Python has the guards of the command line, as warnings, and the advice of its errors works."""

import warnings

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse
from sklearn.datasets import load_breast_cancer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import get_tags
from sklearn.utils.estimator_checks import parametrize_with_checks

from scbounds import (
    Bagging,
    CertifiedClassifier,
    GuaranteeWarning,
    PilotPipeline,
    SetCoveringMachine,
    Subsampling,
    TableEncoder,
    certify,
    certify_rates,
    load,
    save,
)

pytestmark = pytest.mark.filterwarnings("error::scbounds.GuaranteeWarning")
RNG = np.random.default_rng(0)
TABLE = pd.DataFrame({"u": RNG.normal(size=120), "v": RNG.normal(size=120)})
Y = np.where(TABLE.u > 0.3, "bad", "good")
MODELS = {
    "menu": lambda: CertifiedClassifier(random_state=0),
    "scm": SetCoveringMachine,
    "bagged": lambda: Bagging(SetCoveringMachine(), n_estimators=3, random_state=0),
    "encoded": lambda: PilotPipeline(TableEncoder(), SetCoveringMachine(), random_state=0),
    "scaled": lambda: PilotPipeline(StandardScaler(), SetCoveringMachine(), random_state=0),
    "own": lambda: Subsampling(LogisticRegression(), n_estimators=2, random_state=0),
}


def said(call, *arguments):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        call(*arguments)
    ours = [found for found in caught if found.category is GuaranteeWarning]
    assert all(found.filename == __file__ for found in ours)
    return " ".join(str(found.message) for found in ours)


@pytest.mark.parametrize("model", MODELS.values(), ids=MODELS)
def test_every_estimator_stops_at_repeated_ids_and_other_units(model):
    ids = TABLE.assign(patient_id=np.arange(120) % 40)
    for table in (ids, ids.set_index("patient_id")):
        with pytest.raises(ValueError, match="'patient_id' looks like an id, and '0' is on 3 rows"):
            certify(model().fit(table, Y), table, Y)
    fitted, far = model().fit(TABLE, Y), TABLE.assign(v=TABLE.v + 100)
    assert said(fitted.predict, TABLE) == ""
    with pytest.raises(ValueError, match="'v': the values are far"):
        fitted.predict(far)
    assert len(fitted.predict(far, on_drift="ignore")) == len(far)


@pytest.mark.parametrize("model", ["menu", "encoded"])
@pytest.mark.parametrize(
    ("cells", "words"),
    [
        (
            ["<50", *map(str, RNG.integers(50, 120, 119))],
            "holds numbers, beside text such as '<50'",
        ),
        ([f"2021-03-{t % 28 + 1:02}" for t in range(120)], "holds dates"),
        (["Male", "male", "female"] * 40, "'Male' and 'male'"),
    ],
)
def test_text_that_may_be_misread_is_named(model, cells, words):
    assert words in said(MODELS[model]().fit, TABLE.assign(w=cells), Y)


def test_groups_settle_repeated_ids():
    ids = np.arange(120) % 40
    model = CertifiedClassifier(random_state=0).fit(
        TABLE.set_axis(pd.Index(ids, name="id")), Y, ids
    )
    certificate = certify(model, TABLE, Y, groups=ids)
    assert (certificate.m, "one random row of a new subject" in str(certificate)) == (40, True)
    with pytest.raises(ValueError, match="with groups"):
        certify(model, TABLE, Y)


@pytest.mark.parametrize("kind", [pd.DataFrame, pl.DataFrame, pa.table])
@pytest.mark.parametrize("name", MODELS)
def test_swapped_columns_are_refused_also_after_saving(tmp_path, kind, name):
    columns = TABLE.to_dict("list")
    models = [MODELS[name]().fit(kind(columns), Y)]
    if name != "own":
        save(models[0], tmp_path / "m.json")
        models.append(load(tmp_path / "m.json"))
    for model in models:
        assert model.feature_names_in_.tolist() == ["u", "v"]
        assert certify(model, kind(columns), Y) == certify(models[0], TABLE, Y)
        with pytest.raises(ValueError, match="same order"):
            model.predict(kind(dict(reversed(columns.items()))))


@pytest.mark.parametrize("kind", [pl.DataFrame, pa.table])
def test_text_and_gaps_in_other_libraries_tables_are_those_of_pandas(kind):
    columns = TABLE.to_dict("list") | {"w": ["red", None, "blue"] * 40, "n": [1, None, 3, 4] * 30}
    model = MODELS["menu"]().fit(kind(columns), Y)
    assert (model.predict(kind(columns)) == model.predict(pd.DataFrame(columns))).all()
    assert certify(model, pd.DataFrame(columns), Y).m == 120


def test_the_positive_class_is_named_and_can_be_chosen():
    y = np.where(TABLE.u + TABLE.v > 1, "bad", "good")
    model = SetCoveringMachine().fit(TABLE, y)
    usual, chosen = certify_rates(model, TABLE, y), certify_rates(model, TABLE, y, positive="bad")
    assert "are 'good', the positive class" in str(usual)
    assert (chosen.miss_rate, chosen.positive) == (usual.false_alarm_rate, "bad")
    noise = TABLE[["v"]]
    shares = [
        np.mean(
            CertifiedClassifier(miss_cost=9, positive=c, random_state=0)
            .fit(noise, y)
            .predict(noise)
            == "bad"
        )
        for c in ("good", "bad")
    ]
    assert shares[0] + 0.3 < shares[1]


@pytest.mark.parametrize("piloted", [False, True])
def test_one_seed_draws_a_voter_afresh_for_each_case(piloted):
    # Voters on noise disagree, so a draw that repeated would give one voter's labels.
    model = Bagging(SetCoveringMachine(prune=False), n_estimators=20, random_state=0)
    model = PilotPipeline(StandardScaler(), model, random_state=0) if piloted else model
    model.fit(TABLE, np.arange(120) % 2)
    row = TABLE.iloc[[np.abs(model.predict_proba(TABLE)[:, 1] - 0.5).argmin()]]
    cases = [row + t * 1e-9 for t in range(60)]
    labels = [model.predict_gibbs(case, 0)[0] for case in cases]
    assert 0.25 < np.mean(labels) < 0.75
    assert labels[:9] == [model.predict_gibbs(case, 0)[0] for case in cases[:9]]


def test_a_cost_that_can_do_nothing_says_so():
    model = Subsampling(LogisticRegression(), voting="best", n_estimators=1, miss_cost=5)
    with pytest.raises(ValueError, match="would do nothing"):
        model.fit(TABLE, Y)


TEXTS = [f"a {label} day number {t % 7}" for t, label in enumerate(Y)]


@pytest.mark.parametrize(
    ("estimator", "X", "y"),
    [
        (make_pipeline(CountVectorizer(), LogisticRegression()), TEXTS, Y),
        (make_pipeline(CountVectorizer(), LogisticRegression()), pd.Series(TEXTS), Y),
        (LogisticRegression(), sparse.coo_matrix(TABLE), Y),
        (LogisticRegression(), TABLE, Y.astype(bytes)),
    ],
    ids=["list", "series", "sparse", "bytes"],
)
def test_subsampling_takes_what_its_estimator_takes(estimator, X, y):
    model = Subsampling(estimator, voting="best", n_estimators=2, random_state=0).fit(X, y)
    assert model.score(X, y) > 0.9
    assert certify(model, X, y).upper < 0.2


def test_the_advice_on_a_foreign_model_gives_a_tight_certificate():
    X, y = load_breast_cancer(return_X_y=True)
    model = make_pipeline(StandardScaler(), LogisticRegression()).fit(X, y)
    with pytest.raises(TypeError, match=r"Fit (Subsampling\(.*?\)) in") as refusal:
        certify(model, X, y)
    advised = eval(str(refusal.value).partition("Fit ")[2].partition(" in its")[0])
    assert certify(advised.set_params(random_state=0).fit(X, y), X, y).upper < 0.07


def test_the_advice_on_a_fitted_pipeline_is_accepted():
    model = make_pipeline(StandardScaler(), SetCoveringMachine()).fit(TABLE, Y)
    with pytest.raises(ValueError, match="Use PilotPipeline") as refusal:
        certify(model, TABLE, Y)
    advised = eval(str(refusal.value).partition("Use ")[2].partition(", which")[0])
    assert certify(advised.fit(TABLE, Y), TABLE, Y).m == 90


def test_the_encoder_and_its_pipeline_declare_that_they_take_gaps():
    assert get_tags(TableEncoder()).input_tags.allow_nan
    assert get_tags(MODELS["encoded"]()).input_tags.allow_nan
    assert not get_tags(MODELS["scaled"]()).input_tags.allow_nan


@pytest.mark.filterwarnings("ignore::scbounds.GuaranteeWarning")
@parametrize_with_checks(
    [TableEncoder(), PilotPipeline(TableEncoder(), SetCoveringMachine(), size=3, random_state=0)]
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)
