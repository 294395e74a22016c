import re

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.frozen import FrozenEstimator
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler, scale
from support import disc

from scbounds import Bagging, PACBayesSCM, PilotPipeline, RCENetwork, SetCoveringMachine, certify
from scbounds.plugin import fitted_model


def pipeline(transformer, **options):
    return PilotPipeline(transformer, SetCoveringMachine(), random_state=0, **options)


def test_the_transformer_may_take_text_and_missing_cells():
    X, y = disc(150)
    frame = pd.DataFrame({"u": X[:, 0], "v": X[:, 1], "site": ["a", "b", "c"] * 50})
    frame.loc[::20, "u"] = np.nan
    columns = make_column_transformer(
        (SimpleImputer(), ["u", "v"]),
        (OneHotEncoder(handle_unknown="ignore"), ["site"]),
        sparse_threshold=1,
    )
    model = pipeline(columns).fit(frame, y)
    assert certify(model, frame, y).m == 120
    assert len(model.predict(frame.assign(site="new"), on_drift="ignore")) == 150


def test_at_most_half_of_the_rows_are_pilot_rows():
    X, y = disc(21)
    assert certify(pipeline(StandardScaler()).fit(X, y), X, y).m == 11


def test_a_transformer_that_reads_the_whole_batch_is_refused():
    with pytest.raises(ValueError, match="depends on the other rows"):
        pipeline(FunctionTransformer(scale)).fit(*disc())


def test_last_bits_that_depend_on_the_batch_cannot_move_a_row():
    X, y = disc()
    model = pipeline(FunctionTransformer(lambda rows: rows * (1 + 1e-15 * len(rows)))).fit(X, y)
    assert np.array_equal(fitted_model(model).rows(X)[:7], fitted_model(model).rows(X[:7]))


def test_a_frozen_transformer_is_refused_at_any_depth():
    X, y = disc()
    with pytest.raises(ValueError, match="frozen transformer"):
        pipeline(make_pipeline(FrozenEstimator(StandardScaler().fit(X)))).fit(X, y)


def test_a_transformer_that_works_in_place_leaves_the_callers_rows_alone():
    X, y = disc()
    pipeline(StandardScaler(copy=False)).fit(X, y)
    assert np.array_equal(X, disc()[0])


def test_abstentions_are_passed_on():
    model = PilotPipeline(StandardScaler(), RCENetwork()).fit(*disc())
    assert model.abstains([[99, 99]], on_drift="ignore").tolist() == [True]
    assert not hasattr(pipeline(StandardScaler()), "abstains")


def test_a_class_that_only_the_pilot_rows_hold_is_named():
    X, y = disc()
    pilot = pipeline(StandardScaler()).fit(X, y).pilot_indices_
    with pytest.raises(ValueError, match="left after the pilot rows hold one class"):
        pipeline(StandardScaler()).fit(X, np.isin(np.arange(len(X)), pilot))


def test_one_seed_reproduces_the_parts_that_have_none():
    X, y = disc()
    model = PilotPipeline(StandardScaler(), Bagging(PACBayesSCM(), n_estimators=3)).fit(X, y)
    again = clone(model).set_params(random_state=model.seed_).fit(X, y)
    assert certify(again, X, y) == certify(model, X, y)
    assert certify(model, X, y).m == 120 - 30 - 10


def test_rules_name_the_callers_rows():
    X, y = disc()
    model = pipeline(StandardScaler()).fit(X, y)
    row, value = re.search(r"row (\d+): x0=(\S+),", model.describe()).groups()
    assert model.transformer_.transform(X)[int(row), 0] == pytest.approx(float(value), rel=1e-5)


@pytest.mark.parametrize("container", [np.array, pd.DataFrame])
def test_single_precision_does_not_move_rows_across_a_border(container):
    X = np.random.default_rng(0).integers(0, 4, (400, 1))
    for seed in range(8):
        model = (
            pipeline(StandardScaler()).set_params(random_state=seed).fit(container(X), X[:, 0] > 1)
        )
        assert model.score(container(X.astype("f4")), X[:, 0] > 1) == 1


def test_batch_dependence_that_the_pilot_rows_do_not_show_is_refused():
    X, y = disc()
    rest = np.delete(np.arange(len(X)), pipeline(StandardScaler()).fit(X, y).pilot_indices_)
    X[rest[::15], 0] = np.nan
    fill = FunctionTransformer(lambda frame: frame.fillna(frame.mean()))
    with pytest.raises(ValueError, match="depends on the other rows"):
        pipeline(fill).fit(pd.DataFrame(X), y)
    with pytest.raises(ValueError, match="depends on the other rows"):
        pipeline(FunctionTransformer(lambda rows: rows - rows.mean(axis=0)), size=1).fit(*disc())


def test_what_is_not_a_transformer_is_named():
    with pytest.raises(TypeError, match="transformer must be"):
        pipeline("passthrough").fit(*disc())
