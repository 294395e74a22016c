from pathlib import Path

import pandas as pd
import pytest

from scbounds.study.claims import CLAIMS
from scbounds.study.compared import TUNED_ON
from scbounds.study.report.claim_sections import COUNTED, answer
from scbounds.study.report.headlines import READ, headlines
from scbounds.study.report.reference import read_table

REFERENCE = Path(__file__).parents[3] / "results/reference"
DEFAULT, FULL = (
    {name: read_table(folder, name) for name in READ} for folder in (REFERENCE, REFERENCE / "full")
)


def answers(run, full):
    return {each.question: each.answer for each in headlines(run, full, "this run")}


def with_verdicts(tables, **verdicts):
    """Every row holds, but for those named, as in row_3b="partly". None leaves a row out."""
    claims = DEFAULT["claims"].assign(verdict="holds").set_index("claim")
    for name, verdict in verdicts.items():
        claims.loc[name.removeprefix("row_"), "verdict"] = verdict
    return tables | {"claims": claims.dropna(subset="verdict").reset_index()}


def test_each_distinct_claim_is_counted_once():
    assert COUNTED == ["0a", "2a", "3b", "5e", "7a", "10b", "12a", "12b", "13a", "15a"]
    kinds = {row: kind for claim in CLAIMS.values() for row, kind in claim.rows.items()}
    for tables in (DEFAULT, FULL):
        assert tables["claims"].kind.tolist() == tables["claims"].claim.map(kinds).tolist()


def test_a_hope_and_a_misprint_do_not_count_against_the_paper():
    run = with_verdicts(DEFAULT, row_5d="does not hold", row_8b="does not hold")
    word, text = answers(run, None)["Do the paper's claims hold?"]
    assert (word, text) == ("Yes", "Of its 10 distinct claims, all were tested: 10 confirmed.")


def test_the_count_of_claims_is_the_full_runs_and_says_where_the_other_differs():
    run = with_verdicts(DEFAULT, row_0a="does not hold")
    full = with_verdicts(FULL, row_0a=None, row_13a="partly")
    word, text = answers(run, full)["Do the paper's claims hold?"]
    assert word == "Partly"
    assert "9 were tested: 8 confirmed, 1 partly confirmed." in text
    assert "The full run lacks claim 0a, which is contradicted in this run." in text
    assert text.endswith("verdicts change: 13a from partly confirmed to confirmed.")


def test_no_headline_rests_on_a_set_that_shaped_the_design():
    summary, comparison, votes = FULL["summary"], FULL["comparison"], FULL["story"]
    spoiled = FULL | {
        "summary": summary.assign(
            upper_mean=summary.upper_mean.mask(summary.dataset.isin(TUNED_ON), 0.5)
        ),
        "story": votes.assign(upper=votes.upper.mask(votes.dataset.isin(TUNED_ON), 0.01)),
        "comparison": comparison.assign(
            ratio_holdout_menu=comparison.ratio_holdout_menu.mask(
                comparison.dataset.isin(TUNED_ON), 0.1
            )
        ),
    }
    found = answers(DEFAULT, FULL)
    assert found == answers(DEFAULT, spoiled)
    assert {each.word for each in found.values()} <= {"Yes", "No", "Partly"}


def test_the_answer_follows_the_numbers():
    question = "Is certifying on the training rows better than holding rows out?"
    for ratio, word in [(0.9, "Yes"), (1.1, "No")]:
        run = DEFAULT | {"comparison": DEFAULT["comparison"].assign(ratio_holdout_menu=ratio)}
        assert answers(run, None)[question].word == word


@pytest.mark.parametrize(("lost", "word"), [(0.01, "Yes"), (0.02, "No")])
def test_what_the_full_run_lacks_is_answered_by_the_other_and_says_so(lost, word):
    def without_picks(tables):
        return tables["story"][~tables["story"].learner.str.startswith("pick_")]

    paper = DEFAULT["story"].query("learner == 'bagged_scm' and bound == 'factor_two'")
    picked = paper.assign(method="Pick-to-Learn", upper=0.2, test_error=paper.test_error + lost)
    run = DEFAULT | {"story": pd.concat([without_picks(DEFAULT), picked], ignore_index=True)}
    found = answers(run, FULL | {"story": without_picks(FULL)})
    accuracy = found["Can that be done at nearly full accuracy?"]
    assert accuracy.word == word
    assert "the full run does not have it" in accuracy.text


@pytest.mark.parametrize(
    ("name", "verdicts", "expected"),
    [
        ("averaging", {"5a": "not shown", "5d": "does not hold", "5e": "holds"}, "Yes"),
        ("theorem7", {"8a": "holds", "8b": "does not hold"}, "Yes"),
        ("rce_gaps", {"12a": "holds", "12b": "does not hold"}, "Partly"),
        ("selection", {"14a": "does not hold", "14b": "holds"}, "No"),
        ("selection", {"14b": "holds"}, "Not tested"),
    ],
)
def test_a_claim_is_answered_by_the_rows_that_decide_it(name, verdicts, expected):
    assert answer(CLAIMS[name], verdicts) == expected
