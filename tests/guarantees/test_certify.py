import math
from dataclasses import replace

import numpy as np
import pytest
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline
from support import disc, every_model, seeded

import scbounds
from scbounds import Boosting, RCENetwork, SetCoveringMachine, certify

X, y = disc()


def changed(array, position):
    copy = array.copy()
    copy[position] *= -1
    return copy


@every_model
def test_other_rows_are_refused(model):
    fitted = seeded(model).fit(X, y)
    pilot_row = getattr(fitted, "pilot_indices_", [5])[0]
    for rows, labels in [
        disc(seed=1),
        (X[:-1], y[:-1]),
        (X[::-1], y[::-1]),
        (changed(X, (pilot_row, 0)), y),
        (X, changed(y, pilot_row)),
        (X, y * 2),
        (X, y.astype(str)),
    ]:
        with pytest.raises(ValueError, match=r"not the rows.*Pass the same X and y"):
            certify(fitted, rows, labels)


def test_the_same_numbers_in_another_container_are_accepted():
    model = SetCoveringMachine().fit(X, y)
    assert certify(model, X.tolist(), y.astype(float)) == certify(model, np.asfortranarray(X), y)


def test_changing_the_array_after_the_fit_changes_no_prediction():
    rows = X.copy()
    model = RCENetwork().fit(rows, y)
    before = model.predict(X)
    rows[:] = 0
    assert np.array_equal(model.predict(X), before)


def test_a_pipeline_without_preprocessing_is_its_last_step():
    model = Pipeline([("scale", "passthrough"), ("scm", SetCoveringMachine())]).fit(X, y)
    assert certify(model, X, y) == certify(model[-1], X, y)


def test_an_outside_search_is_refused():
    grid = {"metric": ["euclidean", "manhattan"]}
    with pytest.raises(TypeError, match="has not paid for"):
        certify(GridSearchCV(SetCoveringMachine(), grid, cv=2).fit(X, y), X, y)


@pytest.mark.parametrize(
    ("model", "bound", "message"),
    [
        (RCENetwork(), "theorem3", "does not apply.*: corollary11, corollary12"),
        (Boosting(n_estimators=3), "binomial_tail", "does not apply.*factor_two"),
        (Boosting(n_estimators=3), "corollary8", "does not apply"),
        (SetCoveringMachine(), "theorem1", "does not apply"),
        (SetCoveringMachine(), "corollary12", "does not apply.*binomial_tail"),
        (SetCoveringMachine(), "theorem 3", "not a known bound.*theorem3"),
    ],
)
def test_a_bound_that_does_not_apply_lists_those_that_do(model, bound, message):
    with pytest.raises(ValueError, match=message):
        certify(model.fit(X, y), X, y, bound)


@pytest.mark.parametrize("delta", [0, 1.5, -1, math.nan, "0.05"])
def test_delta_is_checked(delta):
    with pytest.raises(ValueError, match=r"delta must be a number in \(0, 1\]"):
        certify(SetCoveringMachine().fit(X, y), X, y, delta=delta)


def test_delta_and_the_cost_of_abstaining_reach_the_bound():
    model = RCENetwork().fit(X, y)
    settings = [(1, 0.1), (0.05, 0.1), (0.001, 0.1), (0.001, 0.3)]
    uppers = [certify(model, X, y, "corollary11", delta, cost).upper for delta, cost in settings]
    assert (np.diff(uppers) > 0).all()
    with pytest.raises(ValueError, match="abstain_cost"):
        certify(model, X, y, abstain_cost=2)


def test_printing_rounds_outward_and_states_the_assumptions():
    certificate = certify(SetCoveringMachine().fit(X, y), X, y, "theorem3")
    text = str(replace(certificate, lower=0.01239, upper=0.12341, delta=1e-9))
    assert "With 99.9999999% confidence" in text
    assert "at least 1.23% and at most 12.35%" in text
    assert "one row per subject" in text
    assert "vacuous" in str(replace(certificate, upper=1.0))


def test_every_public_name_loads():
    for name in scbounds.__all__:
        assert getattr(scbounds, name).__name__.removeprefix("scbounds.") == name
    assert not hasattr(scbounds, "Nothing")
