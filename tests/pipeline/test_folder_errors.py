import errno
import os

import pytest

from scbounds.datasets.table import Table
from scbounds.pipeline import __main__ as step


@pytest.mark.parametrize("cause", [errno.ENOSPC, errno.EROFS, errno.EACCES])
def test_a_job_names_a_file_that_it_cannot_write(monkeypatch, cause):
    def refuse(table, path):
        raise OSError(cause, os.strerror(cause), str(path))

    monkeypatch.setattr(Table, "write", refuse)
    # A job tunes its process, which here is that of the tests.
    monkeypatch.setattr(step.gc, "set_threshold", lambda threshold: None)
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    with pytest.raises(SystemExit, match=f"cannot use glass.csv: {os.strerror(cause)}"):
        step.main(["data.prepare", "--dataset", "glass", "--originals", "--out", "glass.csv"])
