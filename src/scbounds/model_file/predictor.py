"""The reconstructed vote as plain arrays, so that loading trains nothing."""

from typing import Any

import numpy as np

from scbounds.compression.kernel_machine import KernelMachine
from scbounds.compression.product import RandomConjunction, RandomRule
from scbounds.compression.rules import Rule, RuleList
from scbounds.compression.schemes.rce import Ball
from scbounds.compression.schemes.soft_scm import SoftConjunction
from scbounds.compression.storage import Record
from scbounds.compression.vote import Vote
from scbounds.support.arrays import Floats

# A voter is stored as the fields of its class, so renaming one changes the file format.
KINDS: dict[str, Any] = {
    "rule_list": RuleList,
    "ball": Ball,
    "kernel_machine": KernelMachine,
    "soft_conjunction": SoftConjunction,
    "random_conjunction": RandomConjunction,
}


class _Pool:
    """Voters share training rows, so each is stored once and named by its position."""

    def __init__(self) -> None:
        self.rows: dict[tuple[float, ...], int] = {}

    def positions(self, rows: Floats) -> list[int]:
        return [self.rows.setdefault(tuple(row), len(self.rows)) for row in rows.tolist()]


def encode_vote(vote: Vote) -> Record:
    pool = _Pool()
    voters = [_encode(classifier, pool) for classifier in vote.classifiers]
    return {
        "abstains": vote.abstains,
        "tie_share": vote.tie_share,
        "weights": vote.weights.tolist(),
        "rows": list(map(list, pool.rows)),
        "voters": voters,
    }


def decode_vote(record: Record, features: int) -> Vote:
    rows = floats(record["rows"]).reshape(len(record["rows"]), features)
    voters = tuple(_decode(voter, rows) for voter in record["voters"])
    weights = floats(record["weights"])
    if weights.shape != (len(voters),) or (weights < 0).any():
        raise ValueError("it needs one non-negative weight for each voter")
    return Vote(voters, weights, record["tie_share"], record["abstains"])


def floats(values: Any) -> Floats:
    array = np.array(values)
    if array.dtype.kind not in "fi" or not np.isfinite(array).all():
        raise ValueError("an array holds something other than finite numbers")
    return array.astype(np.float64)


def _encode(voter: Any, pool: _Pool) -> Record:
    (kind,) = (name for name in KINDS if KINDS[name] is type(voter))
    fields = _fields(voter, pool)
    match voter:
        case RuleList():
            fields["rules"] = [rule._asdict() for rule in voter.rules]
        case Ball():
            (fields["centre"],) = pool.positions(voter.centre[None])
        case RandomConjunction():
            fields["rules"] = [_fields(rule, pool) for rule in voter.rules]
    return {"kind": kind, **fields}


def _fields(part: Any, pool: _Pool) -> Record:
    return {
        name: pool.positions(value) if name in ("rows", "centres") else value
        for name, value in vars(part).items()
    }


def _decode(record: Record, rows: Floats) -> Any:
    fields = _with_rows(record, rows)
    kind = fields.pop("kind")
    match kind:
        case "rule_list":
            fields["rules"] = [Rule(**rule) for rule in fields["rules"]]
        case "ball":
            fields["centre"] = _named(rows, fields["centre"])
        case "kernel_machine":
            fields["coefficients"] = floats(fields["coefficients"])
        case "random_conjunction":
            fields["rules"] = [_random_rule(_with_rows(rule, rows)) for rule in fields["rules"]]
    if kind not in KINDS:
        raise ValueError(f"{kind!r} is no kind of voter")
    signs = [fields[name] for name in ("default", "label", "sign") if name in fields]
    if kind == "rule_list":
        signs += [rule.output for rule in fields["rules"]]
    if any(sign not in (-1, 1) for sign in signs):
        raise ValueError("a voter's output is neither -1 nor 1")
    return KINDS[kind](**fields)


def _random_rule(fields: Record) -> RandomRule:
    for name in ("radii", "cumulated"):
        fields[name] = list(map(floats, fields[name]))
    return RandomRule(**fields)


def _with_rows(record: Record, rows: Floats) -> Record:
    return {n: _named(rows, v) if n in ("rows", "centres") else v for n, v in record.items()}


def _named(rows: Floats, positions: Any) -> Floats:
    if (np.array(positions) < 0).any():
        raise ValueError("a voter names a row by a negative position")
    return rows[positions]
