"""The same rows get the same labels, however they are held."""

import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler

from scbounds import (
    PilotPipeline,
    RuleClassifier,
    SetCoveringMachine,
    Subsampling,
    ThresholdSCM,
    certify,
    load,
    save,
)
from scbounds.tables.precision import as_written

pytestmark = pytest.mark.filterwarnings("ignore::scbounds.GuaranteeWarning")
TENTHS = np.random.default_rng(0).integers(1, 6, (200, 2)) / 10
Y = TENTHS[:, 0] > 0.3
LEARNERS = {
    "thresholds": ThresholdSCM,
    "balls": SetCoveringMachine,
    "rules": lambda: RuleClassifier(random_state=0),
    "scaled": lambda: PilotPipeline(StandardScaler(), SetCoveringMachine(), random_state=0),
    "a user's": lambda: Subsampling(KNeighborsClassifier(), n_estimators=2, random_state=0),
}


@pytest.mark.parametrize("make", LEARNERS.values(), ids=LEARNERS)
@pytest.mark.parametrize("names", [[1, 2], [2, 1], [0, 1], [1, 0]])
def test_columns_that_are_named_by_numbers_are_held_to_their_order(make, names):
    X = pd.DataFrame(TENTHS, columns=names)
    model = make().fit(X, Y)
    assert model.score(X, Y) > 0.9
    with pytest.raises(ValueError, match="order"):
        model.predict(X[names[::-1]])


def test_so_they_are_by_a_saved_model(tmp_path):
    X = pd.DataFrame(TENTHS, columns=[1, 2])
    save(ThresholdSCM().fit(X, Y), tmp_path / "model.json")
    model = load(tmp_path / "model.json")
    assert model.predict(X).tolist() == Y.tolist()
    with pytest.raises(ValueError, match="order"):
        model.predict(X[[2, 1]])


@pytest.mark.parametrize("make", LEARNERS.values(), ids=LEARNERS)
def test_single_precision_moves_no_row_across_a_border(make):
    single = TENTHS.astype(np.float32)
    forms = [TENTHS, single, single.astype(float), pd.DataFrame(single)]
    expected = make().fit(TENTHS, Y).predict(TENTHS).tolist()
    for fitted_on in forms[:2]:
        model = make().fit(fitted_on, Y)
        assert all(model.predict(X).tolist() == expected for X in forms)


def test_decimals_of_up_to_six_digits_come_back_and_other_numbers_stay():
    rng = np.random.default_rng(0)
    decimals = np.array([float(f"{n}e-{n % 4}") for n in rng.integers(-(10**6), 10**6, 5000)])
    assert np.array_equal(as_written(decimals.astype(np.float32).astype(float)), decimals)
    others = np.array([*rng.normal(size=500), *np.arange(4096) / 4096, 2**24 + 2, np.nan, 1e300])
    assert as_written(others) is others


@pytest.mark.parametrize("make", [ThresholdSCM, LEARNERS["rules"]])
@pytest.mark.parametrize("dtype", [float, int])
def test_masked_cells_are_gaps(make, dtype):
    X = np.ma.masked_array(np.ones((200, 1), dtype), Y[:, None])
    model = make().fit(X, Y)
    assert model.predict(X).tolist() == Y.tolist()
    assert certify(model, np.where(Y, np.nan, 1)[:, None], Y).upper < 0.1
    with pytest.raises(ValueError, match="NaN"):
        SetCoveringMachine().fit(X, Y)
