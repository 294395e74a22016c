"""Testing guarantees on new rows: once, or again and again."""

import math

import numpy as np
import pytest
from scipy.stats import beta, binom
from sklearn.linear_model import LogisticRegression

from scbounds import (
    CertifiedThreshold,
    certify,
    certify_holdout,
    check_guarantees,
)
from scbounds.bounds import monitor
from scbounds.guarantees.contradiction import NewRows, put_to_the_test
from scbounds.guarantees.guarantee import TABLE, Guarantee
from scbounds.guarantees.predictions import Predictions

DELTA, STREAMS = 0.2, 200


def rare(alarms):
    return binom.sf(sum(alarms) - 1, len(alarms), DELTA) > 0.001


def promise(measure, bound, statement=TABLE, **more):
    return Guarantee(
        measure=measure, bound=bound, statement=statement, delta=0.05, field="", label=1, **more
    )


def rows(y, predicted, scores=None, **more):
    return NewRows(
        Predictions(np.array(y, int), np.array(predicted, int), [0, 1], 1, scores), **more
    )


def test_guarantees_share_delta_and_only_a_bound_past_the_limit_contradicts():
    least, north = beta.ppf(0.1 / 2 / 2, 20, 31), np.arange(50) < 30
    promises = [promise("error", least - 1e-6), promise("error", least + 1e-6)]
    promises += [promise("specificity", 0.99, subgroup=name) for name in ("north", "south", "west")]
    new = rows([0] * 50, np.arange(50) < 20, subgroups={"north": north, "south": ~north})
    assert [(f.rows, f.least, f.contradicted) for f in put_to_the_test(promises, new, 0.1)] == [
        (50, pytest.approx(least), True),
        (50, pytest.approx(least), False),
        (30, pytest.approx(beta.ppf(0.1 / 2 / 3, 20, 11)), True),
        (20, 0, False),
        (0, 0, False),
    ]


def test_the_monitor_stops_where_the_mixture_first_exceeds_its_threshold(monkeypatch):
    monkeypatch.setattr(monitor, "BLOCK", 3)
    losses = np.random.default_rng(0).random(600) < 0.2
    k, t = losses.cumsum()[:, None], np.arange(1, 601)[:, None]
    q = 0.1 * monitor.ODDS / (0.9 + 0.1 * monitor.ODDS)
    mixture = ((q / 0.1) ** k * ((1 - q) / 0.9) ** (t - k)).mean(axis=1)
    assert monitor.first_alarm(losses, 0.1, 0.01) == np.argmax(mixture > 100) > 0
    assert monitor.first_alarm(losses, 1.0, 1.0) is None


def stream(seed, size=600, shift=0.0):
    """Scores are uniform, and those of positives lie a half higher."""
    rng = np.random.default_rng(seed)
    y = rng.random(size) < 0.5
    scores = rng.random(size) + (0.5 - shift) * y
    return y, scores > 0.75, scores


# The true values, which leave no slack.
EXACT = [promise(name, 0.75) for name in ("sensitivity", "specificity", "ppv", "npv")]
EXACT += [promise("error", 0.25), promise("auc", 0.875)]


def alarms(guarantees, monitored, shift=0.0):
    found = (
        put_to_the_test(guarantees, rows(*stream(s, shift=shift)), DELTA, monitored)
        for s in range(STREAMS)
    )
    return [any(f.contradicted for f in each) for each in found]


@pytest.mark.parametrize("monitored", [False, True])
@pytest.mark.parametrize(
    "guarantees", [EXACT, EXACT[-2:-1], EXACT[-1:]], ids=["all", "error", "auc"]
)
def test_true_guarantees_are_rarely_contradicted_and_false_ones_mostly(guarantees, monitored):
    assert rare(alarms(guarantees, monitored))
    assert np.mean(alarms(guarantees, monitored, shift=0.25)) > 0.9


def test_a_single_look_after_every_batch_raises_too_many_alarms():
    def ever(seed, monitored):
        new = rows(*stream(seed)).predictions
        looks = (NewRows(new.take(np.arange(size))) for size in range(30, 601, 30))
        return any(
            put_to_the_test(EXACT[-2:-1], look, DELTA, monitored)[0].contradicted for look in looks
        )

    assert not rare([ever(seed, False) for seed in range(100)])
    assert rare([ever(seed, True) for seed in range(100)])


def test_the_row_that_is_named_is_the_first_at_which_a_look_raises_the_alarm():
    y, said, scores = stream(0, shift=0.3)
    for guarantee in [*EXACT[:1], *EXACT[-2:], promise("error", 0.2, subgroup="odd")]:

        def look(size, guarantee=guarantee):
            new = rows(
                y[:size], said[:size], scores[:size], subgroups={"odd": np.arange(size) % 2 == 1}
            )
            return put_to_the_test([guarantee], new, 0.05, True)[0].clear_at

        assert (look(look(600)), look(look(600) + 1)) == (None, look(600))


def test_a_gibbs_bound_is_tested_on_the_weight_that_errs_or_abstains():
    gibbs = promise("gibbs_error", 0.25, "certificate", abstain_cost=0.5)
    votes = np.tile([0.2, 0.4], (4000, 1))
    assert not put_to_the_test([gibbs], rows([1] * 4000, [1] * 4000), 0.05)[0].testable
    (found,) = put_to_the_test([gibbs], rows([1] * 4000, [1] * 4000, votes=votes), 0.05)
    assert (found.seen, found.contradicted) == (pytest.approx(0.4), True)
    assert 0.4 - found.least <= math.sqrt(math.log(20) / 8000)


def test_a_hold_outs_table_is_tested_with_its_subgroups():
    (y, said, scores), site = stream(0), np.array(["North", "South"] * 300)
    table = certify_holdout(y, said, scores=scores, by=site)
    y, said, scores = stream(1)
    said = np.where(site == "South", True, said)
    found = check_guarantees(table, y, said, scores=scores, by=np.char.upper(site), partial=True)
    assert found[~found.tested][["measure", "subgroup"]].to_numpy().tolist() == [["npv", "South"]]
    failed = found[found.contradicted]
    assert ("specificity", "South") in zip(failed.measure, failed.subgroup, strict=True)
    assert ("North" in set(failed.subgroup), found.attrs["alarm_chance"]) == (False, 0.1)
    with pytest.raises(ValueError, match=r"13 of the 18 guarantees cannot be tested.*scores=, by="):
        check_guarantees(table, y, said)
    y, said, scores = stream(1)
    assert check_guarantees(table, y, said, scores=scores, by=site).tested.all()


def test_a_model_that_abstains_too_often_is_caught():
    y, _, scores = stream(0)
    model = CertifiedThreshold(LogisticRegression(), max_error_rate=0.2, random_state=0)
    claims = [model.fit(scores[:, None], y).guarantee_, certify(model, scores[:, None], y)]
    y, _, scores = stream(1)
    said = np.ma.array(model.predict(scores[:, None]), mask=model.abstains(scores[:, None]))
    found = check_guarantees(claims, y, said)
    assert (found.rows.tolist(), found.contradicted.any()) == ([said.count(), 600, 600], False)
    said[100:] = np.ma.masked
    assert check_guarantees(claims, y, said, monitor=True).contradicted.tolist() == [
        False,
        True,
        False,
    ]
    with pytest.raises(TypeError, match="CertifiedThreshold"):
        check_guarantees(model, y, said)
