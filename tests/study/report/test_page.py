"""The report of a run with a user's additions, made from a few rows of the reference."""

import re
from pathlib import Path

import pandas as pd
import pytest
from markupsafe import escape

from scbounds.study.claims import CLAIMS
from scbounds.study.figures import comparison as comparison_figures
from scbounds.study.figures import style
from scbounds.study.report import claim_sections
from scbounds.study.report.reference import read_json, read_table, unpack, write_json
from scbounds.study.results import read_results
from scbounds.study.runner.jobs import Jobs
from scbounds.study.steps import figures, report, tables

REFERENCE = Path(__file__).parents[3] / "results/reference"
MANIFEST = read_json(REFERENCE / "manifest.json")
LEARNER, BOUND = "<i>R&D</i> $x_1$", r"<b>tight</b> 100% \input{x}"
CELLS = ["deep[max_rules=2]", "deep[max_rules=8]"]
CONFIG = MANIFEST["config"] | {
    "datasets": ["glass", "sonar"],
    "learners": ["scm", "bagged_scm", "holdout_forest"],
    "claims": ["boosting"],
    "published": "none",
    "own_learners": {
        LEARNER: {"estimator": ["mine.py:make"]},
        "deep": {"like": "scm", "grid": {"max_rules": [2, 8]}},
    },
    "own_bounds": {BOUND: {"function": "mine.py:tight", "like": "binomial_tail"}},
}


def with_additions():
    """Copies of the SCM's rows stand for the user's. One learner fails on sonar."""
    rows = read_table(REFERENCE, "bounds").query("dataset in ['glass', 'sonar'] and split < 2")
    scm = rows[rows.learner == "scm"]
    parts = [rows[rows.learner.isin(CONFIG["learners"])]]
    parts += [scm.assign(learner=name) for name in (LEARNER, *CELLS)]
    rows = pd.concat(parts, ignore_index=True)
    tails = rows[rows.bound == "binomial_tail"]
    own = tails.assign(bound=BOUND, like="binomial_tail", upper=tails.upper / 2)
    rows = pd.concat([rows, own], ignore_index=True)
    failed = (rows.learner == LEARNER) & (rows.dataset == "sonar")
    rows.loc[failed, ["status", "reason"]] = ["failed", "ValueError: <no> good"]
    rows.loc[failed, ["upper", "lower", "test_risk"]] = None
    return rows


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    out, jobs = tmp_path_factory.mktemp("results"), Jobs(CONFIG)
    unpack(REFERENCE, out)
    with_additions().to_csv(out / "tables/bounds.csv", index=False)
    caught = {"bound": BOUND, "case": "Coin flips, SCM", "delta": 0.05, "samples": 200}
    caught |= {"violations": 180, "rate": 0.9, "low": 0.85, "high": 0.94}
    pd.DataFrame([caught]).to_csv(study := out / "studies/own_coverage.csv", index=False)
    tables.typeset([out / f"tables/{name}.csv" for name in jobs.summaries()])
    names = ["certificates_own", "comparison", "story", "own_bounds", "own_coverage"]
    assert set(names) <= {*jobs.figures(), *jobs.study_figures()}
    drawn = [out / f"figures/{name}.png" for name in names]
    figures.draw([*out.glob("tables/*.csv"), study], 7, drawn)
    write_json(out / "manifest.json", MANIFEST | {"config": CONFIG})
    write_json(out / "agreement.json", {"status": "agrees", "sentence": "", "examples": []})
    records = out / "agreement.json", out / "manifest.json"
    report.page([*out.glob("tables/*.csv"), study], drawn, [], *records, out / "page")
    return out


@pytest.fixture(scope="module")
def page(results):
    return re.sub(r'src="data:[^"]*"', "", (results / "page").read_text("utf-8"))


@pytest.mark.parametrize("name", ["summary", "overview", "comparison", "story"])
def test_additions_are_in_every_table_and_marked(results, name):
    assert {LEARNER, *CELLS} <= set(read_results(results / f"tables/{name}.csv").learner)
    text = (results / f"tables/{name}.tex").read_text("utf-8")
    mentions = re.findall(r"100\\% \\textbackslash\{\}input\\\{x\\\}(.{18})", text)
    assert set(mentions) == {" (yours, unproved)"}
    assert r"\input" not in text


def test_names_stay_text_and_a_bound_is_never_named_without_its_mark(page):
    assert "<i>R" not in page
    assert "<b>tight" not in page
    assert "<no>" not in page
    body = page.partition('<h2 id="run">')[0]
    assert body.count(escape(BOUND)) == body.count(f"{escape(BOUND)} (yours, unproved)") > 0


def test_a_false_bound_and_a_failed_learner_come_before_the_findings(page):
    top = page.partition("<h2")[0]
    assert "FAILS the coverage study in 1 of 1 cases" in top
    assert f"Failed on sonar: {escape(LEARNER)} (yours). ValueError: &lt;no&gt; good" in top


def test_the_best_cell_of_a_grid_costs_a_share_of_delta(page):
    assert re.search(r"The grid deep has 2 cells.*?delta: 0.025<", page, re.DOTALL)


def test_figures_and_tables_are_numbered_in_order_and_every_link_leads_somewhere(page):
    for kind in ("Figure", "Table"):
        numbers = list(map(int, re.findall(rf"<b>{kind} (\d+)\.</b>", page)))
        assert numbers == list(range(1, len(numbers) + 1))
        assert len(numbers) >= 5
    anchors = re.findall(r' id="([^"]*)"', page)
    assert len(anchors) == len(set(anchors))
    assert set(re.findall(r'href="#([^"]*)"', page)) <= set(anchors)
    for name, number in re.findall(r'href="#figure-(\w+)">Figure(?:&nbsp;| )(\d+)', page):
        assert re.search(rf'id="figure-{name}">\s*<label[^>]*><input[^>]*Figure {number}"', page)


def test_the_sample_sizes_show_the_additions():
    sizes = [with_additions().assign(training_rows=rows, m=rows // 2) for rows in (50, 100)]
    style.set_width(7)
    figure = comparison_figures.draw_sizes(pd.concat(sizes, ignore_index=True))
    # A learner that counts only half of its rows has still used them all.
    assert {tuple(line.get_xdata()) for line in figure.axes[0].lines} == {(50, 100)}
    (legend,) = figure.legends
    labels = [" ".join(text.get_text().split()) for text in legend.get_texts()]
    assert {f"{LEARNER} (yours)", f"SCM under {BOUND} (yours, unproved)"} <= set(labels)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"splits": 1}, "takes at least two, and this run has one"),
        ({"learners": ["scm"]}, "needs these learners on one data set: boosted_scm"),
        ({"claims": []}, "claims do not include boosting"),
    ],
)
def test_a_missing_verdict_has_its_reason(change, reason):
    found = claim_sections.section("boosting", None, MANIFEST["config"] | change)
    assert found.missing.startswith(f"No verdict for {', '.join(CLAIMS['boosting'].rows)}.")
    assert reason in found.missing
