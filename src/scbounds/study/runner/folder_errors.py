"""A folder that is read-only or full is the user's to mend, so it gets no traceback."""

import errno
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

CAUSES = (errno.EACCES, errno.EPERM, errno.EROFS, errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def clear_folder_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno not in CAUSES:
            raise
        sys.exit(
            f"The workflow cannot use {error.filename or 'its folder'}: {error.strerror}. Check "
            "the permissions and the free space, or run in another folder. Finished fits "
            "are kept."
        )


@clear_folder_errors()
def check_writable(folder: Path) -> None:
    """Stop if Snakemake cannot keep its records in this folder. It would give a traceback."""
    (records := folder / ".snakemake").mkdir(exist_ok=True)
    with tempfile.TemporaryFile(dir=records) as probe:
        probe.write(b"\0")
