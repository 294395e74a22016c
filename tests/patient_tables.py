"""A synthetic table of patients, and a way to run the command line on it."""

import csv
import io
import json
from typing import NamedTuple

import numpy as np

from scbounds.cli.main import run

HEADER = ["age", "glucose", "smoker", "outcome"]


def patients(m=90, seed=0):
    """The header and m rows of text. Glucose is missing on lines 9, 29 and so on."""
    rng, rows = np.random.default_rng(seed), [list(HEADER)]
    for t in range(m):
        ill = rng.random() < 0.45
        age, glucose = int(rng.normal(50 + 15 * ill, 8)), f"{rng.normal(5 + 4 * ill):.1f}"
        smoker = str(rng.choice(["never", "former", "régulier"]))
        rows.append([str(age), "" if t % 20 == 7 else glucose, smoker, "yes" if ill else "no"])
    return rows


def with_column(rows, name, cell):
    return [[name, *rows[0]], *([cell(t), *row] for t, row in enumerate(rows[1:]))]


def changed(rows, line, column, cell):
    rows = [list(row) for row in rows]
    rows[line - 1][rows[0].index(column)] = cell
    return rows


def as_text(rows, separator=",", ending="\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=ending).writerows(rows)
    return text.getvalue()


def write(path, rows):
    path.write_bytes(as_text(rows).encode())
    return path


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def rows(self):
        return list(csv.reader(io.StringIO(self.out, newline="")))

    def is_mistake(self, *words):
        """One line that holds these words, status 2, and no other output."""
        one_line = self.err.startswith("scbounds: ") and self.err.count("\n") == 1
        return (self.status, self.out) == (2, "") and one_line and all(w in self.err for w in words)


def command_line(capsys):
    def scbounds(*arguments):
        return Result(run(list(map(str, arguments))), *capsys.readouterr())

    return scbounds
