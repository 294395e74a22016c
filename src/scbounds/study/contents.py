"""Every figure with its caption, function and data, and which figures and tables a run has.

Drawing and the report's map both read this list, and Snakemake does so without importing pandas.
"""

from typing import NamedTuple

from scbounds.learners.registry import LEARNERS
from scbounds.study.claim_text import TEXTS
from scbounds.study.compared import ON_SUBSET, VOTES

OWN_FIGURE = "certificates_own"
BOUNDS, NESTED = "tables/bounds.csv", "tables/sample_size.csv"


class Drawing(NamedTuple):
    caption: str
    # Under scbounds.study. It takes the tables in `data`, and then the `arguments`.
    function: str
    data: tuple[str, ...] = (BOUNDS,)
    arguments: tuple[str, ...] = ()

    @property
    def rule(self) -> str:
        return "draw_claims" if self.data[0].startswith("studies/") else "draw"


_GROUPS = {
    "certificates": "single, bagged and boosted SCMs and RCE networks",
    "certificates_posteriors": "SCMs under other priors, and posteriors fitted to the bound",
    "certificates_others": "decision lists, perceptrons, SVMs and the remaining learners",
    "certificates_rules": "rules on single columns, which are extensions of the paper",
    OWN_FIGURE: "your own learners",
}
FIGURES = {
    "story": Drawing(
        "Each way to certify a classifier, as a row that joins its test error to its certificate. "
        "The shorter the bar, the tighter the certificate. Within one vote's panel, means are "
        "over the same data sets. The paper's theorem and the tandem and C-bounds certify one and "
        "the same vote, fitted on all training rows; the last two do not cover RCE networks, whose "
        "balls abstain. Pick-to-Learn refits the vote on the rows that it gets wrong. “On a "
        "subset” keeps the best of six fits on random subsets, and the hold-out fits once, on half "
        "of the rows. “By a surrogate” certifies the vote that was fitted on all training rows, "
        "and is the only way that reads the test rows, without their labels. An SVM is one "
        "classifier, so the binomial tail bound certifies it, and only "
        "under Pick-to-Learn are its columns scaled.",
        "figures.vote_methods.draw",
        ("tables/story.csv",),
    ),
    "gaps": Drawing(
        "What the paper's certificate for a vote is made of. A bar starts with the vote's test "
        "error. The paper bounds the Gibbs classifier, which asks one random member for each row "
        "and so tends to err more. The bound then adds its terms for the sample's size and the "
        "members' complexity, and is doubled. The members of an RCE network may abstain, and the "
        "Gibbs classifier pays for that too. Dots below a bar are the same vote fitted on a random "
        "subset of the rows, which is our extension. A line is empty where that vote did not run.",
        "figures.votes.draw_gaps",
    ),
    "plane": Drawing(
        "What a compression set is: an SCM and an RCE network on synthetic points, each rebuilt "
        "from its centres and borders alone. The RCE network has a ball only for rows that are not "
        "yet covered.",
        "figures.plane.draw",
        ("studies/plane_rows.csv", "studies/plane_grid.csv"),
    ),
    "region": Drawing(
        "The error and abstention rates that Theorem 10 allows an RCE network, and the points "
        "that give Corollaries 11 and 12, on one split. At a cost of 1/2 both touch the region at "
        "the same point, as the paper's footnote 8 implies. The dashed line is the tangent there.",
        "figures.region.draw",
    ),
    "comparison": Drawing(
        "Certificates of the paper's bounds, the extensions and the hold-outs on the same splits. "
        "Each is joined to its test error. A certificate left of the dashed line beats every "
        "hold-out. The panels have their own scales.",
        "figures.comparison.draw_sets",
    ),
    "sample_size": Drawing(
        "Certificates of the paper's SCM, the extensions and the hold-outs against the number of "
        "training rows. Both axes are logarithmic. Some votes are left out, to keep it legible.",
        "figures.comparison.draw_sizes",
        (NESTED,),
    ),
    "vote_sizes": Drawing(
        "Certificates of bagged and boosted votes against the number of training rows. A "
        "certificate is useful once it is below the error of always guessing the larger class.",
        "figures.votes.draw_sizes",
        (NESTED,),
    ),
    "own_bounds": Drawing(
        "Each of your bounds beside the bound that it is like, and the test risk that both bound. "
        "Yours are unproved, so a smaller figure is no better until it has a proof.",
        "figures.own_bounds.draw_bounds",
        ("tables/own_bounds.csv",),
    ),
    "own_coverage": Drawing(
        "How often each of your unproved bounds is false where the true risk is known, with 95% "
        "intervals, on the same samples as the bound that it is like. A learner with a scheme or "
        "weights of yours is tested under our bounds and yours. A bound is refuted where its "
        "interval lies wholly to the right of its δ.",
        "figures.own_bounds.draw_coverage",
        ("studies/own_coverage.csv",),
    ),
    **{
        name: Drawing(
            f"Certificates of {learners}, by data set. Each is joined to the test risk that it "
            "bounds: that of the model's predictions, or that of its Gibbs classifier.",
            "figures.certificates.draw",
            arguments=(name,),
        )
        for name, learners in _GROUPS.items()
    },
    **{
        f"ensemble_size_{name}": Drawing(
            f"{entry.label}: the bounds and test risks of the vote and of the Gibbs classifier, "
            "against the number of members.",
            "figures.ensemble_size.draw",
            ("tables/ensemble_size.csv",),
            (name,),
        )
        for name, entry in LEARNERS.items()
        if entry.staged
    },
    **{
        f"claim_{name}": Drawing(
            text.caption, "figures.claims.draw", (f"studies/{name}.csv",), (name,)
        )
        for name, text in TEXTS.items()
    },
}


def figure_of(learner: str) -> str:
    return LEARNERS[learner].figure if learner in LEARNERS else OWN_FIGURE


def figures_of(learners: list[str]) -> list[str]:
    """The figures that these learners give something to show in."""
    names = {figure_of(name) for name in learners}
    names |= {f"ensemble_size_{name}" for name in learners} & FIGURES.keys()
    if {*ON_SUBSET} & {*learners}:
        names.add("gaps")
    if "gaps" in names:
        names.add("story")
    if OWN_FIGURE in names:
        names |= {"comparison", "story"}
    return sorted(names)


def tables_of(learners: list[str], own_bounds: bool) -> list[str]:
    """The tables that follow from these learners' rows of bounds.csv."""
    figures = figures_of(learners)
    wanted = {
        "spread": {"scm", "gibbs_scm"} <= {*learners},
        "comparison": "comparison" in figures,
        "votes": bool({*VOTES} & {*learners}),
        "story": "story" in figures,
        "unlabelled": any(name in LEARNERS and LEARNERS[name].surrogate for name in learners),
        "own_bounds": own_bounds,
    }
    return ["summary", "overview", "theorems", *(name for name in wanted if wanted[name])]
