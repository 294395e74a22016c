import errno
import os
import tempfile

import pytest

from scbounds.study import __main__ as step
from scbounds.study.datasets.prepared import PreparedData
from scbounds.study.runner.folder_errors import check_writable


@pytest.mark.parametrize("cause", [errno.ENOSPC, errno.EROFS, errno.EACCES])
def test_a_job_names_a_file_that_it_cannot_write(monkeypatch, cause):
    def refuse(table, path):
        raise OSError(cause, os.strerror(cause), str(path))

    monkeypatch.setattr(PreparedData, "write", refuse)
    # A job tunes its process, which here is that of the tests.
    monkeypatch.setattr(step.gc, "set_threshold", lambda threshold: None)
    monkeypatch.setattr(step, "take_cores", lambda: None)
    with pytest.raises(SystemExit, match=f"cannot use glass.csv: {os.strerror(cause)}"):
        step.main(["data.prepare", "--dataset", "glass", "--originals", "--out", "glass.csv"])


def test_a_full_folder_is_found_before_snakemake_writes_to_it(tmp_path, monkeypatch):
    def refuse(**options):
        raise OSError(errno.ENOSPC, "No space left on device")

    check_writable(tmp_path)
    assert list(tmp_path.glob("*/*")) == []
    monkeypatch.setattr(tempfile, "TemporaryFile", refuse)
    with pytest.raises(SystemExit, match="cannot use its folder: No space left"):
        check_writable(tmp_path)
