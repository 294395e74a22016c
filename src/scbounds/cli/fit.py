"""`scbounds fit`."""

import re
import shlex
from pathlib import Path
from typing import Any

import numpy as np

from scbounds.bounds.checks import check_count, check_delta
from scbounds.certificate.certify import issuer_for
from scbounds.cli import fit_report, guarantee, terminal
from scbounds.cli.paths import check_output
from scbounds.compression.menu.family import MOST_CATEGORIES
from scbounds.learners.parts import Parts, default_bound
from scbounds.learners.pilot import PilotPipeline
from scbounds.learners.registry import build_for_table
from scbounds.model_file.document import Document, write_document
from scbounds.model_file.origin import Origin
from scbounds.search.options import positive
from scbounds.support.randomness import draw_pilot
from scbounds.tables.columns import NUMERIC
from scbounds.tables.user_table import UserTable, read_table

# Rows times features, once categories are expanded: 320 MB for each copy.
MAX_ENCODED_CELLS = 40_000_000


def run(
    path: Path,
    layout: dict[str, Any],
    options: dict[str, Any],
    *,
    learner: str,
    miss_cost: float,
    delta: float,
    out: Path,
    as_json: bool,
) -> None:
    check_delta(delta)
    check_count("--seed", options["seed"] or 0, 0)
    positive("--miss-cost", miss_cost)
    build_for_table(learner, 0, miss_cost)
    check_output(out, path)
    if out.suffix.lower() in (".csv", ".tsv", ".xlsx", ".parquet"):
        raise ValueError(f"--out {out} is named as a table, and a model file is JSON.")
    with terminal.progress("Reading the table") as step:
        table = read_table(path, **layout, **options)
        step(f"Fitting {learner} on {len(table.y):,} rows")
        model = _fit(build_for_table(learner, table.seed, miss_cost), table)
        step("Certifying")
        y = model.classes_[(table.y > 0).astype(int)]
        issuer = issuer_for(parts := Parts.of(model), table.X, y)
        certificate = issuer.issue(default_bound(parts.learner), delta)
        rates = issuer.rates(delta) if issuer.has_rates else None
        summary = fit_report.summarise(model, table, issuer, certificate, rates)
        step("Writing the model file")
        settled = {"seed": table.seed, "positive": table.classes[1]}
        origin = Origin(learner, miss_cost, options | settled, table.checksums)
        write_document(Document(model, certificate, rates, origin), out)
        settled |= {"learner": learner, "miss_cost": miss_cost}
    terminal.warn(table.notes)
    if as_json:
        terminal.print_json(
            guarantee.as_json(certificate) | settled | summary | {"warnings": table.notes}
        )
        return
    fit_report.show(model, table, certificate, rates, summary)
    flags = [f"--{name}={value}" for name, value in layout.items() if value is not None]
    terminal.say()
    terminal.say(f"Wrote {out} (learner {learner}, seed {table.seed}). It contains training rows.")
    terminal.say(
        f"Check it with: {shlex.join(['scbounds', 'verify', str(out), str(path), *flags])}"
    )


def _fit(model: Any, table: UserTable) -> Any:
    if isinstance(model, PilotPipeline):
        _check_size(table, model.size)
        pilot, rest = draw_pilot(len(table.y), model.size, table.seed)
        if len(set(table.y[rest])) < 2:
            raise ValueError(
                f"With {len(pilot)} of the {len(table.y)} rows set aside for scaling, the rest "
                "hold one class only. Bring more rows of the rarer class."
            )
    else:
        _check_size(table, MOST_CATEGORIES)
    # Fitted on −1 and +1, so that the spelling of the labels cannot change the model.
    model.fit(table.X, table.y)
    whole = all(re.fullmatch(r"0|-?[1-9][0-9]{0,14}", name) for name in table.classes)
    classes = np.array([int(name) if whole else name for name in table.classes])
    Parts.of(model).relabel(classes)
    return model


def _check_size(table: UserTable, categories: int) -> None:
    features = sum(
        1 if kind == NUMERIC else min(table.X[name].nunique(), categories)
        for name, kind in table.kinds.items()
    )
    if features * len(table.y) > MAX_ENCODED_CELLS:
        raise ValueError(
            f"With categories expanded, the table has up to {features:,} features on "
            f"{len(table.y):,} rows, and the limit is {MAX_ENCODED_CELLS:,} cells. Use --drop, or "
            "a random subset of the rows."
        )
