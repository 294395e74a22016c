"""Ways in which a certificate was, or could have been, about something else than it said."""

import json
import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from patient_tables import command_line, patients, with_column, write
from support import disc

from scbounds import (
    CertifiedClassifier,
    CertifiedThreshold,
    PilotPipeline,
    RuleClassifier,
    SetCoveringMachine,
    TableEncoder,
    certify,
    certify_metrics,
    certify_rates,
    evidence_of,
    load,
    save,
)
from scbounds.bounds.gibbs import theorem3

X, Y = disc(150)
FROZEN = Path(__file__).parents[1] / "cli/version_2/every_kind"


@pytest.fixture
def scbounds(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return command_line(capsys)


def fit(scbounds, rows, *flags):
    write(Path("table.csv"), rows)
    common = ["--label", "outcome", "--out", "model.json", "--seed", 1]
    return scbounds("fit", "table.csv", *common, *flags)


def edit(source, change):
    record = json.loads(Path(source).read_text())
    change(record)
    Path("model.json").write_text(json.dumps(record))


def seldom_measured(rng, m):
    """One column gives the label. The others are tests that are seldom made, and then read 0."""
    x, made = rng.normal(size=m), rng.random((m, 400)) < 0.004
    labs = [{f"lab{j}": 0.0 if on else None for j, on in enumerate(row)} for row in made]
    return pd.DataFrame(labs).assign(x=x), x + rng.normal(0, 0.1, m) > 0


@pytest.mark.filterwarnings("ignore::scbounds.GuaranteeWarning")
@pytest.mark.parametrize(
    "model",
    [
        CertifiedClassifier(random_state=1),
        PilotPipeline(TableEncoder(), SetCoveringMachine(), random_state=1),
    ],
)
def test_a_column_that_was_empty_in_training_moves_no_prediction(model):
    rng = np.random.default_rng(1)
    (X, y), (X_new, y_new) = seldom_measured(rng, 200), seldom_measured(rng, 600)
    predicted, empty = model.fit(X, y).predict(X_new), X.columns[X.isna().all()]
    assert np.array_equal(predicted, model.predict(X_new.assign(**dict.fromkeys(empty, 1e6))))
    assert np.mean(predicted != y_new) <= certify(model, X, y).upper < 0.25


@pytest.mark.parametrize("learner", ["certified", "scm", "rules"])
def test_nor_on_the_command_line_whatever_new_rows_hold_in_it(scbounds, learner):
    done = fit(scbounds, with_column(patients(), "lab", lambda t: ""), "--learner", learner)
    assert done.status == 0
    answers = []
    for cell in ("", "1000", "raised"):
        write(Path("new.csv"), with_column(patients(seed=1), "lab", lambda t, cell=cell: cell))
        done = scbounds("predict", "model.json", "new.csv", "--anyway")
        answers.append([row[-1] for row in done.rows[1:]])
    assert answers[0] == answers[1] == answers[2]
    assert set(answers[0]) == {"yes", "no"}


def test_an_old_file_with_that_leak_gets_no_certificate_in_python():
    table = pd.read_csv(FROZEN / "rare.csv")
    X, y, cause = table.drop(columns="outcome"), table.outcome, "empty on a voter's own rows.*again"
    with pytest.raises(ValueError, match=cause):
        load(FROZEN / "rare_scm.json", X=X, y=y)
    with pytest.raises(ValueError, match=cause):
        certify(load(FROZEN / "rare_scm.json"), X, y)


@pytest.mark.parametrize(("factor", "status"), [(1.01, 0), (0.99, 1), (100, 1)])
def test_an_old_file_may_claim_less_than_is_recomputed_and_never_more(scbounds, factor, status):
    def change(record):
        record["certificate"]["upper"] *= factor
        record["metrics"]["table"][1]["bound"] /= factor

    edit(FROZEN / "from_arff.json", change)
    assert scbounds("verify", "model.json", FROZEN / "table.arff").status == status


READINGS = {
    "decimal marks": lambda inputs: inputs["reading"]["numeric"][1].update(decimal=","),
    "reading.profile": lambda inputs: inputs["reading"].update(profile=None),
    "version": lambda inputs: inputs["reading"].update(version=2),
    "unordered_digest": lambda inputs: inputs.update(unordered_digest=None),
}


@pytest.mark.parametrize("learner", ["certified", "scm"])
@pytest.mark.parametrize(("words", "change"), READINGS.items(), ids=READINGS)
def test_an_edited_reading_is_named(scbounds, learner, words, change):
    fit(scbounds, patients(), "--learner", learner)
    edit("model.json", lambda record: change([*record["pipelines"], record["learner"]][0]))
    done = scbounds("verify", "model.json", "table.csv")
    assert (done.status, words in done.out) == (1, True)


def test_an_old_file_whose_decimal_mark_is_not_its_tables_gets_a_warning(scbounds):
    edit(
        FROZEN / "rare_certified.json", lambda record: READINGS["decimal marks"](record["learner"])
    )
    assert "decimal mark ','" in scbounds("verify", "model.json", FROZEN / "rare.csv").err


CLAIMS = {"certificate": certify, "rates": certify_rates, "metrics": certify_metrics}


@pytest.mark.parametrize(("name", "claim"), CLAIMS.items())
@pytest.mark.parametrize(
    ("model", "change"),
    [
        (SetCoveringMachine(), {"max_rules": 0}),
        (RuleClassifier(random_state=0), {"miss_cost": 1.001}),
        (RuleClassifier(random_state=0), {"random_state": 1}),
    ],
)
def test_a_claim_is_saved_only_with_its_own_model(tmp_path, name, claim, model, change):
    path, first = tmp_path / "model.json", pickle.loads(pickle.dumps(model)).fit(X, Y)
    found = {name: pickle.loads(pickle.dumps(claim(first, X, Y)))}
    save(first, path, **found)
    save(load(path), path, **found)
    before = path.read_bytes()
    with pytest.raises(ValueError, match=f"{name}= is not what"):
        save(first.set_params(**change).fit(X, Y), path, **found)
    assert path.read_bytes() == before


def test_a_claim_that_was_changed_is_not_saved(tmp_path):
    model = SetCoveringMachine().fit(X, Y)
    changed = {
        "certificate": replace(certify(model, X, Y), upper=0.01),
        "metrics": certify_metrics(model, X, Y).assign(bound=0.99),
    }
    for name, claim in changed.items():
        with pytest.raises(ValueError, match="was changed"):
            save(model, tmp_path / "model.json", **{name: claim})


@pytest.mark.parametrize(
    ("model", "change"),
    [
        (RuleClassifier(), {"miss_cost": 3, "max_rules": 1, "random_state": 5}),
        (CertifiedThreshold(max_miss_rate=0.3), {"max_miss_rate": 0.01, "size": 0.1}),
        (
            PilotPipeline(TableEncoder(), SetCoveringMachine()),
            {"size": 5, "estimator__zeta": "uniform"},
        ),
    ],
)
def test_a_model_is_saved_as_it_was_fitted(tmp_path, model, change):
    first, second = tmp_path / "first.json", tmp_path / "second.json"
    save(model.fit(X, Y), first, certificate=certify(model, X, Y))
    save(model.set_params(**change), second, certificate=certify(model, X, Y))
    assert first.read_bytes() == second.read_bytes()
    assert np.array_equal(load(second, X=X, y=Y).predict(X), model.predict(X))


SUBGROUPS = {
    "words": ["North", "south", "all"],
    "numbers": ["1.50", "10", "2.0"],
    "codes": ["01", "02", "10"],
    "flags": ["TRUE", "FALSE", "FALSE"],
    "gaps": ["None", "", "mild"],
}


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize("by", [*([name] for name in SUBGROUPS), ["words", "codes"]], ids=str)
def test_subgroups_from_python_verify_from_the_file(scbounds, by, named):
    cells = {name: SUBGROUPS[name] * 50 for name in by}
    pd.DataFrame({"u": X[:, 0], "v": X[:, 1], **cells, "y": Y}).round(4).to_csv(
        "t.csv", index=False
    )
    table = pd.read_csv("t.csv")
    rows, groups = (table[n] if named else table[n].to_numpy() for n in (["u", "v"], by))
    model = SetCoveringMachine().fit(rows, table.y)
    save(model, "model.json", metrics=certify_metrics(model, rows, table.y, by=groups))
    flags = [flag for name in by for flag in ("--by", name)]
    assert scbounds("verify", "model.json", "t.csv", "--label", "y", *flags).status == 0
    table[by[0]] = np.roll(table[by[0]], 1)
    table.to_csv("t.csv", index=False)
    assert scbounds("verify", "model.json", "t.csv", "--label", "y", *flags).status == 1


def test_a_bound_of_the_callers_own_says_so_and_is_not_saved(tmp_path):
    model = SetCoveringMachine().fit(X, Y)

    def halved(evidence, delta):
        return theorem3(evidence, delta).upper / 2

    certificate = certify(model, X, Y, halved, delta=0.1)
    assert certificate.upper == theorem3(evidence_of(model, X, Y), 0.1).upper / 2
    assert (certificate.bound, certificate.delta) == ("your own: halved", 0.1)
    assert str(certificate).startswith("This bound is your own, and is not proved")
    with pytest.raises(ValueError, match="a bound of your own"):
        save(model, tmp_path / "model.json", certificate=certificate)


@pytest.mark.parametrize("answer", [float("nan"), -0.1, None, "0.1", True])
def test_a_bound_of_the_callers_own_must_return_a_rate(answer):
    with pytest.raises(ValueError, match="must return a Bound or a number"):
        certify(SetCoveringMachine().fit(X, Y), X, Y, lambda evidence, delta: answer)


@pytest.mark.parametrize(
    ("flags", "together"),
    [
        (["--learner", "scm"], "with the table of metrics, holds together with 85% confidence"),
        (["--max-miss-rate", 0.3, "--delta", 0.1], "holds together with 60% confidence"),
        (["--learner", "scm", "--delta", 0.4], "need not hold together"),
    ],
)
def test_guarantees_that_are_printed_together_say_how_they_hold_together(scbounds, flags, together):
    out = fit(scbounds, patients(), *flags, "--report", "page.html").out
    (sentence,) = (line for line in out.splitlines() if together in line)
    assert sentence in Path("page.html").read_text()
    assert out.splitlines()[0] in scbounds("verify", "model.json", "table.csv").out


def test_print_uses_the_words_of_the_command_line_and_states_the_conditions(scbounds):
    headline = fit(scbounds, patients(), "--max-miss-rate", 0.3).out.splitlines()[0]
    text = str(load("model.json").guarantee_)
    assert text.startswith(headline)
    assert "holds together with 90% confidence" in text
    assert "Assumed, and not checked" in text
