"""The report of a run with a user's additions, made from a few rows of the reference."""

import base64
import importlib
import re
from pathlib import Path

import matplotlib
import pandas as pd
import pytest
from markupsafe import escape

from scbounds.study.claims import CLAIMS
from scbounds.study.figures import comparison as comparison_figures
from scbounds.study.figures import coverage, style
from scbounds.study.report import claim_sections
from scbounds.study.report.page import render
from scbounds.study.report.reference import read_json, read_table, unpack, write_json
from scbounds.study.results import read_results
from scbounds.study.runner.jobs import Jobs
from scbounds.study.steps import figures, report, tables
from scbounds.study.tables import comparison, theorems
from scbounds.study.tables.markup import markdown
from scbounds.study.tables.summary import summarise, summary_blocks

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
    own = own.assign(like_upper=tails.upper)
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
    caught |= {"violations": 180, "rate": 0.9, "low": 0.85, "high": 0.94, "learner": ""}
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
    with style.applied(7):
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
    assert len(found.untested) == len(CLAIMS["boosting"].rows)
    assert reason in found.missing


def test_a_users_results_come_first_and_each_row_names_a_learner_and_its_bound(page):
    assert re.findall(r'<h2 id="([^"]*)"', page)[0] == "own-learners"
    assert f"<td>{CELLS[0]} (yours)</td><td>Binomial tail</td>" in page
    assert "<td>Your learners</td>" not in page


def test_the_page_quotes_nothing_that_this_run_did_not_measure(page):
    assert re.findall(r'id="finding-(\w+)', page) == ["paper"]
    assert "on 2 data sets" in page


def test_all_of_a_users_learners_stand_in_for_a_theorem():
    table = theorems.applied(with_additions().query("learner in @CELLS"))
    assert table[table.result == "Theorem 3"].learner.tolist() == CELLS


def test_a_changed_value_moves_a_finding_and_the_figure_that_it_links_to(
    results, tmp_path, monkeypatch
):
    drawn, save = [], style.save
    monkeypatch.setattr(style, "save", lambda *given: (drawn.append(given[0]), save(*given)))
    files = [tmp_path / f"{name}.csv" for name in ("bounds", "summary", "story")]
    picture, out = tmp_path / "gaps.png", tmp_path / "page"
    records = results / "agreement.json", results / "manifest.json"
    rows = with_additions().query("learner == 'bagged_scm' and dataset == 'glass'")
    for upper, shown, word in [(0.251, "0.26", "close to"), (0.832, "0.84", "far above")]:
        changed = rows.assign(upper=rows.upper.mask(rows.bound == "factor_two", upper))
        changed.to_csv(files[0], index=False)
        tables.typeset(files[1:])
        figures.draw(files, 7, [picture])
        report.page([*files, REFERENCE / "claims.csv"], [picture], [], *records, out)
        text = out.read_text("utf-8")
        finding = re.search(r'id="finding-paper".*?</li>', text, re.DOTALL)[0]
        figure = re.search(r'id="figure-gaps".*?</figure>', text, re.DOTALL)[0]
        assert f"{word} the test error</a>" in text
        assert f"It certifies error rates of {shown}, for" in finding
        assert drawn[-1].axes[0].patches[0].get_width() == pytest.approx(upper)
        assert base64.b64encode(picture.read_bytes()).decode() in figure
        assert 'href="#figure-gaps"' in finding
        assert 'href="#finding-paper"' in figure
        assert 'href="tables/bounds.csv"' in figure
        assert re.search(r'"#figure-gaps">Figure 1</a></td><td><a href="tables/bounds.csv"', text)


def test_each_data_set_is_one_link_from_the_first_page(page):
    front = page.partition('<div class="page">')[0]
    for name in CONFIG["datasets"]:
        (anchor,) = re.findall(rf'href="#([^"]*)">{name}<', front)
        assert f'id="{anchor}">Every bound on {name}<' in page
    # The bound on the Gibbs classifier must not pass for one on the vote.
    assert "<td>Bagged SCM: Gibbs classifier</td><td>Theorem 3</td>" in page
    assert "<td>Bagged SCM</td><td>Theorem 3, doubled</td>" in page


def test_every_test_of_a_claim_is_a_question_that_its_badge_answers():
    claims = read_table(REFERENCE, "claims")
    for name, claim in CLAIMS.items():
        found = claim_sections.section(name, claims, MANIFEST["config"])
        asked = [*(row["question"] for row in found.rows), *found.untested]
        assert [question[-1] for question in asked] == ["?"] * len(claim.rows)


def test_a_comparison_shows_no_name_from_the_code_and_counts_a_forest_as_a_vote():
    rows = read_table(REFERENCE, "bounds").query("dataset == 'glass'")
    forest = rows.query("bound == 'tandem' and learner == 'tandem_forest'")
    rows = pd.concat([rows, forest.assign(learner="split_kl_forest", bound="split_kl")])
    table = comparison.compare(rows.reset_index(drop=True))
    assert table.set_index("learner").group["split_kl_forest"] == "vote"
    blocks = [*comparison.comparison_blocks(table, 0.05), *summary_blocks(summarise(rows), 0.05)]
    assert re.findall(r"(?i)menu|\bpredict\b|\w_\w|theorem\d", markdown(blocks)) == []


def test_the_page_of_a_users_table_rounds_only_its_certificates_up(results):
    rows = with_additions().query("dataset == 'glass' and learner == 'scm' and bound != @BOUND")
    rates = dict.fromkeys(["upper", "test_risk", "miss_rate", "test_miss_rate"], 0.2001)
    run = {"bounds": rows.assign(**rates), "summary": summarise(rows)}
    facts = {"rows": 214, "columns": 9, "classes": ["a", "b"], "pilot": 30, "unlabelled": 0}
    facts |= {"independent": False, "keep": [], "notes": []}
    manifest = MANIFEST | {"config": CONFIG | {"datasets": []}}
    text = render(run, {}, {"glass": facts}, read_json(results / "agreement.json"), manifest)
    assert "<b>20.1%</b>, for SCM, whose test error is 20.0%." in text
    assert re.findall(r">(20\.\d)%</td>", text) == ["20.1", "20.0", "20.0", "20.1"]
    assert text.count("not of the population") == 1


def test_drawing_leaves_the_users_style_alone(results, tmp_path):
    with matplotlib.rc_context({"font.size": 17}):
        importlib.reload(style)
        figures.draw([results / "tables/own_bounds.csv"], 5, [tmp_path / "own_bounds.png"])
        assert matplotlib.rcParams["font.size"] == 17


def test_the_coverage_figure_names_no_bound_as_the_code_does():
    with style.applied(7):
        figure = coverage.draw(read_results(REFERENCE / "studies/coverage.csv.gz"))
    labels = [text.get_text() for ax in figure.axes for text in ax.get_yticklabels()]
    assert {"Theorem 3, doubled", "Theorem 10 (RCE)"} <= set(labels)
    assert [label for label in labels if re.search(r"_|[a-z]\d", label)] == []
