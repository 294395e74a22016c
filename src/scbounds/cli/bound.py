"""`scbounds bound`."""

import math
from dataclasses import asdict
from typing import Any

from scbounds import bounds
from scbounds.bounds.checks import check_count
from scbounds.bounds.evidence import Evidence
from scbounds.bounds.expected import ExpectedEvidence
from scbounds.bounds.registry import BOUNDS
from scbounds.cli import guarantee, terminal
from scbounds.guarantees.certificate import evaluate
from scbounds.guarantees.wording import Scope, sentences
from scbounds.utils.percent import up

THEOREMS = (*(name for name, b in BOUNDS.items() if not (b.on_pairs or b.on_pool)), "theorem10")
MAX_ROWS = 10**9
PREFERENT = (
    "campi_garatti holds only for a preferent scheme, such as Pick-to-Learn, with its start set "
    "left out of --rows. For an SCM or any other greedy learner it is no guarantee."
)


def evidence_from(theorem: str, rows: int, given: dict[str, str | None]) -> Evidence:
    """Build evidence from the text of the flags, which `given` has by their names."""
    check_count("--rows", rows, 1)
    if rows > MAX_ROWS:
        raise ValueError(f"--rows must be at most {MAX_ROWS:,}.")
    lists = {flag: _numbers(flag, text) for flag, text in given.items() if text is not None}
    if theorem == "campi_garatti":
        if lists.keys() & {"kl", "log-prior"}:
            raise ValueError(f"{PREFERENT} It takes no --log-prior or --kl.")
        lists["log-prior"] = [0.0]
    if ("kl" in lists) == ("log-prior" in lists):
        raise ValueError("Give either --log-prior, for each voter, or --kl, for a whole posterior.")
    voters = max(map(len, lists.values()))
    for flag, values in lists.items():
        if len(values) not in (1, voters):
            raise ValueError(f"--{flag} has {len(values)} values, and there are {voters} voters.")
        lists[flag] = values * (voters // len(values))
    shared: dict[str, Any] = {
        "m": rows,
        "weights": lists["weight"],
        "sizes": lists["size"],
        "errors": lists["errors"],
    }
    if "log-prior" in lists:
        return Evidence(**shared, log_priors=lists["log-prior"], abstentions=lists["abstentions"])
    if voters > 1 or any(lists["abstentions"]) or not lists["kl"][0] >= 0:
        raise ValueError("--kl is one non-negative number, and takes no lists or --abstentions.")
    return ExpectedEvidence(**shared, log_priors=[-lists["kl"][0]])


def run(
    theorem: str,
    evidence: Evidence,
    *,
    lossy: bool,
    delta: float,
    abstain_cost: float,
    as_json: bool,
) -> None:
    if theorem in BOUNDS and BOUNDS[theorem].on_pairs:
        raise ValueError(f"{theorem} needs counts on every pair of voters. Use scbounds.bounds.")
    if theorem in BOUNDS and BOUNDS[theorem].on_pool:
        raise ValueError(f"{theorem} needs each voter's error on each row. Use scbounds.bounds.")
    if theorem not in THEOREMS:
        raise ValueError(
            f"There is no theorem {theorem!r:.40}. Choose from: {', '.join(THEOREMS)}."
        )
    if lossy and theorem != "theorem9":
        raise ValueError("--lossy is for theorem9.")
    if theorem == "theorem9" and evidence.errors.any() and not lossy:
        raise ValueError("theorem9 is for voters without errors. Pass --lossy, or use theorem3.")
    if theorem == "theorem10":
        _show_region(bounds.theorem10(evidence, delta), delta, as_json)
        return
    certificate = evaluate(
        theorem, evidence.compress_errors() if lossy else evidence, delta, abstain_cost
    )
    if as_json:
        terminal.print_json(guarantee.as_json(certificate))
    else:
        terminal.say(sentences(certificate.guarantees(), Scope())[0], "bold")
        if theorem == "campi_garatti":
            terminal.say(PREFERENT)
        guarantee.show_terms(certificate)


def _show_region(region: bounds.Region, delta: float, as_json: bool) -> None:
    corners = {"upper": region.upper(1, 0), "abstention_upper": region.upper(0, 1)}
    if as_json:
        budget = region.budget if region.budget < math.inf else None
        terminal.print_json(
            corners | asdict(region) | {"budget": budget, "bound": "theorem10", "delta": delta}
        )
        return
    error, abstention = (up(value) for value in corners.values())
    terminal.say(
        f"Except with probability {delta:g} over the training sample, the Gibbs classifier's rates "
        f"of error e and abstention a satisfy kl({region.empirical_abstention:.6g}, "
        f"{region.empirical_error:.6g} || a, e) <= {region.budget:.6g}. So e is at most {error}, "
        f"and a at most {abstention}."
    )


def _numbers(flag: str, text: str) -> list[float]:
    try:
        values = [float(part) for part in text.replace("−", "-").split(",")]
    except ValueError:
        values = [math.nan]
    if not all(map(math.isfinite, values)):
        raise ValueError(f"--{flag} takes finite numbers with commas between, got {text!r:.40}.")
    return values
