from pathlib import Path

import pandas as pd
import pytest

from scbounds.study.claims import CLAIMS
from scbounds.study.compared import TUNED_ON
from scbounds.study.report.claim_sections import COUNTED, answer, outcomes, tally
from scbounds.study.report.headlines import READ, headlines
from scbounds.study.report.reference import read_table

REFERENCE = Path(__file__).parents[3] / "results/reference"
DEFAULT, FULL = (
    {name: read_table(folder, name) for name in READ} for folder in (REFERENCE, REFERENCE / "full")
)


def answers(run):
    return {each.name: each for each in headlines(run)}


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
    assert tally(run["claims"]).endswith("distinct claims, this run tested all: 10 confirmed.")


def test_the_count_of_claims_names_each_under_its_verdict():
    claims = with_verdicts(DEFAULT, row_0a=None, row_13a="partly")["claims"]
    assert tally(claims).endswith("tested 9: 8 confirmed, 1 partly confirmed.")
    assert [name for name, _ in outcomes(claims)["partly confirmed"]] == ["boosting"]


def test_the_sets_used_for_tuning_cannot_make_an_answer_yes():
    table = FULL["comparison"]
    ratios = table.dataset.isin(TUNED_ON).map({True: 0.1, False: 1.1})
    found = answers(FULL | {"comparison": table.assign(ratio_holdout_menu=ratios)})["menu"]
    assert (found.answer.word, found.untuned.word, found.word) == ("Yes", "No", "Partly")
    assert "certifies 1.10 times" in found.untuned.text
    assert not any(each.untuned for each in headlines(DEFAULT))


def test_the_answer_follows_the_numbers():
    for ratio, word in [(0.9, "Yes"), (1.1, "No")]:
        run = DEFAULT | {"comparison": DEFAULT["comparison"].assign(ratio_holdout_menu=ratio)}
        assert answers(run)["menu"].word == word


@pytest.mark.parametrize(("upper", "word"), [(0.01, "Yes"), (1.0, "No")])
def test_a_surrogate_is_judged_against_the_papers_certificate(upper, word):
    paper = DEFAULT["story"].query("learner == 'bagged_scm' and bound == 'factor_two'")
    story = pd.concat([paper, paper.assign(method="By a surrogate", upper=upper)])
    assert answers(DEFAULT | {"story": story.reset_index()})["surrogate"].word == word


@pytest.mark.parametrize(("lost", "word"), [(0.01, "Yes"), (0.02, "No")])
def test_nearly_full_accuracy_has_a_limit(lost, word):
    paper = DEFAULT["story"].query("learner == 'bagged_scm' and bound == 'factor_two'")
    picked = paper.assign(method="Pick-to-Learn", upper=0.2, test_error=paper.test_error + lost)
    assert "pick" not in answers(DEFAULT | {"story": paper})
    run = DEFAULT | {"story": pd.concat([paper, picked], ignore_index=True)}
    assert answers(run)["pick"].word == word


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
