"""The committed results, the README and today's code must agree."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from matplotlib.image import imread

from scbounds.study.report.agreement import agreement, differences
from scbounds.study.report.reference import keep, read_table, unpack
from scbounds.study.results import read_results
from scbounds.study.steps import data, evaluation, training
from scbounds.study.steps.reference import compare, redraw

ROOT = Path(__file__).parents[3]
REFERENCE = ROOT / "results/reference"
CONFIG = json.loads((REFERENCE / "config.json").read_text())
BOUNDS = read_table(REFERENCE, "bounds")
SETTINGS = CONFIG | {"source": "bundled", "mirror": None, "pilot_size": 30}


def check_readme(root):
    command = [sys.executable, root / "tools/refresh_reference.py", "--check"]
    return subprocess.run(command, capture_output=True, text=True).stderr


@pytest.mark.slow
def test_the_readme_agrees_with_the_reference():
    assert check_readme(ROOT) == ""


@pytest.mark.slow
@pytest.mark.long
def test_an_edited_verdict_in_the_readme_is_noticed(tmp_path):
    for name in ("config", "docs", "results/reference", "src", "tools", "workflow"):
        shutil.copytree(ROOT / name, tmp_path / name)
    shutil.copy(ROOT / "Snakefile", tmp_path)
    readme = (ROOT / "README.md").read_text()
    (tmp_path / "README.md").write_text(readme.replace(" confirmed", "0 confirmed", 1))
    assert "README.md disagrees" in check_readme(tmp_path)


@pytest.mark.slow
def test_one_recomputed_split_agrees_with_the_reference(tmp_path):
    (tmp_path / "data").mkdir()
    names = ("data/table.csv", "splits.json", "fits.json", "bounds.csv", "stages.csv")
    table, splits, fits, bounds, stages = (tmp_path / name for name in names)
    learners, members, seed = CONFIG["learners"], CONFIG["members"], CONFIG["seed"]
    data.prepare("ionosphere", [], table)
    data.split(table, 1, seed, 0, 0.5, splits)
    training.train("ionosphere", table, splits, json.dumps(learners), "{}", members, seed, 0, fits)
    evaluation.evaluate(fits, "{}", CONFIG["delta"], CONFIG["abstain_cost"], bounds, stages)
    stored = BOUNDS.query("dataset == 'ionosphere' and split == 0")
    assert len(stored) > len(learners)
    assert differences("bounds", read_results(bounds), stored) == []


@pytest.mark.parametrize(
    ("change", "status"),
    [
        (lambda t: t.iloc[::-1], "agrees"),
        (lambda t: t.assign(upper=t.upper + 1e-4), "agrees"),
        (lambda t: t.assign(upper=t.upper.mask(t.index == 5, t.upper - 2e-3)), "disagrees"),
        (lambda t: t.assign(test_risk=t.test_risk.mask(t.index == 5)), "disagrees"),
        (lambda t: pd.concat([t, t.iloc[:1].assign(learner="mine")], ignore_index=True), "agrees"),
        (lambda t: t.iloc[1:], "disagrees"),
        (lambda t: pd.concat([t, t.iloc[:1].assign(split=99)]), "disagrees"),
    ],
)
def test_tables_agree_within_the_tolerance_and_row_for_row(tmp_path, change, status):
    change(BOUNDS).to_csv(tmp_path / "bounds.csv", index=False)
    assert agreement({"bounds": tmp_path / "bounds.csv"}, SETTINGS, REFERENCE)["status"] == status


def test_another_config_is_named_and_another_source_is_not():
    other = agreement({}, SETTINGS | {"delta": 0.01, "source": "uci"}, REFERENCE)
    assert other["status"] == "not compared"
    assert "its config differs in delta." in other["sentence"]


@pytest.fixture
def run(tmp_path):
    """A finished run's folder that holds what the reference does."""
    unpack(REFERENCE, tmp_path)
    for name in ("claims", "published"):
        shutil.copy(REFERENCE / f"{name}.csv", tmp_path / "tables")
    return tmp_path


def test_the_comparison_lists_each_row_that_differs_and_fails(run, capsys):
    compare(run, REFERENCE)
    assert capsys.readouterr().out.startswith("0 rows differ")
    moved = BOUNDS.assign(upper=BOUNDS.upper.mask(BOUNDS.index == 0, 0.75))
    moved.drop(index=1).to_csv(run / "tables/bounds.csv", index=False)
    with pytest.raises(SystemExit, match="1"):
        compare(run, REFERENCE)
    changed, missing, summary = capsys.readouterr().out.splitlines()
    assert changed.startswith("bounds.csv (breastw, 0, scm, binomial_tail): upper is 0.75, not ")
    assert missing == "bounds.csv (breastw, 0, scm, theorem3): missing from this run"
    assert summary.startswith("2 rows differ")


@pytest.mark.slow
def test_a_kept_run_is_redrawn_at_the_configs_width_and_names_no_mirror(run, tmp_path):
    manifest = json.loads((run / "manifest.json").read_text())
    manifest["config"] |= {"learners": ["scm"], "claims": [], "mirror": "/home/someone"}
    (run / "manifest.json").write_text(json.dumps(manifest))
    BOUNDS.query("learner == 'scm' and dataset == 'glass'").to_csv(
        run / "tables/bounds.csv", index=False
    )
    kept, out = tmp_path / "kept", tmp_path / "out"
    keep(run, kept, ["studies/plane_rows.csv", "studies/plane_grid.csv"], [])
    (tmp_path / "config.yaml").write_text("figure_width: 5")
    redraw(kept, tmp_path / "config.yaml", out)
    assert [imread(path).shape[1] for path in out.glob("figures/*.png")] == [1000, 1000]
    page = (out / "report.html").read_text()
    assert (page.count("<img"), "someone" in page) == (2, False)
