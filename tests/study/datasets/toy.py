"""A made-up data set in two files, small enough to prepare by hand."""

import hashlib

from scbounds.study.datasets.catalogue import Dataset, File
from scbounds.study.datasets.prepared import PreparedData

FILES = {
    "toy.data": b"2.5,red,yes\n1,blue,no\n?,red,no\n1,blue,no\n",
    "toy.test": b"1,blue,yes\n7,red,maybe\n-3,red,no\n",
}
TABLE = PreparedData(
    [[-3, 1, 0, 0], [1, 0, 0, 1], [1, 0, 0, 1], [1, 0, 0, 1], [2.5, 1, 0, 0]],
    [-1, -1, -1, 1, 1],
    ("size", "colour=red", "colour=green", "colour=blue"),
)
TOY = Dataset(
    name="toy",
    bundled=False,
    credit="made up",
    doi="10.0/toy",
    uci_id=7,
    archive="toy+set.zip",
    legacy_dir="toys",
    files=tuple(File(n, hashlib.sha256(c).hexdigest(), len(c)) for n, c in FILES.items()),
    rows=5,
    digest=TABLE.digest(),
    columns=("size", "colour"),
    positive=("yes",),
    negative=("no",),
    categories={"colour": ("red", "green", "blue")},
    drop_labels=("maybe",),
    drop_if_cell="?",
)
