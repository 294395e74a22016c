"""The workflow as a user runs it, from a copy of the checkout in a folder with a space."""

import contextlib
import fcntl
import hashlib
import json
import os
import re
import runpy
import shlex
import shutil
import signal
import subprocess
import sys
import time
from collections import Counter
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import yaml
from checkout import ROOT, copy_checkout
from matplotlib.image import imread
from scipy.stats import beta, binom
from study.datasets.local_server import local_server
from support import disc

from scbounds import load_run
from scbounds.learners.registry import LEARNERS
from scbounds.study.datasets.catalogue import CATALOGUE
from scbounds.study.datasets.prepare import read_bundled
from scbounds.study.datasets.prepared import PreparedData
from scbounds.study.report.reference import keep

pytestmark = pytest.mark.slow
NO_STUDIES = ["claims=[]", "published=none"]
SLURM_PLUGIN = "snakemake_executor_plugin_slurm"
ON_THE_LOGIN_NODE = {
    *("download", "prepare", "split", "nest", "fit_plane"),
    *("tabulate", "draw", "compare", "manifest", "page", "all"),
}
SMALL = ["--config", "datasets=[glass]", "learners=[scm,bagged_rce]", *NO_STUDIES]


def command(*arguments, cores=2):
    options = ["--cores", str(cores), "--configfile", "config/quick.yaml"]
    return [sys.executable, "-m", "snakemake", *options, "--nocolor", *arguments]


def snakemake(folder, *arguments, cores=2, fails=False):
    run, variables = command(*arguments, cores=cores), os.environ | {"no_proxy": "127.0.0.1"}
    done = subprocess.run(
        run, cwd=folder, env=variables, capture_output=True, text=True, timeout=900
    )
    assert bool(done.returncode) == fails, done.stdout + done.stderr
    return done.stdout + done.stderr


def planned(folder, *arguments):
    """How many jobs of each rule a run would start."""
    return Counter(
        re.findall(r"^(?:local)?rule (\w+):", snakemake(folder, "-n", *arguments), re.MULTILINE)
    )


def tables(folder):
    return {path.name: path.read_bytes() for path in (folder / "results/tables").iterdir()}


@pytest.fixture
def fresh(tmp_path):
    return copy_checkout(tmp_path / "fresh clone")


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = copy_checkout(tmp_path_factory.mktemp("run") / "quick run")
    snakemake(folder)
    return folder


@pytest.fixture
def moved(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "moved", symlinks=True)


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    """A few tables on one core, from a mirror that has glass."""
    folder = copy_checkout(tmp_path_factory.mktemp("run"))
    # The original is not in the repository, so an equivalent file takes its place in the catalogue.
    table, (file,) = read_bundled("glass"), CATALOGUE["glass"].files
    rows = zip(table.X.tolist(), table.y, strict=True)
    data = "".join(f"0,{','.join(map(str, x))},{1 if y > 0 else 2}\n" for x, y in rows).encode()
    catalogue = folder / "src/scbounds/study/datasets/catalogue.toml"
    text = catalogue.read_text().replace(file.sha256, hashlib.sha256(data).hexdigest())
    catalogue.write_text(text.replace(f"size = {file.size}", f"size = {len(data)}"))
    with local_server() as server:
        server.serve("/glass.data", data)
        targets = ["tables", "results/data/sonar.csv"]
        output = snakemake(folder, *targets, *SMALL, f"mirror={server.url}", cores=1)
    return SimpleNamespace(
        results=folder / "results", tables=tables(folder), output=output, requests=server.requests
    )


@pytest.mark.long
def test_every_learner_and_bound_has_its_rows(finished):
    bounds = pd.read_csv(finished / "results/tables/bounds.csv")
    learners = yaml.safe_load((ROOT / "config/config.yaml").read_text())["learners"]
    assert list(bounds.columns[:8]) == [
        *("dataset", "split", "learner", "bound", "target", "lower", "upper", "test_risk")
    ]
    assert list(bounds.iloc[:, :4].itertuples(index=False, name=None)) == [
        (dataset, split, learner, bound)
        for dataset in ("breastw", "glass")
        for split in (0, 1)
        for learner in learners
        for bound in LEARNERS[learner].bounds
    ]
    assert (bounds.status == "ok").all()
    exact = bounds.extension & (bounds.bound == "binomial_tail")
    assert bounds.test_risk.between(bounds.lower, bounds.upper)[~exact].all()
    # The tail of a voter on a subset is exact, so it has no slack for the noise of a test half.
    for row in bounds[exact].itertuples():
        tested = row.m - row.mean_size
        errors, level = round(row.empirical_error * tested), 0.05 * np.exp(-row.kl)
        assert row.upper == pytest.approx(beta.isf(level, errors + 1, tested - errors))
        assert binom.sf(row.test_risk * row.m - 1, row.m, row.upper) > 0.001


@pytest.mark.long
def test_tables_and_figures_come_in_every_format(finished):
    for name in ("summary", "overview", "spread", "comparison", "votes"):
        for suffix in ("csv", "md", "tex"):
            assert b"glass" in tables(finished)[f"{name}.{suffix}"]
    for name in ("certificates", "region", "plane", "ensemble_size_boosted_rce", "comparison"):
        figure = finished / "results/figures" / name
        assert figure.with_suffix(".pdf").read_bytes().startswith(b"%PDF")
        assert figure.with_suffix(".png").stat().st_size > 20_000


@pytest.mark.long
def test_no_figure_is_cut_off_at_its_edge(finished):
    images = {path.name: imread(path) for path in finished.glob("results/figures/*.png")}
    edges = {name: np.concatenate([a[0], a[-1], a[:, 0], a[:, -1]]) for name, a in images.items()}
    assert "plane.png" in edges
    assert [name for name in edges if edges[name].min() < 0.8] == []


@pytest.mark.long
def test_a_second_run_does_nothing_after_a_move_or_an_edit_that_says_nothing_new(moved):
    shutil.rmtree(moved / ".snakemake")
    source = moved / "src/scbounds/learners/scm/search.py"
    source.write_text(source.read_text().replace('"""', '"""Reworded. ', 1) + "# A comment.\n")
    (source.parents[2] / "core/stray.py").write_text("STRAY = True\n")
    assert "Nothing to be done" in snakemake(moved)


@pytest.mark.long
def test_another_delta_retrains_nothing(finished):
    jobs = planned(finished, "--config", "delta=1e-3")
    assert (jobs["evaluate"], jobs["study"]) == (2, 1)
    assert not {"train", "reproduce", "simulate", "study_fits"} & set(jobs)


@pytest.mark.long
def test_results_that_come_without_snakemakes_records_are_not_taken_on_trust(fresh, small):
    shutil.copytree(small.results, fresh / "results")
    snakemake(fresh, "results/evaluations/glass/bounds.csv", *SMALL, "delta=0.0001")
    assert set(pd.read_csv(fresh / "results/evaluations/glass/bounds.csv").delta) == {0.0001}
    assert "Fitted 0 of 4" in (fresh / "results/logs/train/glass.log").read_text()


@pytest.mark.parametrize(
    ("file", "computes"), [("learners/scm/search.py", True), ("utils/templates/report.css", False)]
)
@pytest.mark.long
def test_an_edit_reruns_whatever_could_import_it(moved, file, computes):
    with (moved / "src/scbounds" / file).open("a") as source:
        source.write("\nEDITED = True\n")
    jobs, computing = set(planned(moved)), {"train", "simulate", "study", "study_fits", "draw"}
    assert "page" in jobs
    assert jobs & computing == (computing if computes else set())


@pytest.mark.long
def test_one_command_empties_the_store(moved):
    (notes := moved / "results/store/notes.txt").touch()
    snakemake(moved, "forget")
    assert list(notes.parent.iterdir()) == [notes]
    assert planned(moved)["train"] == 2


def test_a_first_run_does_not_replace_a_users_file(fresh):
    (mine := fresh / "results/tables/summary.csv").parent.mkdir(parents=True)
    mine.write_text("mine")
    output = snakemake(fresh, *SMALL, fails=True)
    assert "no record of writing these files:\n  results/tables/summary.csv\n" in output
    assert "Traceback" not in output
    assert [path.read_text() for path in fresh.glob("results/**/*.*")] == ["mine"]


@pytest.mark.parametrize("option", ["--lint", "--summary", "--dag", "-n"])
@pytest.mark.long
def test_a_command_that_only_looks_writes_nothing(finished, option):
    def dates():
        return {path: path.stat().st_mtime_ns for path in finished.glob("results/**/*")}

    before = dates()
    snakemake(finished, option, "--config", "delta=0.01")
    assert dates() == before


@pytest.mark.long
def test_cluster_jobs_declare_their_needs_and_give_the_same_tables(fresh, small):
    submit = shutil.copy(Path(__file__).with_name("submit.sh"), fresh)
    # Only the Slurm plugin knows the options that start with its name.
    profile = fresh / "profiles/slurm/config.yaml"
    profile.write_text(re.sub(r"(?m)^slurm-.*", "", profile.read_text()))
    shutil.copytree(small.results / "store", fresh / "results/store")
    needs = "{rule} {threads} {resources.mem_mb} {resources.runtime}"
    output = snakemake(
        fresh,
        *("tables", "--profile", "profiles/slurm", "--executor", "cluster-generic"),
        *("--cluster-generic-submit-cmd", f"sh {shlex.quote(submit)} {needs}"),
        *("--seconds-between-status-checks", "1", "--retries", "0", *SMALL),
    )
    assert tables(fresh) == small.tables, output
    jobs = [line.split() for line in (fresh / "submitted.txt").read_text().splitlines()]
    assert [job[:2] for job in jobs] == [["train", "1"], ["evaluate", "1"]]
    assert all(int(memory) >= 1000 and int(minutes) >= 10 for *_, memory, minutes in jobs)
    assert (fresh / "results/times/evaluate/glass.tsv").exists()


def test_the_slurm_plugin_takes_the_profile_and_every_job_of_the_full_run_has_resources(
    fresh, monkeypatch
):
    monkeypatch.setenv("PYTHONPATH", str(Path(sys.prefix) / "slurm"))
    if not [*Path(sys.prefix).glob("slurm/*"), *filter(None, [find_spec(SLURM_PLUGIN)])]:
        pytest.skip("`make test` installs the Slurm plugin")
    (fresh / "site").mkdir()
    (fresh / "site/config.yaml").write_text(
        "default-resources: {slurm_account: lab, slurm_partition: short}"
    )
    profiles = ["--profile", "site", "--profile", "profiles/slurm"]
    output = snakemake(fresh, "-n", *profiles, "--configfile", "config/full.yaml", cores=64)
    jobs = re.findall(r"^rule (\w+):\n((?:    .*\n)+)", output, re.MULTILINE)
    jobs = [(rule, text) for rule, text in jobs if rule not in ON_THE_LOGIN_NODE]
    assert {"train", "study", "draw_claims", "tabulate_sizes"} <= {rule for rule, _ in jobs}
    needs = (r"mem_mb=\d", r"runtime=\d", "slurm_account=lab", "slurm_partition=short")
    declared = "".join(f"(?=.* {each})" for each in needs) + "    resources:"
    assert {rule for rule, text in jobs if not re.search(declared, text)} == set()
    texts = "".join(text for _, text in jobs)
    sizes = re.findall(r"threads: (\d+)\n    resources:.* mem_mb=(\d+)", texts)
    assert max(int(threads) for threads, _ in sizes) == 8
    assert all(int(memory) >= 1000 * int(threads) for threads, memory in sizes)


def jobs_alive(folder):
    with (folder / ".snakemake/jobs.lock").open() as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
    return False


@pytest.mark.long
def test_no_job_outlives_a_killed_run_and_a_live_run_is_not_disturbed(fresh, small):
    long_run = command("--no-hooks", "tables", *SMALL, "members=300000")
    run = subprocess.Popen(long_run, cwd=fresh, stderr=subprocess.DEVNULL, start_new_session=True)
    try:
        while not ((fresh / "results/logs/train/glass.log").exists() and jobs_alive(fresh)):
            assert run.poll() is None
            time.sleep(0.05)
        assert "Another run is using" in snakemake(
            fresh, "--no-hooks", "tables", *SMALL, fails=True
        )
        run.kill()  # Snakemake alone, and not its jobs.
        (fresh / "results/fits/glass.json").write_text('{"format": 1, "lear')
        shutil.copytree(small.results / "store", fresh / "results/store", dirs_exist_ok=True)
        assert "rule split:" not in snakemake(fresh, "tables", *SMALL)
        assert tables(fresh) == small.tables
        assert not jobs_alive(fresh)
        assert "has ended" not in (fresh / "results/logs/train/glass.log").read_text()
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(run.pid, signal.SIGKILL)
        run.wait()


@pytest.mark.long
def test_as_another_workflows_module_and_on_eight_cores_it_gives_the_same_tables(
    fresh, small, tmp_path
):
    config = yaml.safe_load((ROOT / "config/quick.yaml").read_text())
    config |= {
        "datasets": ["glass"],
        "learners": ["scm", "bagged_rce"],
        "claims": [],
        "published": "none",
    }
    (tmp_path / "Snakefile").write_text(
        f"module other:\n    snakefile: {str(fresh / 'Snakefile')!r}\n    config: {config!r}\n"
        "    prefix: 'inner'\n\nuse rule * from other as other_*\n"
    )
    run = [sys.executable, "-m", "snakemake", "--cores", "8", "other_tables"]
    # So small a set would get one core.
    run += ["--set-threads", "other_train=2"]
    subprocess.run(run, cwd=tmp_path, check=True)
    assert tables(tmp_path / "inner") == small.tables


@pytest.mark.long
def test_the_ensembles_alone_are_those_of_the_whole_run(moved):
    output = snakemake(moved, "ensembles")
    assert not re.search(r"rule (train|evaluate|study):", output)
    assert "Fitted 0 of 12" in (moved / "results/logs/train_ensembles/glass.log").read_text()
    alone, whole = (pd.read_csv(moved / f"results/{f}/bounds.csv") for f in ("ensembles", "tables"))
    assert alone.learner.nunique() == 6
    assert alone.upper.tolist() == whole.upper[whole.learner.isin(alone.learner)].tolist()
    for name in ("overview.md", "certificates.png", "gaps.pdf", "ensemble_size_bagged_scm.png"):
        assert (moved / "results/ensembles" / name).exists()


@pytest.mark.long
def test_a_download_gives_the_bundled_table(small, finished):
    assert small.requests.count("/glass.data") == 1
    name = "data/glass.csv"
    assert (small.results / name).read_bytes() == (finished / "results" / name).read_bytes()


@pytest.mark.long
def test_a_set_that_the_mirror_lacks_comes_from_the_bundle(small):
    assert "The mirror has no sonar, so its bundled copy is used." in small.output
    assert PreparedData.read(small.results / "data/sonar.csv").digest() == CATALOGUE["sonar"].digest


@pytest.fixture(scope="module")
def uneven(tmp_path_factory):
    """A run in which glass is too small to fit, and breastw is also fitted on fewer rows."""
    folder = copy_checkout(tmp_path_factory.mktemp("run"))
    glass = "glass: {max_rows: 2, learners: [bagged_rce]}"
    sets = f"per_dataset={{{glass}, breastw: {{sample_sizes: [40, 1000]}}}}"
    learners = "learners=[certified,holdout_forest,bagged_scm]"
    own = "own_learners={mine: {like: scm}}"
    snakemake(folder, "--config", learners, own, "scaling=pilot", sets, *NO_STUDIES)
    return folder / "results"


@pytest.mark.long
def test_refusals_are_recorded_and_the_run_goes_on(uneven):
    bounds = pd.read_csv(uneven / "tables/bounds.csv").set_index("dataset")
    assert set(bounds.status["glass"]) == {"refused"}
    assert bounds.reason["glass"].str.contains("1 sample").all()
    assert set(bounds.m["breastw"][bounds.learner["breastw"] == "bagged_scm"]) == {341 - 30}


@pytest.mark.long
def test_sample_sizes_cut_the_training_half_and_reach_the_report(uneven):
    nested, whole = (
        pd.read_csv(uneven / f"tables/{name}.csv").query("dataset == 'breastw'")
        for name in ("sample_size", "bounds")
    )
    # Only the SCMs need pilot rows, which are at most half of the rows.
    assert nested.groupby("learner").m.agg(set).to_dict() == {
        "bagged_scm": {20, 311},
        "certified": {40, 341},
        "holdout_forest": {40, 341},
        "mine": {20, 311},
    }
    assert set(whole.m) == {311, 341}
    assert set(nested.training_rows) == {40, 341}
    assert (uneven / "figures/sample_size.png").exists()
    page = (uneven / "report.html").read_text()
    assert "CertifiedClassifier (extension)" in page
    assert '<td>Bagged SCM</td><td class="number">341</td>' in page


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("tables={a: {label: x, label: y}}", "tables.a.label: it is given twice in --config"),
        ("split=3", "unknown key 'split'. Did you mean 'splits'?"),
        ("own_bounds={b: {function: math.lg, like: theorem3}}", "own_bounds.b.function: Attribute"),
    ],
)
def test_a_mistake_stops_the_run_before_any_job(fresh, setting, message):
    output = snakemake(fresh, "--config", setting, fails=True)
    assert message in output
    assert "Traceback" not in output
    assert not (fresh / "results").exists()


def test_a_bad_download_names_the_set_and_leaves_nothing(fresh):
    with local_server() as server:
        server.serve("/glass.data", b"<html>Service unavailable</html>")
        output = snakemake(fresh, "data", *SMALL, f"mirror={server.url}", fails=True)
    assert re.search(r"Cannot download glass:.*HTML page.*source=bundled", output, re.DOTALL)
    assert "Traceback" not in output
    assert not list(fresh.glob("results/originals/*")) + list(fresh.glob("results/data/*"))


@pytest.mark.long
def test_every_claim_has_a_verdict_and_a_figure_on_a_page_that_links_to_its_data(finished):
    claims = pd.read_csv(finished / "results/tables/claims.csv", dtype=str)
    assert list(claims.columns[:6]) == [
        "claim",
        "section",
        "measure",
        "value",
        "interval",
        "verdict",
    ]
    assert set(claims.claim.str.rstrip("abcdefgh")) == {str(number) for number in range(16)}
    assert set(claims.verdict) <= {"holds", "partly", "does not hold", "not shown"}
    assert set(claims.verdict[claims.kind == "identity"]) == {"holds"}
    page = (finished / "results/report.html").read_text()
    assert page.count('<li id="finding-') >= 7
    assert "memorises coin flips, the printed form fails on 100% of samples" in page
    assert page.count("<img") == len(list(finished.glob("results/figures/*.png")))
    assert set(re.findall(r'src="(data:|[^"]*)', page)) == {"data:"}
    files = set(re.findall(r'href="(?!data:|#)([^"]*)', page))
    assert "tables/bounds.csv" in files
    assert [name for name in files if not (finished / "results" / name).is_file()] == []


@pytest.mark.long
def test_the_manifest_times_every_job(finished):
    manifest = json.loads((finished / "results/manifest.json").read_text())
    timed = Counter(path.parent.name for path in finished.glob("results/times/*/*.tsv"))
    assert {rule: cost["jobs"] for rule, cost in manifest["rules"].items()} == timed
    assert (manifest["config"]["splits"], list(manifest["data"])) == (2, ["breastw", "glass"])


@pytest.mark.long
def test_a_disagreement_reaches_the_terminal_and_the_top_of_the_page(moved):
    reference = moved / "results/reference"
    keep(moved / "results", reference, [], [])
    assert "This run agrees" in snakemake(moved, "results/agreement.json")
    # As an earlier config would have left it.
    (left := moved / "results/data/sonar.csv").touch()
    with (moved / "results/keys/made.txt").open("a") as made:
        made.write("results/data/sonar.csv\n")
    bounds = pd.read_csv(reference / "bounds.csv.gz")
    bounds.loc[0, "upper"] += 0.01
    bounds.to_csv(reference / "bounds.csv.gz", index=False)
    assert "(breastw, 0, scm, binomial_tail): upper is" in snakemake(moved)
    page = (moved / "results/report.html").read_text()
    assert page.index("does NOT agree") < page.index("<h2")
    assert (left.exists(), left.with_name("glass.csv").exists()) == (False, True)


@pytest.mark.long
def test_figures_are_targets_and_snakemakes_own_report_builds(moved):
    snakemake(moved, "--report", "all.html")
    assert "claim_boosting.png" in (moved / "all.html").read_text()
    figure = "results/figures/claim_boosting.pdf"
    (moved / figure).unlink()
    assert planned(moved, "figures", figure) == {"draw_claims": 1, "figures": 1}


NAME, LEARNER = "<b>R&D</b> $5 {x}_1 'a\"", "<i>tree</i> $(id) {y}_2 'b\""
MAKE = """
def make():
    from sklearn.tree import DecisionTreeClassifier
    return DecisionTreeClassifier(max_depth=3)
"""


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    """The tutorial's folder, outside the checkout, with a learner, a grid and two tables added."""
    folder = tmp_path_factory.mktemp("my paper")
    page = (ROOT / "docs/own_bound.md").read_text("utf-8")
    for name, text in re.findall(r'```\w+ title="(.*?)"\n(.*?)```', page, re.DOTALL):
        (folder / name).write_text(text + MAKE if name == "my_bounds.py" else text)
    page = (ROOT / "docs/adding_a_learner.md").read_text("utf-8")
    (scheme,) = re.findall(r'title="my_pair.py"\n(.*?)```', page, re.DOTALL)
    (folder / "my_pair.py").write_text(scheme)
    X, y = disc(130)
    frame = pd.DataFrame({"id": range(130), "u": X[:, 0], "v": X[:, 1], "site": ["a", "b"] * 65})
    frame.assign(outcome=y).to_csv(folder / "data {v2}.csv", sep=";", index=False)
    kinds = pd.cut(frame.u, 3, labels=["bus", "car", "van"])
    vehicles = frame[["u", "v"]].assign(kind=kinds).to_csv(index=False).encode()
    config = yaml.safe_load((folder / "mine.yaml").read_text())
    config |= {"datasets": [], "claims": ["selection"], "train_share": 0.6, "coverage_samples": 20}
    config["own_learners"] |= {
        LEARNER: {"estimator": "my_bounds.py:make"},
        "deep": {"like": "scm", "grid": {"max_rules": [1, 8]}},
        "pair": {"estimator": "my_pair.py:alone"},
        "bagged_pair": {"estimator": "my_pair.py:bagged"},
    }
    with local_server() as server:
        server.serve("/v.csv", vehicles)
        address = {"url": f"{server.url}/v.csv", "sha256": hashlib.sha256(vehicles).hexdigest()}
        config["tables"] = {
            NAME: {"path": "data {v2}.csv", "label": "outcome", "positive": 1, "drop": "id"}
            | {"independent": True, "keep": "u"},
            "vehicles": address | {"label": "kind"},
        }
        (folder / "config").mkdir()
        (folder / "config/quick.yaml").write_text(
            yaml.safe_dump(config | {"splits": 2, "members": 5})
        )
        snakemake(folder, "--snakefile", ROOT / "Snakefile")
    return folder


def test_a_users_table_runs_under_a_name_that_stays_text(own):
    bounds = pd.read_csv(own / "results/tables/bounds.csv").query("status == 'ok'")
    assert (set(bounds.dataset), set(bounds.m)) == ({NAME, "vehicles"}, {(130 - 30) * 0.6})
    assert set(pd.read_csv(own / "results/studies/selection.csv").dataset) == {NAME}
    page = (own / "results/report.html").read_text()
    assert "&lt;b&gt;R&amp;D" in page
    assert not re.search("<b>R|<i>tree", page)
    assert "Always guessing the larger class is wrong on" in page
    assert "False alarms" in page
    assert page.count("You stated that the rows are independent") == 1
    assert re.search(r"You stated that these columns.*\s+“u”", page)
    assert not re.search("Does the paper hold|synthetic", page)
    # The heading is broken at a space, to leave room for the long names of the user's bounds.
    assert rb"R\&D\textless{}/b\textgreater{} \$5\\\{x\}\_1" in tables(own)["overview.tex"]


def test_a_users_additions_reach_the_report_and_a_false_bound_is_caught(own):
    bounds = pd.read_csv(own / "results/tables/bounds.csv").query("dataset == 'vehicles'")
    assert {*zip(bounds.learner, bounds.status, strict=True)} == {
        (LEARNER, "ok"),
        *((name, "skipped") for name in ("scm", "bagged_scm", "pair", "bagged_pair")),
        ("my_vote", "skipped"),
        *((f"deep[max_rules={rules}]", "skipped") for rules in (1, 8)),
    }
    page = (own / "results/report.html").read_text()
    for shown in ("&lt;i&gt;tree", "deep[max_rules=8]", "It has 3 classes", "is for two classes"):
        assert shown in page
    assert "hopeful (yours, unproved) FAILS" in page
    for passed in ("by_rows (yours, unproved)", "my_vote (yours)", "bagged_pair (yours)"):
        assert f"{passed} fails no more often than it may" in page


def test_a_users_scheme_keeps_the_papers_bounds_in_the_report(own):
    summary = pd.read_csv(own / "results/tables/summary.csv").query("splits == 2 and not unproved")
    bounds = summary.groupby("learner").bound.agg(" ".join)
    assert bounds["pair"] == "binomial_tail theorem3 theorem7"
    assert bounds["bagged_pair"] == "factor_two theorem3"
    assert "bagged_pair" in set(pd.read_csv(own / "results/tables/votes.csv").learner)
    page = (own / "results/report.html").read_text()
    assert "<td>pair (yours)</td><td>Theorem 7</td>" in page


def test_the_tutorials_script_opens_the_run(own, monkeypatch, capsys):
    monkeypatch.chdir(own)
    monkeypatch.syspath_prepend(own)
    monkeypatch.setenv("MPLBACKEND", "agg")
    script = own / "paper.py"
    script.write_text(script.read_text().replace('"breastw", ', "").replace('"wdbc"', repr(NAME)))
    runpy.run_path(str(script))
    assert "This bound is your own" in capsys.readouterr().out
    assert "fitted" in (own / "bounds.tex").read_text()
    assert (own / "bounds.pdf").stat().st_size > 5000
    with pytest.raises(ValueError, match="'hopeful' fails the coverage study"):
        load_run(own).compare({"Too good": ("bagged_scm", "hopeful")}, [NAME])


@pytest.mark.long
def test_a_users_files_are_watched_by_their_contents(own, tmp_path):
    folder = shutil.copytree(own, tmp_path / "copy")
    # As after mv, cp -p or unzip, the new files have an older date than the results.
    for name, old, new in [("data {v2}.csv", ";a;", ";b;"), ("my_bounds.py", "=3", "=4")]:
        (folder / name).write_text((folder / name).read_text().replace(old, new))
        os.utime(folder / name, (0, 0))
    jobs = planned(folder, "--snakefile", ROOT / "Snakefile")
    assert [jobs[rule] for rule in ("prepare_own", "train", "simulate_own", "page")] == [1, 2, 1, 1]


def test_a_users_code_is_run_again_although_no_watched_file_changed(own):
    jobs = planned(own, "--snakefile", ROOT / "Snakefile")
    assert [jobs[rule] for rule in ("prepare_own", "train", "simulate_own")] == [0, 2, 1]


def test_a_hazard_in_one_table_stops_the_run_before_any_fit_of_any_set(fresh):
    X, y = disc(240)
    visits = pd.DataFrame({"patient_id": np.arange(240) // 3, "u": X[:, 0], "outcome": y})
    visits.to_csv(fresh / "visits.csv", index=False)
    settings = ["--config", "datasets=[glass]", "learners=[scm]", "claims=[coverage]"]
    table = "tables={{visits: {{path: visits.csv, label: outcome{}}}}}"
    output = snakemake(fresh, "--keep-going", *settings, table.format(""), fails=True)
    assert re.search(r"tables\.visits: .*\n.*`group: \[COLUMN\]`.*`independent: true`", output)
    assert not re.search(r"rule (train|reproduce|simulate|fit_plane):", output)
    snakemake(fresh, "results/data/own-visits.json", *settings, table.format(", group: patient_id"))
    assert json.loads((fresh / "results/data/own-visits.json").read_text())["rows"] == 80
