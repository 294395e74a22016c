"""The parts of the README and the manual that are made from results/reference/ and the code."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd
from scipy.stats import gmean

from scbounds.bounds.registry import PROVED
from scbounds.learners.registry import LEARNERS, OFFERED
from scbounds.study.claim_text import TEXTS
from scbounds.study.claims import CLAIMS
from scbounds.study.compared import TUNED_ON
from scbounds.study.published.cells import FAR, UNEXPLAINED
from scbounds.study.report.claim_sections import answer, outcomes, tally, verdicts
from scbounds.study.report.reference import read_table
from scbounds.study.tables import vote_methods
from scbounds.study.tables.comparison import BASELINES, OURS, overall
from scbounds.study.tables.summary import rounded_up

ROOT = Path(__file__).parents[1]
REFERENCE = ROOT / "results" / "reference"
FULL = REFERENCE / "full"
MANY_ROWS, SMALL_LOSS = 1000, 0.015
# The ways to certify a vote that the README shows, in the order of `vote_methods.METHODS`.
IN_README = [vote_methods.PAPER, vote_methods.PICK, vote_methods.SUBSET, vote_methods.HOLDOUT]
# The learners of comparison.csv that the manual shows, with its words for them.
COMPARED = {
    "SCM": "The paper's SCM",
    "Bagged SCM, optimal": "The paper's bagged SCM, with fitted weights",
    "Forest, tandem": "A forest, by the tandem bound",
    "Forest, Catoni": "A forest, by Catoni's bound",
    "Kernel and tree committee": "A vote of three of our models",
    "RuleClassifier": "`RuleClassifier`",
    OURS: "`CertifiedClassifier`",
    BASELINES["forest"]: "Hold-out forest",
    BASELINES["menu"]: "Hold-out of our models",
}


def untouched_votes() -> pd.DataFrame:
    """The full run's bagged and boosted votes, on the sets on which nothing was tuned."""
    table = read_table(FULL, "story")
    shown = table.vote.isin(vote_methods.ENSEMBLES) & table.method.isin(IN_README)
    return vote_methods.paired(table[shown & ~table.dataset.isin(TUNED_ON)])


def headline() -> str:
    table = untouched_votes()
    rows = [
        (vote, *(_cell(r) for r in means.itertuples()))
        for vote, means in vote_methods.overall(table).groupby("vote", sort=False)
    ]
    sets = ", ".join(sorted(set(table.dataset)))
    return (
        f"{_table(('Vote', *IN_README), rows)}\n\n"
        "Each cell is the guaranteed error rate, with the test error in brackets. The table and "
        f"the figure are means over these UCI sets, on which we tuned nothing: {sets}."
    )


def verdict() -> str:
    claims = read_table(FULL, "claims")
    contradicted = (
        f"- {says[0].upper()}{says[1:]}." for _, says in outcomes(claims)["contradicted"]
    )
    counts = tally(claims).replace("this run", "our full run")
    return "\n".join([f"{counts} These claims are contradicted:", "", *contradicted])


def claims() -> str:
    runs = [verdicts(read_table(folder, "claims")) for folder in (FULL, REFERENCE)]
    rows = [
        (
            f"`{name}`" + r"\*" * (claim.kind != "paper"),
            f"{TEXTS[name].question} (§{claim.section})",
            *(answer(claim, found) for found in runs),
        )
        for name, claim in CLAIMS.items()
    ]
    return _table(("Study", "Question, and the paper's section", "Full run", "Default run"), rows)


def comparison() -> str:
    table = read_table(FULL, "comparison")
    table = table[~table.dataset.isin(TUNED_ON)]
    means = overall(table).loc[list(COMPARED)]
    rows = [
        (COMPARED[r.Index], f"{r.forest:.2f}", f"{r.menu:.2f}", f"{r.test_error:.3f}")
        for r in means.itertuples()
    ]
    header = ("Learner", "÷ hold-out forest", "÷ hold-out of our models", "Test error")
    return (
        f"{_table(header, rows)}\n\nEach certificate is divided by a hold-out's on the same set. "
        f"These are geometric means over the {table.dataset.nunique()} added sets, with the mean "
        "test error. A forest has 100 trees."
    )


def votes() -> str:
    table = _ensembles_on_added_sets()
    means = vote_methods.overall(table)
    cells = {(r.method, r.vote): _cell(r) for r in means.itertuples()}
    rows = [
        (method, *(cells.get((method, vote), "") for vote in vote_methods.ENSEMBLES))
        for method in vote_methods.METHODS
        if method in set(means.method)
    ]
    return (
        f"{_table(('Certified by', *vote_methods.ENSEMBLES), rows)}\n\n"
        "Each cell is the mean certificate, with the test error in brackets, over the added sets "
        f"that ran every method: {', '.join(sorted(set(table.dataset)))}."
    )


def picks() -> str:
    """The accuracy that Pick-to-Learn gives up against the same vote on all rows."""
    table = _ensembles_on_added_sets()
    errors = table.pivot(index=["dataset", "vote"], columns="method", values="test_error")
    lost = errors[vote_methods.PICK] - errors[vote_methods.PAPER]
    return (
        f"Of those {len(lost)} pairs of a set and a vote, {(lost > SMALL_LOSS).sum()} lose more "
        f"than {SMALL_LOSS} in accuracy against a fit on all rows, and the worst loses "
        f"{lost.max():.3f}."
    )


def _ensembles_on_added_sets() -> pd.DataFrame:
    table = read_table(FULL, "story")
    shown = table.vote.isin(vote_methods.ENSEMBLES) & ~table.dataset.isin(TUNED_ON)
    return vote_methods.paired(table[shown])


def sizes() -> str:
    """CertifiedClassifier against a hold-out of its own models, on few rows and on many."""
    means = read_table(FULL, "contender_sizes")
    uppers = means.pivot(index=["dataset", "training_rows"], columns="contender", values="upper")
    ratios = (uppers[OURS] / uppers[BASELINES["menu"]]).dropna()
    few = ratios.index.get_level_values("training_rows") < MANY_ROWS
    return (
        f"On samples from {', '.join(sorted(set(means.dataset)))}, its certificate is "
        f"{gmean(ratios[few]):.2f} times the hold-out's below {MANY_ROWS:,} training rows, in "
        f"geometric mean. From there on it is {gmean(ratios[~few]):.2f} times, and between "
        f"{ratios[~few].min():.2f} and {ratios[~few].max():.2f} in single cases."
    )


def published() -> str:
    cells = read_table(FULL, "published")
    far, constant = cells.dropna(subset="note"), (cells.constant_difference.abs() <= FAR).sum()
    return (
        f"In the full run, {len(cells) - len(far)} of our {len(cells)} counts are within two "
        f"standard errors of theirs. Always guessing one class comes as close in {constant}. Of "
        f"the other {len(far)}, we err more in {(far.difference > 0).sum()}, and by up to "
        f"{far.difference.max():.1f} standard errors. Scaling the columns or choosing by a looser "
        f"bound brings {(far.note != UNEXPLAINED).sum()} of the {len(far)} within the limit."
    )


def learners() -> str:
    rows = {name: (f"`{name}`", r.label, f"`{r.bounds[0]}`") for name, r in LEARNERS.items()}
    offered = [rows.pop(name) for name in OFFERED]
    return "\n\n".join(
        [
            _table(("For `fit` and the workflow", "Learner", "Bound"), offered),
            _table(("For the workflow only", "Learner", "Bound"), list(rows.values())),
        ]
    )


def bounds() -> str:
    rows = [
        (f"`{name}`", b.risk_of, b.needs.value, "yes" * b.extension) for name, b in PROVED.items()
    ]
    return _table(("Name", "Bounds the risk of", "For", "Extension"), rows)


def _cell(mean: Any) -> str:
    return f"{rounded_up(mean.upper, 2)} ({mean.test_error:.2f})"


def _table(header: tuple[str, ...], rows: list[tuple[str, ...]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ("---",) * len(header), *rows])


PAGES = {
    "README.md": (verdict, headline),
    "docs/library.md": (learners, bounds),
    "docs/results.md": (claims, published, comparison, sizes, votes, picks),
}


def refreshed(text: str, parts: tuple[Callable[[], str], ...]) -> str:
    for part in parts:
        start, end = f"<!-- {part.__name__} -->\n", f"<!-- /{part.__name__} -->"
        head, rest = text.split(start)
        text = f"{head}{start}\n{part().strip()}\n\n{rest[rest.index(end) :]}"
    return text
