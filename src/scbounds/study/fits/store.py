"""Finished fits, one file for each, named by its key.

An entry is written under a name of its own and then renamed, so that jobs on many machines can
share a store with no locks. The checksum of gzip shows a damaged one.
"""

import gzip
import io
import pickle
import re
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from scbounds.bounds.by_row import ByRow, RowTables
from scbounds.bounds.evidence import Evidence
from scbounds.bounds.expected import ExpectedEvidence
from scbounds.bounds.pairs import PairEvidence
from scbounds.bounds.pool import PoolEvidence
from scbounds.bounds.surrogate import SurrogateEvidence
from scbounds.core.counts import Counts
from scbounds.study.fits.outcome import Outcome, Stage
from scbounds.utils.atomic import DRAFTS, write_own_file
from scbounds.utils.errors import BAD_VALUE

_CLASSES = (
    Outcome,
    Stage,
    Evidence,
    ExpectedEvidence,
    PairEvidence,
    PoolEvidence,
    Counts,
    ByRow,
    RowTables,
    SurrogateEvidence,
)
_ALLOWED = {
    *((each.__module__, each.__name__) for each in _CLASSES),
    *(("numpy", name) for name in ("dtype", "ndarray")),
    *(("numpy._core.multiarray", name) for name in ("_reconstruct", "scalar")),
}
# An entry, which lies under the first character of its key.
_ENTRY = re.compile(r"([0-9a-f])/\1[0-9a-f]{31}\.gz")
_DAMAGE = (FileNotFoundError, gzip.BadGzipFile, EOFError, zlib.error, pickle.PickleError)


@dataclass(frozen=True)
class Store:
    folder: Path

    def has(self, key: str) -> bool:
        return self._path(key).exists()

    def get(self, key: str) -> Outcome | None:
        """Read an entry. It is None if it is missing or damaged."""
        try:
            content = gzip.decompress(self._path(key).read_bytes())
            stored_key, outcome = _ValuesOnly(io.BytesIO(content)).load()
        except _DAMAGE + BAD_VALUE:
            return None
        return outcome if stored_key == key else None

    def put(self, key: str, outcome: Outcome) -> None:
        content = pickle.dumps((key, outcome), protocol=4)
        write_own_file(self._path(key), gzip.compress(content, compresslevel=1, mtime=0))

    def empty(self) -> None:
        """Delete the entries. Any other file stays, and so does a folder that holds one."""
        for path in [*self.folder.glob("?/*")]:
            if _ENTRY.fullmatch(path.relative_to(self.folder).as_posix()) or path.match(DRAFTS):
                path.unlink()
        for folder in [*self.folder.glob("[0-9a-f]"), self.folder]:
            if folder.is_dir() and not folder.is_symlink() and not any(folder.iterdir()):
                folder.rmdir()

    def _path(self, key: str) -> Path:
        return self.folder / key[:1] / f"{key}.gz"


class _ValuesOnly(pickle.Unpickler):
    """Load only arrays and evidence. Results are passed around, so an entry must run no code."""

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) not in _ALLOWED:
            raise pickle.UnpicklingError(f"A stored fit holds no {module}.{name}.")
        return super().find_class(module, name)
