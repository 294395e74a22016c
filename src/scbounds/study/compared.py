"""The learners and baselines that the comparisons include."""

from typing import NamedTuple


class Method(NamedTuple):
    """A learner with one of its bounds, as a table of comparisons names it."""

    label: str
    learner: str
    bound: str
    # Methods of one group are shown together.
    group: str = ""


# Their groups are "paper", "vote" or "single" for the extensions, "hold-out", and a user's "own"
# or "unproved".
# These have their place and label. Any other learner whose `figure` is "comparison" follows them,
# and so do a user's learners and bounds.
METHODS = (
    Method("SCM", "scm", "binomial_tail", "paper"),
    Method("Bagged SCM, optimal", "optimal_bagged_scm", "factor_two", "paper"),
    Method("Forest, Catoni", "certified_forest", "factor_two_catoni", "vote"),
    Method("Forest, tandem", "tandem_forest", "tandem", "vote"),
    Method("Forest, C-bound", "tandem_forest", "c_bound", "vote"),
    Method("Kernel and tree vote, Catoni", "menu_vote", "factor_two_catoni", "vote"),
    Method("Kernel and tree committee", "menu_committee", "committee", "vote"),
    Method("SVM, Pick-to-Learn", "pick_svm", "campi_garatti", "single"),
    Method("RuleClassifier", "rules", "binomial_tail", "single"),
    Method("CertifiedClassifier", "certified", "binomial_tail", "single"),
    Method("Hold-out forest", "holdout_forest", "binomial_tail", "hold-out"),
    Method("Hold-out kernel model", "holdout_kernel", "binomial_tail", "hold-out"),
    Method("Hold-out best model", "holdout_menu", "binomial_tail", "hold-out"),
)

# The menu, the subsets' sizes and the Gibbs SCM's prior were settled on these sets, so no headline
# rests on them.
TUNED_ON = (
    "breastw", "votes", "haberman", "bupa", "glass", "wdbc", "ionosphere", "sonar", "tic-tac-toe"
)  # fmt: skip
# Each of the paper's ensembles, and the same ensemble fitted on a subset as one voter.
ON_SUBSET = {n: f"subset_{n}" for n in ("bagged_scm", "boosted_scm", "bagged_rce", "boosted_rce")}
VOTES = (*ON_SUBSET, *ON_SUBSET.values())
