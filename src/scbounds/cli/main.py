"""The commands and their flags. Nothing heavy is imported here, so that --help is quick."""

import gc
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from scbounds.cli.command import Command
from scbounds.cli.reporting import Reporting, metric_names
from scbounds.cli.text import printable
from scbounds.learners import registry

if TYPE_CHECKING:
    from scbounds.tables.files.parsed_file import Layout

app = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


def _text(metavar: str, help: str) -> Any:
    return Option(metavar=metavar, help=help, show_default=False)


def _json(contents: str) -> Any:
    return Option("--json", help=f"Print JSON, with {contents}.")


def _input(metavar: str, help: str) -> Any:
    return Argument(metavar=metavar, help=help, callback=_existing)


def _existing(given: Any) -> Any:
    """Report a missing file now, and not after the seconds that the libraries take to load."""
    for path in given if isinstance(given, list) else [given]:
        Path(path).stat()
    return given


TableFile = Annotated[
    Path, _input("TABLE", "A CSV, TSV, xlsx, Parquet, Stata, SPSS, SAS or ARFF file.")
]
ModelFile = Annotated[Path, _input("MODEL", "A model file.")]
Delta = Annotated[float, Option(metavar="P", help="The chance that the guarantee fails.")]
Group = Annotated[
    list[str] | None,
    _text("COLUMN", "The column that names each row's subject. Repeat it if several do."),
]
By = Annotated[
    list[str] | None,
    _text("COLUMN", "Bound the metrics for each value of this column too. Repeatable."),
]
Metrics = Annotated[
    list[str] | None,
    _text("NAMES", "Bound only these, as in error,auc. Fewer metrics get tighter bounds."),
]
Intervals = Annotated[
    bool, Option("--intervals", help="Give each metric a two-sided confidence interval too.")
]
Report = Annotated[Path | None, _text("FILE", "Write an HTML page to file. It holds no rows.")]
Overwrite = Annotated[
    bool, Option("--overwrite", help="Replace an output file even if it is of another kind.")
]
Positive = Annotated[str | None, _text("CLASS", "The class that counts as positive.")]
Independent = Annotated[
    bool, Option("--independent", help="State that rows are independent though they repeat.")
]
MaxMisses = Annotated[
    float | None, _text("P", "A target: miss at most this share of the positives.")
]
MaxAlarms = Annotated[
    float | None, _text("P", "A target: flag at most this share of the negatives.")
]
Separator = Annotated[str | None, _text("CHAR", "What separates cells: one character, or 'tab'.")]
Decimal = Annotated[str | None, _text("MARK", "The decimal mark, '.' or ',', as in 1,234.")]
Encoding = Annotated[str | None, _text("NAME", "The text's encoding, such as cp1251.")]
Header = Annotated[int | None, _text("LINE", "The header's line, or 0 for columns named 1, 2, ...")]
SheetName = Annotated[str | None, _text("NAME", "The workbook's sheet.")]


@app.callback(invoke_without_command=True)
def scbounds(
    context: typer.Context,
    version: Annotated[bool, Option("--version", help="Show the version and exit.")] = False,
) -> None:
    """Fit a classifier with a guarantee on its error that anyone can check."""
    if version:
        from importlib import metadata

        print(f"scbounds {metadata.version('scbounds')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        print(context.get_help())


@app.command(cls=Command)
def fit(
    context: typer.Context,
    table: TableFile,
    label: Annotated[str, _text("COLUMN", "The column to predict. Rows without it are left out.")],
    out: Annotated[Path, _text("FILE", "The model file to write. It contains training rows.")],
    learner: Annotated[
        str, Option(metavar="NAME", help=f"One of: {', '.join(registry.OFFERED)}.")
    ] = registry.DEFAULT,
    delta: Delta = 0.05,
    miss_cost: Annotated[
        float,
        Option(
            metavar="COST",
            help="What missing a positive costs, against 1 for a false alarm. For the learners "
            "certified and rules.",
        ),
    ] = 1.0,
    max_miss_rate: MaxMisses = None,
    max_false_alarm_rate: MaxAlarms = None,
    max_error_rate: Annotated[
        float | None,
        _text("P", "A target: abstain when unsure, and err on at most this share of answers."),
    ] = None,
    max_rules: Annotated[int | None, _text("N", "For --learner rules. The default is 8.")] = None,
    positive: Positive = None,
    by: By = None,
    metrics: Metrics = None,
    intervals: Intervals = False,
    report: Report = None,
    overwrite: Overwrite = False,
    details: Annotated[
        bool,
        Option("--details", help="Also print each column, confusion counts and the bound's terms."),
    ] = False,
    drop: Annotated[list[str] | None, _text("COLUMN", "Leave a column out. Repeatable.")] = None,
    keep: Annotated[
        list[str] | None,
        _text("COLUMN", "Use a column that would be left out, or would stop the fit. Repeatable."),
    ] = None,
    group: Group = None,
    independent: Independent = False,
    seed: Annotated[
        int | None, _text("N", "Repeat a fit. By default a fresh one is drawn.")
    ] = None,
    cores: Annotated[
        int | None, _text("N", "Use this many cores, not all. The model is the same.")
    ] = None,
    numeric: Annotated[
        list[str] | None, _text("COLUMN", "Read as numbers, with text as missing. Repeatable.")
    ] = None,
    categorical: Annotated[
        list[str] | None, _text("COLUMN", "Read as categories. Repeatable.")
    ] = None,
    keep_spelling: Annotated[
        list[str] | None, _text("COLUMN", "Read as categories, and merge no spellings. Repeatable.")
    ] = None,
    separator: Separator = None,
    decimal: Decimal = None,
    encoding: Encoding = None,
    header: Header = None,
    sheet: SheetName = None,
    as_json: Annotated[
        bool,
        _json(
            "the bound under 'upper', its terms, and the keys extension, rates, guarantee (the "
            "target), metrics, seed, rules, columns, confusion, confusion_matrix, beats_guessing "
            "and warnings. For pick_svm, 'picks' counts the rows in start, picked and still_wrong"
        ),
    ] = False,
) -> None:
    """Fit a classifier to a table, certify it, and write a model file.

    Choose the flags before you see a certificate. A target goes with the default learner, and a
    target on one class also with --learner rules.

    The positive class is by default the larger number or the later word. A cost or a target on
    one class needs --positive, unless the labels are like no and yes, or 0 and 1.

    The confusion counts of --details are not certified. They leave out the pilot rows, and a voter
    does not judge the rows of its own compression set. Those of gibbs_scm, which has no one such
    set, cover all the rows that the bound counts.
    """
    from scbounds.cli.fit import run
    from scbounds.tables.files.labelled_rows import TableOptions

    options = TableOptions(
        label=label,
        positive=positive,
        drop=drop or [],
        keep=keep or [],
        group=group or [],
        independent=independent,
        seed=seed,
        numeric=numeric or [],
        categorical=categorical or [],
        keep_spelling=keep_spelling or [],
        by=by or [],
    )
    layout = _layout(separator, decimal, encoding, header, sheet)
    settings = {
        "miss_cost": miss_cost,
        "max_rules": max_rules,
        "max_miss_rate": max_miss_rate,
        "max_false_alarm_rate": max_false_alarm_rate,
        "max_error_rate": max_error_rate,
    }
    reporting = Reporting(
        delta=delta,
        metrics=metric_names(metrics),
        intervals=intervals,
        report=report,
        overwrite=overwrite,
        as_json=as_json,
        command=context.meta["command"],
    )
    run(
        table,
        layout,
        options,
        reporting,
        learner=learner,
        settings=settings,
        out=out,
        details=details,
        cores=cores,
    )


@app.command(cls=Command)
def predict(
    model: ModelFile,
    table: TableFile,
    out: Annotated[
        Path | None, _text("FILE", "Write the CSV here, not to standard output.")
    ] = None,
    overwrite: Overwrite = False,
    scores: Annotated[
        bool, Option("--scores", help="Add the model's scores, which are not calibrated.")
    ] = False,
    explain: Annotated[
        bool,
        Option("--explain", help="Add the rule that decided each row, if the model has rules."),
    ] = False,
    anyway: Annotated[
        bool, Option("--anyway", help="Predict although the table is unlike the training table.")
    ] = False,
    separator: Separator = None,
    decimal: Decimal = None,
    encoding: Encoding = None,
    header: Header = None,
    sheet: SheetName = None,
) -> None:
    """Add a column of predictions to a table, as CSV.

    The output is UTF-8, with a row for each row that is not blank. If the table has a column named
    like an added one, the added one starts with 'new_'. A cell that a spreadsheet would run as a
    formula gets a leading apostrophe.

    With --scores, a single classifier adds 'score', which is positive where the positive class is
    predicted, or 'score_CLASS' for each of more than two classes. Votes and the learners certified
    and rules add 'share_CLASS'. With --explain, the added column is 'rule'.
    """
    from scbounds.cli.predict import run

    layout = _layout(separator, decimal, encoding, header, sheet)
    run(
        model,
        table,
        layout,
        out=out,
        overwrite=overwrite,
        scores=scores,
        rules=explain,
        anyway=anyway,
    )


@app.command(cls=Command)
def verify(
    model: ModelFile,
    table: TableFile,
    label: Annotated[
        str | None, _text("COLUMN", "The labels, for a model saved from Python.")
    ] = None,
    group: Group = None,
    by: Annotated[
        list[str] | None, _text("COLUMN", "The subgroups, for a model saved from Python.")
    ] = None,
    independent: Independent = False,
    keep: Annotated[
        list[str] | None, _text("COLUMN", "As for fit, if the model file lacks it. Repeatable.")
    ] = None,
    separator: Separator = None,
    decimal: Decimal = None,
    encoding: Encoding = None,
    header: Header = None,
    sheet: SheetName = None,
    as_json: Annotated[
        bool,
        _json(
            "the keys verified, differences, library_versions_may_explain and declared, and the "
            "recomputed guarantees. 'upper' is null unless the certificate holds"
        ),
    ] = False,
) -> int:
    """Recompute a model's certificate from its training table.

    The exit status is 0 if it holds, 1 if anything differs, and 2 if a file cannot be read.

    The table may be in another format, have its columns in another order, and lack the dropped
    columns that --by did not name.
    """
    from scbounds.cli.verify import run
    from scbounds.tables.hazards.statements import Statements

    layout = _layout(separator, decimal, encoding, header, sheet)
    stated = Statements.of(independent, keep or ())
    return 0 if run(model, table, layout, label, group or [], by or [], stated, as_json) else 1


@app.command(cls=Command)
def check(
    context: typer.Context,
    files: Annotated[
        list[Path],
        _input("[MODEL] TABLE", "Freshly labelled rows, with or without a model file."),
    ],
    label: Annotated[
        str | None, _text("COLUMN", "The true labels. A model from fit knows them.")
    ] = None,
    predicted: Annotated[
        str | None, _text("COLUMN", "Without a model: its labels. The default is 'prediction'.")
    ] = None,
    scores: Annotated[
        str | None,
        _text("COLUMN", "Without a model: its scores for the positive class, for the AUC."),
    ] = None,
    threshold: Annotated[
        float | None, _text("SCORE", "Predict positive from this score up. Fix it beforehand.")
    ] = None,
    abstains: Annotated[
        str | None, _text("COLUMN", "Without a model: true where it gave no answer.")
    ] = None,
    against: Annotated[
        str | None, _text("COLUMN", "Another model's labels, to bound the difference from.")
    ] = None,
    monitor: Annotated[
        bool, Option("--monitor", help="Test so that you may look again whenever the table grows.")
    ] = False,
    positive: Positive = None,
    by: By = None,
    metrics: Metrics = None,
    intervals: Intervals = False,
    report: Report = None,
    overwrite: Overwrite = False,
    group: Group = None,
    independent: Independent = False,
    fresh: Annotated[
        bool, Option("--fresh", help="State that the model was fitted on none of these rows.")
    ] = False,
    seed: Annotated[
        int | None, _text("N", "For the draw of each subject's row. Fix it beforehand.")
    ] = None,
    delta: Delta = 0.05,
    separator: Separator = None,
    decimal: Decimal = None,
    encoding: Encoding = None,
    header: Header = None,
    sheet: SheetName = None,
    as_json: Annotated[
        bool,
        _json(
            "the metrics. For a model file, 'tests' has an entry for each guarantee, and "
            "'untested' counts those left out"
        ),
    ] = False,
) -> int:
    """Bound any model's metrics on rows that it never saw.

    Given a model file, the exit status is 1 if the rows contradict any of its guarantees, and
    otherwise 3 if they could not test one.
    """
    from scbounds.cli.check import run
    from scbounds.cli.new_rows import CheckFlags

    if len(files) > 2:
        raise ValueError(
            f"check takes a table, or a model file and a table, and got {len(files)} files."
        )
    flags = CheckFlags(
        label=label,
        predicted=predicted,
        scores=scores,
        threshold=threshold,
        abstains=abstains,
        against=against,
        positive=positive,
        by=by or [],
        group=group or [],
        independent=independent,
        fresh=fresh,
        seed=seed,
    )
    layout = _layout(separator, decimal, encoding, header, sheet)
    reporting = Reporting(
        delta=delta,
        metrics=metric_names(metrics),
        intervals=intervals,
        report=report,
        overwrite=overwrite,
        as_json=as_json,
        command=context.meta["command"],
    )
    model = files[0] if len(files) == 2 else None
    return run(model, files[-1], layout, flags, reporting, monitor)


@app.command(cls=Command)
def plan(
    expected_error: Annotated[
        float, _text("P", "The true rate that you expect the model to have.")
    ],
    max_error_rate: Annotated[
        float | None, _text("P", "A target: err on at most this share.")
    ] = None,
    max_miss_rate: MaxMisses = None,
    max_false_alarm_rate: MaxAlarms = None,
    prevalence: Annotated[float | None, _text("P", "The share of rows that are positive.")] = None,
    power: Annotated[float, Option(metavar="P", help="The wanted chance of success.")] = 0.8,
    delta: Delta = 0.05,
    as_json: Annotated[bool, _json("the numbers of rows")] = False,
) -> None:
    """Estimate how many rows, or positives, a target needs.

    Give one target. For a target on one class it counts rows of that class, and --prevalence adds
    the rows in all. Here --max-error-rate is the error on all cases, without abstaining.

    --power is the chance that the commands that it prints succeed. That chance rises with the rows
    in a sawtooth, so the count is one from which on it stays high enough. Given enough rows, fit
    always meets a target on one class. Success there means a threshold that costs no more on the
    other class than the one with the expected rate.

    \b
    scbounds plan --max-miss-rate 0.1 --expected-error 0.05
    """
    from scbounds.cli.plan import run

    targets = {
        "max_miss_rate": max_miss_rate,
        "max_false_alarm_rate": max_false_alarm_rate,
        "max_error_rate": max_error_rate,
    }
    run(targets, expected_error, prevalence, power, delta, as_json)


# Whatever follows the folder is Snakemake's.
@app.command(context_settings={"allow_interspersed_args": False})
def reproduce(
    folder: Annotated[Path, Argument(metavar="FOLDER", help="Where results/ is written.")],
    options: Annotated[
        list[str] | None,
        Argument(metavar="[SNAKEMAKE'S OPTIONS]", help="Targets and options, after the folder."),
    ] = None,
) -> None:
    """Run the paper's experiments, or your own, with Snakemake.

    It needs the extra 'workflow'. Everything after the folder goes to Snakemake, whose output and
    exit status you get. The command sets --directory and --snakefile itself.

    \b
    scbounds reproduce run --cores 8
    scbounds reproduce run --cores 8 --configfile config/quick.yaml
    """
    from scbounds.cli.reproduce import run

    run(folder, options or [])


class _ListingTheorems(Command):
    def format_epilog(self, context: Any, formatter: Any) -> None:
        from scbounds.cli.bound import THEOREMS  # Only now, since it loads NumPy.

        formatter.write_paragraph()
        formatter.write_text(f"THEOREM is one of: {', '.join(THEOREMS)}.")


@app.command(cls=_ListingTheorems)
def bound(
    theorem: Annotated[str, Argument(metavar="THEOREM", help="The name of the bound.")],
    rows: Annotated[int, _text("M", "The number of training rows.")],
    errors: Annotated[str, _text("K", "Errors outside the compression set: a count, not a rate.")],
    size: Annotated[str, Option(metavar="D", help="The size of the compression set.")] = "0",
    log_prior: Annotated[
        str | None,
        _text("LN_P", "The natural logarithm of the prior of the voter's rows and message."),
    ] = None,
    kl: Annotated[
        str | None,
        _text("NATS", "Or the KL of a whole posterior of one size, with its expected --errors."),
    ] = None,
    weight: Annotated[
        str, Option(metavar="Q", help="The voter's weight. Weights are divided by their sum.")
    ] = "1",
    abstentions: Annotated[str, Option(metavar="A", help="Counted as --errors is.")] = "0",
    abstain_cost: Annotated[float, Option(metavar="COST", help="For corollary11.")] = 0.5,
    lossy: Annotated[
        bool,
        Option(
            "--lossy", help="Move errors into the compression set, for theorem9. Fix it beforehand."
        ),
    ] = False,
    delta: Delta = 0.05,
    as_json: Annotated[bool, _json("the bound under 'upper'")] = False,
) -> None:
    """Evaluate a theorem on plain numbers.

    For several distinct voters, give lists with commas, as in --errors 3,5; a single value stands
    for all. List each voter once, since a copy makes the bound too small.

    theorem10 gives a region of error and abstention rates, and its bound is the largest error rate
    in it. campi_garatti takes no prior, and holds only for a method such as Pick-to-Learn.

    \b
    scbounds bound binomial_tail --rows 200 --size 2 --errors 3 --log-prior -14
    """
    from scbounds.cli.bound import evidence_from, run

    lists = {"errors": errors, "size": size, "log-prior": log_prior, "kl": kl, "weight": weight}
    evidence = evidence_from(theorem, rows, lists | {"abstentions": abstentions})
    run(theorem, evidence, lossy=lossy, delta=delta, abstain_cost=abstain_cost, as_json=as_json)


def _layout(
    separator: str | None,
    decimal: str | None,
    encoding: str | None,
    header: int | None,
    sheet: str | None,
) -> "Layout":
    from scbounds.tables.files.parsed_file import Layout

    return Layout(
        separator=separator, decimal=decimal, encoding=encoding, header=header, sheet=sheet
    )


# Typer would build this again from the annotations on each call.
_command = typer.main.get_command(app)


def run(arguments: list[str]) -> int:
    """Run a command, and return its exit status.

    A user's mistake is one line on standard error, and status 2.
    """
    try:
        status = _command(arguments, prog_name="scbounds", standalone_mode=False) or 0
        sys.stdout.flush()
        return status
    except BrokenPipeError:  # A reader such as `head` has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except typer.TyperException as error:
        message = f"{error.format_message()} (see --help)"
    except OSError as error:
        message = f"{error.filename}: {error.strerror}." if error.filename else str(error)
    except ValueError as error:
        message = str(error)
    except MemoryError:
        message = "There is not enough memory. Use fewer rows or columns."
    print(f"scbounds: {printable(' '.join(message.splitlines()))}", file=sys.stderr)
    return 2


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        # A column's name must not crash a terminal that cannot show it.
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    # The libraries load hundreds of thousands of lasting objects. Python would search them for
    # garbage again and again while they load, and once more on exit.
    gc.set_threshold(100_000)
    status = run(sys.argv[1:])
    gc.freeze()
    sys.exit(status)
