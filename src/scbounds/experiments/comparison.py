"""Who meets whom in the study of the extensions against a hold-out."""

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
    Contender("CertifiedClassifier", "certified", "binomial_tail", "single"),
    Contender("Hold-out forest", "holdout_forest", "binomial_tail", "hold-out"),
    Contender("Hold-out menu", "holdout_menu", "binomial_tail", "hold-out"),
)
# The study needs these two, and shows whichever others ran.
NEEDED = ["certified", "holdout_forest"]

# The sets on which the menu was settled, with an outside baseline for votes: the mean certificate
# and test error of a 100-tree forest under MajorityVoteBounds (Lorenzen et al., commit 23f8669).
# That is the least of its optimised first-order and tandem bounds, at δ = 0.05, on ten other
# half/half splits.
OUTSIDE_DELTA = 0.05
OUTSIDE_VOTE = {
    "breastw": (0.248, 0.032),
    "votes": (0.338, 0.036),
    "haberman": (0.901, 0.313),
    "bupa": (0.98, 0.33),
    "glass": (0.743, 0.175),
    "wdbc": (0.298, 0.055),
    "ionosphere": (0.489, 0.091),
    "sonar": (0.984, 0.249),
    "tic-tac-toe": (0.509, 0.177),
}
