"""Models and samples that several test files share."""

import numpy as np
import pytest
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.preprocessing import StandardScaler

from scbounds import (
    Bagging,
    Boosting,
    CompressedSVC,
    DecisionListMachine,
    GibbsSCM,
    KernelPerceptron,
    PACBayesSCM,
    PilotPipeline,
    RCENetwork,
    SetCoveringMachine,
    ThresholdSCM,
)
from scbounds.learners.one_row.estimator import OneRowVote
from scbounds.learners.registry import LEARNERS
from scbounds.learners.stumps.estimator import StumpVote
from scbounds.plugin import ABSTAIN, CompressedClassifier, TrainingSet, fitted_model, reconstruct

WEAK = {"penalty": 1, "max_rules": 2}
HOLES = {"features": "balls_and_holes"}

# A learner listed here goes through the whole of tests/learners/test_every_learner.py.
ON_SCHEMES = {
    "scm": SetCoveringMachine(),
    "scm_unpruned": SetCoveringMachine(prune=False, metric=["manhattan", "chebyshev"]),
    "rce": RCENetwork(),
    "rce_reilly": RCENetwork(border="own_class", centres="uncovered", metric="manhattan"),
    "bagged_scm": Bagging(n_estimators=5),
    "bagged_rce": Bagging(RCENetwork(), n_estimators=5),
    "boosted_scm": Boosting(n_estimators=5),
    "boosted_rce": Boosting(RCENetwork(), n_estimators=20),
    "scm_borders": SetCoveringMachine(message_prior="borders", zeta="geometric"),
    "scm_uniform": SetCoveringMachine(zeta="uniform"),
    "optimal_bagged_scm": Bagging(n_estimators=5, weights="optimal"),
    "optimal_boosted_scm": Boosting(n_estimators=5, weights="optimal"),
    "optimal_bagged_rce": Bagging(RCENetwork(), n_estimators=3, weights="optimal"),
    "tandem_bagged_scm": Bagging(n_estimators=4, weights="optimal", bound="tandem"),
    "gibbs_scm": GibbsSCM(max_rules=2),
    "pac_bayes_scm": PACBayesSCM(),
    "bagged_pac_bayes_scm": Bagging(PACBayesSCM(**WEAK), n_estimators=5),
    "boosted_pac_bayes_scm": Boosting(PACBayesSCM(**WEAK), n_estimators=5),
    "dlm": DecisionListMachine(),
    "dlm_holes": DecisionListMachine(**HOLES, prune=False),
    "bagged_dlm": Bagging(DecisionListMachine(penalty=1), n_estimators=5),
    "boosted_dlm": Boosting(DecisionListMachine(**HOLES, **WEAK), n_estimators=5),
    "perceptron": KernelPerceptron(),
    "perceptron_vote": KernelPerceptron(n_permutations=4, kernel="linear", weights="optimal"),
    "svc": CompressedSVC(),
    "bagged_svc": Bagging(CompressedSVC(), n_estimators=3),
    "boosted_svc": Boosting(CompressedSVC(gamma=1), n_estimators=3),
    "threshold_scm": ThresholdSCM(),
    "bagged_threshold_scm": Bagging(ThresholdSCM(), n_estimators=4),
    "boosted_threshold_scm": Boosting(ThresholdSCM(**WEAK), n_estimators=4),
    "stump_vote": StumpVote(),
    "one_row_vote": OneRowVote(),
}
# So does any learner of the registry whose class is not among those.
ON_SCHEMES |= {
    name: model
    for name, recipe in LEARNERS.items()
    if isinstance(model := recipe.build(members=4, seed=0), CompressedClassifier)
    and type(model) not in set(map(type, ON_SCHEMES.values()))
}
MODELS = ON_SCHEMES | {"pilot": PilotPipeline(StandardScaler(), SetCoveringMachine())}

every_learner = pytest.mark.parametrize("model", ON_SCHEMES.values(), ids=ON_SCHEMES)
# The others have no voters of their own, and tests/learners/test_surrogate.py covers them.
WITH_VOTERS = [name for name, recipe in LEARNERS.items() if not recipe.surrogate]
every_recipe = pytest.mark.parametrize("name", WITH_VOTERS)
PICKING = [name for name, recipe in LEARNERS.items() if "campi_garatti" in recipe.bounds]
# Pick-to-Learn has no search: its loop is in the trusted core.
every_search = pytest.mark.parametrize(
    "name", [name for name in WITH_VOTERS if name not in PICKING]
)
every_model = pytest.mark.parametrize("model", MODELS.values(), ids=MODELS)


def _interface(model):
    """Presets that share this run the same code around their searches."""
    method_parts = ("kind", "reads_columns")
    return type(model), *(getattr(model, name, bool)() for name in method_parts)


_CLASSES = {_interface(model): name for name, model in reversed(MODELS.items())}
every_class = pytest.mark.parametrize(
    "model", [MODELS[name] for name in _CLASSES.values()], ids=_CLASSES.values()
)


def seeded(model, seed=0):
    seeds = [name for name in model.get_params() if name.endswith("random_state")]
    return clone(model).set_params(**dict.fromkeys(seeds, seed))


def training_set(X, y):
    """Labels of −1 and +1 become the 0 and 1 that the kernel takes."""
    return TrainingSet(X, np.maximum(y, 0).astype(np.int64))


def scheme_of(fitted, X):
    """The scheme of a learner that was fitted on X."""
    model = fitted_model(fitted)
    return model.method.make_scheme(X[list(model.posterior.pilot)])


def outputs(classifier, X):
    """A voter's outputs as the paper has them: −1 or +1, 0 if it abstains, or a mean of those."""
    if hasattr(classifier, "mean_sign"):
        return classifier.mean_sign(X)
    labels = classifier.predict(X)
    return np.where(labels == ABSTAIN, 0, 2 * labels - 1)


def rebuilt_outputs(scheme, voter, X, y):
    """The outputs on X of the classifier that the voter's own rows give."""
    return outputs(reconstruct(scheme, voter, X, training_set(X, y).y), X)


def disc(m=120, seed=0, noise=0.05):
    """Points of the plane, positive within a disc, with some labels flipped."""
    rng = np.random.default_rng(seed)
    X = rng.uniform(-1, 1, (m, 2))
    positive = (np.hypot(*X.T) < 0.75) ^ (rng.random(m) < noise)
    return X, np.where(positive, 1, -1).astype(np.int8)


def coin_flips(m, seed):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(m, 3)), rng.choice(np.array([-1, 1], np.int8), m)


@st.composite
def tiny_samples(draw, max_rows=12):
    """Rows on a small grid, so that ties, duplicates and contradictory rows are common."""
    cell = st.tuples(st.integers(0, 3), st.integers(0, 3))
    X = draw(st.lists(cell, min_size=2, max_size=max_rows))
    y = draw(
        st.lists(st.sampled_from([-1, 1]), min_size=len(X), max_size=len(X)).filter(
            lambda labels: len(set(labels)) == 2
        )
    )
    return np.array(X, dtype=float), np.array(y, dtype=np.int8)
