"""The tails behind metrics, differences and checks on new rows, each against its formula."""

import math
from itertools import product

import numpy as np
import pytest
from scipy.stats import beta

from scbounds.bounds import monitor
from scbounds.core.counter import Choice, ThresholdRow
from scbounds.guarantees.contradiction import NewRows, put_to_the_test
from scbounds.guarantees.difference import difference_interval
from scbounds.guarantees.guarantee import Guarantee
from scbounds.guarantees.metrics import METRICS, for_classes
from scbounds.guarantees.predictions import Predictions
from scbounds.guarantees.tails import tails_of

# Of 40 negatives 8 are taken for positives, and of 60 positives 6 are missed.
Y, PREDICTED = np.repeat([0, 0, 1, 1], [32, 8, 6, 54]), np.repeat([0, 1, 0, 1], [32, 8, 6, 54])
PRIOR, THRESHOLD = math.log(1 / 3), ThresholdRow(label=1, row=99, candidates=100, rank=7)
BY_NAME = {metric.name: metric for metric in for_classes(METRICS, [0, 1], 1)}


def interval(errors, rows, level):
    return beta.ppf(level, errors, rows - errors + 1), beta.isf(level, errors + 1, rows - errors)


def ends(name, choice, abstains=None, subgroup=None):
    rows = Predictions(Y, PREDICTED, [0, 1], 1, abstains=abstains, choice=choice)
    own = rows if subgroup is None else rows.take(subgroup)
    tails = tails_of(own, BY_NAME[name], subgroup)
    return pytest.approx((tails.least(math.log(0.03)), tails.most(math.log(0.03))))


def test_each_rate_pays_for_what_was_chosen_on_its_rows():
    assert ends("error", Choice()) == interval(14, 100, 0.03)
    assert ends("error", Choice(PRIOR, cuts=10)) == interval(14, 100, 0.001)
    cut = Choice(PRIOR, THRESHOLD)
    assert ends("specificity", cut) == interval(8, 40, 0.01)
    assert ends("sensitivity", cut) == (interval(6, 60, 0.01 / 7)[0], interval(7, 60, 0.01)[1])
    assert ends("error", cut) == interval(14, 99, 0.0001)
    assert ends("npv", cut) == interval(6, 38, 0.0001)
    assert ends("sensitivity", cut, subgroup=np.arange(43, 100)) == interval(3, 56, 0.0001)


def test_the_share_without_an_answer_is_bounded_for_all_cuts_at_once():
    reach, abstains = math.sqrt(math.log(100) / (2 * 60)), np.arange(100) >= 76
    assert ends("answered of 1", Choice(PRIOR, cuts=10), abstains) == (0.4 - reach, 0.4 + reach)
    assert ends("answered of 1", Choice(), abstains) == interval(24, 60, 0.03)


def test_a_difference_gives_a_tenth_of_delta_to_how_often_just_one_model_errs():
    shares, sides = interval(30, 200, 0.005), interval(22, 30, 0.045)
    corners = [share * (2 * side - 1) for share, side in product(shares, sides)]
    assert difference_interval(200, 22, 8, 0.1) == pytest.approx((min(corners), max(corners)))


@pytest.mark.parametrize("seed", range(5))
def test_the_alarm_comes_when_the_mean_likelihood_ratio_passes_one_over_the_level(
    seed, monkeypatch
):
    monkeypatch.setattr(monitor, "BLOCK", 3)
    losses, odds = np.random.default_rng(seed).random(900) < 0.3, 1 + 2.0 ** np.arange(-5, 5)
    rates = odds * 0.2 / (0.8 + odds * 0.2)
    ratios = np.where(losses[:, None], rates / 0.2, (1 - rates) / 0.8).cumprod(axis=0)
    first = np.flatnonzero(ratios.mean(axis=1) > 1 / 0.01)[0]
    assert monitor.first_alarm(losses, 0.2, 0.01) == first
    assert monitor.first_alarm(losses[:first], 0.2, 0.01) is None


def test_guarantees_on_all_cases_keep_half_of_delta_when_new_rows_test_them():
    def error(bound, subgroup="all"):
        fields = {"statement": "certificate", "delta": 0.05, "field": "", "subgroup": subgroup}
        return Guarantee(measure="error", bound=bound, **fields)

    least = interval(14, 100, 0.1 / 2 / 2)[0]
    new = NewRows(Predictions(Y, PREDICTED, [0, 1], 1), {"negatives": Y == 0})
    guarantees = [error(least - 1e-6), error(least + 1e-6), error(0.5, "negatives")]
    findings = put_to_the_test(guarantees, new, 0.1)
    assert [each.contradicted for each in findings] == [True, False, False]
    assert [each.least for each in findings] == pytest.approx(
        [least, least, interval(8, 40, 0.05)[0]]
    )
