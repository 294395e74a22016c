"""Each name gives its own theorem on the right evidence, and each result is kept as it was made."""

import json
import warnings
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.preprocessing import StandardScaler
from support import disc

from scbounds import (
    Bagging,
    PACBayesSCM,
    PilotPipeline,
    RCENetwork,
    SetCoveringMachine,
    bounds,
    certify,
    certify_holdout,
    certify_metrics,
    evidence_of,
    load,
    save,
)
from scbounds.bounds.registry import BOUNDS, Assumption
from scbounds.core.model import fitted_model

X, Y = disc(80)


@pytest.fixture(scope="module")
def scm():
    return SetCoveringMachine(max_rules=1).fit(X, Y)


@pytest.mark.parametrize(
    ("name", "target", "needs", "extension"),
    [
        ("theorem1", "gibbs", Assumption.NO_COMPRESSION, False),
        ("theorem3", "gibbs", Assumption.DECIDES, False),
        ("theorem7", "predict", Assumption.ONE_VOTER, False),
        ("binomial_tail", "predict", Assumption.ONE_VOTER, False),
        ("corollary8", "gibbs", Assumption.ONE_INDEX_SET, False),
        ("theorem9", "gibbs", Assumption.EXACT, False),
        ("factor_two", "predict", Assumption.DECIDES, False),
        ("corollary11", "gibbs", Assumption.ABSTAINS, False),
        ("corollary12", "predict", Assumption.ABSTAINS, False),
        ("kl_maurer", "gibbs", Assumption.DECIDES, True),
        ("factor_two_maurer", "predict", Assumption.DECIDES, True),
        ("catoni", "gibbs", Assumption.DECIDES, True),
        ("factor_two_catoni", "predict", Assumption.DECIDES, True),
        ("committee", "predict", Assumption.DECIDES, True),
        ("tandem", "predict", Assumption.EXACT, True),
        ("c_bound", "predict", Assumption.EXACT_BINARY, True),
        ("chebyshev_cantelli", "predict", Assumption.EXACT, True),
        ("split_kl", "predict", Assumption.EXACT, True),
        ("dirichlet_margin", "predict", Assumption.ONE_POOL, True),
    ],
)
def test_a_name_stands_for_its_theorem_with_that_theorems_hypotheses(
    name, target, needs, extension
):
    named = BOUNDS[name]
    assert named.function is getattr(bounds, name)
    assert (named.risk_of, named.needs, named.extension) == (target, needs, extension)
    assert named.lossy == (name == "theorem9")


def test_theorem_9_pays_for_naming_the_errors(scm):
    evidence = evidence_of(scm, X, Y)
    assert evidence.errors[0] > 0
    expected = bounds.theorem9(evidence.compress_errors(), 0.05)
    assert certify(scm, X, Y, "theorem9").upper == expected.upper


def test_an_own_bound_may_be_a_number_or_a_whole_bound(scm):
    whole, proved = certify(scm, X, Y, bounds.theorem3), certify(scm, X, Y, "theorem3")
    assert whole == replace(proved, bound="your own: theorem3", target="predict")
    for answer, upper in ((0, 0), (0.25, 0.25), (7, 1)):
        found = certify(scm, X, Y, lambda evidence, delta, answer=answer: answer, delta=0.1)
        assert (found.upper, found.lower, found.confidence) == (upper, 0, -np.log(0.1))
    for answer in (-0.1, np.nan, "0.1", replace(proved, upper=proved.lower / 2)):
        with pytest.raises(ValueError, match="must return a Bound or a number"):
            certify(scm, X, Y, lambda evidence, delta, answer=answer: answer)


@pytest.mark.parametrize("cost", [0, 0.9])
def test_a_saved_certificate_is_recomputed_at_its_own_cost_of_abstaining(cost, tmp_path):
    model, path = RCENetwork().fit(X, Y), tmp_path / "model.json"
    certificate = certify(model, X, Y, "corollary11", abstain_cost=cost)
    assert certificate.upper == bounds.corollary11(evidence_of(model, X, Y), 0.05, cost).upper
    save(model, path, certificate=certificate)
    load(path, X=X, y=Y)
    assert json.loads(path.read_text())["certificate"]["abstain_cost"] == cost


def test_a_result_is_not_saved_with_the_same_voter_from_other_rows(scm, tmp_path):
    others = SetCoveringMachine(max_rules=1).fit(X * 2, Y)
    assert vars(fitted_model(others).posterior) == vars(fitted_model(scm).posterior)
    with pytest.raises(ValueError, match="certificate"):
        save(others, tmp_path / "model.json", certificate=certify(scm, X, Y))


def test_a_printed_certificate_has_its_sentence_its_terms_and_its_conditions(scm):
    sentence, terms, conditions = str(certify(scm, X, Y)).split("\n\n")
    assert sentence.startswith("With 95% confidence")
    assert sentence.endswith("will be.")
    assert conditions.startswith("Assumed, and not checked:\n  The table")
    evidence = evidence_of(scm, X, Y)
    assert {line[:26].strip(): line[26:] for line in terms.splitlines()} == {
        "bound": "binomial_tail",
        "rows (m)": "80",
        "distinct voters": "1",
        "mean compression size": f"{evidence.sizes[0]}.00",
        "empirical error": f"{evidence.errors[0] / (80 - evidence.sizes[0]):.4f}",
        "KL (nats)": f"{-evidence.log_priors[0]:.2f}",
        "confidence term (nats)": f"{np.log(20):.2f}",
    }


def test_only_an_unnamed_positive_class_is_refused():
    names = np.where(Y > 0, "ill", "well")
    model = SetCoveringMachine(max_rules=1).fit(X, names)
    with pytest.raises(ValueError, match="positive='ill'"):
        certify_metrics(model, X, names)
    with warnings.catch_warnings(action="error"):
        certify_metrics(model, X, names, positive="ill")
        certify_holdout(names, names, positive="ill")


def test_scores_held_as_objects_are_numbers():
    scores = X[:, 0] + Y
    found = certify_holdout(Y, Y, scores=pd.Series(scores, dtype=object))
    assert found.equals(certify_holdout(Y, Y, scores=scores))


@pytest.mark.parametrize(
    "model", [PACBayesSCM(), RCENetwork(), Bagging(n_estimators=3, random_state=0)]
)
def test_a_tally_among_all_voters_is_the_tally(model):
    vote = fitted_model(model.fit(X, Y)).vote
    judges = np.ones((len(vote.weights), len(X)), bool)
    assert np.allclose(vote.ballots_among(X, judges).weights, vote.ballots(X).weights)


@pytest.mark.parametrize(
    "model", [SetCoveringMachine(), PilotPipeline(StandardScaler(), SetCoveringMachine())]
)
def test_rows_and_labels_of_unlike_length_are_refused(model):
    with pytest.raises(ValueError, match=r"inconsistent numbers of samples: \[80, 79\]"):
        model.fit(X, Y[1:])
