"""What the kernel does around a model on a subset: the draw, the count, a threshold, and picks."""

import hashlib
import math
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.stats import beta, binom
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import NearestCentroid
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from scbounds import (
    CertifiedThreshold,
    PickToLearn,
    RuleClassifier,
    SetCoveringMachine,
    Subsampling,
    certify,
    certify_rates,
    evidence_of,
)
from scbounds.core.counter import Choice
from scbounds.core.row_order import content_key
from scbounds.plugin import (
    Estimators,
    FittedEstimator,
    Frozen,
    Job,
    Table,
    TrainingSet,
    UnsuitableSampleError,
    fitted_model,
    stream,
)
from scbounds.utils import progress
from scbounds.utils.randomness import child_seed, one_row_each
from scbounds.utils.sharing import sharing_voters

M, RNG = 200, np.random.default_rng(0)
Y = RNG.integers(2, size=M)
X = np.column_stack([RNG.normal(2 * Y - 1.0), RNG.permutation(M)])
GROUPS, WRONG = np.arange(M) // 2, (X[:, 0] > 0) != Y


class FirstColumn(ClassifierMixin, BaseEstimator):
    """Its score is the first column, plus `drift` for a row that comes alone."""

    def __init__(self, drift=0.0, watch=None):
        self.drift, self.watch = drift, watch

    def fit(self, X, y):
        self.classes_, self.rows_ = np.unique(y), X
        if self.watch:
            self.watch(X, y)
        return self

    def decision_function(self, X):
        return X[:, 0] + self.drift * (len(X) == 1)

    def predict(self, X):
        return self.classes_[(self.decision_function(X) > 0).astype(int)]


def drawn(number, size, m=M):
    return np.sort(stream(0, f"subset {number}").permutation(m)[:size])


def best(estimator=None, **options):
    options = {"n_estimators": 1, "voting": "best", "random_state": 0} | options
    return Subsampling(FirstColumn() if estimator is None else estimator, **options)


def test_the_prior_pays_for_a_voters_number_and_the_other_rows_test_it():
    model = best(n_estimators=3, sizes=0.3).fit(X, Y)
    fitted, found = fitted_model(model), evidence_of(model, X, Y)
    ((rows, (number,)),) = fitted.posterior.voters
    assert list(rows) == drawn(number, 60).tolist()
    assert (found.m, found.sizes, found.errors) == (M, [60], [np.delete(WRONG, rows).sum()])
    assert found.log_priors == pytest.approx([-math.log(3)])
    assert (fitted.posterior.scheme, fitted.posterior.constants) == ("estimators", {"rows": M})
    outside, choice = fitted.counter.choice(fitted.training_set(X, Y))
    assert np.flatnonzero(~outside).tolist() == list(rows)
    assert choice == Choice(-math.log(3), None, 1, False)
    labels = (X[:, 0] > 0).astype("<i8").tobytes()
    assert fitted.vote.classifiers[0].digest == hashlib.sha256(labels).hexdigest()
    rates, tested = certify_rates(model, X, Y), np.delete(np.arange(M), rows)
    assert rates.misses == (WRONG & (Y == 1))[tested].sum()


def test_a_voter_gets_all_rows_of_its_subjects_and_is_tested_on_one_of_each_other():
    model = best().fit(X, Y, groups=GROUPS)
    own, counted = np.isin(GROUPS, drawn(0, 50, 100)), one_row_each(GROUPS, 0)
    assert model.compression_indices_[0].tolist() == np.flatnonzero(own).tolist()
    found = evidence_of(model, X, Y, groups=GROUPS)
    assert (found.m, found.sizes, found.errors) == (100, [50], [(WRONG & ~own)[counted].sum()])
    with pytest.raises(ValueError, match=r"groups|not the rows"):
        certify(model, X, Y)
    for other in (SetCoveringMachine(), PickToLearn(FirstColumn())):
        with pytest.raises(ValueError, match="one row for each subject"):
            other.fit(X, Y, groups=GROUPS)


def test_voters_are_shared_only_between_fits_on_the_same_rows_with_the_same_options():
    def voter(X=X, **options):
        model = fitted_model(best(**options).fit(X, Y))
        return model.vote.classifiers[0]

    with sharing_voters():
        first = voter()
        assert voter() is first
        others = [voter(X + 1), voter(random_state=1), voter(sizes=0.4)]
    assert all(other is not first for other in [*others, voter()])


@pytest.mark.parametrize(
    ("size", "rows"), [(0.001, 1), (0.999, 199), (1, 1), (199, 199), (np.int8(7), 7)]
)
def test_a_size_is_a_share_or_a_number_of_rows(size, rows):
    assert Estimators((SVC(),), (size,), 1).subsets(M)[0].size == rows


@pytest.mark.parametrize("size", [0, 1.0, 0.0, 1.5, -1, True, "1", M])
def test_any_other_size_is_refused(size):
    with pytest.raises(ValueError, match=r"sizes must be|leaves none"):
        Estimators((SVC(),), (size,), 1).subsets(M)


FROZEN = FrozenEstimator(FirstColumn().fit(X, Y))
IN_A_GRID = GridSearchCV(make_pipeline(SVC()), {"svc": np.array([FROZEN], object)})
BY_DTYPE = make_column_transformer(("passthrough", make_column_selector(dtype_include=bool)))


@pytest.mark.parametrize(
    ("estimator", "problem"),
    [
        (SVC, "must be scikit-learn classifiers"),
        (LinearRegression(), "must be scikit-learn classifiers"),
        (print, "must be scikit-learn classifiers"),
        (make_pipeline(StandardScaler(), FROZEN), "frozen estimator"),
        (IN_A_GRID, "frozen estimator"),
        (SVC(kernel="precomputed"), "precomputed"),
        (FirstColumn(drift=99), "depends on the other rows"),
        (FirstColumn(drift=-99), "depends on the other rows"),
        (SVC(C=-1), "could not be fitted on a subset of 100 rows"),
        (make_pipeline(BY_DTYPE, SVC()), "would get none"),
    ],
)
def test_an_estimator_that_would_void_the_bound_or_cannot_work_is_refused(estimator, problem):
    with pytest.raises((TypeError, ValueError), match=problem):
        best(estimator).fit(X, Y)


def test_one_label_may_depend_on_the_batch_as_a_tie_may_and_two_may_not():
    tied = X.copy()
    tied[0, 0] = 0
    best(FirstColumn(drift=1e-9)).fit(tied, Y)
    tied[1, 0] = 0
    with pytest.raises(ValueError, match="depends on the other rows"):
        best(FirstColumn(drift=1e-9)).fit(tied, Y)


def test_a_frozen_classifier_is_tested_on_every_row():
    model = CertifiedThreshold(FROZEN, max_error_rate=0.9).fit(X, Y, fresh=True)
    found = evidence_of(model, X, Y)
    assert (found.sizes, found.log_priors, found.errors) == ([0], [0], [WRONG.sum()])
    with pytest.raises(ValueError, match="knows the classes"):
        Frozen((FROZEN,)).fit(Job(0, 0, 0, np.array([1, 2]), np.ones(2)), None)


def fit_one(estimator, labels=("no", "yes"), groups=None):
    job = Job(3, 0, 7, np.array(labels), np.ones(2))
    return Estimators((estimator,), (1,), 1).fit(job, TrainingSet(X, Y, groups)).estimator


def test_every_part_of_an_estimator_gets_a_seed_from_the_voters_number():
    seed, trees = (
        child_seed(7, "voter 3"),
        [DecisionTreeClassifier(random_state=s) for s in (5, None)],
    )
    grid = {"decisiontreeclassifier": trees}
    search = fit_one(GridSearchCV(make_pipeline(trees[0]), grid, cv=KFold(2, shuffle=True)))
    assert search.estimator[0].random_state == seed
    hidden = [search.cv, *search.param_grid["decisiontreeclassifier"]]
    expected = [child_seed(seed, "part 0"), 5, child_seed(seed, "part 1")]
    assert [part.random_state for part in hidden] == expected


@pytest.mark.parametrize(
    ("labels", "given"),
    [
        (["no", "yes"], ["no", "yes"]),
        ([2.0, 4.0], [2, 4]),
        (np.array(["a", "b"], object), ["a", "b"]),
        ([0.5, 1.5], [0, 1]),
        ([b"a", b"b"], [0, 1]),
    ],
)
def test_an_estimator_gets_the_real_labels_unless_they_pass_for_a_regression(labels, given):
    assert fit_one(FirstColumn(), labels).classes_.tolist() == given


def test_so_it_does_with_three_classes():
    labels = np.array(["a", "b", "c"], object)[Y + (X[:, 0] > 1.5)]
    (voter,) = fitted_model(best(GaussianNB()).fit(X, labels)).vote.classifiers
    assert voter.model.estimator.classes_.tolist() == ["a", "b", "c"]


def test_a_splitter_of_groups_gets_the_subjects():
    inner = CalibratedClassifierCV(GaussianNB(), cv=GroupKFold(2))
    folds = fit_one(make_pipeline(StandardScaler(), inner), groups=GROUPS)[-1].cv
    assert [{*GROUPS[a]} & {*GROUPS[b]} for a, b in folds] == [set(), set()]
    assert fit_one(CalibratedClassifierCV(GaussianNB(), cv=2), groups=GROUPS).cv == 2


def test_scores_come_from_the_best_that_an_estimator_has():
    def wrapped(estimator, classes=2):
        return FittedEstimator(estimator, np.arange(classes))

    class OnlyLabels:
        predict = FirstColumn().fit(X, Y).predict

    bayes, column = GaussianNB().fit(X, Y), FirstColumn().fit(X, Y)
    assert np.array_equal(wrapped(bayes).scores(X), bayes.predict_proba(X))
    assert np.array_equal(wrapped(OnlyLabels).scores(X), np.eye(2)[column.predict(X)])
    assert np.array_equal(wrapped(column).scores(X), np.outer(X[:, 0], [0, 1]))
    with pytest.raises(ValueError, match="one score for each class"):
        wrapped(column, 3).scores(X)
    with pytest.raises(ValueError, match="one of its labels"):
        wrapped(column, 1).predict(X)
    with pytest.raises(ValueError, match="could not label"):
        wrapped(bayes).predict(X[:, :1])


def test_a_model_numbers_only_the_classes_that_its_own_rows_have():
    y = Y + 1
    y[np.delete(np.arange(M), drawn(0, 100))[:3]] = 0
    model = best(GaussianNB()).fit(X, y)
    (voter,), own = fitted_model(model).vote.classifiers, GaussianNB()
    shares = own.fit(X[drawn(0, 100)], y[drawn(0, 100)]).predict_proba(X)
    assert np.array_equal(model.predict(X), own.predict(X))
    assert np.allclose(voter.shares(X), np.column_stack([np.zeros(M), shares]))
    scores = np.column_stack([shares.min(axis=1) - 1, shares])
    assert np.allclose(voter.decision_function(X), scores)


@pytest.mark.parametrize(
    ("model", "problem"),
    [
        (best(miss_cost=2), "miss_cost is for two"),
        (best(positive=7), "positive"),
        (best(voting="vote", bound="c_bound"), "c_bound is for two"),
        (CertifiedThreshold(NearestCentroid(), max_miss_rate=0.3), "Only binary"),
        *((CertifiedThreshold(max_miss_rate=r), "between 0 and 1") for r in (0, 1, 9e-10, "a")),
        (CertifiedThreshold(max_miss_rate=0.3, delta=0), "delta"),
    ],
)
def test_options_that_do_not_suit_three_classes_or_any_are_refused(model, problem):
    with pytest.raises(ValueError, match=problem):
        model.fit(X, np.arange(M) % 3)


def with_target(y=Y, scorer=None, groups=None, **options):
    """The model, and the rows that its scorer was not given."""
    model = CertifiedThreshold(scorer or FirstColumn(), random_state=0, **options)
    model.fit(X, y, groups=groups)
    return model, np.delete(np.arange(M), model.compression_indices_[0])


@pytest.mark.parametrize(
    ("target", "other", "positive", "label"),
    [
        ("miss_rate", "false_alarm_rate", None, 1),
        ("miss_rate", "false_alarm_rate", 0, 0),
        ("false_alarm_rate", "miss_rate", 1, 0),
        ("false_alarm_rate", "miss_rate", 0, 1),
    ],
)
def test_a_target_on_one_class_pays_for_the_row_of_its_threshold(target, other, positive, label):
    model, outside = with_target(**{f"max_{target}": 0.2}, positive=positive, delta=0.1)
    own, rest, side = outside[Y[outside] == label], outside[Y[outside] != label], 2 * label - 1
    rank = np.flatnonzero(binom.cdf(range(len(own)), len(own), 0.2) <= 0.1).max()
    row = own[np.argsort(side * X[own, 0])[rank]]
    cut = X[row, 0] - side * 1e-5 * (1 + abs(X[row, 0]))
    assert np.allclose(model.decision_function(X), X[:, 0] - cut, rtol=0, atol=1e-12)
    assert model.predict(X).tolist() == (X[:, 0] > cut).tolist()
    fitted, wrong = fitted_model(model), model.predict(X) != Y
    k, data = wrong[rest].sum(), fitted.training_set(X, Y)
    assert fitted.target_bounds == {
        "target": target,
        "delta": 0.1,
        target: 0.2,
        other: pytest.approx(beta.isf(0.1, k + 1, len(rest) - k)),
        "positive": 1 if positive is None else positive,
    }
    assert fitted.posterior.constants == {"rows": M, "target": (0.2, 0.1, label)}
    found = evidence_of(model, X, Y)
    assert (found.sizes, found.errors) == ([M - len(outside) + 1], [rank + k])
    assert found.log_priors == pytest.approx([-math.log(len(outside))])
    assert np.flatnonzero(fitted.counter.mistakes(data).outside).tolist() == sorted(
        {*outside} - {row}
    )
    place = (label, outside.tolist().index(row), len(outside), rank)
    assert fitted.counter.choice(data)[1] == Choice(0, place)
    counts = fitted.counter.class_counts(data, label)
    assert (counts.sizes, counts.errors, counts.log_priors) == ([M - len(own)], [rank], [0])


@pytest.mark.parametrize("percent", [100, 95, 60, 20])
def test_a_target_on_the_answers_keeps_the_largest_share_that_meets_it(percent):
    outside = with_target(max_miss_rate=0.2)[1]
    ranked, y = outside[np.argsort(-np.abs(X[outside, 0]))], Y.copy()
    answered = math.ceil(len(outside) * percent / 100)
    y[ranked] = (X[ranked, 0] > 0) == (np.arange(len(ranked)) < answered)
    rate = beta.isf(0.6 / 10, 1, answered) + 1e-9
    model, _ = with_target(y, max_error_rate=rate, delta=0.6)
    assert np.flatnonzero(~model.abstains(X[ranked])).tolist() == list(range(answered))
    assert np.array_equal(model.decision_function(X), X[:, 0])
    if percent < 100:
        surest_silent = abs(X[ranked[answered], 0])
        near = surest_silent + 1e-5 * (1 + surest_silent) + np.array([[-1e-13, 0], [1e-13, 0]])
        assert model.abstains(near, on_drift="ignore").tolist() == [True, False]
    fitted, least = fitted_model(model), answered / len(outside) - (math.log(2) / 248) ** 0.5
    share = pytest.approx(1 if percent == 100 else least)
    assert fitted.target_bounds == {
        "target": "error_rate",
        "delta": 0.6,
        "error_rate": rate,
        "positive": None,
        "answered": share,
    }
    assert fitted.counter.choice(fitted.training_set(X, y))[1] == (0, None, 10, percent == 100)
    found = evidence_of(model, X, y)
    assert (found.sizes, found.log_priors, found.errors) == ([76], [0], [124 - answered])
    with pytest.raises(UnsuitableSampleError, match=r"out of reach|to test on"):
        with_target(y, max_error_rate=rate - 2e-9, delta=0.6)


def test_with_many_classes_confidence_is_the_lead_over_the_next():
    y = Y + (X[:, 0] > 1.5)
    model, _ = with_target(y, GaussianNB(), max_error_rate=0.9)
    (voter,) = fitted_model(model).vote.classifiers
    shares = np.sort(voter.shares(X))
    assert np.allclose(voter.measure(X), shares[:, 2] - shares[:, 1])
    at_first = replace(voter, threshold=voter.measure(X)[0])
    assert at_first.is_unsure(X).tolist() == (voter.measure(X) <= at_first.threshold).tolist()


def test_a_target_that_cannot_be_met_says_what_it_would_take():
    outside = with_target(max_miss_rate=0.2)[1]

    def refusal(**options):
        with pytest.raises(UnsuitableSampleError) as raised:
            with_target(**options)
        return str(raised.value)

    def enough(needed):
        return math.ceil((needed + 2 * math.sqrt(needed * 0.38)) / 0.62)

    assert refusal(max_miss_rate=0.01) == (
        "The target miss rate of 0.01 at δ = 0.05 needs 299 rows of class 1 to test on, and there "
        f"are {Y[outside].sum()}. Bring about {enough(299)} in all, or raise the target."
    )
    text = refusal(max_error_rate=0.01, groups=GROUPS)
    assert "needs 528 rows, one for each subject, to test on, and there are 62." in text
    assert f"about {enough(528)} such subjects in all," in text
    assert "out of reach" in refusal(y=1 - Y, max_error_rate=1 - 0.005 ** (1 / 123.5))


@pytest.mark.parametrize(
    ("drift", "problem"),
    [
        (2e-6, None),
        (1e-5, "rounding depends"),
        (1e-3, "The score that"),
    ],
)
def test_a_scorer_may_depend_on_its_batch_by_less_than_a_quarter_of_the_margin(drift, problem):
    if problem is None:
        assert with_target(scorer=FirstColumn(drift), max_miss_rate=0.2)[0].predict(X).any()
        return
    with pytest.raises(ValueError, match=problem):
        with_target(scorer=FirstColumn(drift), max_miss_rate=0.2)


def test_picks_are_the_worst_rows_in_order_and_the_start_set_is_left_out_of_m():
    shown = []
    watched = FirstColumn(watch=lambda X, y: shown.append(X[:, 0]))
    model = PickToLearn(watched, start=50, batch=2, max_picks=5, random_state=0).fit(X, Y)
    start, fitted = drawn(0, 50), fitted_model(model)
    wrong = np.setdiff1d(np.flatnonzero(WRONG), start)
    rows = [*start, *wrong[np.argsort(-np.abs(X[wrong, 0]))[:5]]]
    assert [each.tolist() for each in shown] == [X[rows[:n], 0].tolist() for n in (50, 52, 54, 55)]
    posterior, found = fitted.posterior, evidence_of(model, X, Y)
    assert (posterior.scheme, posterior.constants) == ("picks", {"rows": M})
    assert (posterior.pilot, posterior.voters) == (tuple(start), ((tuple(rows), ()),))
    assert posterior.weights == fitted.vote.weights == (1,)
    assert (found.m, found.sizes, found.errors) == (150, [5], [len(wrong) - 5])
    assert found.log_priors == pytest.approx([math.log(6 / (6 * math.pi) ** 2 / math.comb(150, 5))])
    with pytest.raises(ValueError, match="These apply: campi_garatti"):
        certify(model, X, Y, "binomial_tail")
    for drift, problem in ((99, "The label that"), (1e-3, "The score that")):
        with pytest.raises(ValueError, match=problem):
            PickToLearn(FirstColumn(drift), max_picks=1, random_state=0).fit(X, Y)


def test_a_class_never_seen_is_picked_first_and_ties_go_by_contents_and_not_by_position():
    start, rows, y = drawn(0, 50), X.copy(), Y.copy()
    wrong = np.setdiff1d(np.flatnonzero(WRONG), start)
    rows[:, 0], y[wrong[-1]] = np.sign(X[:, 0]) + 1e-12 * RNG.random(M), 2
    model = PickToLearn(FirstColumn(), start=50, batch=4, max_picks=4, random_state=0)
    # Three classes would not suit the scorer, so this looks at the rows that it was last shown.
    shown = []
    model.estimator.watch = lambda X, y: shown.append(X[50:, 1].tolist())
    with pytest.raises(ValueError, match="one score for each class"):
        model.fit(rows, y)
    tied = sorted(wrong[:-1], key=lambda row: content_key(rows, row))
    assert shown[-1] == rows[[wrong[-1], *tied[:3]], 1].tolist()


def test_a_rows_key_reads_what_its_cells_mean_in_any_container():
    def key(rows, *plain_values):
        return content_key(rows, 1, *plain_values)

    numbers = np.array([[9, 9, 9, 9], [1.5, -0.0, np.nan, 1]])
    words = np.array([["a"] * 4, ["1.50", "-0.0", "None", True]], object)
    expected = hashlib.sha256(b"[1.5, 0.0, None, 1.0]").digest()
    for rows in (numbers, words, pd.DataFrame(words), Table.of_numbers(numbers)):
        assert key(rows)[0] == key(rows, False)[0] == expected
    assert (key(words)[1], key(words, False)[1]) == (
        "[1.5, -0.0, 'None', 1.0]",
        ascii(list(words[1])),
    )
    assert key(sparse.csr_array([[1.0, 1, 1], [0, 7, 0]]))[1] == "[1.0, 7.0]"
    assert key(Table(np.array([[0.0, 5], [1, 6]]), {0: ["a", "b"]}, None))[1] == "['b', 6.0]"
    assert (
        key(np.array([["a", "a"], ["", "b"]]), False)[0] == hashlib.sha256(b"[None, 'b']").digest()
    )


def test_rules_keep_and_need_only_the_columns_that_they_read():
    table = pd.DataFrame({"noise": 1.0, "x": X[:, 0], "more": 2.0})
    model = RuleClassifier(max_rules=2, random_state=0).fit(table, Y)
    fitted = fitted_model(model)
    assert fitted.vote.columns_read() == {1}
    assert np.array_equal(model.predict(table[["x"]]), model.predict(table))
    assert fitted.narrowed(lambda name: name == "more").column_types.names == ["x", "more"]
    assert fitted.narrowed(lambda name: True) is None
    assert fitted.inputs.column_types.profile.high.tolist()[::2] == [0, 0]
    assert np.array_equal(model.predict_proba(table).argmax(axis=1), model.predict(table))


def test_one_voter_gives_its_own_shares_and_a_vote_those_of_its_labels():
    model = RuleClassifier(max_rules=2, random_state=0).fit(X, Y)
    shares, (rows,) = model.predict_proba(X), model.compression_indices_
    assert 0.5 < shares[rows].max(axis=1).mean() < 1
    vote = Subsampling(GaussianNB(), n_estimators=2, weights="uniform", random_state=0).fit(X, Y)
    assert {*vote.predict_proba(X).ravel()} <= {0, 0.5, 1}


def test_progress_is_the_share_of_the_rounds_or_of_the_rows_that_are_done(monkeypatch):
    done = []
    monkeypatch.setattr(progress, "report", done.append)
    PickToLearn(FirstColumn(), start=50, batch=2, max_picks=5, random_state=0).fit(X, Y)
    assert done == [0.25, 0.5, 0.75, 1]
    done.clear()
    best(n_estimators=3, sizes=[10, 30, 60]).fit(X, Y)
    assert done == [0, 0.1, 0.4]


def test_scikit_learns_trees_are_known_to_label_each_row_on_its_own(monkeypatch):
    asked, predict = [], DecisionTreeClassifier.predict
    monkeypatch.setattr(
        DecisionTreeClassifier, "predict", lambda tree, X: asked.append(len(X)) or predict(tree, X)
    )
    best(DecisionTreeClassifier()).fit(X, Y)
    assert asked == [M]
