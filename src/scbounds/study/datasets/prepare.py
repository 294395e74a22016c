"""Turn original files, or the bundled copy, into the one table that the catalogue pins."""

import math
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from scbounds.study.datasets.catalogue import Dataset, Layout, lookup
from scbounds.study.datasets.prepared import PreparedData
from scbounds.utils.errors import DataError

BUNDLE = Path(__file__).with_name("bundled")

Record = tuple[Sequence[str], str]  # a row's feature cells and its label, as text


def read_original(name: str, folder: Path) -> PreparedData:
    """Prepare a set from its original, plainly named files in `folder`."""
    dataset = lookup(name)
    way_out = "Download it again with `--config source=uci`, or set `mirror=` to unedited copies."
    records: list[Record] = []
    for file in dataset.files:
        path = Path(folder, file.name)
        try:
            content = path.read_bytes()
        except OSError as error:
            raise DataError(f"{name}: cannot read {path} ({error.strerror}). {way_out}") from error
        if fault := file.fault(content):
            raise DataError(f"{name}: in {folder}, {fault}. {way_out}")
        records += parse(content.decode("ascii"), dataset.layout)
    way_out = "The files are intact, so restore the catalogue's entry or pin the new digest."
    return _pinned(dataset, encode(records, dataset), way_out)


def read_bundled(name: str) -> PreparedData:
    """Read a set from the copy that ships with the package."""
    dataset = lookup(name)
    if not dataset.bundled:
        raise DataError(
            f"{name} is not bundled. Download it with `--config source=uci`, or set `mirror=` "
            f"to a folder or base URL that holds {' and '.join(f.name for f in dataset.files)}."
        )
    way_out = "Reinstall scbounds, or use `--config source=uci`."
    try:
        table = PreparedData.read(BUNDLE / f"{name}.csv")
    except (OSError, DataError) as error:
        raise DataError(f"{name}: the bundled copy is damaged ({error}). {way_out}") from error
    return _pinned(dataset, table, way_out)


def parse(text: str, layout: Layout) -> Iterator[Record]:
    """Split an original file into rows, leaving out ids."""
    for line in map(str.strip, text.splitlines()):
        if not line or (layout.comment and line.startswith(layout.comment)):
            continue
        cells = [cell.strip() for cell in line.split(layout.separator)]
        if layout.has_id:
            del cells[0]
        label = cells.pop(0 if layout.label == "first" else -1)
        yield cells, label.removesuffix(layout.label_suffix)


def encode(records: Iterable[Record], dataset: Dataset) -> PreparedData:
    """Drop and encode each row on its own contents, then sort.

    No row's encoding depends on another row, which would void a certificate. Sorting makes the
    table independent of its source's order; duplicates and contradictory rows stay.
    """
    rows = []
    for number, (cells, label) in enumerate(records, start=1):
        if label in dataset.drop_labels or dataset.drop_if_cell in cells:
            continue
        try:
            rows.append([*_features(cells, dataset), _sign(label, dataset)])
        except ValueError as error:
            raise DataError(
                f"{dataset.name}, row {number}: {error}. Correct the row or the catalogue's entry."
            ) from error
    names = dataset.feature_names
    values = np.array(sorted(rows)).reshape(-1, len(names) + 1)
    return PreparedData(values[:, :-1], values[:, -1], names)


def _features(cells: Sequence[str], dataset: Dataset) -> Iterator[float]:
    if len(cells) != len(dataset.columns):
        raise ValueError(f"expected {len(dataset.columns)} feature cells, found {len(cells)}")
    for column, cell in zip(dataset.columns, cells, strict=True):
        categories = dataset.categories.get(column)
        if categories is None:
            yield _number(cell, column)
        elif cell in categories:
            yield from (cell == category for category in categories)
        else:
            raise ValueError(f"{cell!r} is not a declared category of {column}")


def _number(cell: str, column: str) -> float:
    try:
        value = float(cell)
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise ValueError(f"{cell!r} in {column} is not a finite number")
    return value


def _sign(label: str, dataset: Dataset) -> int:
    if label not in dataset.positive + dataset.negative:
        raise ValueError(f"{label!r} is not a declared label")
    return 1 if label in dataset.positive else -1


def _pinned(dataset: Dataset, table: PreparedData, way_out: str) -> PreparedData:
    if (digest := table.digest()) != dataset.digest:
        raise DataError(
            f"{dataset.name}: the table has {len(table.y)} rows and digest {digest}, but the "
            f"catalogue pins {dataset.rows} rows and {dataset.digest}. {way_out}"
        )
    return table
