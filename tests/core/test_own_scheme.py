"""A user's own scheme, through public names alone: the condensed nearest neighbour rule."""

import json
import math
from contextlib import nullcontext

import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.spatial.distance import cdist
from scipy.special import rel_entr
from scipy.stats import binom
from sklearn.preprocessing import StandardScaler

from scbounds import (
    Bagging,
    Boosting,
    PilotPipeline,
    Scheme,
    SchemeClassifier,
    Voter,
    certify,
    check_scheme,
    evidence_of,
    load,
    save,
)

M = 150
X, NEW = np.random.default_rng(0).uniform(-1, 1, (2, M, 2))
Y = ((X.sum(axis=1) > 0) ^ (np.arange(M) % 25 == 0)).astype(int)


class Nearest:
    def __init__(self, rows, labels):
        self.rows, self.labels = rows, labels

    def predict(self, X):
        return self.labels[cdist(X, self.rows).argmin(axis=1)]


class Condensed(Scheme):
    classifier = Nearest

    def reconstruct(self, X, y, message):
        return self.classifier(X, y)


def condense(X, y, weights):
    """Keep the heaviest row that the rows kept so far get wrong, up to six of them."""
    kept = [int(weights.argmax())]
    while len(kept) < 6 and (wrong := weights * (Nearest(X[kept], y[kept]).predict(X) != y)).any():
        kept.append(int(wrong.argmax()))
    return Voter(kept)


def learner(scheme=None, search=condense):
    return SchemeClassifier(scheme or Condensed(), search)


def proposing(*voter):
    return lambda X, y, weights: Voter(*voter)


def prior(d, m=M):
    """Equation 2."""
    return 6 / (math.pi * (d + 1)) ** 2 / math.comb(m, d)


def errors(rows):
    return np.delete(Nearest(X[rows], Y[rows]).predict(X) != Y, rows).sum()


def test_one_voter_gets_theorem_7_as_worked_out_by_hand():
    model = learner().fit(X, np.array(["no", "yes"])[Y])
    labels, (rows,) = model.classes_[Y], model.compression_indices_
    assert rows.tolist() == sorted(condense(X, Y, np.ones(M)).rows)
    assert np.array_equal(model.predict(NEW) == "yes", Nearest(X[rows], Y[rows]).predict(NEW))
    assert np.array_equal(model.decision_function(NEW), np.where(model.predict(NEW) == "no", -1, 1))
    n, k, level = M - len(rows), errors(rows), 0.1 * prior(len(rows))
    assert k > 0
    theorem7 = brentq(lambda r: binom.pmf(k, n, r) / level * (M + 1) - 1, k / n, 1)
    tail = brentq(lambda r: binom.cdf(k, n, r) / level - 1, k / n, 1)
    assert certify(model, X, labels, "theorem7", 0.1).upper == pytest.approx(theorem7)
    assert certify(model, X, labels, delta=0.1).upper == pytest.approx(tail)


@pytest.mark.parametrize("ensemble", [Bagging, Boosting])
def test_a_vote_gets_theorem_3_as_worked_out_by_hand(ensemble):
    def of_varied_size(X, y, weights):
        return Voter(condense(X, y, weights).rows[: 3 + weights.argmax() % 4])

    model = ensemble(learner(search=of_varied_size), n_estimators=6, random_state=0).fit(X, Y)
    sets, q = model.compression_indices_, model.voter_weights_
    d = np.array(list(map(len, sets)))
    assert len(set(d)) > 1
    rescaled = q / (M - d) / (q / (M - d)).sum()
    kl = rel_entr(rescaled, list(map(prior, d))).sum()
    budget = (kl + math.log((M + 1) / 0.05)) / (M - rescaled @ d)
    rate = q @ (list(map(errors, sets)) / (M - d))
    upper = brentq(lambda r: rel_entr([rate, 1 - rate], [r, 1 - r]).sum() - budget, rate, 1 - 1e-12)
    assert certify(model, X, Y, "theorem3").upper == pytest.approx(upper)
    votes = q @ [Nearest(X[rows], Y[rows]).predict(NEW) for rows in sets]
    assert model.predict_proba(NEW)[votes != 0.5, 1] == pytest.approx(votes[votes != 0.5])


def test_pilot_rows_reach_neither_its_search_nor_its_count():
    shown = []
    inner = learner(search=lambda X, y, weights: shown.append(len(X)) or condense(X, y, weights))
    model = PilotPipeline(StandardScaler(), inner, size=20, random_state=0).fit(X, Y)
    assert shown == [certify(model, X, Y).m] == [M - 20]


class Within(Nearest):
    def predict(self, X):
        return np.where(cdist(X, self.rows).min(axis=1) < 0.5, super().predict(X), -1)


class Abstaining(Condensed):
    abstains, classifier = True, Within


MODELS = {
    "alone": learner(),
    "bagged": Bagging(learner(), n_estimators=3, random_state=0),
    "boosted": Boosting(learner(), n_estimators=3, random_state=0),
    "scaled": PilotPipeline(StandardScaler(), learner(), random_state=0),
    "abstaining": learner(Abstaining()),
}


@pytest.mark.parametrize("name", MODELS)
def test_it_is_saved_loaded_and_verified(name, tmp_path):
    model, path = MODELS[name].fit(X, Y), tmp_path / "model.json"
    scheme = Abstaining() if name == "abstaining" else Condensed()
    save(model, path, certificate=(certificate := certify(model, X, Y)))
    for loaded in (load(path, scheme=scheme), load(path, scheme=scheme, X=X, y=Y)):
        assert np.array_equal(loaded.predict(NEW), model.predict(NEW))
        assert certify(loaded, X, Y) == certificate


def lower_the_bound(record):
    record["certificate"]["upper"] *= 0.9


def move_a_row(record):
    record["predictor"]["rows"][0][0] += 1e-6


def flip_a_label(record):
    record["predictor"]["voters"][0]["labels"][0] ^= 1


def drop_a_row(record):
    record["posterior"]["indices"][0].pop()


def change_the_shares(record):
    record["predictor"]["class_shares"] = [0.9, 0.1]


@pytest.fixture
def saved(tmp_path):
    model = learner().fit(X, Y)
    save(model, tmp_path / "model.json", certificate=certify(model, X, Y))
    return tmp_path / "model.json"


@pytest.mark.parametrize(
    ("edit", "where"),
    [
        (lower_the_bound, "certificate.upper"),
        (move_a_row, r"predictor.voters\[0\].rows"),
        (flip_a_label, r"predictor.voters\[0\].labels"),
        (drop_a_row, r"predictor.voters\[0\].rows"),
        (change_the_shares, "predictor.class_shares"),
    ],
)
def test_an_edited_file_is_refused(saved, edit, where):
    edit(record := json.loads(saved.read_text()))
    saved.write_text(json.dumps(record))
    with pytest.raises(ValueError, match=where):
        load(saved, scheme=Condensed(), X=X, y=Y)


def test_other_rows_no_scheme_and_another_scheme_are_refused(saved):
    class Other(Condensed):
        pass

    class Furthest(Nearest):
        def predict(self, X):
            return self.labels[cdist(X, self.rows).argmax(axis=1)]

    tuned, namesake = Condensed(), type("Condensed", (Condensed,), {"classifier": Furthest})()
    tuned.neighbours = (3, 0.5, "any", None)
    with pytest.raises(ValueError, match="not the rows"):
        load(saved, scheme=Condensed(), X=NEW, y=Y)
    with pytest.raises(ValueError, match="a file holds no code"):
        load(saved)
    for scheme in (Other(), tuned):
        with pytest.raises(ValueError, match="was fitted with the scheme 'Condensed'"):
            load(saved, scheme=scheme)
    with pytest.raises(ValueError, match="is not verified"):
        load(saved, scheme=namesake, X=X, y=Y)


class Scaled(Condensed):
    """All of its prior is on single rows, and sums to `total`."""

    def __init__(self, total):
        self.total = total

    def log_prior(self, m, y, message):
        if len(y) != 1:
            raise ValueError("A voter is one row.")
        return math.log(np.sum(self.total) / m)


class ForgetsWhichRows(Condensed):
    def log_prior(self, m, y, message):
        return super().log_prior(min(m, 4), y[:4], message)


class FreeMessage(Condensed):
    def messages(self, y):
        return [(0,), (1,)]

    def log_prior(self, m, y, message):
        return super().log_prior(m, y, ())


class FavoursAnOrder(Condensed):
    """Its prior is too large only if the second class comes first."""

    def log_prior(self, m, y, message):
        return super().log_prior(m, y, message) + 3 * (m == 4 and y.tolist() == [1, 0])


class FavoursAMixture(Condensed):
    def log_prior(self, m, y, message):
        return super().log_prior(m, y, message) + 8 * (m == 30 and y.tolist() == [0] * 4 + [1] * 4)


class NoNumber(Condensed):
    def log_prior(self, m, y, message):
        return math.nan


class Remembers(Scheme):
    def __init__(self):
        self.calls = []

    def reconstruct(self, X, y, message):
        self.calls.append((X, y))
        return Nearest(*map(np.concatenate, zip(*self.calls, strict=True)))


class ReusesItsClassifier(Scheme):
    def __init__(self):
        self.only = Nearest(None, None)

    def reconstruct(self, X, y, message):
        self.only.rows, self.only.labels = X, y
        return self.only


def predicting(predict):
    classifier = type("Classifier", (Nearest,), {"predict": predict})
    return type("Mine", (Condensed,), {"classifier": classifier})()


TOO_LARGE, NOT_ALONE = "may sum to 1 at most", "depends on the other rows"
UNSOUND = [
    (Scaled(1 + 1e-6), TOO_LARGE),
    (ForgetsWhichRows(), "with m = 30,"),
    (FreeMessage(), TOO_LARGE),
    (FavoursAnOrder(), "with m = 4,"),
    (FavoursAMixture(), "with m = 30,"),
    (NoNumber(), TOO_LARGE),
    (type("Posing", (FreeMessage,), {"__module__": Voter.__module__})(), TOO_LARGE),
    (Remembers(), "must remember nothing"),
    (ReusesItsClassifier(), "must remember nothing"),
    (predicting(lambda self, X: X[:, 0] > X[:, 0].mean()), NOT_ALONE),
    (predicting(lambda self, X: np.arange(len(X)) % 2), NOT_ALONE),
    (predicting(lambda self, X: np.roll(X[:, 0], 1) > 0), NOT_ALONE),
    (predicting(lambda self, X: np.full(len(X), 0.5)), "one class for each row"),
    (predicting(lambda self, X: np.zeros((len(X), 1), int)), "one class for each row"),
    (predicting(lambda self, X: np.full(len(X), "yes")), "one class for each row"),
]


@pytest.mark.filterwarnings("ignore:invalid value")
@pytest.mark.parametrize(("scheme", "problem"), UNSOUND)
def test_an_unsound_scheme_is_refused_by_the_check_and_by_every_fit(scheme, problem):
    with pytest.raises(ValueError, match=problem):
        check_scheme(scheme)
    for model in (learner(scheme), Bagging(learner(scheme), n_estimators=2)):
        with pytest.raises(ValueError, match=problem):
            model.fit(X, Y)


def test_a_prior_may_sum_to_just_1_and_the_check_leaves_the_scheme_as_it_was():
    model = learner(Scaled(1.0), proposing([3])).fit(X, Y)
    assert evidence_of(model, X, Y).log_priors == pytest.approx([-math.log(M)])
    scheme = Remembers()
    with pytest.raises(ValueError, match="must remember nothing"):
        check_scheme(scheme)
    assert scheme.calls == []


def test_the_check_takes_the_shape_of_the_table():
    class Odd(Condensed):
        def log_prior(self, m, y, message):
            return super().log_prior(m, y, message) + (m == M and not len(y))

    check_scheme(Odd())
    with pytest.raises(ValueError, match=f"with m = {M},"):
        learner(Odd()).fit(X, Y)
    third = predicting(lambda self, X: X[:, 2] > 0)
    learner(third).fit(np.hstack([X, NEW]), Y)
    with pytest.raises(ValueError, match="built no classifier from up to 40 rows: index 2"):
        check_scheme(third)


def test_a_scheme_that_passed_does_not_vouch_for_one_that_prints_alike():
    parts = np.full(2000, 1 / 2000)
    learner(Scaled(parts), proposing([3])).fit(X, Y)
    parts[1000] = 0.5
    with pytest.raises(ValueError, match="with m = 1,"):
        learner(Scaled(parts), proposing([3])).fit(X, Y)


def test_a_prior_that_is_too_large_for_large_sets_alone_is_refused_when_one_is_proposed():
    class Capped(Condensed):
        def log_prior(self, m, y, message):
            is_large = min(np.bincount(y, minlength=2)) > 50
            return -40.0 if is_large else super().log_prior(m, y, message)

    learner(Capped(), proposing(range(20))).fit(X, Y)
    with pytest.raises(ValueError, match=TOO_LARGE):
        learner(Capped(), proposing(range(130))).fit(X, Y)


def test_a_classifier_that_reads_its_neighbours_in_large_tables_alone_is_refused():
    scheme = predicting(lambda self, X: X[:, 0] > (0.5 if len(X) > 100 else -0.5))
    check_scheme(scheme)
    with pytest.raises(ValueError, match=NOT_ALONE):
        learner(scheme).fit(X, Y)


def test_a_message_must_be_listed_and_paid_for():
    class Flips(Scheme):
        def reconstruct(self, X, y, message):
            return Nearest(X, y ^ message[1])

        def messages(self, y):
            return [("flip", 0), ["flip", True], ("flip", 1), ("never", 0)]

        def log_prior(self, m, y, message):
            if message[0] == "never":
                return -math.inf
            return super().log_prior(m, y, ()) - math.log(2)

    found = evidence_of(learner(Flips(), proposing([1, 2], ["flip", np.int8(1)])).fit(X, Y), X, Y)
    assert found.log_priors == pytest.approx([math.log(prior(2) / 2)])
    assert found.errors == [M - 2 - errors([1, 2])]
    for scheme, message, problem in [
        (Flips(), ("flip", 2), "does not list"),
        (Condensed(), (1,), "does not pay for"),
        (Flips(), ("never", 0), "has not paid for"),
    ]:
        with pytest.raises(ValueError, match=problem):
            learner(scheme, proposing([1, 2], message)).fit(X, Y)
    with pytest.raises(ValueError, match="does not pay for the message"):
        Condensed().log_prior(M, Y[:2], (1,))


@pytest.mark.parametrize(
    ("returned", "problem"),
    [
        (None, "must return a Voter"),
        ([1, 2], "must return a Voter"),
        (Voter(3), "must be positions"),
        (Voter([0.5]), "must be positions"),
        (Voter(X[:2]), "must be positions"),
        (Voter(Y == 1), "must be positions"),
        (Voter([-1, 2]), "from 0 to 149"),
        (Voter([0, M]), "from 0 to 149"),
        (Voter([0], (0.5,)), "whole numbers and words"),
        (Voter([0], None), "whole numbers and words"),
    ],
)
def test_a_bad_return_of_a_search_gets_a_clear_error(returned, problem):
    with pytest.raises((TypeError, ValueError), match=problem):
        learner(search=lambda X, y, weights: returned).fit(X, Y)


def test_a_row_that_is_named_twice_is_paid_for_once():
    model = learner(search=proposing([M - 1, 0, 0])).fit(X, Y)
    assert model.compression_indices_[0].tolist() == [0, M - 1]
    assert evidence_of(model, X, Y).sizes == [2]


def test_what_is_no_scheme_or_no_search_is_refused():
    for refuse in (lambda: check_scheme(Condensed), lambda: learner(Condensed).fit(X, Y)):
        with pytest.raises(TypeError, match="an instance of a subclass of Scheme"):
            refuse()
    with pytest.raises(TypeError, match="search must be a function"):
        learner(search=None).fit(X, Y)


@pytest.mark.parametrize("label", [-1, 2, 256])
def test_a_classifier_must_predict_one_of_the_classes(label):
    with pytest.raises(ValueError, match="numbered from 0 to 1"):
        learner(predicting(lambda self, X: np.full(len(X), label))).fit(X, Y)


def test_a_search_that_is_a_method_of_the_scheme_leaves_nothing_in_it_for_the_next_fit():
    class Hoards(Scheme):
        everything = None

        def search(self, X, y, weights):
            self.everything = X, y
            return Voter([0])

        def reconstruct(self, X, y, message):
            return Nearest(*(self.everything or (X, y)))

    scheme = Hoards()
    model = learner(scheme, scheme.search).fit(X, Y).fit(X, Y)
    assert evidence_of(model, X, Y).errors == [errors([0])]


@pytest.mark.parametrize("classes", [2, 3])
def test_a_scheme_that_abstains_has_its_errors_and_its_silence_counted_apart(classes):
    y = np.where(X[:, 0] > 0.6, classes - 1, Y)
    model = learner(Abstaining()).fit(X, y)
    (rows,), found = model.compression_indices_, evidence_of(model, X, y)
    labels = Within(X[rows], y[rows]).predict(X)
    silent, wrong = (np.delete(flags, rows).sum() for flags in (labels < 0, labels != y))
    assert (found.abstentions, found.errors) == ([silent], [wrong - silent])
    assert 0 < silent < wrong
    assert np.array_equal(model.abstains(X), labels < 0)
    assert np.array_equal(model.predict(X)[labels >= 0], labels[labels >= 0])
    assert certify(model, X, y).bound == "corollary12"
    with pytest.raises(ValueError, match="does not apply"):
        certify(model, X, y, "theorem7")


@pytest.mark.parametrize("first", [0, 1, 15, 29, 30])
def test_the_prior_is_summed_over_every_set_of_a_larger_sample(first):
    class Even(Condensed):
        """Every set has an equal part of 1. The whole of one sample has as much again."""

        def log_prior(self, m, y, message):
            assert y.dtype == np.int64
            is_whole = y.tolist() == [0] * first + [1] * (30 - first)
            return 0.0 if is_whole else -m * math.log(2)

    with pytest.raises(ValueError, match="at least 2 over the voters on a sample with m = 30,"):
        check_scheme(Even())


@pytest.mark.parametrize("way", ["alone", "backwards"])
@pytest.mark.parametrize("ties", [1, 2])
def test_one_label_may_depend_on_the_batch_as_a_tie_may_and_two_may_not(way, ties):
    def predict(self, rows):
        is_other = len(rows) == 1 if way == "alone" else np.array_equal(rows, X[::-1])
        return (rows[:, 0] > 0) ^ (is_other & np.isin(rows[:, 0], X[:ties, 0]))

    with pytest.raises(ValueError, match=NOT_ALONE) if ties > 1 else nullcontext():
        learner(predicting(predict)).fit(X, Y)


def test_a_voter_may_have_no_rows():
    model = learner(predicting(lambda self, X: X.sum(axis=1) > 0), proposing(())).fit(X, Y)
    assert X[model.compression_indices_[0]].shape == (0, 2)
    assert evidence_of(model, X, Y).errors == [6]


def test_a_prior_that_covers_no_voter_is_named():
    class Empty(Condensed):
        def messages(self, y):
            return []

        def log_prior(self, m, y, message):
            return 0.0

    with pytest.raises(ValueError, match=r"rows: its prior covers no voter$"):
        check_scheme(Empty())


def test_a_list_in_a_scheme_carries_nothing_from_one_voter_to_the_next():
    class Keeps(Scheme):
        """It keeps sets of five rows alone, and the check builds none of that size."""

        def __init__(self):
            self.kept = []

        def reconstruct(self, X, y, message):
            if len(y) != 5:
                return Nearest(X, y)
            self.kept.append((X, y))
            return Nearest(*self.kept[0])

    def five(X, y, weights):
        return Voter(np.argsort(weights, kind="stable")[-5:])

    model = Bagging(learner(Keeps(), five), n_estimators=3, random_state=0).fit(X, Y)
    assert evidence_of(model, X, Y).errors.tolist() == list(map(errors, model.compression_indices_))
