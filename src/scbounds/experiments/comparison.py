"""The learners and baselines that the comparisons include."""

from typing import NamedTuple


class Contender(NamedTuple):
    label: str
    learner: str
    bound: str
    # "paper", "vote" and "single" for the extensions, or "hold-out".
    group: str


CONTENDERS = (
    Contender("SCM", "scm", "binomial_tail", "paper"),
    Contender("Bagged SCM, optimal", "optimal_bagged_scm", "factor_two", "paper"),
    Contender("Forest, Catoni", "certified_forest", "factor_two_catoni", "vote"),
    Contender("Forest, tandem", "tandem_forest", "tandem", "vote"),
    Contender("Forest, C-bound", "tandem_forest", "c_bound", "vote"),
    Contender("Menu vote, Catoni", "menu_vote", "factor_two_catoni", "vote"),
    Contender("Menu committee", "menu_committee", "committee", "vote"),
    Contender("RuleClassifier", "rules", "binomial_tail", "single"),
    Contender("CertifiedClassifier", "certified", "binomial_tail", "single"),
    Contender("Hold-out forest", "holdout_forest", "binomial_tail", "hold-out"),
    Contender("Hold-out kernel model", "holdout_kernel", "binomial_tail", "hold-out"),
    Contender("Hold-out menu", "holdout_menu", "binomial_tail", "hold-out"),
)
# The study needs these two, and shows whichever others ran.
NEEDED = ["certified", "holdout_forest"]

# The menu's kernel model was tuned on these sets, so no headline about the menu rests on them.
TUNED_ON = (
    "breastw", "votes", "haberman", "bupa", "glass", "wdbc", "ionosphere", "sonar", "tic-tac-toe"
)  # fmt: skip
# Each of the paper's ensembles, and the same ensemble fitted on a subset and certified whole.
ON_SUBSET = {n: f"subset_{n}" for n in ("bagged_scm", "boosted_scm", "bagged_rce", "boosted_rce")}
VOTES = (*ON_SUBSET, *ON_SUBSET.values())
