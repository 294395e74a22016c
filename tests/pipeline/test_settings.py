import re
from pathlib import Path

import pytest
import yaml

from scbounds.datasets.catalogue import CATALOGUE
from scbounds.experiments.claims import CLAIMS
from scbounds.learners.registry import RECIPES
from scbounds.pipeline.own_tables import KEY_PATTERN
from scbounds.pipeline.plan import Plan
from scbounds.pipeline.settings import ConfigError, checked

ROOT = Path(__file__).parents[2]


def load(path):
    return yaml.safe_load((ROOT / path).read_text())


def settings(**changes):
    return checked(load("config/config.yaml") | changes, load("workflow/schemas/config.yaml"))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"detla": 0.1}, "unknown key 'detla'. Did you mean 'delta'"),
        ({"delta": 0}, "delta: 0 is less than or equal"),
        ({"delta": 1.5}, "delta: 1.5 is greater"),
        ({"delta": "nan"}, "delta: 'nan' is not of type"),
        ({"delta": float("nan")}, "delta: 'nan' is not of type"),
        ({"splits": 2.5}, "splits: 2.5 is not of type"),
        ({"members": True}, "members: True is not of type"),
        ({"source": "UCI"}, "source: unknown value 'UCI'. Choose from: bundled, uci"),
        ({"datasets": ["sonr"]}, "datasets: unknown value 'sonr'. Did you mean 'sonar'"),
        ({"datasets": ["sonar", "sonar"]}, "non-unique"),
        ({"datasets": ["adult"]}, "adult is not bundled. Add source=uci"),
        ({"datasets": []}, "name at least one"),
        ({"claims": ["coverag"]}, "Did you mean 'coverage'"),
        ({"tables": {"t": {"path": __file__}}}, "tables.t: 'label' is a required"),
        ({"tables": {"t": {"path": "absent.csv", "label": "y"}}}, "there is no file absent.csv"),
        ({"tables": {"=1+1": {"path": __file__, "label": "y"}}}, "does not start with ="),
        ({"tables": {"glass": {"path": __file__, "label": "y"}}}, "name of a UCI set"),
        ({"learners": []}, "learners: "),
        ({"learners": ["baged_scm"]}, "Did you mean 'bagged_scm'"),
        ({"per_dataset": {"sonr": {}}}, "per_dataset: unknown value 'sonr'"),
        ({"per_dataset": {"sonar": {"split": 2}}}, "per_dataset.sonar: unknown key 'split'"),
    ],
)
def test_a_mistake_is_named(changes, message):
    with pytest.raises(ConfigError, match=message):
        settings(**changes)


def test_numbers_that_arrive_as_text_are_read():
    plan = Plan(settings(delta="1e-3", datasets="sonar", per_dataset={"sonar": {"splits": "3"}}))
    assert (plan.config["delta"], plan.config["datasets"]) == (0.001, ["sonar"])
    assert (plan.splits("sonar"), plan.splits("glass")) == (3, 10)


def test_a_mirror_alone_means_downloading():
    assert Plan(settings(mirror="somewhere", datasets=["adult"])).downloads
    assert not Plan(settings()).downloads


def test_the_default_run_has_the_bundled_sets_and_the_full_run_everything():
    assert settings()["datasets"] == [name for name, entry in CATALOGUE.items() if entry.bundled]
    full = settings(**load("config/full.yaml"))
    assert (set(full["datasets"]), set(full["learners"])) == (set(CATALOGUE), set(RECIPES))


def test_tables_whose_names_look_alike_get_their_own_files():
    entry = {"path": __file__, "label": "y"}
    tables = dict.fromkeys(["a b", "A b", "a-b", "../é"], entry)
    plan = Plan(settings(datasets=[], tables=tables, per_dataset={"A b": {"splits": 2}}))
    assert [plan.splits(key) for key in plan.datasets] == [10, 2, 10, 10]
    assert all(re.fullmatch(KEY_PATTERN, key) for key in plan.datasets)


def test_a_claim_is_skipped_without_its_learners():
    assert Plan(settings()).claims() == list(CLAIMS)
    assert Plan(settings(learners=["rce"])).claims() == ["coverage", "joint_region", "rce_gaps"]
