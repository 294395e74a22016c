"""Time the reading of files, as JSON: time_files.py JOB ARGUMENTS"""

import contextlib
import gzip
import io
import json
import resource
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from pkgutil import resolve_name
from typing import Any
from unittest import mock
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pandas as pd
import pyarrow.csv
from time_wide import peak_megabytes

# What `scbounds fit` does with a table once it is typed, before it fits.
CHECKS = (
    "scbounds.tables.files.labelled_rows.check_hazards",
    "scbounds.tables.files.labelled_rows.checksums",
)
MEMORY_CAP = 2**30


def sample(rows: int, columns: int) -> pd.DataFrame:
    """Rounded measurements, whose repeated values give the test for subjects the most work."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows, columns - 1)).round(4 if rows > 10_000 else 1)
    y = np.where(X[:, 0] + X[:, 1] + rng.normal(size=rows) > 0, "yes", "no")
    return pd.DataFrame(X).add_prefix("x").assign(outcome=y)


def write(folder: str, rows: str, columns: str) -> list[str]:
    table, paths = sample(int(rows), int(columns)), [f"{folder}/t.csv", f"{folder}/t.parquet"]
    table.to_csv(paths[0], index=False)
    table.to_parquet(paths[1])
    return paths


def oversized(folder: str) -> list[str]:
    """A small file for each reader, past a limit, and a model file."""
    table = pd.DataFrame(np.zeros((1_000_000, 21), np.int8)).add_prefix("x")
    with contextlib.chdir(folder):
        table.to_parquet("big.parquet")
        table.to_stata("big.dta", write_index=False)
        Path("big.csv.gz").write_bytes(gzip.compress((b"0," * 20 + b"0\n") * 1_000_001))
        Path("one_line.csv.gz").write_bytes(gzip.compress(b"0," * 80_000_000))
        late = b"a,outcome\n" * 20 + (b"10," * 40_000 + b"10\n") * 1_000
        Path("late_wide_rows.csv.gz").write_bytes(gzip.compress(late))
        line = b"@relation t\n@attribute x real\n@data\n" + b"10," * 40_000_000
        Path("one_line.arff.gz").write_bytes(gzip.compress(line))
        Path("empty_lists.json").write_bytes(b"[" + b"[]," * 66_000_000 + b"[]]")
        Path("padded_lists.json").write_bytes(b"[" + b"[],    " * 28_000_000 + b"[]]")
        Path("bare_numbers.json").write_bytes(b"[" + b"0.5," * 49_000_000 + b"0]")
        head = "".join(f"@attribute x{c} real\n" for c in range(10_000))
        Path("sparse.arff").write_text(f"@relation t\n{head}@data\n" + "{1 1}\n" * 100_000)
        with ZipFile("far_cell.xlsx", "w", ZIP_DEFLATED) as book:
            for name, xml in workbook_parts("XFD900000").items():
                book.writestr(name, xml)
    return sorted(map(str, Path(folder).iterdir()))


def workbook_parts(cell: str) -> dict[str, str]:
    links = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    link = '<Relationships><Relationship Id="a" Type="{}/{}" Target="{}"/></Relationships>'
    cells = f'<row><c r="A1"><v>1</v></c></row><row><c r="{cell}"><v>1</v></c></row>'
    return {
        "[Content_Types].xml": "<Types/>",
        "_rels/.rels": link.format(links, "officeDocument", "xl/workbook.xml"),
        "xl/_rels/workbook.xml.rels": link.format(links, "worksheet", "sheet.xml"),
        "xl/workbook.xml": f'<workbook xmlns:r="{links}"><sheet name="A" r:id="a"/></workbook>',
        "xl/sheet.xml": f"<worksheet><sheetData>{cells}</sheetData></worksheet>",
    }


@contextlib.contextmanager
def timing(*functions: str) -> Iterator[list[float]]:
    """The processor time of each call of these functions."""
    spent: list[float] = []

    def timed(function: Any) -> Any:
        def call(*arguments: Any, **options: Any) -> Any:
            start = time.process_time()
            result = function(*arguments, **options)
            spent.append(time.process_time() - start)
            return result

        return call

    with contextlib.ExitStack() as stack:
        for name in functions:
            stack.enter_context(mock.patch(name, timed(resolve_name(name))))
        yield spent


def command(path: str) -> tuple[int, str]:
    from scbounds.cli.main import run

    arguments = ["fit", path, "--label", "outcome", "--seed", "1", "--out", f"{path}.json"]
    if path.endswith(".json"):
        arguments = ["predict", path, path]
    with (
        contextlib.redirect_stdout(io.StringIO()),
        contextlib.redirect_stderr(io.StringIO()) as err,
    ):
        return run(arguments), err.getvalue()


def read(path: str) -> dict[str, Any]:
    """From the file to the typed table and its labels, and apart from that the `CHECKS`."""
    from scbounds.tables.files.labelled_rows import read_table

    with timing(*CHECKS) as checks:
        start = time.process_time()
        digest = read_table(path, label="outcome", seed=1).digest
    spent = {"read": time.process_time() - start - sum(checks), "checks": sum(checks)}
    return spent | {"mb": peak_megabytes(), "digest": digest}


def peer(path: str) -> float:
    start = time.process_time()
    pyarrow.csv.read_csv(path, pyarrow.csv.ReadOptions(use_threads=False))
    return time.process_time() - start


def refuse(path: str) -> dict[str, Any]:
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    status, said = command(path)
    if status != 2 or not ("limit" in said or "its format is not" in said):
        sys.exit(f"{path} was not refused for its size: {said}")
    return {"cpu": time.process_time(), "mb": peak_megabytes()}


def frame(rows: str, columns: str) -> dict[str, Any]:
    """In Python, with the quickest learner for wide tables. `certify` looks for hazards."""
    from scbounds import ThresholdSCM, certify

    X = sample(int(rows), int(columns))
    y = X.pop("outcome")
    certify(ThresholdSCM().fit(X.iloc[:, :9], y), X.iloc[:, :9], y)
    with timing("scbounds.guarantees.certifier.check_rows") as guards:
        start = time.process_time()
        certify(ThresholdSCM().fit(X, y), X, y)
    (hazards,) = guards
    return {"whole": time.process_time() - start, "hazards": hazards}


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (write, oversized, read, peer, refuse, frame)}
    print(json.dumps(jobs[sys.argv[1]](*sys.argv[2:])))
