import numpy as np
import pandas as pd
import pytest

from scbounds.study.tables import vote_methods
from scbounds.study.tables.latex import latex
from scbounds.study.tables.layouts import MEANS
from scbounds.study.tables.markup import markdown
from scbounds.study.tables.spread import HEADERS, compare, spread_blocks
from scbounds.study.tables.summary import MEASURES, Block, overview_blocks, summarise
from scbounds.study.tables.votes import useful_blocks


def results(rows):
    frame = pd.DataFrame(rows, columns=["dataset", "learner", "bound", "target", "upper"])
    status = np.where(frame.upper.isna(), "refused", "ok")
    others = dict.fromkeys({*MEASURES, "effective_voters"} - {"upper"}, frame.upper / 2)
    return frame.assign(status=status, split=0, **others)


SUMMARY = summarise(
    results(
        [
            ("glass", "scm", "binomial_tail", "predict", 0.2),
            ("glass", "scm", "theorem7", "predict", 0.1),
            ("glass", "scm", "binomial_tail", "predict", 0.4),
            ("glass", "scm", "binomial_tail", "predict", np.nan),
            ("glass", "rce", "corollary12", "predict", np.nan),
            ("sonar", "scm", "binomial_tail", "predict", 1.0),
        ]
    )
)


def test_refused_splits_are_counted_and_not_averaged():
    row = SUMMARY.iloc[0]
    assert (row.splits, row.refused) == (2, 1)
    assert (row.upper_mean, row.upper_std) == pytest.approx((0.3, 0.02**0.5))


def test_the_overview_shows_the_first_bound_not_the_least():
    (block,) = overview_blocks(SUMMARY, 0.05)
    assert block.cells.to_numpy().tolist() == [
        ["SCM", "certificate", "0.300 ± 0.141", "1.000"],
        ["SCM", "test error", "0.150 ± 0.071", "0.500"],
        ["RCE", "certificate", "refused", "not run"],
        ["RCE", "test error", "refused", "not run"],
    ]


@pytest.mark.parametrize("name", ["summary", "overview", "theorems", "story", "votes", "spread"])
def test_a_certificate_is_rounded_up_and_a_test_risk_is_not(name):
    rows = [
        ("glass", "bagged_scm", "factor_two", "predict", 0.2001),
        ("glass", "bagged_scm", "theorem3", "gibbs", 0.2001),
        ("glass", "scm", "binomial_tail", "predict", 0.2001),
        ("glass", "scm", "theorem3", "gibbs", 0.2001),
        ("glass", "gibbs_scm", "theorem3", "gibbs", 0.2001),
        ("glass", "gibbs_scm", "catoni", "gibbs", 0.2001),
    ]
    compute, lay_out = MEANS[name]
    frame = results(rows).assign(empirical_abstention=0, budget=0, test_error=0)
    text = markdown(lay_out(compute(frame), 0.05))
    assert "0.201" in text
    assert "0.200" not in text
    assert "0.101" not in text


def test_text_stays_text():
    blocks = [Block("δ & 5%", pd.DataFrame({"a_b": ["_x_|<b>\n\\input{y}"]}), labels=1)]
    text = latex(blocks * 2, "name")
    assert r"| \_x\_\|\<b\> \\input{y} |" in markdown(blocks)
    assert r"\_x\_\textbar{}\textless{}b\textgreater{} \textbackslash{}input\{y\}" in text
    assert r"\caption{$\delta$ \& 5\%.}\label{tab:name}" in text
    assert r"\label{tab:name-2}" in text


def test_the_gibbs_scm_is_compared_on_shared_splits_only():
    rows = [("gibbs_scm", "theorem3"), ("scm", "theorem3"), ("scm", "binomial_tail")]
    rows.append(("gibbs_scm", "catoni"))
    uppers = [(0.2, 0.4, 0.1, 0.1), (0.6, 0.4, 0.3, 0.5), (np.nan, 0.9, 0.9, 0.9)]
    frame = pd.DataFrame(
        [
            ("glass", n, *row, u)
            for n, us in enumerate(uppers)
            for row, u in zip(rows, us, strict=True)
        ],
        columns=["dataset", "split", "learner", "bound", "upper"],
    ).assign(test_risk=0.1, effective_voters=1)
    frame["status"] = np.where(frame.upper.isna(), "refused", "ok")
    (block,) = spread_blocks(compare(frame), 0.05)
    assert block.cells.iloc[0].tolist() == [
        *("glass", "0.400", "0.400", "1.000", "1 of 2", "0.200", "2.000", "0.300", "1.500")
    ]
    assert len(spread_blocks(compare(frame[frame.split == 2]), 0.05)[0].cells) == 1


def test_characters_that_pdflatex_lacks_have_a_stand_in():
    text = latex([Block("", pd.DataFrame({"é": ["β"]}), labels=1)], "name")
    assert r"{\ifdefined\Umathchar β\else(U+03B2)\fi} \\" in text
    assert "é \\\\" in text


def test_a_wide_latex_table_wraps_headings_and_labels_but_no_number():
    numbers = {f"Test error {n}": ["0.1 ± 0.2"] * 2 for n in range(5)}
    cells = pd.DataFrame({"Measure": ["word " * 30, "short"], **numbers})
    text = latex([Block("", cells, labels=1)], "name")
    # Five numbers of 9 characters and five gaps of 2 leave 45 of the 100.
    assert text.count(r"\parbox[t]{22.5em}") == 1
    assert r"Test\\error 4\end{tabular}" in text
    assert text.count(r"0.1 $\pm$ 0.2") == 10
    narrow = latex([Block("", cells.iloc[1:], labels=1)], "name")
    assert "parbox" not in narrow
    assert "{tabular}" not in narrow


def test_a_data_set_may_share_its_name_with_a_heading():
    (block,) = overview_blocks(SUMMARY.replace({"glass": "Learner"}), 0.05)
    assert list(block.cells) == ["Learner", "Measure", "Learner", "sonar"]
    table = pd.DataFrame(1, index=[0], columns=[*HEADERS, "splits"]).assign(
        dataset="geometric mean"
    )
    assert len(spread_blocks(table, 0.05)[0].cells) == 2


def test_a_vote_is_useful_from_the_size_after_which_it_stays_below_guessing():
    sizes = pd.DataFrame(
        {"training_rows": [100, 300, 1000, 3000] * 2, "upper": [0.3, 0.5, 0.3, 0.2] + [0.9] * 4}
    )
    sizes = sizes.assign(dataset="a", learner=["bagged_scm"] * 4 + ["boosted_scm"] * 4)
    (block,) = useful_blocks(sizes.assign(guessing_error=0.4))
    assert block.cells.a.tolist() == ["1,000", "not by 3,000"]


def test_the_binomial_tail_is_not_called_the_papers_theorem():
    rows = [
        ("glass", "svc", "binomial_tail", "predict", 0.5),
        ("glass", "bagged_scm", "factor_two", "predict", 0.7),
    ]
    table = vote_methods.compare(results(rows))
    assert dict(zip(table.bound, table.method, strict=True)) == {
        "binomial_tail": "Binomial tail",
        "factor_two": "The paper's theorem",
    }
