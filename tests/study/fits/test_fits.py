"""The store of fits: what is fitted again, and that nothing stale comes out of it."""

import gzip
import json
import pickle
import re
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from checkout import ROOT
from support import disc

from scbounds import certify, evidence_of, load_run
from scbounds.learners.registry import LEARNERS
from scbounds.study.datasets.prepared import PreparedData
from scbounds.study.fits import dataset_fits as fits
from scbounds.study.results import read_results
from scbounds.study.runner.written_files import WrittenFiles
from scbounds.study.steps import data, evaluation, store, training
from scbounds.utils.errors import DataError

MODELS = """
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.tree import DecisionTreeClassifier
from scbounds import Bagging

def make():
    return make_pipeline(FunctionTransformer(lambda X: X), DecisionTreeClassifier(max_depth=2))

def bagging():
    return Bagging(n_estimators=3)

class Fussy(DecisionTreeClassifier):
    def fit(self, X, y):
        raise MemoryError("=no\\nroom")

def most_wrong(evidence, delta):
    return evidence.wrong.mean(axis=1).max()

def nan_on_votes(evidence, delta):
    return 1 if evidence.voters == 1 else float("nan")
"""
MINE = {"mine": {"estimator": ["models.py:make"], "subsets": {"n_estimators": 2}}}
USUAL = {"learners": ["scm", "bagged_rce"], "splits": 2, "members": 3, "seed": 0, "share": 0.5}
USUAL |= {"pilot_size": 0, "own": {}, "own_bounds": {}, "delta": 0.05}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    Path("models.py").write_text(MODELS)
    write_table(*disc(80))


def write_table(X, y):
    for name in ("data", "fits", "tables"):
        Path("results", name).mkdir(parents=True, exist_ok=True)
    PreparedData(X, y, ("u", "v")).write("results/data/disc.csv")


def run(**changes):
    """The steps from the splits to the bounds. Returns the table, and how many fits were stored."""
    c, before = USUAL | changes, entries()
    names = ("data/disc.csv", "splits.json", "fits/disc.json", "tables/bounds.csv", "stages.csv")
    table, splits, index, bounds, stages = (Path("results", name) for name in names)
    learners, own = json.dumps([*c["learners"], *c["own"]]), json.dumps(c["own"])
    data.split(table, c["splits"], c["seed"], 0, c["share"], splits)
    options = c["members"], c["seed"], c["pilot_size"]
    training.train("disc", table, splits, learners, own, *options, index)
    evaluation.evaluate(index, json.dumps(c["own_bounds"]), c["delta"], 0.5, bounds, stages)
    config = {"datasets": ["disc"], "tables": {}}
    Path("results/manifest.json").write_text(json.dumps({"config": config}))
    return bounds.read_text() + stages.read_text(), len(entries().items() - before.items())


def entries():
    return {path: path.stat().st_mtime_ns for path in Path("results/store").glob("*/*.gz")}


@pytest.mark.parametrize(
    ("changes", "fitted"),
    [
        ({"delta": 0.001}, 0),
        ({"own_bounds": {"b": {"function": "scbounds.bounds.catoni", "like": "theorem3"}}}, 0),
        ({"learners": ["bagged_rce"]}, 0),
        ({"learners": ["dlm", "scm", "bagged_rce"]}, 2),
        ({"own": MINE}, 2),
        ({"splits": 3}, 2),
        ({"members": 4}, 2),
        ({"seed": 1}, 4),
        ({"share": 0.6}, 4),
        ({"pilot_size": 8}, 4),
    ],
)
def test_only_what_changed_is_fitted_and_the_result_is_that_of_a_fresh_run(changes, fitted):
    first, _ = run()
    grown, done = run(**changes)
    shutil.rmtree("results/store")
    assert (grown, done) == (run(**changes)[0], fitted)
    assert grown != first


def test_one_changed_label_is_noticed():
    run()
    X, y = disc(80)
    write_table(X, np.append(-y[0], y[1:]))
    assert run()[1] == 4


def test_a_learner_of_scikit_learn_is_fitted_again_for_its_options_but_not_for_its_name():
    tree = MINE["mine"] | {"estimator": ["sklearn.tree.DecisionTreeClassifier"]}
    run(own={"tree": tree})
    assert run(own={"renamed": tree})[1] == 0
    assert run(own={"tree": tree | {"options": {"max_depth": 1}}})[1] == 2


@pytest.mark.parametrize("depth", ["int(Path('depth').read_text())", "int(os.environ['DEPTH'])"])
def test_a_users_code_is_fitted_again_since_it_may_read_anything(monkeypatch, depth):
    code = MODELS.replace("max_depth=2", f"max_depth={depth}")
    Path("models.py").write_text(f"import os\nfrom pathlib import Path\n{code}")

    def run_at(value):
        Path("depth").write_text(value)
        monkeypatch.setenv("DEPTH", value)
        return run(learners=[], own=MINE)[0]

    first, second = run_at("1"), run_at("4")
    shutil.rmtree("results/store")
    assert first != second == run_at("4")


def test_a_learners_code_counts_for_the_learners_that_import_it(monkeypatch):
    run()
    syntax = fits.Code._syntax

    def edited(code, name):
        found = syntax(code, name)
        return found._replace(digest="edited") if name.startswith("learners/rce/") else found

    monkeypatch.setattr(fits.Code, "_syntax", edited)
    assert run()[1] == 2
    assert run(learners=["scm"])[1] == 0


def test_nothing_is_stored_once_the_code_has_been_edited_under_a_job(monkeypatch):
    monkeypatch.setattr(fits.Code, "edited", lambda code: [Path("scm.py")])
    with pytest.raises(DataError, match=r"scm\.py was edited during the run"):
        run()
    assert not entries()


def test_forgetting_deletes_the_fits_and_nothing_of_the_users():
    run()
    WrittenFiles(Path()).reserve([Path("results/fits/ours.json")])
    folder = next(iter(entries())).parent
    users = [Path("results/store/notes.txt"), folder / "data.csv.gz", Path("results/fits/a.json")]
    for file in [*users, folder / f".scbounds-{'0' * 12}.part", Path("results/fits/ours.json")]:
        file.touch()
    store.forget(Path("results"))
    left = [*Path("results/store").rglob("*.*"), *Path("results/fits").glob("[ao]*")]
    assert sorted(left) == sorted(users)


class Touches:
    def __reduce__(self):
        return Path.touch, (Path("touched"),)


@pytest.mark.parametrize(
    "damage",
    [
        lambda content, other: b"",
        lambda content, other: content[: len(content) // 2],
        lambda content, other: content[:99] + bytes([content[99] ^ 1]) + content[100:],
        lambda content, other: other,
        lambda content, other: gzip.compress(pickle.dumps(Touches())),
    ],
    ids=["empty", "half written", "one bit", "another fit", "code"],
)
def test_a_damaged_entry_is_fitted_again(damage):
    whole, _ = run()
    entry, other, *_ = entries()
    entry.write_bytes(damage(entry.read_bytes(), other.read_bytes()))
    assert run() == (whole, 1)
    assert not Path("touched").exists()


def test_a_users_learner_may_fail_and_is_then_tried_again(capsys):
    assert run(own={"fussy": {"estimator": ["models.py:Fussy"]}})[1] == 4
    rows = read_results(Path("results/tables/bounds.csv")).set_index("learner")
    assert (set(rows.status["scm"]), set(rows.status["fussy"])) == ({"ok"}, {"failed"})
    assert set(rows.reason["fussy"]) == {"MemoryError: =no room."}
    assert "fussy failed on 2 of 2 splits of disc. MemoryError" in capsys.readouterr().out


@pytest.fixture
def my_pair():
    """The manual's example of a user's own scheme."""
    page = (ROOT / "docs/adding_a_learner.md").read_text("utf-8")
    (code,) = re.findall(r'title="my_pair.py"\n(.*?)```', page, re.DOTALL)
    Path("my_pair.py").write_text(code)
    return Path("my_pair.py")


@pytest.mark.parametrize(
    ("entry", "bounds", "fitted"),
    [
        (
            {"estimator": ["my_pair.py:alone"]},
            "binomial_tail theorem3 theorem7",
            "SchemeClassifier",
        ),
        ({"estimator": ["my_pair.py:bagged"]}, "factor_two theorem3", "Bagging"),
        ({"estimator": ["my_pair.py:boosted"]}, "factor_two theorem3", "Boosting"),
        ({"estimator": ["scbounds.RCENetwork"]}, "corollary12 corollary11", "RCENetwork"),
        ({"estimator": ["my_pair.py:picked"]}, "campi_garatti", "PickToLearn"),
        (
            {"estimator": ["my_pair.py:bagged"], "options": {"n_estimators": 1}},
            "factor_two theorem3",
            "Bagging",
        ),
        (
            {"estimator": ["scbounds.RCENetwork"], "subsets": {}},
            "binomial_tail theorem3",
            "Subsampling",
        ),
        ({"estimator": ["models.py:make"]}, "binomial_tail theorem3", "Subsampling"),
    ],
)
def test_an_estimator_that_can_be_certified_keeps_its_bounds(my_pair, entry, bounds, fitted):
    more = "import scbounds\nboosted = scbounds.Boosting(alone, n_estimators=3)\n"
    more += "picked = scbounds.PickToLearn(KNeighborsClassifier(1))\n"
    my_pair.write_text(my_pair.read_text() + more)
    run(learners=[], own={"mine": entry}, splits=1)
    opened = load_run(".")
    rows, fit = opened.tables["bounds"], opened.fit("disc", 0, "mine")
    assert (" ".join(rows.bound), type(fit.model).__name__) == (bounds, fitted)
    for row in rows.itertuples():
        assert row.upper == pytest.approx(certify(fit.model, fit.X, fit.y, row.bound).upper)


def test_a_scheme_whose_prior_sums_to_more_than_one_gets_no_bound(my_pair):
    greedy = "Nearer.log_prior = lambda self, m, y, message: 0.0\n"
    my_pair.write_text(my_pair.read_text() + greedy)
    run(learners=[], own={"mine": {"estimator": ["my_pair.py:alone"]}})
    rows = read_results(Path("results/tables/bounds.csv"))
    assert set(rows.status) == {"failed"}
    assert rows.reason.str.contains("prior").all()


def test_a_split_that_fails_has_the_bounds_of_the_others(my_pair):
    once = """
import os
def fails_once(X, y, weights):
    if not os.path.exists("failed"):
        os.mkdir("failed")
        raise MemoryError
    return central_pair(X, y, weights)
bagged.set_params(estimator__search=fails_once)
"""
    my_pair.write_text(my_pair.read_text() + once)
    run(learners=[], own={"mine": {"estimator": ["my_pair.py:bagged"]}})
    rows = read_results(Path("results/tables/bounds.csv"))
    assert list(rows.status) == ["failed", "failed", "ok", "ok"]
    assert list(rows.bound) == ["factor_two", "theorem3"] * 2


def test_a_users_vote_gets_the_members_unless_its_options_say_otherwise():
    vote = {"estimator": ["models.py:bagging"]}
    run(learners=[], own={"a": vote, "b": vote | {"options": {"n_estimators": 4}}}, members=2)
    assert [load_run(".").fit("disc", 0, name).model.n_estimators_ for name in "ab"] == [2, 4]


def test_a_bound_reads_the_errors_by_row_of_a_stored_fit():
    run(own_bounds={"b": {"function": "models.py:most_wrong", "like": "theorem3"}})
    opened = load_run(".")
    fit, rows = opened.fit("disc", 0, "scm"), opened.tables["bounds"].query("bound == 'b'")
    assert list(rows.status) == ["ok", "skipped"] * 2
    assert rows.upper.iloc[0] == pytest.approx(fit.evidence.errors[0] / 40)
    for learner in ("scm", "bagged_rce"):
        fit = opened.fit("disc", 1, learner)
        assert (fit.evidence.outside == evidence_of(fit.model, fit.X, fit.y).outside).all()


def test_a_bound_that_gives_nan_stops_the_run_with_its_key():
    own = {"b": {"function": "models.py:nan_on_votes", "like": "theorem3"}}
    with pytest.raises(DataError, match=r"own_bounds\.b: .*gave nan"):
        run(learners=["bagged_scm"], own_bounds=own)


@pytest.mark.parametrize("pilot_size", [0, 8])
def test_a_finished_run_opens_from_anywhere(tmp_path, monkeypatch, pilot_size):
    as_it_is = {"estimator": ["models.py:bagging"], "like": "bagged_scm"}
    run(own=MINE | {"bagging": as_it_is}, pilot_size=pilot_size)
    monkeypatch.chdir(tmp_path.parent)
    opened = load_run(tmp_path)
    for row in opened.tables["bounds"].query("split == 1").groupby("learner").head(1).itertuples():
        fit = opened.fit(row.dataset, row.split, row.learner)
        assert certify(fit.model, fit.X, fit.y).upper == pytest.approx(row.upper)
        assert 1 - fit.model.score(fit.X_test, fit.y_test) == pytest.approx(row.test_risk)
        assert fit.evidence.kl == evidence_of(fit.model, fit.X, fit.y).kl
        assert fit.evidence_for(row.bound).m == row.m == 40 - pilot_size
    with pytest.raises(ValueError, match=r"no 'svm' as a learner on disc\. Choose from: scm"):
        opened.fit("disc", 0, "svm")
    with pytest.raises(FileNotFoundError, match="No run of the workflow"):
        load_run(tmp_path / "nowhere")


def test_an_opened_run_never_passes_off_a_fit_of_other_code():
    run(learners=[], own=MINE)
    Path("models.py").write_text(MODELS.replace("lambda X: X", "lambda X: 0 * X"))
    with pytest.raises(ValueError, match="gave another model"):
        _ = load_run(".").fit("disc", 0, "mine").model
    shutil.rmtree("results/store")
    with pytest.raises(DataError, match="is lost, and its code or rows may have changed"):
        load_run(".").fit("disc", 0, "mine")


def test_a_sample_size_that_takes_all_training_rows_takes_their_fits():
    run()
    nested = Path("results/nested.json")
    data.nest(Path("results/splits.json"), [99, 20, 40], nested)
    sizes = fits.Fits("disc", Path("results/data/disc.csv"), nested, 3, 0, 0, {})
    assert sizes.complete(["scm"]) == 2
    assert [len(split.train) for split in sizes.splits] == [20, 40, 20, 40]
    assert sizes.keys["scm"][1::2] == fits.Fits.read(Path("results/fits/disc.json")).keys["scm"]


def test_the_evidence_for_every_bound_can_be_read_from_the_store():
    # For each bound, the first learner that reports it.
    learners = {bound: name for name in reversed(LEARNERS) for bound in LEARNERS[name].bounds}
    run(learners=sorted({*learners.values()}), splits=1)
    stored = fits.Fits.read(Path("results/fits/disc.json"))
    assert [name for name, (key,) in stored.keys.items() if not stored.store.get(key)] == []
