"""Telling a file's format by its contents, and unpacking it."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from scbounds.tables.cells import quoted
from scbounds.tables.files import limits
from scbounds.utils.errors import DataError

_PACKED: dict[bytes, Any] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY": bz2.open,
    rb"\xfd7zXZ\0": lzma.open,
}
# The formats that are read, by how their files start. Any other file may be text.
_READ = {
    "xlsx": rb"PK\x03\x04",
    "parquet": rb"PAR1[^\0]*\0",
    "stata": rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01\0",
    "sav": rb"\$FL[23]@",
    "por": rb"(?s).{0,210}SPSS PORT FILE",
    "sas7bdat": rb"\0{12}\xc2\xea\x81\x60",
    "xport": rb"HEADER RECORD\*{7}LIB",
    "arff": rb"(?i)(?:[ \t]*+(?:%.*+)?\r?\n)*+\s*+@relation\s",
}
# The JSON reader of pandas would round numbers, and turn text such as 007 into a number.
_FROM_JSON = (
    "Convert it in Python: pandas.DataFrame({}, dtype=object).to_csv('table.csv', index=False)"
)
_FROM_R = (
    "an R data file. In R, save the table with write.csv(table, 'table.csv', row.names = FALSE)"
)
# Formats that are not read, by how their files start.
_OTHERS = {
    rb"\xd0\xcf\x11\xe0": "an old or encrypted Excel file. Save it as plain xlsx, or as CSV",
    rb"%PDF": "a PDF document. Export the table as CSV",
    rb"ARROW1|FEA1": "a Feather file. Convert it in Python: "
    "pandas.read_feather(FILE).to_parquet('table.parquet')",
    rb"\^(DATABASE|DATASET|SERIES|PLATFORM|SAMPLE) ?=|!Series_title\t": "a file of GEO, which has "
    "a row for each probe, and the samples' labels among its remarks. Make a table with a row for "
    "each sample, a column for each probe, and a column of labels",
    rb"RD[XA][23]\n|X\n\0\0\0[\2\3]": _FROM_R,
    rb"SQLite format 3": "an SQLite database. Export the table as CSV",
    rb"\x93NUMPY|\x89HDF|MATLAB \d|\x80[\2-\5].{0,9}[\x8c}c]": "an array or object saved by NumPy, "
    "HDF5, MATLAB or pickle. Load it there, and save the table as CSV",
    rb"\s*\[\s*\{\s*\"[^\"\n]*\"\s*:": "JSON. "
    + _FROM_JSON.format("json.loads(pathlib.Path(FILE).read_bytes())"),
    rb"\{\s*\".*\}\s*\n\{": "JSON, a record to a line. "
    + _FROM_JSON.format("map(json.loads, pathlib.Path(FILE).read_bytes().splitlines())"),
    rb"\s*\{\s*\"[^\"\n]*\"\s*:": "JSON, and no list of records. Save its table as CSV",
    rb"(?i)\s*<(\?xml|!doctype|html|table)": "a web page or XML. Open it in a spreadsheet, "
    "and save it as CSV",
    rb"(#.*\n)*[+-]?[\d.]+ +qid:\d+ ": "in LIBSVM format, with queries. Save it as CSV with the "
    "queries in a column, and name that with --group",
    rb"(#.*\n)*[+-]?[\d.]+( +\d+:[-+\d.eE]+)+ *[\r\n#]": "in LIBSVM format. "
    "Convert it in Python: X, y = sklearn.datasets.load_svmlight_file(FILE, zero_based=True); "
    "pandas.DataFrame(X.toarray()).add_prefix('x').assign(label=y).to_csv('table.csv', "
    "index=False)",
}


def unpacked(path: str | Path) -> bytes:
    """The contents of a file, which may be compressed, or be a zip archive of just one."""
    limits.check_bytes(Path(path).stat().st_size)
    with Path(path).open("rb") as raw:
        data = raw.read(limits.MAX_BYTES + 1)  # A pipe has no size to check beforehand.
    limits.check_bytes(len(data))
    with readable("a compressed file"):
        for start, opened in _PACKED.items():
            if re.match(start, data):
                with opened(io.BytesIO(data)) as file:
                    data = file.read(limits.MAX_BYTES + 1)
                break
    if data.startswith(b"PK\x03\x04"):
        with (
            readable("an xlsx workbook or a zip archive"),
            zipfile.ZipFile(io.BytesIO(data)) as archive,
        ):
            limits.check_bytes(sum(part.file_size for part in archive.filelist))
            data = _only_member(archive) or data
    limits.check_bytes(len(data))
    return data


def format_of(data: bytes) -> str:
    """The name of a format that is read, or "text", or an error that names the format."""
    start = data[:100_000].removeprefix(b"\xef\xbb\xbf")
    for kind, pattern in _READ.items():
        if re.match(pattern, data if kind == "parquet" else start):
            return kind
    for pattern, problem in _OTHERS.items():
        if re.match(pattern, start):
            raise DataError(f"It is {problem}.")
    return "text"


@contextmanager
def readable(kind: str) -> Iterator[None]:
    """Turn a library's failure to read a file of this kind into a `DataError`."""
    try:
        yield
    except (DataError, MemoryError, KeyboardInterrupt, SystemExit):
        raise
    # The readers have no one error for a damaged file, and a panic in Rust is not an Exception.
    except BaseException as error:
        raise DataError(
            f"It cannot be read as {kind} ({quoted(error)}). Save it again, or as CSV."
        ) from error


def _only_member(archive: zipfile.ZipFile) -> bytes | None:
    """The contents of the one file in a zip archive, or None if the archive is a workbook."""
    names = [n for n in archive.namelist() if not (n.endswith("/") or n.startswith("__MACOSX"))]
    if "[Content_Types].xml" in names:
        if "xl/workbook.bin" in names:
            raise DataError(
                "It is a binary Excel workbook (xlsb). Save it as plain xlsx, or as CSV."
            )
        return None
    if "mimetype" in names and "content.xml" in names:
        raise DataError("It is an OpenDocument file. Save it as xlsx, or as CSV.")
    if len(names) != 1:
        raise DataError(
            f"It is a zip archive of {len(names)} files. Unpack it, and name the table."
        )
    return archive.read(names[0]) or b"\n"
