"""`scbounds fit`."""

import re
import shlex
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np

from scbounds.bounds.checks import check_count, check_delta
from scbounds.certificate.certify import issuer_for
from scbounds.cli import fit_report, guarantee, terminal
from scbounds.cli.paths import check_output
from scbounds.learners.parts import Parts, default_bound
from scbounds.learners.pilot import PilotPipeline
from scbounds.learners.registry import DEFAULT, build_for_table
from scbounds.model_file.document import VERSION, Document, write_document
from scbounds.model_file.origin import Origin
from scbounds.model_file.verify import as_fitted
from scbounds.report.fit_summary import summarise
from scbounds.search.options import positive
from scbounds.tables.cells import listed
from scbounds.tables.encoding import MOST_CATEGORIES
from scbounds.tables.sheet import Layout, naming, read_sheet
from scbounds.tables.user_table import TableOptions, UserTable, parse_table

# Rows times features, once categories are expanded: 320 MB for each copy.
MAX_ENCODED_CELLS = 40_000_000


def run(
    path: Path,
    layout: Layout,
    options: TableOptions,
    *,
    learner: str,
    settings: dict[str, float],
    delta: float,
    out: Path,
    as_json: bool,
) -> None:
    """`settings` holds the learner's options that flags set."""
    check_delta(delta)
    check_count("--seed", options.seed or 0, 0)
    positive("--miss-cost", settings["miss_cost"])
    build_for_table(learner, 0, **settings)
    check_output(out, path)
    if out.suffix.lower() in (".csv", ".tsv", ".xlsx", ".parquet"):
        raise ValueError(f"--out {out} is named as a table, and a model file is JSON.")
    with terminal.progress("Reading the table") as step:
        with naming(path):
            whole = parse_table(read_sheet(path, layout, [options.label]), options)
        model = build_for_table(learner, whole.seed, **settings)
        table = as_fitted(whole, model, VERSION)
        step(f"Fitting {learner} on {len(table.y):,} rows")
        parts = _fit(model, table, learner)
        step("Certifying")
        issuer = issuer_for(parts, table.X, model.classes_[table.y], table.subjects)
        options = replace(
            options, seed=table.seed, positive=table.classes[1] if len(table.classes) == 2 else None
        )
        document = Document(
            model,
            issuer.issue(default_bound(parts.learner), delta),
            issuer.rates(delta, model.classes_) if issuer.has_rates else None,
            Origin(learner, settings, options, whole.checksums, whole.unlabelled),
        )
        summary = summarise(document, table, issuer)
        step("Writing the model file")
        write_document(document, out)
    terminal.warn(table.notes)
    if as_json:
        settled = {"learner": learner, "seed": table.seed, "positive": options.positive} | settings
        terminal.print_json(
            guarantee.claims_json(document) | settled | summary | {"warnings": table.notes}
        )
        return
    fit_report.show(document, table, summary, len(whole.y))
    flags = [f"--{name}={value}" for name, value in asdict(layout).items() if value is not None]
    terminal.say()
    terminal.say(f"Wrote {out} (learner {learner}, seed {table.seed}). It contains training rows.")
    terminal.say(
        f"Check it with: {shlex.join(['scbounds', 'verify', str(out), str(path), *flags])}"
    )


def _fit(model: Any, table: UserTable, learner: str) -> Parts:
    _check_size(table, model.size if isinstance(model, PilotPipeline) else MOST_CATEGORIES)
    if len(table.classes) > 2:
        if not model.__sklearn_tags__().classifier_tags.multi_class:
            raise ValueError(
                f"The labels hold {len(table.classes)} classes ({listed(table.classes, 5)}), and "
                f"{learner} takes two. Merge them into two, or use --learner {DEFAULT}."
            )
        if getattr(model, "miss_cost", 1) != 1:
            raise ValueError(
                f"--miss-cost is for two classes, and the labels hold {len(table.classes)}."
            )
    # Fitted on positions, so that the spelling of the labels cannot change the model.
    parts = Parts.of(model.fit(table.X, table.y, *[table.subjects] * (table.subjects is not None)))
    whole = all(re.fullmatch(r"0|-?[1-9][0-9]{0,14}", name) for name in table.classes)
    parts.relabel(np.array([int(name) if whole else name for name in table.classes]))
    return parts


def _check_size(table: UserTable, categories: int) -> None:
    reading = table.X.reading
    features = reading.width + sum(
        min(len(c.spellings), categories) - 1 for c in reading.categorical.values()
    )
    if features * len(table.y) > MAX_ENCODED_CELLS:
        raise ValueError(
            f"With categories expanded, the table has up to {features:,} features on "
            f"{len(table.y):,} rows, and the limit is {MAX_ENCODED_CELLS:,} cells. Use --drop, or "
            "a random subset of the rows."
        )
