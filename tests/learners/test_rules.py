import re

import numpy as np
import pandas as pd
import pytest

from scbounds import RuleClassifier, certify, load, save

pytestmark = pytest.mark.filterwarnings("ignore::scbounds.GuaranteeWarning")


def table(m, seed, gaps=0.1):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "age": rng.uniform(20, 90, m),
            "dose": rng.normal(0.05, 0.02, m),
            "visits": rng.integers(6, size=m) * 1.0,
        }
    )
    X["site"] = rng.choice(["North", "South", "East"], m)
    X = X.mask(rng.random(X.shape) < [gaps, gaps if seed else 0, gaps, gaps])
    risk = (
        (X.age > 60) * 1
        + (X.dose > 0.06)
        + X.visits.isna()
        + (X.site == "East")
        + (rng.random(m) < 0.1)
    )
    return X, np.array(["low", "mid", "high"])[np.minimum(risk, 2)]


def meets(condition, X):
    """A reader's own understanding of one printed condition."""
    bare = re.sub(r"\*$| \(or is missing\)$", "", condition)
    cells = X[next(name for name in X if name in bare)]
    if " is " not in bare:
        met = X.eval(bare.replace("≤", "<="))
    elif bare.endswith("is missing"):
        met = cells.isna()
    else:
        named = cells.isin(re.findall("'(.*?)'", bare))
        met = cells.notna() & (~named if "not" in bare or "present" in bare else named)
    return met | (cells.isna() & (bare != condition))


@pytest.mark.parametrize("max_rules", [1, 3, 8, 16])
def test_the_printed_rules_are_the_classifier_and_their_counts_give_the_bound(max_rules, tmp_path):
    X, y = table(600, 0)
    model = RuleClassifier(max_rules=max_rules, random_state=0).fit(X, y)
    rules = re.findall(
        r"^(?:if (.*),|always) predict '(\w+)' \((\d+) wrong of (\d+)\)$",
        model.describe(),
        re.MULTILINE,
    )
    assert max_rules / 2 < len(rules) <= max_rules
    new = table(2000, 1, gaps=0.3)[0].replace({"South": "West"})
    # Rows on the very thresholds too.
    numbers = [float(n) for text, *_ in rules for n in re.findall(r"[\d.]+", text)]
    for name in ("age", "dose", "visits"):
        new.loc[new.sample(len(numbers), random_state=0).index, name] = numbers
    labels = np.full(len(new), "", object)
    for text, label, *_ in rules:
        parts = filter(None, re.split(r"(?<!present,) and ", text))
        labels[
            np.all([np.ones(len(new), bool), *(meets(part, new) for part in parts)], axis=0)
        ] += label
    assert labels.tolist() == model.predict(new, on_drift="ignore").tolist()
    assert all(len(f"{n:g}".strip("0.")) <= 4 for n in numbers)
    wrong, covered = np.array([rule[2:] for rule in rules], int).sum(axis=0)
    certificate = certify(model, X, y)
    assert (covered, wrong / covered) == (
        600 - certificate.mean_size,
        pytest.approx(certificate.empirical_error),
    )
    save(model, tmp_path / "m.json")
    loaded = load(tmp_path / "m.json")
    assert (loaded.describe(), certify(loaded, X, y)) == (model.describe(), certificate)


def test_a_pair_of_columns_that_say_nothing_alone_is_found():
    X = np.random.default_rng(0).integers(2, size=(400, 4))
    y = X[:, 0] ^ X[:, 1]
    assert RuleClassifier(max_rules=4, random_state=0).fit(X, y).score(X, y) == 1
