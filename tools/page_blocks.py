"""The parts of the README and the manual that are made from results/reference/ and the code."""

import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import pandas as pd
import yaml
from scipy.stats import gmean

from scbounds.bounds.registry import PROVED
from scbounds.learners.registry import LEARNERS
from scbounds.study.claim_text import TEXTS
from scbounds.study.claims import CLAIMS, KINDS
from scbounds.study.claims.introduction import AVERAGES
from scbounds.study.compared import TUNED_ON
from scbounds.study.published.cells import FAR
from scbounds.study.report.claim_sections import COUNTED, answer, tally, verdicts
from scbounds.study.report.reference import read_table
from scbounds.study.tables import unlabelled, vote_methods
from scbounds.study.tables.comparison import BASELINES, OURS, headline_blocks
from scbounds.study.tables.markup import markdown
from scbounds.study.tables.theorems import theorem_blocks
from scbounds.study.tables.votes import useful_blocks

ROOT = Path(__file__).parents[1]
REFERENCE = ROOT / "results" / "reference"
FULL = REFERENCE / "full"
DELTA, MANY_ROWS = 0.05, 1000
STAGES = ("download", "prepare", "split", "train", "evaluate", "studies", "figures", "report")
# The ways to certify a vote that the README shows, in the order of `vote_methods.METHODS`.
IN_README = [vote_methods.PAPER, vote_methods.PICK, vote_methods.SUBSET, vote_methods.HOLDOUT]


def untouched_votes() -> pd.DataFrame:
    """The full run's bagged and boosted votes, on the sets on which nothing was tuned."""
    table = read_table(FULL, "story")
    shown = table.vote.isin(vote_methods.ENSEMBLES) & table.method.isin(IN_README)
    return vote_methods.paired(table[shown & ~table.dataset.isin(TUNED_ON)])


def headline() -> str:
    table = untouched_votes()
    rows = [
        (vote, *(f"{r.upper:.2f} ({r.test_error:.2f})" for r in means.itertuples()))
        for vote, means in vote_methods.overall(table).groupby("vote", sort=False)
    ]
    sets = ", ".join(sorted(set(table.dataset)))
    return (
        f"{_table(('Vote', *IN_README), rows)}\n\n"
        "Each cell is the guaranteed error rate, with the test error in brackets. The table and "
        f"the figure are means over these UCI sets, on which we tuned nothing: {sets}."
    )


def verdict() -> str:
    return tally(read_table(FULL, "claims")).replace("this run", "our longest run")


def claims() -> str:
    runs = [verdicts(read_table(folder, "claims")) for folder in (FULL, REFERENCE)]
    rows = [
        (
            str(claim.number),
            f"{TEXTS[name].question} (§{claim.section})",
            *(answer(claim, found) for found in runs),
            ", ".join(row for row in claim.rows if row in COUNTED) or f"None: {KINDS[claim.kind]}",
        )
        for name, claim in CLAIMS.items()
    ]
    return _table(("", "Question", "Full run", "Default run", "Rows that count"), rows)


def averages() -> str:
    """The Introduction's sentence, for each average that the paper proposes."""
    runs = [read_table(folder, "claims").set_index("claim") for folder in (FULL, REFERENCE)]

    def cell(run: pd.DataFrame, row: str) -> str:
        if row not in run.index:
            return "not run"
        return f"{run.value[row]:.2f}, measurably below 1 on {run.met[row]}"

    _, *each = CLAIMS["introduction"].rows
    rows = [
        (row, label, *(cell(run, row) for run in runs))
        for row, label in zip(each, AVERAGES.values(), strict=True)
    ]
    return _table(("Row", "Average", "Full run", "Default run"), rows)


def theorems() -> str:
    return markdown(theorem_blocks(read_table(REFERENCE, "theorems"), DELTA))


def comparison() -> str:
    untouched_sets = headline_blocks(read_table(FULL, "comparison"), DELTA)[0]
    return markdown([untouched_sets])


def votes() -> str:
    full = read_table(FULL, "story")
    untouched = full[~full.dataset.isin(TUNED_ON)]
    designed = "the default sets, which shaped the design"
    return markdown(
        [
            *vote_methods.method_blocks(
                untouched, DELTA, "the sets that played no part in the design"
            ),
            *vote_methods.method_blocks(read_table(REFERENCE, "story"), DELTA, designed),
        ]
    )


def by_surrogate() -> str:
    table = unlabelled.compare(read_table(REFERENCE, "bounds"))
    return markdown(unlabelled.unlabelled_blocks(table, DELTA))


def useful() -> str:
    return markdown(useful_blocks(read_table(FULL, "vote_sizes")))


def sizes() -> str:
    """CertifiedClassifier against a hold-out of its own models, on few rows and on many."""
    means = read_table(FULL, "contender_sizes")
    uppers = means.pivot(index=["dataset", "training_rows"], columns="contender", values="upper")
    ratios = (uppers[OURS] / uppers[BASELINES["menu"]]).dropna()
    few = ratios.index.get_level_values("training_rows") < MANY_ROWS
    return (
        f"On the sets of the figure above, the certificate of `CertifiedClassifier` is "
        f"{gmean(ratios[few]):.2f} times the hold-out menu's below {MANY_ROWS:,} rows, in "
        f"geometric mean. From there on it is {gmean(ratios[~few]):.2f} times, and between "
        f"{ratios[~few].min():.2f} and {ratios[~few].max():.2f} in single cases."
    )


def published() -> str:
    cells = read_table(FULL, "published")
    far, constant = cells.dropna(subset="note"), (cells.constant_difference.abs() <= FAR).sum()
    opening = (
        f"In the full run, {len(cells) - len(far)} of the {len(cells)} cells are within two "
        f"standard errors. Always guessing one class is within two in {constant}. These are the "
        "others:\n"
    )
    rows = [
        (r.dataset, r.learner, r.selection, f"{r.difference:+.1f}", r.note)
        for r in far.itertuples()
    ]
    return (
        f"{opening}\n{_table(('Data set', 'Learner', 'Chosen by', 'Difference', 'Variants'), rows)}"
    )


def learners() -> str:
    default = yaml.safe_load((ROOT / "config/config.yaml").read_text("utf-8"))["learners"]
    rows = [
        (f"`{name}`", r.label, f"`{r.bounds[0]}`", "yes" * r.storable, "yes" * (name in default))
        for name, r in LEARNERS.items()
    ]
    return _table(("Name", "Learner", "Bound", "In `fit`", "In the default run"), rows)


def bounds() -> str:
    rows = [
        (f"`{name}`", b.risk_of, b.needs.value, "yes" * b.extension) for name, b in PROVED.items()
    ]
    return _table(("Name", "Bounds the risk of", "For", "Extension"), rows)


def stages() -> str:
    """Snakemake's own graph, with the rules of each file as one node, and no shortcuts."""
    with tempfile.TemporaryDirectory() as folder:
        options = [
            "--snakefile",
            ROOT / "Snakefile",
            "--directory",
            folder,
            "--config",
            "source=uci",
        ]
        command = [sys.executable, "-m", "snakemake", *options, "--rulegraph", "mermaid-js"]
        graph = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    home = {
        rule: stage
        for stage in STAGES
        for rule in re.findall(
            r"^(?:rule|use rule \w+ as) (\w+)",
            (ROOT / f"workflow/rules/{stage}.smk").read_text("utf-8"),
            re.MULTILINE,
        )
    }
    names = {node: home.get(rule) for node, rule in re.findall(r"(id\d+)\[(\w+)\]", graph)}
    edges = {(names[a], names[b]) for a, b in re.findall(r"(id\d+) --> (id\d+)", graph)}
    last = [(next(a for a in STAGES[::-1] if a != b and (a, b) in edges), b) for b in STAGES[1:]]
    return "\n".join(["```mermaid", "flowchart LR", *(f"  {a} --> {b}" for a, b in last), "```"])


def _table(header: tuple[str, ...], rows: list[tuple[str, ...]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ("---",) * len(header), *rows])


PAGES = {
    "README.md": (verdict, headline, stages),
    "docs/library.md": (learners, bounds),
    "docs/results.md": (
        claims,
        averages,
        theorems,
        comparison,
        sizes,
        votes,
        useful,
        by_surrogate,
        published,
    ),
}


def refreshed(text: str, parts: tuple[Callable[[], str], ...]) -> str:
    for part in parts:
        start, end = f"<!-- {part.__name__} -->\n", f"<!-- /{part.__name__} -->"
        head, rest = text.split(start)
        text = f"{head}{start}\n{part().strip()}\n\n{rest[rest.index(end) :]}"
    return text
