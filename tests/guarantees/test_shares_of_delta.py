"""Each bound is the exact interval at the share of δ that its proof gives it."""

import math

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import brentq
from scipy.special import rel_entr
from scipy.stats import beta, binom
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from scbounds import CertifiedThreshold, certify_holdout, certify_rates

RNG = np.random.default_rng(0)
Y = RNG.integers(2, size=400)
SCORES = np.round(RNG.normal(2 * Y))
PREDICTED = (SCORES > 1).astype(int)
BY = pd.DataFrame({"site": RNG.choice([*"abc"], 400), "sex": RNG.choice([*"fm"], 400)})


def exact_upper(errors, rows, level):
    return beta.isf(level, errors + 1, rows - errors)


def rows_of(subgroup):
    column, _, value = subgroup.partition("=")
    return (BY[column] == value).to_numpy() if value else np.ones(len(Y), bool)


def test_the_columns_share_half_of_delta_and_all_rows_keep_the_other():
    table = certify_holdout(Y, PREDICTED, metrics=["error", "recall"], by=BY, delta=0.1)
    # Two columns, of three and two subgroups, and three statements on each subgroup.
    shares = {"all": 1 / 2, "site": 1 / 2 / 2 / 3, "sex": 1 / 2 / 2 / 2}
    assert len(table) == 6 * 3
    for metric, subgroup, rows, _, bound in table.itertuples(index=False):
        among = rows_of(subgroup) & (metric == "error" or int(metric[-1]) == Y)
        level = 0.1 / 3 * shares[subgroup.partition("=")[0]]
        upper = exact_upper((PREDICTED != Y)[among].sum(), among.sum(), level)
        assert rows == among.sum()
        assert bound == pytest.approx(upper if metric == "error" else 1 - upper)


def test_the_auc_of_a_subgroup_has_the_budget_of_its_rarer_class():
    table = certify_holdout(Y, PREDICTED, scores=SCORES, metrics="auc", by=BY.sex.to_numpy())
    assert table.subgroup.tolist() == ["all", "f", "m"]
    among = rows_of("sex=f")
    auc, budget = roc_auc_score(Y[among], SCORES[among]), math.log(80) / np.bincount(Y[among]).min()
    least = brentq(lambda p: rel_entr([auc, 1 - auc], [p, 1 - p]).sum() - budget, 0.01, auc)
    assert table.iloc[1, 2:].tolist() == pytest.approx([among.sum(), auc, least])


@pytest.mark.parametrize("target", ["miss_rate", "false_alarm_rate"])
def test_errors_that_ties_spare_still_count_on_the_class_of_the_target(target):
    X, options = SCORES[:, None], {f"max_{target}": 0.3, "random_state": 0}
    model = CertifiedThreshold(LogisticRegression(), **options).fit(X, Y)
    tested = int(target == "miss_rate") == Y
    tested[model.compression_indices_[0]] = False
    rows = tested.sum()
    allowed = np.flatnonzero(binom.cdf(np.arange(rows), rows, 0.3) <= 0.05).max()
    assert (model.predict(X) != Y)[tested].sum() < allowed
    rates = certify_rates(model, X, Y, delta=0.02)
    assert getattr(rates, target) == pytest.approx(exact_upper(allowed, rows, 0.01))
