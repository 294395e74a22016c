import sys
from pathlib import Path

import pytest

from scbounds.bounds.registry import BOUNDS
from scbounds.study.config.settings import ConfigError, read_settings
from scbounds.study.config.try_additions import check

ROOT = Path(__file__).parents[3]
CODE = """
def nothing(): pass
def nan(evidence, delta): return float("nan")
def divides(evidence, delta): return 1 / 0
def negative(evidence): return -evidence.weights
def trivial(evidence, delta): return 1
"""
SVC = "sklearn.svm.SVC"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    Path("code.py").write_text(CODE)
    Path("broken.py").write_text("def make(:")


def checked(**config):
    check(read_settings(config, ROOT))


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"estimator": "sklern.svm.SVC"}, "estimator: ModuleNotFoundError: No module named 'skl"),
        ({"estimator": "sklearn.svm.SVM"}, "estimator: AttributeError: .* 'SVM'"),
        ({"estimator": "code.py:make"}, "estimator: ImportError: code.py defines no 'make'"),
        ({"estimator": "broken.py:make"}, "estimator: SyntaxError: .*broken.py, line 1"),
        ({"estimator": "code.py:nothing"}, "estimator: TypeError: .*None"),
        ({"estimator": "sklearn.svm.SVR"}, "estimator: TypeError: .*classifiers"),
        ({"estimator": SVC, "like": "svc"}, "like: only the package's own learners"),
        ({"estimator": SVC, "options": {"gama": 1}}, "options: .*'gama'. Did you mean 'gamma'"),
        ({"like": "bagged_scm", "weights": "code.py:negative"}, "weights: .*negative gave a neg"),
        ({"like": "scm", "weights": "code.py:negative"}, "weights: only a vote"),
        ({"like": "bagged_scm", "grid": {"max_rules": [1, 2]}}, "grid: .*'estimator__max_rules'"),
    ],
)
def test_a_learners_mistake_is_named_once(entry, message):
    with pytest.raises(ConfigError, match=rf"valid:\n  own_learners\.mine\.{message}[^\n]*$"):
        checked(own_learners={"mine": entry})


@pytest.mark.parametrize(
    ("function", "like", "message"),
    [
        ("code.py:absent", "theorem3", ".function: ImportError: code.py defines no 'absent'"),
        ("code.py:nan", "theorem3", ": ValueError: The bound nan gave nan"),
        ("code.py:divides", "tandem", ": ZeroDivisionError"),
        ("code.py:nothing", "theorem3", ": TypeError: .*2 were given"),
        ("code.py:trivial", "theorem_3", ".like: unknown value .* Did you mean 'theorem3'"),
    ],
)
def test_a_bounds_mistake_is_named(function, like, message):
    with pytest.raises(ConfigError, match=rf"own_bounds\.mine{message}"):
        checked(own_bounds={"mine": {"function": function, "like": like}})


def test_a_bound_cannot_take_the_name_of_a_proved_one():
    with pytest.raises(ConfigError, match="'theorem3' is the name of one of the package's"):
        checked(own_bounds={"theorem3": {"function": "code.py:trivial", "like": "theorem3"}})


def test_a_pipeline_and_a_bound_that_builds_on_any_of_ours_pass():
    steps = ["sklearn.preprocessing.StandardScaler", SVC]
    source = "from scbounds.guarantees.certificate import evaluate\n" + "".join(
        f"def {name}(evidence, delta): return evaluate({name!r}, evidence, delta, 0.5)\n"
        for name in BOUNDS
    )
    Path("code.py").write_text(source)
    checked(
        own_learners={"mine": {"estimator": steps, "grid": {"svc__C": [1, 10]}}},
        own_bounds={f"my {name}": {"function": f"code.py:{name}", "like": name} for name in BOUNDS},
    )
