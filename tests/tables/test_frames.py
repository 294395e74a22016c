"""Data frames as people have them, and groups wherever they are needed."""

import io

import numpy as np
import pandas as pd
import pytest
from sklearn import config_context
from sklearn.calibration import CalibratedClassifierCV
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier, GridSearchCV, GroupKFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from scbounds import (
    CertifiedThreshold,
    PilotPipeline,
    RuleClassifier,
    SetCoveringMachine,
    Subsampling,
    ThresholdSCM,
    certify,
)

pytestmark = pytest.mark.filterwarnings("error::scbounds.GuaranteeWarning")
RNG = np.random.default_rng(0)
# Coin flips, with each subject's four rows almost alike.
WHO = RNG.permutation(np.repeat(np.arange(60), 4))
X = pd.DataFrame(RNG.normal(size=(60, 2))[WHO] + RNG.normal(0, 1e-3, (240, 2)), columns=["u", "v"])
Y = pd.Series(RNG.integers(0, 2, 60)[WHO])
EID = RNG.choice(10**7, 60, replace=False)[WHO]


def best_of(estimator):
    return Subsampling(estimator, voting="best", n_estimators=2, random_state=0)


@pytest.mark.parametrize(
    ("table", "name"),
    [
        (X.assign(eid=EID), "eid"),
        (X.assign(eid=EID).to_numpy(), "x2"),
        (X.set_axis(EID), "index"),
    ],
)
def test_subjects_under_any_name_stop_a_certificate_until_groups_name_them(table, name):
    model = ThresholdSCM().fit(table, Y.to_numpy())
    with pytest.raises(ValueError, match=f"'{name}'.*groups="):
        certify(model, table, Y.to_numpy())
    model = best_of(KNeighborsClassifier()).fit(table, Y.to_numpy(), groups=EID)
    assert certify(model, table, Y.to_numpy(), groups=EID).upper > 0.5


def test_an_index_in_another_order_stops_with_advice_that_works():
    shuffled, groups = X.sample(frac=1, random_state=0), pd.Series(WHO)
    with pytest.raises(ValueError, match=r"different orders.*y.loc\[X.index\]"):
        ThresholdSCM().fit(shuffled, Y)
    with pytest.raises(ValueError, match=r"groups.loc\[X.index\]"):
        best_of(LogisticRegression()).fit(shuffled, Y.loc[shuffled.index], groups)
    ThresholdSCM().fit(shuffled, Y.loc[shuffled.index])
    ThresholdSCM().fit(shuffled[:100], Y.loc[shuffled.index[:100]].reset_index(drop=True))


def test_a_category_that_pandas_turns_into_a_gap_is_missed():
    pain = np.resize(["None", "Mild", "Severe", "", "Mild", "Severe", ""], len(X))
    table = X.assign(pain=pain)
    model, text = ThresholdSCM().fit(table, pain == "None"), table.to_csv(index=False)
    with pytest.raises(ValueError, match="'pain' no longer has the common category 'None'"):
        model.predict(pd.read_csv(io.StringIO(text)))
    again = pd.read_csv(io.StringIO(text), keep_default_na=False, na_values=[""])
    assert model.predict(again).tolist() == (pain == "None").tolist()
    model.predict(table[pain != "None"])


def neighbours_search():
    return GridSearchCV(KNeighborsClassifier(), {"n_neighbors": [1, 9]}, cv=GroupKFold(3))


@pytest.mark.parametrize("routing", [False, True])
def test_groups_reach_a_search_inside_subsampling(routing):
    with config_context(enable_metadata_routing=routing):
        model = best_of(make_pipeline(StandardScaler(), neighbours_search())).fit(X, Y, WHO)
    own, search = WHO[model.compression_indices_[0]], model.estimator_[-1]
    assert len(search.cv) == 3
    assert not any(set(own[train]) & set(own[test]) for train, test in search.cv)
    assert certify(model, X, Y, groups=WHO).upper > 0.5


def test_groups_reach_a_calibrator_inside_a_threshold():
    scorer = CalibratedClassifierCV(LogisticRegression(), cv=GroupKFold(2))
    model = CertifiedThreshold(scorer, max_miss_rate=0.3, random_state=0).fit(X, Y, WHO)
    assert model.guarantee_.false_alarm_rate > 0.5


def test_a_model_that_a_search_refitted_without_groups_is_to_be_fitted_again():
    grid = {"sizes": [0.3, 0.5]}
    search = GridSearchCV(best_of(KNeighborsClassifier(1)), grid, cv=GroupKFold(2))
    with pytest.raises(ValueError, match="Fit it again with the groups"):
        certify(search.fit(X, Y, groups=WHO).best_estimator_, X, Y, groups=WHO)


@pytest.mark.parametrize(
    "model", [ThresholdSCM(), PilotPipeline(StandardScaler(), SetCoveringMachine())]
)
def test_a_learner_without_groups_says_what_to_do(model):
    with pytest.raises(ValueError, match=r"one row for each subject.*sample\(1.*RuleClassifier"):
        model.fit(X, Y, groups=WHO)


def test_routing_keeps_groups_from_a_learner_that_cannot_take_them():
    with config_context(enable_metadata_routing=True):
        search = GridSearchCV(ThresholdSCM(), {"max_rules": [1]}, cv=GroupKFold(2))
        assert search.fit(X, Y, groups=WHO).best_params_ == {"max_rules": 1}
        routing = RuleClassifier().set_fit_request(groups=True).get_metadata_routing()
    assert routing.consumes("fit", ["groups"])


@pytest.mark.parametrize("pos_label", [0, 1])
def test_a_moved_threshold_is_replaced_by_the_targets_or_refused(pos_label):
    y, plain = X.u + X.v / 3 > 0, LogisticRegression()
    moved = FixedThresholdClassifier(plain, threshold=0.9, pos_label=bool(pos_label))
    first, second = (
        CertifiedThreshold(scorer, max_miss_rate=0.2, random_state=0)
        .fit(X[["u"]], y)
        .predict(X[["u"]])
        for scorer in (plain, moved)
    )
    assert first.tolist() == second.tolist()
    assert first[y].mean() > 0.8 > 0.2 > first[~y].mean()
    with pytest.raises(ValueError, match="moved threshold"):
        CertifiedThreshold(make_pipeline(StandardScaler(), moved), max_error_rate=0.2).fit(X, y)


@pytest.mark.parametrize("fill", [np.nan, 1.0])
@pytest.mark.parametrize("make", [SetCoveringMachine, lambda: best_of(LogisticRegression())])
def test_sparse_columns_are_the_same_table(make, fill):
    dense = X.where(X < 0, 1.0)
    table, y = dense.astype(pd.SparseDtype(float, fill)), X.u > 0.1
    model = make().fit(table, y)
    assert certify(model, dense, y).upper == certify(make().fit(dense, y), table, y).upper
    assert model.predict(table).tolist() == model.predict(dense).tolist()
