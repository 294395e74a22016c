import json
import math
import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.decomposition import PCA
from sklearn.exceptions import NotFittedError
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from support import MODELS, disc, seeded, tiny_samples

from scbounds import (
    Bagging,
    CompressedSVC,
    PilotPipeline,
    SetCoveringMachine,
    TableEncoder,
    certify,
    load,
    save,
)
from scbounds.model_file import document as model_file
from scbounds.utils.errors import ModelFileError

PRIVATE = ("stump_vote", "one_row_vote")
STORED = {name: model for name, model in MODELS.items() if name not in PRIVATE} | {
    "encoder": PilotPipeline(TableEncoder(), Bagging(CompressedSVC(), n_estimators=2), size=8),
    "nested": PilotPipeline(TableEncoder(), MODELS["pilot"], size=5),
    "infinite": SetCoveringMachine(penalty=math.inf),
}
X, Y = disc(70)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("models") / "model.json"


def behaviour(model, rows):
    methods = ("predict", "predict_proba", "abstains")
    found = {name: getattr(model, name)(rows).tolist() for name in methods if hasattr(model, name)}
    found["gibbs"] = model.predict_gibbs(rows, 0).tolist()
    return found | {"rules": hasattr(model, "describe") and model.describe()}


@pytest.mark.parametrize("model", STORED.values(), ids=STORED)
def test_a_loaded_model_predicts_and_certifies_as_the_saved_one(model, path):
    if isinstance(model, PilotPipeline) and isinstance(model.estimator, PilotPipeline):
        model = seeded(model).set_params(estimator__estimator=Bagging(n_estimators=2))
    # No seed: the file must record the one that was drawn.
    model = clone(model).fit(X, Y)
    save(model, path, certificate=certify(model, X, Y))
    loaded, rows = load(path), np.vstack([X, disc(200, seed=1)[0]])
    assert type(loaded) is type(model)
    assert behaviour(loaded, rows) == behaviour(model, rows)
    assert certify(loaded, X, Y) == certify(model, X, Y)
    assert behaviour(clone(loaded).fit(X, Y), rows) == behaviour(model, rows)


label_pairs = st.one_of(
    st.lists(kind, min_size=2, max_size=2, unique=True)
    for kind in (st.text('aé"\\\n=', max_size=3), st.integers(-9, 2**40), st.booleans())
)


@given(
    tiny_samples(),
    st.sampled_from(["scm", "rce", "boosted_dlm", "gibbs_scm", "pac_bayes_scm"]),
    label_pairs,
    st.floats(1e-20, 1e20),
)
def test_any_model_comes_back_and_saves_the_same_bytes(path, sample, name, labels, scale):
    rows, y = sample[0] * scale, np.array(labels)[(sample[1] > 0).astype(int)]
    model = seeded(MODELS[name]).fit(rows, y)
    save(model, path)
    first, loaded = path.read_bytes(), load(path)
    save(loaded, path)
    assert path.read_bytes() == first
    assert behaviour(loaded, rows) == behaviour(model, rows)
    assert loaded.predict(rows).dtype.kind == y.dtype.kind


def test_single_precision_and_column_names_survive(path):
    table = pd.DataFrame(X.astype(np.float32), columns=["a", "b"])
    model = PilotPipeline(StandardScaler(with_mean=False), SetCoveringMachine()).fit(table, Y)
    save(model, path)
    assert certify(load(path), table, Y) == certify(model, table, Y)
    with pytest.raises(ValueError, match="feature names"):
        load(path).predict(table[["b", "a"]])


def test_loading_trains_nothing(path, monkeypatch):
    model = CompressedSVC().fit(X, Y)
    save(model, path)
    monkeypatch.setattr(SVC, "fit", None)
    assert load(path).predict(X).tolist() == model.predict(X).tolist()


@pytest.mark.parametrize(
    "model", [SVC(), PilotPipeline(PCA(), SetCoveringMachine()), MODELS["one_row_vote"]]
)
def test_what_cannot_be_stored_as_arrays_is_refused(model, tmp_path):
    with pytest.raises(TypeError, match="cannot be stored as plain arrays"):
        save(clone(model).fit(X, Y), tmp_path / "model.json")
    assert not list(tmp_path.iterdir())


def test_an_unfitted_model_is_refused(path):
    with pytest.raises(NotFittedError):
        save(SetCoveringMachine(), path)


def test_a_failed_write_leaves_the_old_file_and_no_other(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    (tmp_path / "model.json").write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"No space left.*model\.json"):
        save(SetCoveringMachine().fit(X, Y), tmp_path / "model.json", overwrite=True)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 4', '"version": 5', "Upgrade"),
        ('"scbounds-model"', '"other"', "not a model file"),
        ('"version": 4', '"version": 4, "version": 4', "given twice"),
        ("[1.0]", "[NaN]", "not a finite number"),
        ("[1.0]", "[1e999]", "not a finite number"),
        ('"SetCoveringMachine"', '"os.system"', "not a class"),
        ('"class_shares": [', '"class_shares": [true,', "predictor.*class_shares"),
    ],
)
def test_a_bad_file_is_named(tmp_path, old, new, message):
    path = tmp_path / "model.json"
    save(SetCoveringMachine().fit(X, Y), path)
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(ModelFileError, match=message):
        load(path)


def test_the_size_limit_holds_both_ways(path, monkeypatch):
    model = SetCoveringMachine().fit(X, Y)
    save(model, path)
    monkeypatch.setattr(model_file, "MAX_BYTES", 100)
    for attempt in (lambda: load(path), lambda: save(model, path)):
        with pytest.raises(ModelFileError, match="more than the limit"):
            attempt()


def test_certify_does_not_vouch_for_a_predictor_that_was_changed_in_its_file(path):
    save(SetCoveringMachine().fit(X, Y), path)
    document = json.loads(path.read_text())
    document["predictor"]["voters"][0]["default"] *= -1
    path.write_text(json.dumps(document))
    model = load(path)
    with pytest.raises(ValueError, match=r"predictor.voters\[0\].default"):
        certify(model, X, Y)
    assert certify(model.fit(X, Y), X, Y).upper < 1


def test_the_manual_describes_every_field(path):
    model = seeded(STORED["encoder"]).fit(X, Y)
    save(model, path, certificate=certify(model, X, Y))
    page = (Path(__file__).parents[2] / "docs/model_file.md").read_text(encoding="utf-8")
    for name, part in json.loads(path.read_text()).items():
        inner = part[0] if name == "pipelines" else part
        for field in (name, *(inner if isinstance(inner, dict) and name != "libraries" else ())):
            assert f"`{field}`" in page
