import re
from pathlib import Path

import pytest
import yaml

from scbounds.learners.registry import LEARNERS
from scbounds.study.claims import CLAIMS
from scbounds.study.config.own_tables import KEY_PATTERN
from scbounds.study.config.settings import ConfigError, read_settings
from scbounds.study.datasets.catalogue import CATALOGUE
from scbounds.study.runner.jobs import Jobs

ROOT = Path(__file__).parents[3]


def load(path):
    return yaml.safe_load((ROOT / path).read_text())


def settings(**changes):
    return read_settings(changes, ROOT)


def table(**entry):
    return {"tables": {"t": {"label": "y", **entry}}}


def learner(**entry):
    return {"own_learners": {"mine": entry}}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"detla": 0.1}, "unknown key 'detla'. Did you mean 'delta'"),
        ({"delta": 0}, "delta: expected a number > 0.0, and got 0"),
        ({"delta": 1.5}, "delta: expected a number <= 1.0, and got 1.5"),
        ({"delta": "nan"}, "delta: expected a number .*, and got 'nan'"),
        ({"abstain_cost": float("nan")}, "abstain_cost: expected a number .*, and got nan"),
        ({"delta": 2, "seed": -1}, "delta: .*\n  seed: "),
        ({"tables": None}, "tables: expected keys with values, and got None"),
        ({"tables": {2024: {"path": __file__, "label": "y"}}}, "tables: put 2024 in quotes"),
        (table(path=__file__, header="x"), "tables.t.header: expected a whole number"),
        (learner(like="scm", grid={"a": []}), "mine.grid.a: expected a list of length >= 1"),
        (learner(estimator="a.b", subsets={"sizes": [2]}), "subsets.sizes: expected a number < 1"),
        ({"delta": float("nan")}, "delta: expected a number .*, and got nan"),
        ({"splits": 2.5}, "splits: expected a whole number, and got 2.5"),
        ({"members": True}, "members: expected a whole number, and got True"),
        ({"source": "UCI"}, "source: unknown value 'UCI'. Choose from: bundled, uci"),
        ({"datasets": ["sonr"]}, "datasets: unknown value 'sonr'. Did you mean 'sonar'"),
        ({"datasets": ["sonar", "sonar"]}, "datasets: 'sonar' is listed twice"),
        ({"datasets": ["adult"]}, "adult is not bundled. Add source=uci"),
        ({"datasets": []}, "name at least one"),
        ({"claims": ["coverag"]}, "Did you mean 'coverage'"),
        ({"tables": {"t": {"path": __file__}}}, "tables.t: `label` is missing"),
        ({"tables": {"t": {"path": "absent.csv", "label": "y"}}}, "there is no file absent.csv"),
        ({"tables": {"=1+1": {"path": __file__, "label": "y"}}}, "does not start with ="),
        ({"tables": {"glass": {"path": __file__, "label": "y"}}}, "name of a UCI set"),
        ({"learners": []}, "learners: "),
        ({"learners": ["baged_scm"]}, "Did you mean 'bagged_scm'"),
        ({"per_dataset": {"sonr": {}}}, "per_dataset: unknown value 'sonr'"),
        ({"per_dataset": {"sonar": {"split": 2}}}, "per_dataset.sonar: unknown key 'split'"),
        ({"train_share": 1}, "train_share: expected a number < 1.0, and got 1"),
        ({"mirror": "nowhere"}, "mirror: there is no folder /.*nowhere"),
        ({"mirror": "~no-such-user/data"}, "mirror: the home folder ~no-such-user is not known"),
        ({"mirror": "ftp://127.0.0.1/data"}, "mirror: ftp://127.0.0.1/data is no folder"),
        (table(path="~no-such-user/t.csv"), "tables.t.path: the home folder"),
        (table(), "tables.t: give either `path`, or `url`"),
        (table(url="http://127.0.0.1/t.csv"), "tables.t: a `url` needs the file's `sha256`"),
        (table(path=__file__, sha256="a" * 64), "tables.t.sha256: .* has the wrong SHA-256"),
        ({"own_learners": {"scm": {"like": "scm"}}}, "'scm' is the name of one of the package's"),
        ({"own_learners": {"@a": {"like": "scm"}}}, "own_learners: '@a' must be one line"),
        (learner(), "own_learners.mine: give `estimator`, or `like`"),
        (learner(like="smc"), "own_learners.mine.like: unknown value 'smc'. Did you mean"),
        (learner(estimator="absent.py:make"), "mine.estimator: there is no file absent.py"),
        (learner(like="scm", option={}), "unknown key 'option'. Did you mean 'options'"),
        (learner(like="scm", options={"a": 1}, grid={"a": [2]}), "a is in both"),
        (learner(like="scm", grid={key: [*range(10)] for key in "abc"}), "grid has 1,000 cells"),
        ({"own_bounds": {"b": {"function": "b.py:f"}}}, "own_bounds.b: `like` is missing"),
    ],
)
def test_a_mistake_is_named(changes, message):
    with pytest.raises(ConfigError, match=message):
        settings(**changes)


def test_numbers_that_arrive_as_text_are_read():
    jobs = Jobs(settings(delta="1e-3", datasets="sonar", per_dataset={"sonar": {"splits": "3"}}))
    assert (jobs.config["delta"], jobs.config["datasets"]) == (0.001, ["sonar"])
    assert (jobs.splits("sonar"), jobs.splits("glass")) == (3, 10)


def test_a_grid_gives_a_named_learner_for_each_cell_and_reads_numbers_in_text():
    grid = {"C": ["1e-3", 2], "kernel": ["rbf"]}
    options = {"shrinking": "false", "class_weight": {"-1": 3}}
    entry = learner(estimator="sklearn.svm.SVC", options=options, grid=grid)
    jobs = Jobs(settings(learners=[], **entry))
    assert jobs.learners("glass") == ["mine[C=0.001, kernel=rbf]", "mine[C=2, kernel=rbf]"]
    first = jobs.additions.own_learners["mine[C=0.001, kernel=rbf]"]
    expected = {"shrinking": False, "class_weight": {-1: 3}, "C": 0.001, "kernel": "rbf"}
    assert (first.options, first.cells) == (expected, 2)


def test_a_mirror_alone_means_downloading():
    assert Jobs(settings(mirror=str(ROOT), datasets=["adult"])).downloads
    assert not Jobs(settings()).downloads


def test_the_default_run_has_the_bundled_sets_and_the_full_run_everything():
    assert settings()["datasets"] == [name for name, entry in CATALOGUE.items() if entry.bundled]
    full = settings(**load("config/full.yaml"))
    assert (set(full["datasets"]), set(full["learners"])) == (set(CATALOGUE), set(LEARNERS))


def test_tables_whose_names_look_alike_get_their_own_files():
    entry = {"path": __file__, "label": "y"}
    tables = dict.fromkeys(["a b", "A b", "a-b", "../é"], entry)
    jobs = Jobs(settings(datasets=[], tables=tables, per_dataset={"A b": {"splits": 2}}))
    assert [jobs.splits(key) for key in jobs.datasets] == [10, 2, 10, 10]
    assert all(re.fullmatch(KEY_PATTERN, key) for key in jobs.datasets)


def test_a_claim_is_skipped_without_its_learners():
    assert Jobs(settings()).claims() == list(CLAIMS)
    assert Jobs(settings(learners=["rce"])).claims() == ["coverage", "joint_region", "rce_gaps"]
