"""The run's main findings in plain sentences. Every number comes from its tables."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from scbounds.experiments.comparison import TUNED_ON
from scbounds.report import comparison, votes

Tables = Mapping[str, pd.DataFrame]


def headlines(tables: Tables) -> list[tuple[str, str]]:
    """Each finding's subject and its text. One is left out if the run lacks what it needs."""
    claims = tables["claims"].set_index("claim") if "claims" in tables else pd.DataFrame()
    return [
        *_validity(claims),
        *_votes(tables),
        *_averages(tables, claims),
        *_menu(tables),
        *_tally(claims),
    ]


def _validity(claims: pd.DataFrame) -> Iterator[tuple[str, str]]:
    if "2a" not in claims.index:
        return
    worst, control = claims.loc["2a"], claims.loc["2b"]
    beyond = "No bound fails" if worst.verdict == "holds" else "A bound fails"
    text = (
        f"{beyond} measurably more often than it may, in simulations where the true error is "
        f"known. Bounds that we broke on purpose are caught in {control.met}."
    )
    if "8b" in claims.index:
        text += (
            f" Theorem 7 is used in a corrected form: as printed, it fails on "
            f"{claims.value['8b']:.0%} of samples of coin flips."
        )
    yield "Do the bounds hold?", text


def _votes(tables: Tables) -> Iterator[tuple[str, str]]:
    if "votes" not in tables or (means := votes.overall(tables["votes"])).empty:
        return
    yield (
        "What does the paper certify for bagged and boosted votes?",
        f"On average over the sets, error rates of at most {_span(means.upper)}, for votes whose "
        f"test errors are {_span(means.test_error)}. The figure shows why.",
    )
    yield (
        "Can votes be certified better?",
        f"Fitted on a random subset and certified whole (an extension), the same ensembles get "
        f"{_span(means.subset_upper)}, or {_span(means.geometric_subset_upper)} in geometric mean. "
        f"Their test error changes by {np.mean(means.subset_test_error - means.test_error):+.3f}.",
    )


def _averages(tables: Tables, claims: pd.DataFrame) -> Iterator[tuple[str, str]]:
    if "5a" not in claims.index or tables.get("spread", pd.DataFrame()).empty:
        return
    ratios = np.exp(np.log(tables["spread"][["ratio_theorem3", "ratio_catoni"]]).mean())
    yield (
        "Does a random choice among many classifiers certify better than one?",
        f"Under the paper's Theorem 3, bagging gives {claims.value['5a']:.2f} times the bound of "
        f"one set covering machine, and boosting {claims.value['5d']:.2f} times. A distribution "
        f"fitted to the bound gives {ratios.ratio_theorem3:.2f}. With the sharpest bound on each "
        f"side, that ratio is {ratios.ratio_catoni:.2f}.",
    )


def _menu(tables: Tables) -> Iterator[tuple[str, str]]:
    if (table := tables.get("comparison")) is None:
        return
    untouched = table[~table.dataset.isin(TUNED_ON)]
    means = comparison.overall(untouched if len(untouched) else table)
    if comparison.OURS not in means.index or np.isnan(
        (ours := means.loc[comparison.OURS]).menu + ours.kernel
    ):
        return
    sets = (
        "that played no part in its design"
        if len(untouched)
        else "that it was tuned on, which flatter it"
    )
    yield (
        "Is this better than holding rows out?",
        f"`CertifiedClassifier` (an extension) certifies {ours.menu:.2f} times the bound of a "
        f"hold-out that chooses among the same models, and {ours.kernel:.2f} times that of its "
        f"kernel model alone, on {ours.sets:.0f} sets {sets}.",
    )


def _tally(claims: pd.DataFrame) -> Iterator[tuple[str, str]]:
    if claims.empty or (found := claims.verdict[claims.kind == "paper"].value_counts()).empty:
        return
    words = {
        "holds": "confirmed",
        "partly": "partly confirmed",
        "not shown": "not shown either way",
    }
    words["does not hold"] = "contradicted"
    counts = [f"{found[verdict]} {words[verdict]}" for verdict in words if verdict in found]
    yield (
        "How do the paper's claims fare?",
        f"We made {found.sum()} tests of them on these tables: {', '.join(counts)}.",
    )


def _span(values: pd.Series) -> str:
    return " to ".join(dict.fromkeys(f"{end:.2f}" for end in (values.min(), values.max())))
