"""Tables and figures for a manuscript, from runs whose bounds are set by hand."""

import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from matplotlib.text import Text

from scbounds import load_run
from scbounds.study.datasets.splits import random_splits, write_splits
from scbounds.study.fits.dataset_fits import Fits
from scbounds.study.fits.evaluation import COLUMNS

A, B, MINE = ("scm", "binomial_tail"), ("bagged_scm", "factor_two"), ("bagged_scm", "mine")
GIBBS = ("bagged_scm", "theorem3")
LOW, HIGH, FAR = [0.1, 0.2, 0.3], [0.3, 0.5, 0.7], [0.7, 0.81, 0.9]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run_of(share=0.5, **sets):
    """A run with these bounds on each set's splits. None is a split that the learner refused."""
    for part in ("tables", "fits"):
        Path("results", part).mkdir(parents=True, exist_ok=True)
    write_splits("results/splits.json", random_splits(100, 3, 0, share=share))
    rows = []
    for name, methods in sets.items():
        fits = Fits(name, Path("results/data/rows.csv"), Path("results/splits.json"), 3, 0, 0, {})
        fits.write(Path(f"results/fits/{name}.json"))
        for (learner, bound), uppers in methods.items():
            for split, upper in enumerate(uppers):
                row = {"dataset": name, "split": split, "learner": learner, "bound": bound}
                row |= {"target": "gibbs" if bound == "theorem3" else "predict", "delta": 0.05}
                if upper is None:
                    rows.append(row | {"status": "refused", "reason": "Too few rows."})
                else:
                    rows.append(row | {"status": "ok", "upper": upper, "test_risk": upper / 2})
    pd.DataFrame(rows, columns=COLUMNS).to_csv("results/tables/bounds.csv", index=False)
    config = {"datasets": list(sets), "tables": {}}
    Path("results/manifest.json").write_text(json.dumps({"config": config}))
    return load_run("results")


def table_of(comparison, **options):
    comparison.table("t.tex", **options)
    return Path("t.tex").read_text("utf-8")


def cells(table, label):
    """A row's cells, in short: [bold], ± and *."""
    row = re.search(rf"^{label} & (.*) \\\\$", table, re.MULTILINE)[1]
    row = re.sub(r"\\textbf\{(.*?)\}", r"[\1]", row).replace(r"\rlap{$^*$}", "*")
    return re.sub(r"\{\\scriptsize\$\\pm\$(.*?)\}", r"±\1", row).split(" & ")


@pytest.mark.parametrize(("share", "ratio"), [(0.5, 1), (0.8, 0.25)])
def test_the_test_allows_for_the_overlap_of_splits(share, ratio):
    means = run_of(share, d={A: LOW, B: HIGH}).compare({"A": A, "B": B}).means
    # The differences are 0.3 ± 0.1. Two degrees of freedom give a closed form.
    t = 3 / np.sqrt(1 / 3 + ratio)
    assert means.upper_p[1] == pytest.approx(1 - t / np.sqrt(2 + t**2))
    assert np.isnan(means.upper_p[0])


def test_the_best_is_bold_and_has_a_star_only_if_it_beats_all_others():
    run = run_of(d={A: [0.1001, 0.2, 0.3], B: HIGH, MINE: FAR})
    table = table_of(run.compare({"Mine": MINE, "A": A}))
    assert cells(table, "d") == ["0.804±0.100", "[0.201]±0.100*"]
    # A test that took the splits for independent would give p = 0.035 against B.
    table = table_of(run.compare({"A": A, "B": B, "Mine": MINE}))
    assert cells(table, "d")[:2] == ["[0.201]±0.100", "0.500±0.200"]


def test_bounds_are_rounded_up_and_test_risks_to_the_nearest():
    comparison = run_of(d={A: [0.2002], B: [0.209], MINE: [1.0]}).compare(
        {"A": A, "B": B, "C": MINE}
    )
    assert cells(table_of(comparison), "d") == ["[0.201]", "0.209", "1.000"]
    assert cells(table_of(comparison, digits=2), "d") == ["[0.21]", "[0.21]", "1.00"]
    assert cells(table_of(comparison, measure="test_risk"), "d")[0] == "[0.100]"


def test_no_method_gains_by_refusing_a_hard_split():
    run = run_of(d={A: [0.1, 0.2, 0.9], B: [0.2, 0.4, None]}, e={A: LOW, B: [None] * 3}, f={A: LOW})
    table = table_of(run.compare({"A": A, "B": B}))
    assert cells(table, "d")[0].startswith("[0.15")
    assert "over 3 splits (d: 2 of 3)" in table
    assert [cells(table, name)[1] for name in "ef"] == ["refused", "not run"]


def test_a_bound_on_the_gibbs_risk_does_not_beat_one_on_predict():
    run = run_of(d={GIBBS: LOW, A: HIGH, B: FAR})
    table = table_of(run.compare({"G": GIBBS, "A": A, "B": B}))
    assert cells(table, "Data set") == ["G (Gibbs)", "A", "B"]
    assert [cell.startswith("[") for cell in cells(table, "d")] == [False, True, False]
    assert "bounds on the Gibbs risk" in table_of(run.compare({"G": GIBBS}))


def test_labels_stay_text_and_come_in_the_chosen_order():
    run = run_of(d={MINE: LOW}, e={MINE: HIGH})
    comparison = run.compare({"$x_1$": MINE}, {"[e] & 5%": "e", "\\d": "d"})
    table = table_of(comparison, caption="#1\n\n}")
    assert r"\$x\_1\$\\(unproved)" in table
    assert r"\caption{\#1 \} Upper" in table
    assert table.index(r"{[}e] \& 5\% & 0.5") < table.index(r"\textbackslash{}d & 0.2")


def test_methods_that_do_not_fit_a_column_continue_below():
    run = run_of(d={A: LOW, B: HIGH, MINE: FAR, GIBBS: LOW})
    comparison = run.compare({"A": A, "B": B, "C": MINE, "D": GIBBS})
    narrow, wide = table_of(comparison), table_of(comparison, width=6.75)
    assert (narrow.count("\nd & "), r"\begin{table}" in narrow) == (2, True)
    assert (len(cells(wide, "d")), r"\begin{table*}" in wide) == (4, True)


def test_the_figure_is_a_column_wide_and_legible(monkeypatch):
    drawn, save = [], Figure.savefig

    def savefig(figure, *arguments, **options):
        drawn.append(figure)
        save(figure, *arguments, **options)

    monkeypatch.setattr(Figure, "savefig", savefig)
    run_of(d={A: LOW, MINE: HIGH}).compare({"_A $": A, "$B^$": MINE}).figure("f.pdf")
    pdf, (figure,) = Path("f.pdf").read_bytes(), drawn
    assert b"/MediaBox [ 0 0 234 " in pdf
    assert (b"/FontFile2" in pdf, b"/Type3" in pdf) == (True, False)
    assert [text.get_text() for text in figure.legends[0].texts] == ["_A $", "$B^$ (unproved)"]
    assert min(text.get_fontsize() for text in figure.findobj(Text) if text.get_text()) == 8
    points = [marks.lines[0].get_xdata()[0] for marks in figure.axes[0].containers]
    assert points == pytest.approx([0.1, 0.2, 0.25, 0.5])


def test_drawing_leaves_the_users_style_alone():
    run_of(d={A: LOW})
    code = (
        "import matplotlib, scbounds; matplotlib.rcParams['font.size'] = 13;"
        f"scbounds.load_run('.').compare({{'A': {A}}}).figure('f.png');"
        "print(matplotlib.rcParams['font.size'])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "13.0\n"


@pytest.mark.parametrize(
    ("methods", "datasets", "message"),
    [
        ({}, None, "Give the methods by label"),
        ([A], None, "Give the methods by label"),
        ({"A": "scm"}, None, "must name a learner and a bound"),
        ({" ": A}, None, "A label must be some text"),
        ({"A": ("svm", "x")}, None, "no 'svm' as a learner.*Choose from: scm, bagged_scm"),
        ({"A": ("scm", "x")}, None, "no 'x' as a bound of scm. Choose from: binomial_tail"),
        ({"A": A, "B": A}, None, "'A' and 'B' are both scm"),
        ({"A": A}, [], "at least one data set"),
        ({"A": A}, {"d": "D"}, "no 'D' as a data set. Choose from: d, e"),
        ({"A": A}, ["d", "d"], "chosen twice"),
        ({"B": B}, ["e"], "status is refused. Too few rows"),
        ({"B": B}, None, "No chosen method has a certificate on e"),
        ({"A": A, "B": B}, None, "On d, no split has a certificate from every"),
    ],
)
def test_a_bad_choice_is_explained(methods, datasets, message):
    run = run_of(d={A: [0.1, None], B: [None, 0.1]}, e={A: LOW, B: [None] * 3})
    with pytest.raises(ValueError, match=message):
        run.compare(methods, datasets)


@pytest.mark.parametrize(
    ("kind", "path", "options", "message"),
    [
        ("table", "t.csv", {}, "must end in .tex"),
        ("table", "t.tex", {"measure": "lower"}, "measure must be"),
        ("table", "t.tex", {"digits": 0}, "digits must be"),
        ("table", "t.tex", {"caption": None}, "caption must be"),
        ("figure", "f.tex", {}, "must end in .pdf or .png"),
        ("figure", "f.pdf", {"width": 234}, "width must be from 2.5 to 12 inches"),
    ],
)
def test_a_bad_option_leaves_the_file_as_it_was(kind, path, options, message):
    Path(path).write_text("kept")
    with pytest.raises(ValueError, match=message):
        getattr(run_of(d={A: LOW}).compare({"A": A}), kind)(path, **options)
    assert Path(path).read_text() == "kept"
